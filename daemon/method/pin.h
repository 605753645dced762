/* The marker pin as an outside reference. */
#ifndef TARE_PIN_H
#define TARE_PIN_H

#include "outcome.h"

/** Finds the pulses of a marker-mode run among the high pulses of a capture, and adds to *outcome
 *  the true lateness as series and one result with the pin as its reference. The result is
 *  verified, with tighter constants, or rejected if a pulse was early. `base` is the marker run's
 *  result for the clock; `stored` is the profile that it checked, or NULL.
 *  Fails with TARE_ERR_NO_DATA if the capture is not of that run. */
enum tare_status tare_pin_refine(const struct tare_profile *base, const struct tare_profile *stored,
                                 const struct tare_series_list *run, const int64_t *widths_ns,
                                 size_t count, struct tare_outcome *outcome,
                                 struct tare_error *err);

#endif
