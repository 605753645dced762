/* The logic captures that are no tables. */
#ifndef TARE_CAPTURES_H
#define TARE_CAPTURES_H

#include "lines.h"
#include "parser.h"

/* Value change dumps. A stream of tokens, in which line ends mean nothing. */

/** Whether the line starts a dump. */
bool tare_vcd_starts(const struct tare_line *line);
/** NULL if out of memory, which fails the pass. */
struct tare_vcd *tare_vcd_open(struct tare_parser *parser);
void tare_vcd_line(struct tare_vcd *vcd, const struct tare_line *line);
/** Submits and frees. Takes NULL. */
void tare_vcd_close(struct tare_vcd *vcd);

/* sigrok's session files: a ZIP with INI metadata and raw samples in chunks. */

void tare_sigrok_read(struct tare_parser *parser, const struct tare_source *source);

#endif
