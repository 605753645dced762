#include "page.h"
#include "profile_json.h"
#include "reply.h"
#include "routes.h"

static enum tare_status add_clock(struct tare_db *db, const char *board, const char *clock,
                                  cJSON *clocks, struct tare_error *err)
{
    cJSON *json = cJSON_CreateObject(), *profiles = NULL;
    if (tare_json_add(clocks, NULL, json) && tare_json_add_text(json, "name", clock))
        profiles = cJSON_AddArrayToObject(json, "profiles");
    const struct tare_profile_filter filter = {board, clock, "", ""};
    struct tare_profile profile;
    for (int64_t rank = 0; profiles; rank++) {
        if (tare_db_profile_ranked(db, &filter, rank, &profile, err))
            return err->status == TARE_ERR_NOT_FOUND ? TARE_OK : err->status;
        if (!tare_json_add(profiles, NULL, tare_profile_summary_to_json(&profile)))
            break;
    }
    return tare_fail_memory(err);
}

static enum tare_status describe(struct tare_db *db, const char *board, cJSON **described,
                                 struct tare_error *err)
{
    cJSON *json = cJSON_CreateObject(), *clocks = NULL;
    if (tare_json_add_text(json, "name", board))
        clocks = cJSON_AddArrayToObject(json, "clocks");
    char clock[TARE_NAME_SIZE] = "";
    enum tare_status status = clocks ? TARE_OK : tare_fail_memory(err);
    while (status == TARE_OK && (status = tare_db_clock_next(db, board, clock, err)) == TARE_OK)
        status = add_clock(db, board, clock, clocks, err);
    if (status == TARE_ERR_NOT_FOUND)
        status = *clock ? TARE_OK : tare_fail(err, status, "board %s has no profile", board);
    *described = tare_json_finish(json, status == TARE_OK);
    return status;
}

enum tare_status tare_boards_show(struct tare_request *request, struct tare_error *err)
{
    return describe(request->db, request->board, &request->json, err);
}

static enum tare_status next_board(struct tare_request *request, const void *filter,
                                   struct tare_page_cursor *cursor, cJSON **item,
                                   struct tare_error *err)
{
    (void)filter;
    return tare_db_board_next(request->db, cursor->name, err)
               ? err->status
               : describe(request->db, cursor->name, item, err);
}

enum tare_status tare_boards_list(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_list list = {.by_name = true, .limit_max = 200, .next = next_board};
    return tare_reply_page(request, &list, NULL, err);
}
