#include <stdlib.h>

#include "fixture.h"
#include "row_cache.h"

struct item {
    char unit[TARE_NAME_SIZE];
    int64_t id;
};

static struct tare_row query(struct tare_db *db, const void *key, const char *first,
                             const char *last)
{
    return tare_sql_query(
        db, "SELECT unit, rowid FROM t WHERE key = ? AND unit BETWEEN ? AND ? ORDER BY unit, rowid",
        VALUES(TEXT(key), TEXT(first), TEXT(last)));
}

static void read_item(struct tare_row *row, void *to)
{
    struct item *item = to;
    TARE_ROW_COPY(row, item->unit);
    item->id = tare_row_int(row);
}

static void assert_as_stored(struct tare_db *db, const char *key)
{
    static const struct tare_row_reader reader = {sizeof(struct item), query, read_item};
    size_t count, found = 0;
    const struct item *items = tare_row_cache_get(db, key, &reader, key, &count);
    for (struct tare_row row = query(db, key, "", "z"); tare_row_next(&row); found++) {
        assert_true(found < count);
        assert_string_equal(items[found].unit, tare_row_text(&row));
        assert_int_equal(items[found].id, tare_row_int(&row));
    }
    assert_int_equal(count, found);
}

static void the_cache_follows_every_change_and_every_rollback(void **state)
{
    (void)state;
    struct tare_db db;
    assert_ok(tare_sql_open(&db, ":memory:", SQLITE_OPEN_READWRITE, NULL));
    tare_row_cache_enable(&db, "CREATE TABLE t (key, unit); CREATE TRIGGER i AFTER INSERT ON t"
                               " BEGIN SELECT rows_changed(new.key, new.unit); END;"
                               "CREATE TRIGGER d AFTER DELETE ON t"
                               " BEGIN SELECT rows_changed(old.key, old.unit); END");
    unsigned seed = 1;
    for (int round = 0; round < 1000; round++) {
        const char key[] = {(char)('a' + rand_r(&seed) % (round < 800 ? 2 : 20)), '\0'};
        tare_sql_begin(&db, true);
        for (int changes = rand_r(&seed) % 4; changes > 0; changes--) {
            const char unit[] = {(char)('a' + rand_r(&seed) % 4), '\0'};
            tare_sql_exec(&db,
                          rand_r(&seed) % 4 ? "INSERT INTO t VALUES (?, ?)"
                                            : "DELETE FROM t WHERE key = ? AND unit = ?",
                          VALUES(TEXT(key), TEXT(unit)));
        }
        assert_as_stored(&db, key);
        const enum tare_status wanted = rand_r(&seed) % 8 ? TARE_OK : TARE_ERR_CANCELLED;
        assert_int_equal(tare_sql_end(&db, wanted, NULL), wanted);
    }
    tare_sql_close(&db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_follows_every_change_and_every_rollback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
