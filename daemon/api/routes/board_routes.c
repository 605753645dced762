#include "profile_json.h"
#include "routes.h"

/* Which builds to list. Empty for all. */
struct builds {
    const char *id, *facts;
};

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

static enum tare_status add_clock(const struct tare_request *request, const char *board,
                                  const char *clock, struct builds builds, cJSON *clocks,
                                  struct tare_error *err)
{
    cJSON *json = cJSON_CreateObject(), *profiles = NULL;
    if (tare_json_add(clocks, NULL, json) && tare_json_add_text(json, "name", clock))
        profiles = cJSON_AddArrayToObject(json, "profiles");
    const struct tare_profile_filter filter = {board, clock, builds.id, ""};
    return profiles ? tare_db_profiles_visit(request->db, &filter, builds.facts, add_summary,
                                             &(struct listing){request, profiles}, err)
                    : tare_fail_memory(err);
}

static enum tare_status describe(const struct tare_request *request, const char *board,
                                 struct builds builds, cJSON **described, struct tare_error *err)
{
    cJSON *json = cJSON_CreateObject(), *clocks = NULL;
    if (tare_json_add_text(json, "name", board))
        clocks = cJSON_AddArrayToObject(json, "clocks");
    char clock[TARE_NAME_SIZE] = "";
    enum tare_status status = clocks ? TARE_OK : tare_fail_memory(err);
    while (status == TARE_OK && tare_db_clock_next(request->db, board, clock))
        status = add_clock(request, board, clock, builds, clocks, err);
    if (status == TARE_OK && !*clock)
        status = tare_fail(err, TARE_ERR_NOT_FOUND, "board %s has no profile", board);
    *described = tare_json_finish(json, status == TARE_OK);
    return status;
}

enum tare_status tare_boards_show(struct tare_request *request, struct tare_error *err)
{
    struct builds builds = {.facts = tare_query_text(request, "facts")};
    if (tare_query_name(request, "build", &builds.id, err))
        return err->status;
    return describe(request, request->board, builds, &request->json, err);
}

static enum tare_status next_board(struct tare_request *request, const void *filter,
                                   struct tare_page_cursor *cursor, cJSON **item,
                                   struct tare_error *err)
{
    (void)filter;
    return tare_db_board_next(request->db, cursor->name)
               ? describe(request, cursor->name, (struct builds){"", ""}, item, err)
               : TARE_ERR_NOT_FOUND;
}

enum tare_status tare_boards_list(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_list list = {.by_name = true, .limit_max = 200, .next = next_board};
    return tare_reply_page(request, &list, NULL, err);
}
