#include "probe_rate.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define EXCHANGES_WANTED 1200
#define PAUSE_MAX_MS 1000 /* Well inside the wrap of a 32-bit count of nanoseconds. */
#define PPM_ALERT 1000    /* Past any crystal, and enough to matter in a long wait. */
#define PROOFS_NEEDED 2   /* One may be due to a host that was suspended, which stops its clock. */
#define DOUBT_DIVISOR 50  /* 2 % fast, if the link is never quicker than it has been. */
/* Over this many round trips, the link's delay hides about 0.5 %. */
#define DOUBT_ROUND_TRIPS 200
#define DOUBT_MAX_S 60

void probe_replies_add(struct probe_replies *replies, struct elapsed reply)
{
    if (!replies->round_trip_ns || reply.host_ns < replies->round_trip_ns)
        replies->round_trip_ns = reply.host_ns;
    if ((double)reply.board_ns * (double)replies->fastest.host_ns >=
        (double)replies->fastest.board_ns * (double)reply.host_ns)
        replies->fastest = reply;
    replies->proofs += fast_clock_proved(reply);
}

void probe_replies_judge(const struct probe_replies *replies, struct tare_profile *result)
{
    if (replies->proofs >= PROOFS_NEEDED)
        fast_clock_judge(replies->fastest, result);
}

uint32_t probe_replies_doubt_s(const struct probe_replies *replies)
{
    const int64_t undelayed_ns = replies->fastest.host_ns - replies->round_trip_ns;
    if (replies->proofs >= PROOFS_NEEDED ||
        replies->fastest.board_ns <= undelayed_ns + undelayed_ns / DOUBT_DIVISOR)
        return 0;
    return (uint32_t)MIN(1 + DOUBT_ROUND_TRIPS * replies->round_trip_ns / 1000000000, DOUBT_MAX_S);
}

bool probe_rate_start(struct probe_rate *rate, uint32_t seconds, uint32_t seed)
{
    uint32_t pause_ms = seconds * 1000 / EXCHANGES_WANTED + 2;
    *rate = (struct probe_rate){.span_ns = seconds * 1000000000LL,
                                .pause_ms = pause_ms < PAUSE_MAX_MS ? pause_ms : PAUSE_MAX_MS,
                                .random = seed,
                                .capacity = 2 * (size_t)(EXCHANGES_WANTED + seconds)};
    rate->exchanges = calloc(rate->capacity, sizeof *rate->exchanges);
    return rate->exchanges != NULL;
}

/* While a lost exchange times out, the stopwatch may wrap. The host's clock tells how often. */
static int64_t counts_since_last(const struct probe_rate *rate,
                                 const struct tare_study_clock *clock, uint32_t reading,
                                 struct tare_instant received)
{
    const int64_t wrap = INT64_C(1) << 32;
    int64_t counts = (uint32_t)(reading - rate->last_reading);
    int64_t host_counts = tare_ns_to_units(
        received.raw_ns - rate->exchanges[rate->count - 1].received.raw_ns, clock->watch_hz);
    return counts + (host_counts - counts + wrap / 2) / wrap * wrap;
}

uint32_t probe_rate_add(struct probe_rate *rate, const struct tare_study_clock *clock,
                        uint32_t reading, struct tare_instant received)
{
    if (rate->count > 0) {
        rate->counts += counts_since_last(rate, clock, reading, received);
        rate->sure_counts += (uint32_t)(reading - rate->last_reading);
    }
    rate->last_reading = reading;
    rate->exchanges[rate->count++] = (struct tare_exchange){
        rate->sent, received, tare_units_to_ns(rate->counts, clock->watch_hz)};
    if (rate->count == rate->capacity ||
        received.raw_ns - rate->exchanges[0].sent.raw_ns >= rate->span_ns)
        return 0;
    /* Uneven pauses keep the exchanges from locking to a USB frame or a scheduler's tick. */
    rate->random = rate->random * 1664525U + 1013904223U;
    return rate->pause_ms / 2 + (rate->random >> 16) % rate->pause_ms;
}

void probe_rate_report(const struct probe_rate *rate, const struct tare_study_clock *clock,
                       struct tare_profile *result)
{
    struct tare_rate found;
    struct tare_error err;
    enum tare_status status = tare_rate_estimate(rate->exchanges, rate->count,
                                                 clock->timebase.watch_tick_ns, &found, &err);
    if (status == TARE_OK)
        result->rate = found;
    else if (status == TARE_ERR_BOARD && result->origin == TARE_HARDWARE)
        tare_alert(result, "no rate: %.200s. Check the rate that the port states", err.text);
    else
        tare_warn(&result->warnings, "no rate: %.280s", err.text);
    if (fabs(result->rate.ppm) - result->rate.bound_ppm > PPM_ALERT)
        tare_alert(
            result,
            "the oscillator runs %.2f %% %s, so by the wall's time every wait is that much too %s",
            fabs(found.ppm) / 1e4, found.ppm > 0 ? "fast" : "slow",
            found.ppm > 0 ? "short" : "long");
}

void probe_rate_free(struct probe_rate *rate)
{
    free(rate->exchanges);
    rate->exchanges = NULL;
}
