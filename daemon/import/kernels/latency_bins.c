#include "latency_bins.h"

#include <inttypes.h>

#define BINS_MAX 1000000

void tare_latency_bins_add(struct tare_parser *parser, struct tare_latency_bins *bins,
                           struct tare_latency_bin bin)
{
    if (bins->count == BINS_MAX) {
        tare_parser_fail(parser, TARE_ERR_TOO_LARGE, "a histogram has more than %d bins", BINS_MAX);
        return;
    }
    struct tare_latency_bin *items =
        tare_parser_grow(parser, bins->items, bins->count, sizeof *items);
    if (items) {
        bins->items = items;
        items[bins->count++] = bin;
    }
}

/* Leaves each bin as its lower edge and its true count. Returns their width, or 0. */
static int64_t normalise(struct tare_latency_bins *bins)
{
    struct tare_latency_bin *items = bins->items;
    if (bins->form == TARE_LATENCY_PLOT) {
        const int64_t half_ns = bins->count > 2 ? items[1].ns - items[0].ns : 0;
        bins->count = half_ns > 0 ? bins->count - 2 : 0;
        for (size_t i = 0; i < bins->count; i++)
            items[i] = (struct tare_latency_bin){items[i + 1].ns - half_ns, items[i + 1].count - 1};
        return bins->count ? 2 * half_ns : 0;
    }
    int64_t sum = 0;
    bool has_zero = false;
    for (size_t i = 0; i < bins->count; i++) {
        sum += items[i].count;
        has_zero |= items[i].count == 0;
    }
    if (bins->form == TARE_LATMUS_PLOT && !has_zero && sum != bins->samples)
        for (size_t i = 0; i + 1 < bins->count; i++)
            items[i].count--;
    return TARE_NS_PER_US;
}

/* False if rows are missing or out of place. Only -h leaves out empty bins. */
static bool count_bins(struct tare_parser *parser, const struct tare_latency_bins *bins,
                       size_t count, int64_t width_ns, struct tare_tally *tally)
{
    for (size_t i = 0; i < bins->count; i++) {
        const int64_t step_ns = i ? bins->items[i].ns - bins->items[i - 1].ns : width_ns;
        if (bins->items[i].count < 0 || step_ns <= 0 ||
            (bins->form != TARE_LATENCY_ROWS && step_ns > width_ns + width_ns / 2))
            return false;
        if (i < count)
            tare_parser_count(parser, tally, bins->items[i].ns, bins->items[i].count);
    }
    return true;
}

/* Returns what is wrong with them, or NULL. */
static const char *use_bins(struct tare_parser *parser, struct tare_latency_bins *bins,
                            struct tare_reading *reading)
{
    struct tare_summary *lateness = &reading->lateness;
    const int64_t width_ns = normalise(bins);
    if (!width_ns || lateness->max_ns == TARE_UNMEASURED)
        return "it is cut short";
    if (lateness->min_ns <= -width_ns)
        return "it counts early wake-ups as late ones";
    const struct tare_latency_bin first = bins->items[0], last = bins->items[bins->count - 1];
    /* Xenomai does not mark a full last bin, but its histograms have round sizes. */
    const bool overflowed = lateness->max_ns >= last.ns + width_ns;
    if (first.ns / width_ns != lateness->min_ns / width_ns || lateness->max_ns < last.ns ||
        (overflowed && !bins->overflowed && (last.ns / width_ns + 1) % 50 != 0))
        return "it does not span the latencies: rows are missing, or latency ran with -B";
    reading->overflows = overflowed ? last.count : 0;
    if (!count_bins(parser, bins, bins->count - overflowed, width_ns, &reading->tally) ||
        (bins->samples && bins->samples != reading->tally.count + reading->overflows))
        return "rows are missing";
    lateness->count = reading->tally.count + reading->overflows;
    reading->resolution_ns = width_ns;
    tare_reading_use_tally(parser, reading);
    return reading->tally.count ? NULL : "too much lies past its last bin (see -H)";
}

void tare_latency_bins_use(struct tare_parser *parser, struct tare_latency_bins *bins,
                           struct tare_reading *reading)
{
    if (bins->samples)
        reading->lateness.count = bins->samples;
    const char *fault = bins->count ? use_bins(parser, bins, reading) : NULL;
    if (!fault)
        return;
    tare_tally_free(&reading->tally);
    reading->overflows = TARE_UNMEASURED;
    tare_parser_warn(parser, "the histogram of run %" PRId64 " is left out: %s", parser->runs,
                     fault);
}
