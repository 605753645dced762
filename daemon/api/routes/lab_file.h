/* Reads a lab file one unit at a time, so that memory does not grow with the file. */
#ifndef TARE_LAB_FILE_H
#define TARE_LAB_FILE_H

#include "json.h"
#include "spool.h"

#define TARE_LAB_VERSION 1

typedef enum tare_status tare_lab_visitor(void *context, const cJSON *unit, struct tare_error *err);

/** Visits each item of its "units" until a visit fails. Any fault of the file, even one after the
 *  last unit, is a failure. Blocks. */
enum tare_status tare_lab_file_read(const struct tare_spool *file, tare_lab_visitor *visit,
                                    void *context, struct tare_error *err);

#endif
