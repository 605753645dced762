
#include <stdio.h>
#include <string.h>

#include "query.h"
#include "reply.h"

#define LIMIT_DEFAULT 100
#define FULL_BYTES ((size_t)2 << 20) /* The item that reaches this is the page's last. */

static enum tare_status read_cursor(struct tare_request *request, const struct tare_list *list,
                                    struct tare_page_cursor *cursor, struct tare_error *err)
{
    const char *text = tare_query_text(request, "cursor");
    *cursor = (struct tare_page_cursor){.number = list->start};
    if (!*text || (list->by_name ? TARE_TEXT_SET(cursor->name, text)
                                 : tare_digits_parse(text, &cursor->number)))
        return TARE_OK;
    return tare_reply_malformed(request, err, "cursor must be the `next` of an earlier page");
}

static enum tare_status finish(struct tare_request *request, const struct tare_list *list,
                               struct tare_page_cursor *last, struct tare_error *err)
{
    if (last && !list->by_name)
        snprintf(last->name, sizeof last->name, "%lld", (long long)last->number);
    cJSON *next = last ? cJSON_CreateString(last->name) : cJSON_CreateNull();
    return tare_json_add(request->json, "next", next) ? TARE_OK : tare_fail_memory(err);
}

enum tare_status tare_reply_page(struct tare_request *request, const struct tare_list *list,
                                 const void *filter, struct tare_error *err)
{
    struct tare_page_cursor cursor;
    int64_t limit = LIMIT_DEFAULT;
    if (read_cursor(request, list, &cursor, err) ||
        tare_query_int(request, "limit", 1, INT64_MAX, &limit, err) ||
        tare_reply_json(request, cJSON_CreateObject(), err))
        return err->status;
    cJSON *items = cJSON_AddArrayToObject(request->json, "items");
    size_t bytes = 0;
    for (int64_t count = 0;; count++) {
        struct tare_page_cursor last = cursor;
        cJSON *item = NULL;
        const enum tare_status status = list->next(request, filter, &cursor, &item, err);
        if (status != TARE_OK)
            return status == TARE_ERR_NOT_FOUND ? finish(request, list, NULL, err) : status;
        if (count == limit || count == list->limit_max || bytes >= FULL_BYTES) {
            cJSON_Delete(item);
            return finish(request, list, &last, err);
        }
        if (!request->next) /* Else that step may have more to add to it. */
            item = tare_reply_flatten(request, item);
        if (!tare_json_add(items, NULL, item))
            return tare_fail_memory(err);
        bytes += cJSON_IsRaw(item) ? strlen(item->valuestring) : 0;
    }
}
