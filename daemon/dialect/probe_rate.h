/* Collects the timestamped exchanges from which a board's rate error is estimated. */
#ifndef TARE_PROBE_RATE_H
#define TARE_PROBE_RATE_H

#include "dialect.h"
#include "probe_identity.h"

struct probe_rate {
    struct tare_exchange *exchanges;
    size_t count, capacity;
    int64_t span_ns;
    uint32_t pause_ms, random;
    struct tare_instant sent; /* The caller sets this as it sends each request. */
    uint32_t last_reading;
    int64_t counts; /* The readings, unwrapped. */
};

/** False if out of memory. */
bool probe_rate_start(struct probe_rate *rate, const struct tare_job *job);
/** Returns how long to pause before the next exchange; 0 when there are enough. */
uint32_t probe_rate_add(struct probe_rate *rate, const struct tare_study_clock *clock,
                        uint32_t reading, struct tare_instant received);
/** Gives the result its rate, or a warning that says why it has none. */
void probe_rate_report(const struct probe_rate *rate, const struct tare_study_clock *clock,
                       struct tare_profile *result);
void probe_rate_free(struct probe_rate *rate);

#endif
