#include "profile_json.h"
#include "routes.h"

struct listing {
    const struct tare_request *request;
    cJSON *profiles;
};

static enum tare_status add_summary(void *context, const struct tare_profile *profile,
                                    struct tare_error *err)
{
    const struct listing *listing = context;
    cJSON *summary = tare_reply_flatten(listing->request, tare_profile_summary_to_json(profile));
    return tare_json_add(listing->profiles, NULL, summary) ? TARE_OK : tare_fail_memory(err);
}

/* Of `build` and `facts`, an empty one matches all. */
static enum tare_status describe(const struct tare_request *request, const char *board,
                                 const char *build, const char *facts, cJSON **described,
                                 struct tare_error *err)
{
    char clock[TARE_NAME_SIZE] = "";
    const struct tare_profile_filter filter = {board, clock, build, ""};
    cJSON *json = cJSON_CreateObject();
    bool complete = tare_json_add_text(json, "name", board);
    cJSON *clocks = cJSON_AddArrayToObject(json, "clocks");
    while (complete && tare_db_clock_next(request->db, board, clock)) {
        cJSON *item = cJSON_CreateObject();
        complete = tare_json_add(clocks, NULL, item) && tare_json_add_text(item, "name", clock);
        struct listing listing = {request,
                                  complete ? cJSON_AddArrayToObject(item, "profiles") : NULL};
        complete = listing.profiles &&
                   !tare_db_profiles_visit(request->db, &filter, facts, add_summary, &listing, err);
    }
    *described = tare_json_finish(json, complete && *clock);
    if (complete && !*clock)
        return tare_fail(err, TARE_ERR_NOT_FOUND, "board %s has no profile", board);
    return complete ? TARE_OK : tare_fail_memory(err);
}

enum tare_status tare_boards_show(struct tare_request *request, struct tare_error *err)
{
    const char *build, *facts = tare_query_text(request, "facts");
    if (tare_query_name(request, "build", &build, err))
        return err->status;
    return describe(request, request->board, build, facts, &request->json, err);
}

static enum tare_status next_board(struct tare_request *request, const void *filter,
                                   struct tare_page_cursor *cursor, cJSON **item,
                                   struct tare_error *err)
{
    (void)filter;
    return tare_db_board_next(request->db, cursor->name)
               ? describe(request, cursor->name, "", "", item, err)
               : TARE_ERR_NOT_FOUND;
}

enum tare_status tare_boards_list(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_list list = {.by_name = true, .limit_max = 200, .next = next_board};
    return tare_reply_page(request, &list, NULL, err);
}
