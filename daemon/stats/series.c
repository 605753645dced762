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
                                    const char *stage, const char *metric, const char *condition)
{
    struct tare_series *items = make_room(list->items, list->count, &list->capacity, sizeof *items);
    if (!items)
        return NULL;
    list->items = items;
    struct tare_series *series = &items[list->count++];
    *series = (struct tare_series){0};
    TARE_TEXT_SET(series->clock, clock);
    TARE_TEXT_SET(series->stage, stage);
    TARE_TEXT_SET(series->metric, metric);
    TARE_TEXT_SET(series->condition, condition);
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
