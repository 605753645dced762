/* Lists, a page at a time. A cursor is the key of the last item sent, so a list that grows
 * meanwhile repeats nothing and skips nothing. */
#ifndef TARE_PAGE_H
#define TARE_PAGE_H

#include "request.h"

struct tare_page_cursor {
    int64_t number;
    char name[TARE_NAME_SIZE];
};

struct tare_list {
    bool by_name;
    int64_t start;     /* The number before the first item. */
    int64_t limit_max; /* A higher `limit` is cut down to this. */
    /** Moves the cursor on and gives that item, which is NULL if out of memory. Fails with
     *  TARE_ERR_NOT_FOUND at the end. */
    enum tare_status (*next)(struct tare_request *request, const void *filter,
                             struct tare_page_cursor *cursor, cJSON **item, struct tare_error *err);
};

/** Replies with the page that the query's `cursor` and `limit` ask for. */
enum tare_status tare_reply_page(struct tare_request *request, const struct tare_list *list,
                                 const void *filter, struct tare_error *err);

#endif
