/* Picks a study's samples out of the run's, by their labels. */
#include "steps.h"

#include <stdlib.h>
#include <string.h>

/* Periods that are short by this share in all are more than early firings could add up to. */
#define RUNAWAY_DIVISOR 25

struct tare_series *tare_study_find(const struct tare_study *study, struct tare_filter filter,
                                    const struct tare_series *series)
{
    struct tare_series *items = study->series->items;
    for (size_t i = series ? (size_t)(series - items) + 1 : 0; i < study->series->count; i++)
        if (tare_series_matches(&items[i], filter) &&
            strcmp(items[i].clock, study->clock->name) == 0)
            return &items[i];
    return NULL;
}

void tare_study_gather(struct tare_study *study, struct tare_filter filter, bool unadjusted,
                       struct tare_series *into)
{
    TARE_EACH_SERIES (series, study, filter.stage, filter.metric, filter.condition) {
        int64_t back_ns = unadjusted ? tare_study_ns(study, tare_series_taken_off(series)) : 0;
        for (size_t i = 0; i < series->count; i++) {
            struct tare_sample sample = series->samples[i];
            if (sample.request_ns < back_ns)
                continue; /* The service stopped at 0, so less was taken off than it seems. */
            sample.request_ns -= back_ns;
            sample.late_ns += back_ns;
            tare_study_note_status(study, tare_series_append(into, sample));
        }
    }
}

int64_t tare_study_typical_ns(struct tare_study *study, enum tare_stage stage,
                              enum tare_metric metric, int condition)
{
    struct tare_series found = {0};
    tare_study_gather(study, (struct tare_filter){stage, metric, condition}, false, &found);
    int64_t typical_ns =
        tare_typical_ns(found.samples, found.count, study->clock->timebase.watch_tick_ns);
    free(found.samples);
    return typical_ns;
}

struct tare_summary tare_study_summary(struct tare_study *study, struct tare_filter filter,
                                       bool unadjusted)
{
    struct tare_series found = {0};
    struct tare_summary summary = TARE_NO_SUMMARY;
    tare_study_gather(study, filter, unadjusted, &found);
    tare_study_note_status(study, tare_summary_make(found.samples, found.count, &summary));
    free(found.samples);
    return summary;
}

void tare_study_relabel(struct tare_study *study, enum tare_stage stage, enum tare_stage new_stage)
{
    TARE_EACH_SERIES (series, study, stage, TARE_ANY, TARE_ANY)
        series->labels.stage = new_stage;
}

bool tare_periods_ran_away(const struct tare_series *periods)
{
    int64_t due_ns = 0, late_ns = 0;
    for (size_t i = 0; i < periods->count; i++) {
        due_ns += periods->samples[i].request_ns;
        late_ns += periods->samples[i].late_ns;
    }
    return late_ns < -due_ns / RUNAWAY_DIVISOR;
}
