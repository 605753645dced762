/* Boards, and the routes under one of their clocks. */
#include <string.h>

#include "client.h"

#define CLOCK_ROUTE "/v1/boards/{board}/clocks/{clock}"

enum tare_status tare_board_list(struct tare_client *client, struct tare_value **boards)
{
    struct tare__request request = {.method = "GET", .path = "/v1/boards"};
    return tare__list(client, &request, boards);
}

enum tare_status tare_board_get(struct tare_client *client, const char *name,
                                struct tare_value **board)
{
    return tare_board_find(client, name, NULL, board);
}

enum tare_status tare_board_find(struct tare_client *client, const char *name,
                                 const struct tare_value *filter, struct tare_value **board)
{
    struct tare__request request = {
        .method = "GET", .path = "/v1/boards/{board}", .names = {name}, .query = filter};
    return tare__object(client, &request, board);
}

enum tare_status tare_board_export(struct tare_client *client, const char *name,
                                   const struct tare_value *filter, struct tare_value **file)
{
    struct tare__request request = {
        .method = "GET", .path = "/v1/boards/{board}/export", .names = {name}, .query = filter};
    return tare__object(client, &request, file);
}

enum tare_status tare_board_accept_some(struct tare_client *client, const char *name,
                                        const struct tare_value *which, struct tare_value **reply)
{
    struct tare__request request = {
        .method = "POST", .path = "/v1/boards/{board}/accept", .names = {name}, .body = which};
    return tare__object(client, &request, reply);
}

enum tare_status tare_board_accept(struct tare_client *client, const char *name, const char *clock,
                                   struct tare_value **reply)
{
    struct tare_value *body = tare_value_new();
    const enum tare_status status = tare_value_set_text(body, "clock", clock)
                                        ? tare__no_reply(tare__fail_memory(client), reply)
                                        : tare_board_accept_some(client, name, body, reply);

    tare_value_free(body);
    return status;
}

const char *tare_board_default_clock(const struct tare_value *board)
{
    TARE_EACH (clock, board, "clocks")
        if (strcmp(tare_value_text(clock, "name", ""), TARE_DEFAULT_CLOCK) == 0)
            return TARE_DEFAULT_CLOCK;
    return tare_value_count(board, "clocks") == 1 ? tare_value_text(board, "clocks.0.name", NULL)
                                                  : NULL;
}

static enum tare_status fail_no_default(struct tare_client *client, const char *name,
                                        const struct tare_value *board)
{
    char clocks[512] = "";

    TARE_EACH (clock, board, "clocks") {
        size_t used = strlen(clocks);
        snprintf(clocks + used, sizeof(clocks) - used, "%s%s", used ? ", " : "",
                 tare_value_text(clock, "name", "?"));
    }
    if (clocks[0] == '\0')
        return tare__fail(client, TARE_ERR_NOT_FOUND, "%s has no profile yet", name);
    return tare__fail(client, TARE_ERR_INVALID, "%s has several clocks; name one of: %s", name,
                      clocks);
}

/* Sends a request for a CLOCK_ROUTE. If it names no clock, the board's default stands in. */
static enum tare_status ask_clock(struct tare_client *client, tare__sender *send,
                                  struct tare__request *request, struct tare_value **reply)
{
    const char *name = request->names[0], **clock = &request->names[1];
    struct tare_value *board = NULL;
    enum tare_status status = *clock ? TARE_OK : tare_board_get(client, name, &board);

    if (status == TARE_OK && !*clock && !(*clock = tare_board_default_clock(board)))
        status = fail_no_default(client, name, board);
    status = status == TARE_OK ? send(client, request, reply) : tare__no_reply(status, reply);
    tare_value_free(board);
    return status;
}

/* Leaves *profile NULL if `known_etag` still holds. */
static enum tare_status fetch(struct tare_client *client, const char *board, const char *clock,
                              const struct tare_value *filter, const char *known_etag,
                              struct tare_profile **profile)
{
    char etag[TARE__ETAG_SIZE];
    struct tare_value *value = NULL;
    const char *reason = NULL;

    *profile = NULL;
    snprintf(etag, sizeof(etag), "%s", known_etag);
    struct tare__request request = {.method = "GET",
                                    .path = CLOCK_ROUTE "/profile",
                                    .names = {board, clock},
                                    .query = filter,
                                    .etag = etag};
    const enum tare_status status =
        ask_clock(client, *known_etag ? tare__exchange : tare__object, &request, &value);
    if (status != TARE_OK || !value)
        return status;
    if (tare__profile_adopt(value, profile, &reason) != TARE_OK)
        return tare__fail(client, TARE_ERR_PROTOCOL, "cannot use the reply from %s: %s",
                          client->url, reason);
    memcpy((*profile)->etag, etag, sizeof(etag));
    (*profile)->filter = filter ? tare_value_copy(filter) : tare_value_new();
    if ((*profile)->filter)
        return TARE_OK;
    tare_profile_free(*profile);
    *profile = NULL;
    return tare__fail_memory(client);
}

enum tare_status tare_profile_find(struct tare_client *client, const char *board, const char *clock,
                                   const struct tare_value *filter, struct tare_profile **profile)
{
    /* Most boards have the default clock, so asking for it at once saves an exchange. */
    enum tare_status status =
        fetch(client, board, clock ? clock : TARE_DEFAULT_CLOCK, filter, "", profile);
    if (status == TARE_ERR_NOT_FOUND && !clock)
        status = fetch(client, board, NULL, filter, "", profile);
    return status;
}

enum tare_status tare_profile_get(struct tare_client *client, const char *board, const char *clock,
                                  const char *build, struct tare_profile **profile)
{
    struct tare_value *filter = tare_value_new();

    *profile = NULL;
    enum tare_status status = tare_value_set_text(filter, "build", build) == TARE_OK
                                  ? tare_profile_find(client, board, clock, filter, profile)
                                  : tare__fail_memory(client);
    tare_value_free(filter);
    return status;
}

enum tare_status tare_profile_refresh(struct tare_client *client, struct tare_profile **profile,
                                      bool *changed)
{
    struct tare_profile *old = *profile, *fresh = NULL;
    enum tare_status status =
        old && old->filter
            ? fetch(client, tare_profile_board(old), tare_profile_clock(old), old->filter,
                    old->etag, &fresh)
            : tare__fail(client, TARE_ERR_INVALID, "this profile did not come from a daemon");
    if (changed)
        *changed = fresh != NULL;
    if (fresh) {
        tare_profile_free(old);
        *profile = fresh;
    }
    return status;
}

enum tare_status tare_profile_history(struct tare_client *client, const char *board,
                                      const char *clock, const struct tare_value *filter,
                                      struct tare_value **summaries)
{
    struct tare__request request = {
        .method = "GET", .path = CLOCK_ROUTE "/history", .names = {board, clock}, .query = filter};
    return ask_clock(client, tare__list, &request, summaries);
}

enum tare_status tare_profile_verdict(struct tare_client *client, const char *board,
                                      const char *clock, const struct tare_value *question,
                                      struct tare_value **verdict)
{
    struct tare__request request = {.method = "GET",
                                    .path = CLOCK_ROUTE "/verdict",
                                    .names = {board, clock},
                                    .query = question};
    return ask_clock(client, tare__object, &request, verdict);
}

enum tare_status tare_profile_recipes(struct tare_client *client, const char *board,
                                      const char *clock, const struct tare_value *query,
                                      struct tare_value **baking)
{
    struct tare__request request = {
        .method = "GET", .path = CLOCK_ROUTE "/recipes", .names = {board, clock}, .query = query};
    return ask_clock(client, tare__object, &request, baking);
}

enum tare_status tare_profile_pin(struct tare_client *client, const char *board, const char *clock,
                                  int64_t revision, struct tare_value **pinned)
{
    struct tare_value *body = tare_value_new();
    struct tare__request request = {
        .method = "PUT", .path = CLOCK_ROUTE "/pin", .names = {board, clock}, .body = body};
    const enum tare_status status = tare_value_set_int(body, "revision", revision)
                                        ? tare__no_reply(tare__fail_memory(client), pinned)
                                        : ask_clock(client, tare__object, &request, pinned);

    tare_value_free(body);
    return status;
}

enum tare_status tare_profile_unpin(struct tare_client *client, const char *board,
                                    const char *clock, const char *build,
                                    struct tare_value **current)
{
    struct tare_value *query = tare_value_new();
    struct tare__request request = {
        .method = "DELETE", .path = CLOCK_ROUTE "/pin", .names = {board, clock}, .query = query};
    const enum tare_status status = tare_value_set_text(query, "build", build)
                                        ? tare__no_reply(tare__fail_memory(client), current)
                                        : ask_clock(client, tare__object, &request, current);

    tare_value_free(query);
    return status;
}
