#include "pulses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RATE_TOLERANCE 0.03 /* Between the board's oscillator and the analyser's. */
#define MISFITS_PER_100 2   /* An interrupt between the pin and the stopwatch. */
#define ROUNDING_NS 20      /* Widths this close are the same count of samples. */
#define RULER_NS 50000000LL /* Pulses this long give the scale. */
#define AT_MOST (-1)        /* In place of a request: the pulse may have been any shorter. */

static bool is_marked(const struct tare_series *series, const char *clock)
{
    return strcmp(series->clock, clock) == 0 && (series->labels.stage == TARE_STAGE_MARKER ||
                                                 series->labels.stage == TARE_STAGE_CANDIDATE ||
                                                 series->labels.stage == TARE_STAGE_RULER ||
                                                 series->labels.stage == TARE_STAGE_PRECISE_MARKER);
}

static bool is_empty_pulse(const struct tare_series *series)
{
    return series->labels.metric == TARE_METRIC_READ;
}

/* Lists, as late_ns, how long the board itself found each pulse to be. */
static enum tare_status expect(const struct tare_series_list *run, const char *clock,
                               struct tare_series *expected)
{
    for (size_t i = 0; i < run->count; i++) {
        const struct tare_series *series = &run->items[i];
        for (size_t j = 0; is_marked(series, clock) && j < series->count; j++) {
            struct tare_sample sample = series->samples[j];
            sample.late_ns = is_empty_pulse(series) ? 0 : sample.request_ns + sample.late_ns;
            /* The other timer often fires between the pin and the stopwatch. */
            if (series->labels.condition == TARE_OVERLAPPING)
                sample.request_ns = AT_MOST;
            if (tare_series_append(expected, sample) != TARE_OK)
                return TARE_ERR_SYSTEM;
        }
    }
    return TARE_OK;
}

static bool fits(const struct tare_series *expected, const int64_t *widths_ns, int64_t slop_ns)
{
    size_t misfits = 0;
    for (size_t i = 0; i < expected->count; i++) {
        double own_ns = (double)expected->samples[i].late_ns;
        double excess_ns = (double)widths_ns[i] - own_ns;
        if (expected->samples[i].request_ns != AT_MOST)
            excess_ns = fabs(excess_ns);
        if (excess_ns > (double)slop_ns + own_ns * RATE_TOLERANCE &&
            ++misfits > 4 + i * MISFITS_PER_100 / 100)
            return false;
    }
    return true;
}

static int by_value(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* Not every format states its sample rate, but widths can differ only by whole samples. */
static int64_t finest_step_ns(const int64_t *widths_ns, size_t count)
{
    int64_t *sorted = count ? calloc(count, sizeof *sorted) : NULL;
    if (!sorted)
        return TARE_UNMEASURED;
    memcpy(sorted, widths_ns, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_value);
    int64_t step_ns = sorted[count - 1];
    for (size_t i = 1, last = 0; i < count; i++) {
        int64_t gap_ns = sorted[i] - sorted[last];
        if (gap_ns > ROUNDING_NS) {
            step_ns = gap_ns < step_ns ? gap_ns : step_ns;
            last = i;
        }
    }
    free(sorted);
    return step_ns;
}

/* What turns the analyser's time into the board's. */
static double board_scale(const struct tare_series *expected, const int64_t *widths_ns)
{
    double own_ns = 0, pin_ns = 0;
    for (size_t i = 0; i < expected->count; i++) {
        if (expected->samples[i].request_ns >= RULER_NS) {
            own_ns += (double)expected->samples[i].late_ns;
            pin_ns += (double)widths_ns[i];
        }
    }
    return pin_ns > 0 ? own_ns / pin_ns : 1;
}

static enum tare_status convert(const struct tare_series_list *run, const struct tare_profile *base,
                                const int64_t *widths_ns, double scale,
                                struct tare_series_list *truth, struct tare_pulse_match *match)
{
    const char *clock = base->clock;
    /* Driving the pin lengthens the board's own figure, and is no fault of its clock. */
    double marking_ns = base->cost_ns.read > 0 ? (double)-base->cost_ns.read : 0;
    double empty_ns = 0, bias_ns = 0, compared = 0;
    for (size_t i = 0; i < run->count; i++) {
        const struct tare_series *own = &run->items[i];
        if (!is_marked(own, clock))
            continue;
        const int64_t *own_widths_ns = widths_ns;
        widths_ns += own->count;
        if (is_empty_pulse(own)) { /* These come first. */
            for (size_t j = 0; j < own->count; j++) {
                empty_ns += (double)own_widths_ns[j] / (double)own->count;
                marking_ns += (double)own->samples[j].late_ns / (double)own->count;
            }
            continue;
        }
        struct tare_series *series = tare_series_add(truth, clock, own->labels);
        if (!series)
            return TARE_ERR_SYSTEM;
        series->adjust = own->adjust;
        for (size_t j = 0; j < own->count; j++) {
            struct tare_sample sample = own->samples[j];
            sample.late_ns =
                llround(((double)own_widths_ns[j] - empty_ns) * scale) - sample.request_ns;
            if (tare_series_append(series, sample) != TARE_OK)
                return TARE_ERR_SYSTEM;
            if (own->labels.condition == TARE_LONE &&
                own->labels.stage != TARE_STAGE_PRECISE_MARKER) {
                bias_ns += (double)(own->samples[j].late_ns - sample.late_ns);
                compared++;
            }
        }
    }
    match->own_clock_bias_ns =
        compared > 0 ? llround(bias_ns / compared - marking_ns) : TARE_UNMEASURED;
    return TARE_OK;
}

static enum tare_status locate(const struct tare_series *expected, int64_t tick_ns,
                               const int64_t *widths_ns, size_t count, size_t *first,
                               struct tare_error *err)
{
    if (expected->count == 0)
        return tare_fail(err, TARE_ERR_NO_DATA,
                         "that run was not in marker mode: start one with `tare verify --marker`");
    if (count < expected->count)
        return tare_fail(err, TARE_ERR_NO_DATA,
                         "the capture has %zu pulses and the run made %zu: record the marker pin "
                         "from before the run starts until it ends",
                         count, expected->count);
    int64_t slop_ns = 2 * tick_ns + 8000; /* The pin's own cost is in the widths. */
    for (*first = count - expected->count + 1; (*first)-- > 0;)
        if (fits(expected, widths_ns + *first, slop_ns))
            return TARE_OK;
    return tare_fail(err, TARE_ERR_NO_DATA,
                     "no stretch of the capture's %zu pulses matches the run's %zu: is it of "
                     "another run or channel, or sampled too slowly to show every pulse?",
                     count, expected->count);
}

enum tare_status tare_pulses_pair(const struct tare_profile *base,
                                  const struct tare_series_list *run, const int64_t *widths_ns,
                                  size_t count, struct tare_series_list *truth,
                                  struct tare_pulse_match *match, struct tare_error *err)
{
    struct tare_series expected = {0};
    size_t first = 0;
    enum tare_status status = expect(run, base->clock, &expected);
    if (status == TARE_OK)
        status = locate(&expected, base->tick_ns, widths_ns, count, &first, err);
    if (status == TARE_OK) {
        widths_ns += first;
        match->resolution_ns = finest_step_ns(widths_ns, expected.count);
        status =
            match->resolution_ns == TARE_UNMEASURED
                ? TARE_ERR_SYSTEM
                : convert(run, base, widths_ns, board_scale(&expected, widths_ns), truth, match);
    }
    free(expected.samples);
    return status == TARE_ERR_SYSTEM ? tare_fail_memory(err) : status;
}
