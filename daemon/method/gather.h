/* Picks samples out of a run by the labels of their series. */
#ifndef TARE_GATHER_H
#define TARE_GATHER_H

#include "profile.h"

/** A label that is NULL matches any. */
struct tare_filter {
    const char *clock, *stage, *metric, *condition;
};

bool tare_filter_matches(const struct tare_filter *filter, const struct tare_series *series);

/** The condition that its label names; 0 if it names none. */
enum tare_condition tare_condition_of(const struct tare_series *series);

/** All that was taken off the series' requests, in the clock's units. */
int64_t tare_series_taken_off(const struct tare_series *series);

/** Appends the matching samples to *into, whose samples the caller frees. With a clock_hz other
 *  than 0, gives them as if the shortened request had been made with no adjustment. Fails only for
 * lack of memory. */
enum tare_status tare_gather(const struct tare_series_list *list, const struct tare_filter *filter,
                             int64_t clock_hz, struct tare_series *into);

#endif
