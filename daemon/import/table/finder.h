/* Finds a table among the first lines of a text, and hands its rows to the reader of its kind. A
 * sentence can look like a header, so a table starts only when a row fits. */
#ifndef TARE_FINDER_H
#define TARE_FINDER_H

#include "lines.h"
#include "parser.h"

/** NULL if out of memory, which fails the pass. */
struct tare_finder *tare_finder_open(struct tare_parser *parser);
/** True if the line was a table's, and so is no log's. */
bool tare_finder_line(struct tare_finder *finder, const struct tare_line *line);
/** Submits and frees. Takes NULL. */
void tare_finder_close(struct tare_finder *finder);

#endif
