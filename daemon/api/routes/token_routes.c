/* Named tokens. Requests are checked against a copy in memory, which each write here replaces. */
#include <errno.h>
#include <nettle/base16.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#include "routes.h"

#define SECRET_PREFIX "tare_" /* So that scanners can find one that has leaked. */
#define SECRET_BYTES 24
#define SECRET_SIZE (sizeof SECRET_PREFIX + BASE16_ENCODE_LENGTH((size_t)SECRET_BYTES))

static void clear_tokens(void *state)
{
    struct tare_tokens *tokens = state;
    free(tokens->items);
}

static enum tare_status load_tokens(struct tare_request *request, struct tare_error *err)
{
    struct tare_tokens *tokens = tare_request_state(request, sizeof *tokens, clear_tokens);
    if (tokens)
        *tokens = tare_db_tokens(request->db);
    return tokens ? TARE_OK : tare_fail_memory(err);
}

static enum tare_status put_in_force(struct tare_request *request, struct tare_error *err)
{
    (void)err;
    struct tare_tokens *loaded = request->state;
    const struct tare_tokens before = request->api->policy.tokens;
    request->api->policy.tokens = *loaded;
    *loaded = before;
    return TARE_OK;
}

static cJSON *token_to_json(const struct tare_token *token, const char *secret)
{
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(json,
                            tare_json_add_text(json, "name", token->name) &&
                                tare_json_add_text(json, "role", tare_role_names[token->role]) &&
                                tare_json_add_time(json, "created_at", token->created_s) &&
                                tare_json_add_text(json, "token", secret));
}

enum tare_status tare_tokens_list(struct tare_request *request, struct tare_error *err)
{
    if (load_tokens(request, err))
        return err->status;
    const struct tare_tokens *tokens = request->state;
    cJSON *json = cJSON_CreateObject(), *items = cJSON_AddArrayToObject(json, "items");
    bool complete = items && cJSON_AddNullToObject(json, "next");
    for (size_t i = 0; complete && i < tokens->count; i++)
        complete = tare_json_add(items, NULL, token_to_json(&tokens->items[i], NULL));
    return tare_reply_json(request, tare_json_finish(json, complete), err);
}

static enum tare_status read_token(const cJSON *body, struct tare_token *token,
                                   struct tare_error *err)
{
    static const char *const keys[] = {"name", "role", NULL};
    const char *name = "", *role = "";
    if (tare_json_check_keys(body, keys, err) || tare_json_require(body, "name", err) ||
        tare_json_get_string(body, "name", &name, err) || tare_name_check("token", name, err) ||
        tare_json_get_string(body, "role", &role, err))
        return err->status;
    TARE_TEXT_SET(token->name, name);
    if (!TARE_NAME_PARSE(tare_role_names, role, &token->role))
        return tare_fail(err, TARE_ERR_INVALID, "\"role\" must be trial or write");
    return TARE_OK;
}

enum tare_status tare_tokens_add(struct tare_request *request, struct tare_error *err)
{
    struct tare_token token = {.created_s = time(NULL)};
    uint8_t random[SECRET_BYTES];
    char secret[SECRET_SIZE] = SECRET_PREFIX;
    if (getentropy(random, sizeof random) != 0)
        return tare_fail_errno(err, errno, "cannot make a token");
    base16_encode_update(secret + strlen(SECRET_PREFIX), sizeof random, random);
    tare_digest(secret, strlen(secret), token.sha256);
    if (read_token(request->body, &token, err) || tare_db_token_add(request->db, &token, err) ||
        load_tokens(request, err))
        return err->status;
    request->status = MHD_HTTP_CREATED;
    tare_request_then(request, TARE_ON_LOOP, put_in_force);
    return tare_reply_json(request, token_to_json(&token, secret), err);
}

static enum tare_status end_access(struct tare_request *request, struct tare_error *err)
{
    char caller[TARE_CALLER_SIZE];
    tare_text_format(caller, sizeof caller, "token:%s", request->token);
    tare_events_revoke(&request->api->events, caller);
    return put_in_force(request, err);
}

enum tare_status tare_tokens_remove(struct tare_request *request, struct tare_error *err)
{
    if (tare_db_token_remove(request->db, request->token, err) || load_tokens(request, err))
        return err->status;
    tare_request_then(request, TARE_ON_LOOP, end_access);
    return tare_reply_empty(request, err);
}
