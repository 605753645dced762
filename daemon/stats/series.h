/* Raw samples, as a run keeps them. */
#ifndef TARE_SERIES_H
#define TARE_SERIES_H

#include <stddef.h>
#include <stdint.h>

#include "text.h"

/** Marks an integer that was not measured; NAN marks a double. Both are left out of JSON. */
#define TARE_UNMEASURED INT64_MIN
#define TARE_LABEL_SIZE 32

/** Constants in the clock's own units. `sleep` comes on top of `set`. */
struct tare_adjust {
    int64_t set, sleep, clock_start;
};

struct tare_sample {
    int64_t request_ns;
    int64_t late_ns; /* Below zero is early. For a cost ("read"), the cost. */
};

/** Samples that were taken the same way, in the order taken. */
struct tare_series {
    char clock[TARE_NAME_SIZE];
    char stage[TARE_LABEL_SIZE];     /* derive, sweep, verify, marker, import ... */
    char metric[TARE_LABEL_SIZE];    /* set, sleep, read ... */
    char condition[TARE_LABEL_SIZE]; /* lone, overlapping, cold ... */
    struct tare_adjust adjust;       /* In force meanwhile. */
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
                                    const char *stage, const char *metric, const char *condition);
enum tare_status tare_series_append(struct tare_series *series, struct tare_sample sample);
void tare_series_list_free(struct tare_series_list *list);

#endif
