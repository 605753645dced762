/* Named tokens. */
#include "client.h"

enum tare_status tare_token_list(struct tare_client *client, struct tare_value **tokens)
{
    struct tare__request request = {.method = "GET", .path = "/v1/tokens"};
    return tare__list(client, &request, tokens);
}

enum tare_status tare_token_add(struct tare_client *client, const char *name, const char *role,
                                struct tare_value **token)
{
    struct tare_value *body = tare_value_new();
    struct tare__request request = {.method = "POST", .path = "/v1/tokens", .body = body};
    const enum tare_status status =
        tare_value_set_text(body, "name", name) || tare_value_set_text(body, "role", role)
            ? tare__no_reply(tare__fail_memory(client), token)
            : tare__object(client, &request, token);

    tare_value_free(body);
    return status;
}

enum tare_status tare_token_remove(struct tare_client *client, const char *name)
{
    struct tare__request request = {
        .method = "DELETE", .path = "/v1/tokens/{token}", .names = {name}};
    return tare__exchange(client, &request, NULL);
}
