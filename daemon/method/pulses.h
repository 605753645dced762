/* Pairs the pulses of a capture with the requests of a marker-mode run. */
#ifndef TARE_PULSES_H
#define TARE_PULSES_H

#include "profile.h"

struct tare_pulse_match {
    int64_t resolution_ns;     /* Of the capture, as its widths show it. */
    int64_t own_clock_bias_ns; /* The board's own figure minus the pin's, on average. */
};

/** Appends to *truth each marked series of base's clock, with lateness by the pin: on the board's
 *  own time scale, and less the width of an empty pulse. Other pulses may precede and follow the
 *  run's. Fails with TARE_ERR_NO_DATA if the run was not marked or the capture does not hold it. */
enum tare_status tare_pulses_pair(const struct tare_profile *base,
                                  const struct tare_series_list *run, const int64_t *widths_ns,
                                  size_t count, struct tare_series_list *truth,
                                  struct tare_pulse_match *match, struct tare_error *err);

#endif
