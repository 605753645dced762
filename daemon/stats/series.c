#include "series.h"

#include <stdlib.h>

/* Returns the array with room for one more item, or NULL with the array as it was. */
static void *make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    size_t wanted = count ? count * 2 : 16;
    void *grown = reallocarray(items, wanted, item_size);
    if (grown)
        *capacity = wanted;
    return grown;
}

struct tare_series *tare_series_add(struct tare_series_list *list, const char *clock,
                                    struct tare_labels labels)
{
    struct tare_series *items = make_room(list->items, list->count, &list->capacity, sizeof *items);
    if (!items)
        return NULL;
    list->items = items;
    struct tare_series *series = &items[list->count++];
    *series = (struct tare_series){.labels = labels};
    TARE_TEXT_SET(series->clock, clock);
    return series;
}

enum tare_status tare_series_append(struct tare_series *series, struct tare_sample sample)
{
    struct tare_sample *samples =
        make_room(series->samples, series->count, &series->capacity, sizeof *samples);
    if (!samples)
        return TARE_ERR_SYSTEM;
    series->samples = samples;
    samples[series->count++] = sample;
    return TARE_OK;
}

void tare_series_list_free(struct tare_series_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].samples);
    free(list->items);
    *list = (struct tare_series_list){0};
}

bool tare_series_matches(const struct tare_series *series, struct tare_filter filter)
{
    const struct tare_labels *labels = &series->labels;
    return (filter.stage == TARE_ANY || filter.stage == (int)labels->stage) &&
           (filter.metric == TARE_ANY || filter.metric == (int)labels->metric) &&
           (filter.condition == TARE_ANY || filter.condition == (int)labels->condition);
}

int64_t tare_series_taken_off(const struct tare_series *series)
{
    return tare_adjust_total(series->adjust, series->labels.metric,
                             series->labels.condition == TARE_COLD) -
           series->pad;
}
