/* Raw samples, as a run keeps them. */
#ifndef TARE_SERIES_H
#define TARE_SERIES_H

#include <stddef.h>
#include <stdint.h>

#include "adjust.h"
#include "status.h"

struct tare_sample {
    int64_t request_ns;
    int64_t late_ns; /* Below zero is early. For a cost ("read"), the cost. */
};

/** Samples that were taken the same way, in the order taken. */
struct tare_series {
    char clock[TARE_NAME_SIZE];
    struct tare_labels labels;
    struct tare_adjusts adjust; /* In force meanwhile. */
    int64_t pad;                /* Added to each request. Not stored: it is the result's. */
    struct tare_sample *samples;
    size_t count, capacity;
};

/** Starts zeroed. Owns its series and their samples. */
struct tare_series_list {
    struct tare_series *items;
    size_t count, capacity;
};

/** Appends an empty series; NULL if out of memory. The pointer lasts until the next add. */
struct tare_series *tare_series_add(struct tare_series_list *list, const char *clock,
                                    struct tare_labels labels);
enum tare_status tare_series_append(struct tare_series *series, struct tare_sample sample);
void tare_series_list_free(struct tare_series_list *list);

/** In place of a label, matches every one. */
#define TARE_ANY (-1)

struct tare_filter {
    int stage, metric, condition;
};

bool tare_series_matches(const struct tare_series *series, struct tare_filter filter);
/** All that was taken off the series' requests, less the pad, in the clock's units. */
int64_t tare_series_taken_off(const struct tare_series *series);

#endif
