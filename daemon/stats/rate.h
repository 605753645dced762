/* A board's rate error, from timestamped exchanges with the host. */
#ifndef TARE_RATE_H
#define TARE_RATE_H

#include <stddef.h>
#include <stdint.h>

#include "status.h"

/** The host's two monotonic clocks, read together. Neither steps. */
struct tare_instant {
    int64_t raw_ns;     /* CLOCK_MONOTONIC_RAW */
    int64_t steered_ns; /* CLOCK_MONOTONIC, whose rate NTP steers. */
};

/** The board read its clock at some moment between `sent` and `received`. */
struct tare_exchange {
    struct tare_instant sent, received;
    int64_t board_ns;
};

struct tare_rate {
    double ppm; /* Positive: the board is fast. NAN: not measured. */
    double bound_ppm;
    double seconds;
    double host_steer_ppm; /* The steered clock against the raw one, meanwhile. */
};

/** Assumes that the least delay of the link is constant. Fails with TARE_ERR_NO_DATA when there
 *  are too few exchanges, and with TARE_ERR_BOARD when no constant rate explains them. */
enum tare_status tare_rate_estimate(const struct tare_exchange *exchanges, size_t count,
                                    int64_t tick_ns, struct tare_rate *rate,
                                    struct tare_error *err);

#endif
