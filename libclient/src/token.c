/* Named tokens. */
#include "client.h"

enum tare_status tare_token_list(struct tare_client *client, struct tare_value **tokens)
{
    return tare__list(client, "/v1/tokens", NULL, tokens);
}

enum tare_status tare_token_add(struct tare_client *client, const char *name, const char *role,
                                struct tare_value **token)
{
    struct tare_value *body = tare_value_new();
    struct tare__request request = {.method = "POST", .path = "/v1/tokens", .body = body};

    if (token)
        *token = NULL;
    enum tare_status status =
        tare_value_set_text(body, "name", name) || tare_value_set_text(body, "role", role)
            ? tare__fail_memory(client)
            : tare__object(client, &request, token);
    tare_value_free(body);
    return status;
}

enum tare_status tare_token_remove(struct tare_client *client, const char *name)
{
    char path[TARE__PATH_SIZE] = "/v1";
    struct tare__request request = {.method = "DELETE", .path = path};

    enum tare_status status = tare__path_add(client, path, "tokens", name);
    return status == TARE_OK ? tare__exchange(client, &request, NULL) : status;
}
