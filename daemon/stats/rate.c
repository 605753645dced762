/* Plot host time against board time. Every `sent` lies below the true line by at least the least
 * delay there, and every `received` above it by the least delay back. So the true slope leaves a
 * corridor between the two as wide as the link's least round trip, and a wrong one a narrower one.
 * Only the fastest trips touch its walls. The result is the range of slopes whose corridor is
 * nearly the widest. */
#include "rate.h"

#include <math.h>
#include <stdlib.h>

#include "stats.h"

#define EXCHANGES_MIN 16
#define SLOPE_LIMIT 0.5
#define SEARCH_STEPS 80
#define PACING_NS 2e6 /* A simulator keeps to the wall clock only to within its step. */
/* The fastest trip is taken to be nearer the least delay than to the trip of this rank. */
#define RUNNER_UP 10

/* In ns. The host's times are less the board's, so the slope is the rate error. */
struct trip {
    double board, sent, received;
};

struct trips {
    struct trip *items;
    size_t count;
    double *scratch;
};

struct slopes {
    double low, high;
};

static double corridor_ns(const struct trips *trips, double slope)
{
    double below = -INFINITY, above = INFINITY;
    for (const struct trip *trip = trips->items; trip < trips->items + trips->count; trip++) {
        below = fmax(below, trip->sent - slope * trip->board);
        above = fmin(above, trip->received - slope * trip->board);
    }
    return above - below;
}

/* The width is concave in the slope. */
static double widest_slope(const struct trips *trips)
{
    double low = -SLOPE_LIMIT, high = SLOPE_LIMIT;
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double third = (high - low) / 3;
        if (corridor_ns(trips, low + third) < corridor_ns(trips, high - third))
            low += third;
        else
            high -= third;
    }
    return (low + high) / 2;
}

static double slope_at_width(const struct trips *trips, double width_ns, double in, double out)
{
    for (int step = 0; step < SEARCH_STEPS / 2; step++) {
        double middle = (in + out) / 2;
        if (corridor_ns(trips, middle) >= width_ns)
            in = middle;
        else
            out = middle;
    }
    return out;
}

/* The one-way delay, up to a constant offset. */
static double delay_ns(const struct trip *trip, double slope, bool back)
{
    return back ? trip->received - slope * trip->board : slope * trip->board - trip->sent;
}

static const double *sorted_delays(const struct trips *trips, double slope, bool back)
{
    for (size_t i = 0; i < trips->count; i++)
        trips->scratch[i] = delay_ns(&trips->items[i], slope, back);
    tare_doubles_sort(trips->scratch, trips->count);
    return trips->scratch;
}

/* A simulator that has fallen behind and is catching up seems to beat the least delay. */
static void drop_too_fast(struct trips *trips, double tick_ns, bool back)
{
    double slope = widest_slope(trips);
    const double *delays = sorted_delays(trips, slope, back);
    double fast = delays[trips->count / 10], usual = delays[trips->count * 3 / 10];
    double fence = fast - 1.5 * (usual - fast) - tick_ns;
    size_t kept = 0;
    for (size_t i = 0; i < trips->count; i++)
        if (delay_ns(&trips->items[i], slope, back) >= fence)
            trips->items[kept++] = trips->items[i];
    trips->count = kept;
}

static struct slopes likely_slopes(const struct trips *trips, double tick_ns)
{
    double slope = widest_slope(trips);
    double width_ns = corridor_ns(trips, slope) - tick_ns;
    for (int back = 0; back <= 1; back++) {
        const double *delays = sorted_delays(trips, slope, back);
        width_ns -= delays[trips->count > RUNNER_UP ? RUNNER_UP : trips->count - 1] - delays[0];
    }
    return (struct slopes){slope_at_width(trips, width_ns, slope, -SLOPE_LIMIT),
                           slope_at_width(trips, width_ns, slope, SLOPE_LIMIT)};
}

/* If the rate or the least delay moved meanwhile, a half of the run disagrees with the whole. */
static struct slopes slopes_of_all_parts(const struct trips *trips, double tick_ns)
{
    struct slopes all = likely_slopes(trips, tick_ns);
    size_t half = trips->count / 2;
    for (size_t first = 0; first <= half; first += half) {
        struct trips part = {trips->items + first, half, trips->scratch};
        struct slopes some = likely_slopes(&part, tick_ns);
        if (some.high < all.low || some.low > all.high)
            all = (struct slopes){fmin(all.low, some.low), fmax(all.high, some.high)};
    }
    return all;
}

static double board_ppm(double slope)
{
    return (1 / (1 + slope) - 1) * 1e6;
}

static enum tare_status estimate(struct trips *trips, double tick_ns, struct tare_rate *rate,
                                 struct tare_error *err)
{
    drop_too_fast(trips, tick_ns, false);
    drop_too_fast(trips, tick_ns, true);
    if (corridor_ns(trips, widest_slope(trips)) < -tick_ns - PACING_NS)
        return tare_fail(err, TARE_ERR_BOARD,
                         "the board's clock keeps no steady rate against the host's");
    struct slopes slopes = slopes_of_all_parts(trips, tick_ns);
    if (slopes.low <= -SLOPE_LIMIT || slopes.high >= SLOPE_LIMIT)
        return tare_fail(err, TARE_ERR_BOARD, "the board's clock does not follow the host's");
    rate->ppm = (board_ppm(slopes.low) + board_ppm(slopes.high)) / 2;
    rate->bound_ppm = (board_ppm(slopes.low) - board_ppm(slopes.high)) / 2;
    return TARE_OK;
}

enum tare_status tare_rate_estimate(const struct tare_exchange *exchanges, size_t count,
                                    int64_t tick_ns, struct tare_rate *rate, struct tare_error *err)
{
    *rate = (struct tare_rate){NAN, NAN, NAN, NAN};
    if (count < EXCHANGES_MIN)
        return tare_fail(err, TARE_ERR_NO_DATA, "a rate needs %d exchanges, and there were %zu",
                         EXCHANGES_MIN, count);
    struct trips trips = {calloc(count, sizeof *trips.items), count, calloc(count, sizeof(double))};
    const struct tare_instant *start = &exchanges->sent, *end = &exchanges[count - 1].received;
    for (size_t i = 0; trips.items && i < count; i++) {
        double board = (double)exchanges[i].board_ns - (double)exchanges->board_ns;
        trips.items[i] =
            (struct trip){board, (double)(exchanges[i].sent.raw_ns - start->raw_ns) - board,
                          (double)(exchanges[i].received.raw_ns - start->raw_ns) - board};
    }
    enum tare_status status = trips.items && trips.scratch
                                  ? estimate(&trips, fmax(1, (double)tick_ns), rate, err)
                                  : tare_fail_memory(err);
    if (status == TARE_OK) {
        double raw_ns = (double)(end->raw_ns - start->raw_ns);
        rate->seconds = raw_ns / 1e9;
        rate->host_steer_ppm = ((double)(end->steered_ns - start->steered_ns) / raw_ns - 1) * 1e6;
    }
    free(trips.items);
    free(trips.scratch);
    return status;
}
