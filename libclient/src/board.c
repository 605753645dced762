/* Boards, and the routes under one of their clocks. */
#include <string.h>

#include "profile.h"

enum tare_status tare_board_list(struct tare_client *client, struct tare_value **boards)
{
    return tare__list(client, "/v1/boards", NULL, boards);
}

enum tare_status tare_board_get(struct tare_client *client, const char *name,
                                struct tare_value **board)
{
    return tare_board_find(client, name, NULL, board);
}

enum tare_status tare_board_find(struct tare_client *client, const char *name,
                                 const struct tare_value *filter, struct tare_value **board)
{
    char path[TARE__PATH_SIZE] = "/v1";
    struct tare__request request = {.method = "GET", .path = path, .query = filter};

    if (board)
        *board = NULL;
    enum tare_status status = tare__path_add(client, path, "boards", name);
    return status == TARE_OK ? tare__object(client, &request, board) : status;
}

enum tare_status tare_board_export(struct tare_client *client, const char *name,
                                   const struct tare_value *filter, struct tare_value **file)
{
    char path[TARE__PATH_SIZE];
    struct tare__request request = {.method = "GET", .path = path, .query = filter};

    if (file)
        *file = NULL;
    enum tare_status status = tare__path_to(client, path, "boards", name, "export");
    return status == TARE_OK ? tare__object(client, &request, file) : status;
}

enum tare_status tare_board_accept(struct tare_client *client, const char *name, const char *clock,
                                   struct tare_value **reply)
{
    char path[TARE__PATH_SIZE];
    struct tare_value *body = tare_value_new();
    struct tare__request request = {.method = "POST", .path = path, .body = body};

    if (reply)
        *reply = NULL;
    enum tare_status status = tare_value_set_text(body, "clock", clock) == TARE_OK
                                  ? tare__path_to(client, path, "boards", name, "accept")
                                  : tare__fail_memory(client);
    if (status == TARE_OK)
        status = tare__object(client, &request, reply);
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

/* Writes "/v1/boards/BOARD/clocks/CLOCK/leaf". */
static enum tare_status clock_path(struct tare_client *client, const char *name, const char *clock,
                                   const char *leaf, char *path)
{
    struct tare_value *board = NULL;

    snprintf(path, TARE__PATH_SIZE, "/v1");
    enum tare_status status = tare__path_add(client, path, "boards", name);
    if (status == TARE_OK && !clock) {
        status = tare_board_get(client, name, &board);
        clock = tare_board_default_clock(board);
    }
    if (status == TARE_OK)
        status = clock ? tare__path_add(client, path, "clocks", clock)
                       : fail_no_default(client, name, board);
    size_t used = strlen(path);
    snprintf(path + used, TARE__PATH_SIZE - used, "/%s", leaf);
    tare_value_free(board);
    return status;
}

/* Leaves *profile NULL if `known_etag` still holds. */
static enum tare_status fetch(struct tare_client *client, const char *board, const char *clock,
                              const struct tare_value *filter, const char *known_etag,
                              struct tare_profile **profile)
{
    char path[TARE__PATH_SIZE], etag[TARE__ETAG_SIZE];
    struct tare__request request = {.method = "GET", .path = path, .query = filter, .etag = etag};
    struct tare_value *value = NULL;
    const char *reason = NULL;

    *profile = NULL;
    snprintf(etag, sizeof(etag), "%s", known_etag);
    enum tare_status status = clock_path(client, board, clock, "profile", path);
    if (status == TARE_OK)
        status = (*known_etag ? tare__exchange : tare__object)(client, &request, &value);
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
    char path[TARE__PATH_SIZE];

    if (summaries)
        *summaries = NULL;
    enum tare_status status = clock_path(client, board, clock, "history", path);
    return status == TARE_OK ? tare__list(client, path, filter, summaries) : status;
}

static enum tare_status ask_clock(struct tare_client *client, const char *board, const char *clock,
                                  const char *leaf, const struct tare_value *query,
                                  struct tare_value **reply)
{
    char path[TARE__PATH_SIZE];
    const struct tare__request request = {.method = "GET", .path = path, .query = query};

    if (reply)
        *reply = NULL;
    enum tare_status status = clock_path(client, board, clock, leaf, path);
    return status == TARE_OK ? tare__object(client, &request, reply) : status;
}

enum tare_status tare_profile_verdict(struct tare_client *client, const char *board,
                                      const char *clock, const struct tare_value *question,
                                      struct tare_value **verdict)
{
    return ask_clock(client, board, clock, "verdict", question, verdict);
}

enum tare_status tare_profile_recipes(struct tare_client *client, const char *board,
                                      const char *clock, const struct tare_value *query,
                                      struct tare_value **baking)
{
    return ask_clock(client, board, clock, "recipes", query, baking);
}

/* Takes `settings`: the body of a PUT, or the query of a DELETE. `made` is how building it went. */
static enum tare_status change_pin(struct tare_client *client, const char *board, const char *clock,
                                   bool pin, struct tare_value *settings, enum tare_status made,
                                   struct tare_value **profile)
{
    char path[TARE__PATH_SIZE];
    const struct tare__request request = {.method = pin ? "PUT" : "DELETE",
                                          .path = path,
                                          .body = pin ? settings : NULL,
                                          .query = pin ? NULL : settings};

    if (profile)
        *profile = NULL;
    enum tare_status status =
        made == TARE_OK ? clock_path(client, board, clock, "pin", path) : tare__fail_memory(client);
    if (status == TARE_OK)
        status = tare__object(client, &request, profile);
    tare_value_free(settings);
    return status;
}

enum tare_status tare_profile_pin(struct tare_client *client, const char *board, const char *clock,
                                  int64_t revision, struct tare_value **pinned)
{
    struct tare_value *body = tare_value_new();

    return change_pin(client, board, clock, true, body,
                      tare_value_set_int(body, "revision", revision), pinned);
}

enum tare_status tare_profile_unpin(struct tare_client *client, const char *board,
                                    const char *clock, const char *build,
                                    struct tare_value **current)
{
    struct tare_value *query = tare_value_new();

    return change_pin(client, board, clock, false, query,
                      tare_value_set_text(query, "build", build), current);
}
