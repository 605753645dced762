#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "sql.h"

#define TOKENS_MAX 1000 /* Each request that has a token is compared with them all. */

enum tare_status tare_db_token_add(struct tare_db *db, const struct tare_token *token,
                                   struct tare_error *err)
{
    if (tare_sql_int(db, "SELECT 1 FROM tokens WHERE name = ?", VALUES(TEXT(token->name))))
        return tare_fail(err, TARE_ERR_CONFLICT, "there is already a token named %s", token->name);
    if (tare_sql_int(db, "SELECT count(*) FROM tokens", NULL) >= TOKENS_MAX)
        return tare_fail(err, TARE_ERR_TOO_LARGE, "there are %d tokens already", TOKENS_MAX);
    tare_sql_exec(db,
                  "INSERT INTO tokens (name, role, sha256, created_s, added_after_run)"
                  " VALUES (?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM runs))",
                  VALUES(TEXT(token->name), TEXT(tare_role_names[token->role]),
                         BLOB(token->sha256, sizeof token->sha256), INT(token->created_s)));
    return tare_sql_status(db, err);
}

enum tare_status tare_db_token_remove(struct tare_db *db, const char *name, struct tare_error *err)
{
    if (!tare_sql_exec(db, "DELETE FROM tokens WHERE name = ?", VALUES(TEXT(name))))
        return tare_sql_missing(db, err, "there is no token named %s", name);
    tare_db_cancel_revoked(db);
    return tare_sql_status(db, err);
}

struct tare_tokens tare_db_tokens(struct tare_db *db)
{
    const size_t stored = (size_t)tare_sql_int(db, "SELECT count(*) FROM tokens", NULL);
    struct tare_tokens tokens = {.items = calloc(stored + 1, sizeof *tokens.items)};
    if (!tokens.items)
        tare_fail_memory(&db->failure);
    struct tare_row row = tare_sql_query(
        db, "SELECT name, role, created_s, added_after_run, sha256 FROM tokens ORDER BY name",
        NULL);
    while (tokens.items && tokens.count < stored && tare_row_next(&row)) {
        struct tare_token *token = &tokens.items[tokens.count++];
        TARE_ROW_COPY(&row, token->name);
        TARE_NAME_PARSE(tare_role_names, tare_row_text(&row), &token->role);
        token->created_s = tare_row_int(&row);
        token->added_after_run = tare_row_int(&row);
        size_t size;
        const void *sha256 = tare_row_blob(&row, &size);
        if (size == sizeof token->sha256)
            memcpy(token->sha256, sha256, size);
    }
    return tokens;
}
