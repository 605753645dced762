/* The two shapes of a reply: an object, and a list in pages. */
#include <string.h>

#include "client.h"

#define PAGE_MAX 100 /* Every list allows a page of this size. */

static enum tare_status hand_over(enum tare_status status, struct tare_value *value,
                                  struct tare_value **reply)
{
    if (reply)
        *reply = status == TARE_OK ? value : NULL;
    if (!reply || status != TARE_OK)
        tare_value_free(value);
    return status;
}

enum tare_status tare__no_reply(enum tare_status status, struct tare_value **reply)
{
    return hand_over(status, NULL, reply);
}

static enum tare_status fail_shape(struct tare_client *client, const char *path)
{
    return tare__fail(client, TARE_ERR_PROTOCOL,
                      "what answers at %s is not tared: the reply to %s has another shape",
                      client->url, path);
}

enum tare_status tare__object(struct tare_client *client, const struct tare__request *request,
                              struct tare_value **reply)
{
    struct tare_value *value = NULL;
    enum tare_status status = tare__exchange(client, request, &value);
    if (status == TARE_OK && tare_value_type(value, NULL) != TARE_OBJECT)
        status = fail_shape(client, request->path);
    return hand_over(status, value, reply);
}

/* Moves a page's items to `all`, and sets *wanted to 0 after the last page. */
static enum tare_status add_page(struct tare_client *client, struct tare__request request,
                                 struct tare_value *query, struct tare_value *all, int64_t *wanted)
{
    struct tare_value *page = NULL;

    request.query = query;
    if (*wanted < PAGE_MAX ? tare_value_set_int(query, "limit", *wanted)
                           : tare_value_set_null(query, "limit"))
        return tare__fail_memory(client);
    enum tare_status status = tare__object(client, &request, &page);
    if (status != TARE_OK)
        return status;

    cJSON *items = node_of(tare_value_get(page, "items"));
    const char *next = tare_value_text(page, "next", NULL);
    if (!cJSON_IsArray(items) || (next && !strcmp(next, tare_value_text(query, "cursor", ""))))
        status = fail_shape(client, request.path);
    else if (tare_value_set_text(query, "cursor", next) != TARE_OK)
        status = tare__fail_memory(client);
    for (; status == TARE_OK && items->child && *wanted > 0; --*wanted)
        cJSON_AddItemToArray(node_of(all), cJSON_DetachItemViaPointer(items, items->child));
    if (!next)
        *wanted = 0;
    tare_value_free(page);
    return status;
}

enum tare_status tare__list(struct tare_client *client, const struct tare__request *request,
                            struct tare_value **items)
{
    const struct tare_value *filter = request->query;
    struct tare_value *query = filter ? tare_value_copy(filter) : tare_value_new();
    struct tare_value *all = tare_value_new_list();
    int64_t wanted = tare_value_int(filter, "limit", INT64_MAX);
    enum tare_status status = query && all ? TARE_OK : tare__fail_memory(client);

    while (status == TARE_OK && wanted > 0)
        status = add_page(client, *request, query, all, &wanted);
    tare_value_free(query);
    return hand_over(status, all, items);
}
