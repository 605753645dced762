/* The rows of a table of requested and actual times. */
#ifndef TARE_TABLE_H
#define TARE_TABLE_H

#include "header.h"
#include "lines.h"

/** Boards times metrics, in one table. */
#define TARE_TABLE_GROUPS_MAX 64

/** Starts zeroed but for the first two fields. */
struct tare_table {
    struct tare_parser *parser;
    struct tare_layout layout;
    char guessed_mark; /* What an ambiguous number was read with, if there was one. */
    char shown_mark;   /* What the others have. */
    int64_t guess_line;
    enum tare_need need;
    size_t unitless_column;

    /* The rows so far, and their last column: what a last row that may be cut is held against. */
    int64_t rows, latest_ns;
    int last_decimals;
    bool last_uniform; /* It has always had that many. */
    size_t last_shortest, last_longest;

    size_t group_count;
    struct tare_reading groups[TARE_TABLE_GROUPS_MAX];
};

void tare_table_row(struct tare_table *table, const struct tare_line *line,
                    const struct tare_cells *cells);
/** Submits and frees. Fails for an option that it lacks, unless it is not the `last` table and may
 *  have been only notes above that. */
void tare_table_end(struct tare_table *table, bool last);

#endif
