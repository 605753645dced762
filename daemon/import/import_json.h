/* A report as JSON. */
#ifndef TARE_IMPORT_JSON_H
#define TARE_IMPORT_JSON_H

#include "import.h"
#include "json.h"

/** An object with format, series, channels and warnings, for the caller to delete. NULL if out of
 *  memory. */
cJSON *tare_report_to_json(const struct tare_report *report);

#endif
