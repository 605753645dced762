/* The histograms of Xenomai's latency and EVL's latmus. They count absolute values, and their last
 * bin takes all that lies beyond it. */
#ifndef TARE_LATENCY_BINS_H
#define TARE_LATENCY_BINS_H

#include "parser.h"

enum tare_latency_form {
    TARE_LATENCY_NO_BINS,
    TARE_LATENCY_ROWS, /* latency -h: bins by number, of a width that it does not print. */
    TARE_LATENCY_PLOT, /* latency -g: each bin's middle, between two edges; counts are 1 high. */
    TARE_LATMUS_PLOT   /* latmus -g: bins of 1 us; all counts but the last may be 1 high. */
};

/** Starts zeroed. */
struct tare_latency_bins {
    enum tare_latency_form form;
    int64_t samples; /* As stated, or 0. */
    bool overflowed; /* latmus has marked the last bin so. */
    size_t count;
    struct tare_latency_bin {
        int64_t ns, count;
    } *items;
};

void tare_latency_bins_add(struct tare_parser *parser, struct tare_latency_bins *bins,
                           struct tare_latency_bin bin);
/** Gives the reading its count and its distribution, if the bins fit its least and greatest
 *  lateness. Warns if not. */
void tare_latency_bins_use(struct tare_parser *parser, struct tare_latency_bins *bins,
                           struct tare_reading *reading);

#endif
