/* Finds a table among the first lines of a text, and hands its rows to the reader of its kind. A
 * sentence can look like a header, so a table starts only when a row fits. */
#ifndef TARE_SHEET_H
#define TARE_SHEET_H

#include "intake.h"
#include "unwrap.h"

/** NULL if out of memory, which fails the pass. */
struct tare_sheet *tare_sheet_open(struct tare_intake *intake);
/** True if the line was a table's, and so is no log's. */
bool tare_sheet_line(struct tare_sheet *sheet, const struct tare_line *line);
/** Submits and frees. Takes NULL. */
void tare_sheet_close(struct tare_sheet *sheet);

#endif
