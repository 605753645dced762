/* The logic captures that are no tables. */
#ifndef TARE_CAPTURES_H
#define TARE_CAPTURES_H

#include "edges.h"
#include "header.h"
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

/* The rows of a Saleae export, from Logic 1 or 2: a time, and each channel's level from then on. */

struct tare_saleae {
    struct tare_edges edges; /* tare_edges_end() submits and frees. */
    struct tare_layout layout;
    bool is_channel[TARE_CELLS_MAX];
    int64_t time_ns; /* Of the row before; TARE_UNMEASURED at first. */
};

/** Whether the row has a time where the layout says, and levels elsewhere. */
bool tare_saleae_fits(const struct tare_layout *layout, const struct tare_cells *row);
/** The channels are the columns that have a level in the first row. */
void tare_saleae_start(struct tare_saleae *saleae, struct tare_parser *parser,
                       const struct tare_layout *layout, const struct tare_cells *header,
                       const struct tare_cells *first);
void tare_saleae_row(struct tare_saleae *saleae, const struct tare_line *line,
                     const struct tare_cells *row);

#endif
