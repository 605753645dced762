
#include "catalog.h"
#include "runs.h"

enum tare_status tare_db_original_append(struct tare_db *db, int64_t *original, const void *bytes,
                                         size_t count, struct tare_error *err)
{
    if (!*original)
        *original = tare_sql_int(db, "INSERT INTO originals DEFAULT VALUES RETURNING id", NULL);
    tare_sql_exec(db,
                  "INSERT INTO chunks (original, start, bytes, crc32)"
                  " VALUES (?1, (SELECT size FROM originals WHERE id = ?1), ?2, crc32(?2))",
                  VALUES(INT(*original), BLOB(bytes, count)));
    tare_sql_exec(db, "UPDATE originals SET size = size + ?2 WHERE id = ?1",
                  VALUES(INT(*original), INT(count)));
    return tare_sql_status(db, err);
}

void tare_db_original_discard(struct tare_db *db, int64_t original)
{
    tare_sql_exec(db, "DELETE FROM originals WHERE run IS NULL AND ? IN (0, id)",
                  VALUES(INT(original)));
}

enum tare_status tare_db_original_size(struct tare_db *db, int64_t run, int64_t *size,
                                       struct tare_error *err)
{
    *size = tare_sql_int(db, "SELECT size FROM originals WHERE run = ?", VALUES(INT(run)));
    return *size ? TARE_OK : tare_sql_missing(db, err, "run %lld is not an import", (long long)run);
}

enum tare_status tare_db_original_read(struct tare_db *db, int64_t run, int64_t start, FILE *out,
                                       struct tare_error *err)
{
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT intact(bytes, crc32) FROM originals JOIN chunks ON original = id"
                       " WHERE run = ? AND start = ?",
                       VALUES(INT(run), INT(start)));
    if (!tare_row_next(&row))
        return tare_sql_missing(db, err, "run %lld has no such chunk", (long long)run);
    size_t count;
    const void *bytes = tare_row_blob(&row, &count);
    fwrite(bytes, 1, count, out);
    return TARE_OK;
}

int64_t tare_db_import_find(struct tare_db *db, const char *identity)
{
    return tare_sql_int(db, "SELECT run FROM originals WHERE identity = ?", VALUES(TEXT(identity)));
}

enum tare_status tare_db_import_add(struct tare_db *db, const struct tare_run_request *request,
                                    const struct tare_outcome *outcome, int64_t original,
                                    const char *identity, int64_t *run, struct tare_error *err)
{
    const struct tare_run import = {
        .kind = TARE_RUN_IMPORT, .origin = outcome->results[0].origin, .request = *request};
    *run = tare_run_insert(db, &import);
    tare_sql_exec(db, "UPDATE originals SET run = ?2, identity = ?3 WHERE id = ?1",
                  VALUES(INT(original), INT(*run), TEXT(identity)));
    return tare_db_run_finish(db, *run, outcome, NULL, err);
}
