/* The rows of cyclictest's histogram: a bin, and a count for each thread. A mailer may have wrapped
 * or joined the rows, so their length is worked out from the numbers, as late as memory allows. */
#ifndef TARE_CYCLIC_BINS_H
#define TARE_CYCLIC_BINS_H

#include "cyclic.h"

/** With the all-threads column of -H. */
#define TARE_BINS_COLUMNS_MAX (TARE_CYCLIC_THREADS_MAX + 1)

struct tare_bins_number {
    int64_t value, line;
    bool starts_line;
};

/** Starts zeroed. */
struct tare_bins {
    int64_t unit_ns;            /* To be set before the first number. */
    bool incomplete;            /* Rows are known to be missing. */
    size_t columns;             /* Of counts; 0 until it is settled. */
    struct tare_tally *tallies; /* One for each column. */
    bool last_is_no_sum;        /* In some row the last count is not the sum of the others. */

    bool settled, row_per_line;
    int64_t next_bin; /* The least that the next row may have. */
    size_t filled, held_count;
    struct tare_bins_number *held; /* Until the length of a row is settled. */
    struct tare_bins_number row[TARE_BINS_COLUMNS_MAX + 1];
};

void tare_bins_add(struct tare_parser *parser, struct tare_bins *bins,
                   struct tare_bins_number number);
/** `threads` is their number by the footer, or 0. */
void tare_bins_finish(struct tare_parser *parser, struct tare_bins *bins, size_t threads);
/** Frees the tallies, and makes it ready for another histogram. */
void tare_bins_reset(struct tare_bins *bins);

#endif
