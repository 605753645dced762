/* The rows of a table of requested and actual times. */
#ifndef TARE_TABLE_H
#define TARE_TABLE_H

#include "header.h"
#include "last_row.h"
#include "lines.h"
#include "marks.h"

/** Boards times metrics, in one table. */
#define TARE_TABLE_GROUPS_MAX 64

struct tare_table {
    struct tare_parser *parser;
    struct tare_layout layout;
    struct tare_marks marks;
    struct tare_row_shape shape;
    enum tare_need need;
    size_t unitless_column;
    bool is_numbered;   /* The first row starts with a number. */
    bool unlike_actual; /* Some lateness is not from 1 to 2 times its request. */

    /* What tells a histogram's counts from row numbers. */
    int64_t count, count_step, late_ns;
    bool counts_fall, counts_uneven, bins_fall;

    size_t group_count;
    struct tare_table_group {
        struct tare_reading reading; /* With each row as a sample. */
        struct tare_tally bins;      /* With each row as a histogram's bin. */
        int64_t max_ns;              /* Of a column of maxima. */
    } groups[TARE_TABLE_GROUPS_MAX];
};

/** The layout has been checked. */
void tare_table_start(struct tare_table *table, struct tare_parser *parser,
                      const struct tare_layout *layout);
void tare_table_row(struct tare_table *table, const struct tare_line *line,
                    const struct tare_cells *cells);
/** Submits and frees. Fails for an option that it lacks, unless it is not the `last` table and may
 *  have been only notes above that. */
void tare_table_end(struct tare_table *table, bool last);

#endif
