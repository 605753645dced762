/* Compares a board's clock with the host's: roughly by the replies of every run, and finely by
 * timestamped exchanges. */
#ifndef TARE_PROBE_RATE_H
#define TARE_PROBE_RATE_H

#include "dialect.h"
#include "fast_clock.h"
#include "probe_identity.h"

/** What the replies about one clock have shown. Starts zeroed. */
struct probe_replies {
    int64_t round_trip_ns;  /* The quickest. */
    struct elapsed fastest; /* Where the board counted the largest share of the time. */
    unsigned proofs;        /* Of a fast clock. */
};

void probe_replies_add(struct probe_replies *replies, struct elapsed reply);
/** Rejects the result if they prove that the clock is fast. */
void probe_replies_judge(const struct probe_replies *replies, struct tare_profile *result);
/** How long to time the board for, if the link's delay may hide that it is fast; else 0. */
uint32_t probe_replies_doubt_s(const struct probe_replies *replies);

struct probe_rate {
    struct tare_exchange *exchanges;
    size_t count, capacity;
    int64_t span_ns;
    uint32_t pause_ms, random;
    struct tare_instant sent; /* The caller sets this as it sends each request. */
    uint32_t last_reading;
    int64_t counts;      /* The readings, unwrapped. */
    int64_t sure_counts; /* The same, without the wraps that only the host's clock suggests. */
};

/** False if out of memory. */
bool probe_rate_start(struct probe_rate *rate, uint32_t seconds, uint32_t seed);
/** Returns how long to pause before the next exchange; 0 when there are enough. */
uint32_t probe_rate_add(struct probe_rate *rate, const struct tare_study_clock *clock,
                        uint32_t reading, struct tare_instant received);
/** Gives the result its rate, or a warning that says why it has none. */
void probe_rate_report(const struct probe_rate *rate, const struct tare_study_clock *clock,
                       struct tare_profile *result);
void probe_rate_free(struct probe_rate *rate);

#endif
