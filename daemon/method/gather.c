#include "gather.h"

#include <string.h>

#include "best_case.h"

static bool fits(const char *wanted, const char *label)
{
    return !wanted || strcmp(wanted, label) == 0;
}

bool tare_filter_matches(const struct tare_filter *filter, const struct tare_series *series)
{
    return fits(filter->clock, series->clock) && fits(filter->stage, series->stage) &&
           fits(filter->metric, series->metric) && fits(filter->condition, series->condition);
}

enum tare_condition tare_condition_of(const struct tare_series *series)
{
    for (unsigned bit = 0; bit < TARE_CONDITION_BITS; bit++)
        if (fits(tare_condition_name(bit), series->condition))
            return (enum tare_condition)(1U << bit);
    return 0;
}

int64_t tare_series_taken_off(const struct tare_series *series)
{
    return series->adjust.set + (fits("sleep", series->metric) ? series->adjust.sleep : 0) +
           (fits("cold", series->condition) ? series->adjust.clock_start : 0);
}

enum tare_status tare_gather(const struct tare_series_list *list, const struct tare_filter *filter,
                             int64_t clock_hz, struct tare_series *into)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct tare_series *series = &list->items[i];
        if (!tare_filter_matches(filter, series))
            continue;
        int64_t back_ns = clock_hz ? tare_units_to_ns(tare_series_taken_off(series), clock_hz) : 0;
        for (size_t j = 0; j < series->count; j++) {
            struct tare_sample sample = series->samples[j];
            if (sample.request_ns < back_ns)
                continue; /* The service stopped at 0, so less was taken off than it seems. */
            sample.request_ns -= back_ns;
            sample.late_ns += back_ns;
            if (tare_series_append(into, sample) != TARE_OK)
                return TARE_ERR_SYSTEM;
        }
    }
    return TARE_OK;
}
