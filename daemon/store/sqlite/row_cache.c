#include "row_cache.h"

#include <stdlib.h>
#include <string.h>

#define SETS 16
#define KEPT_BYTES_MAX ((size_t)24 << 20)
#define AFTER_EVERY_NAME "\x7f"

struct set {
    char key[4 * TARE_NAME_SIZE]; /* Empty if all must be read again. */
    char changed[TARE_NAME_SIZE]; /* The one unit whose rows must. */
    char *items;
    size_t bytes, capacity;
};

struct tare_row_cache {
    bool enabled;
    unsigned oldest;
    struct set sets[SETS];
};

static struct tare_row_cache *cache_of(struct tare_db *db)
{
    if (!db->rows && !(db->rows = calloc(1, sizeof *db->rows)))
        tare_fail_memory(&db->failure);
    return db->rows;
}

static struct set *find(struct tare_row_cache *cache, const char *key)
{
    for (struct set *set = cache->sets; set < cache->sets + SETS; set++) {
        if (strcmp(set->key, key) == 0)
            return set;
    }
    return NULL;
}

static void forget(struct set *set)
{
    free(set->items);
    *set = (struct set){0};
}

static bool make_room(struct set *set, size_t at, size_t size)
{
    if (set->bytes + size > set->capacity) {
        char *grown = realloc(set->items, 2 * (set->bytes + size));
        if (!grown)
            return false;
        set->items = grown;
        set->capacity = 2 * (set->bytes + size);
    }
    memmove(set->items + at + size, set->items + at, set->bytes - at);
    set->bytes += size;
    return true;
}

/* Replaces the items of the units from `first` to `last`. */
static void reread(struct tare_db *db, struct set *set, const struct tare_row_reader *reader,
                   const void *context, const char *first, const char *last)
{
    const size_t size = reader->item_size;
    size_t at = 0, end;
    while (at < set->bytes && strcmp(set->items + at, first) < 0)
        at += size;
    for (end = at; end < set->bytes && strcmp(set->items + end, last) <= 0;)
        end += size;
    struct tare_row row = reader->query(db, context, first, last);
    for (; tare_row_next(&row); at += size) {
        if (at == end && !make_room(set, at, size)) {
            tare_fail_memory(&db->failure);
            return;
        }
        end += at == end ? size : 0;
        reader->read(&row, set->items + at);
    }
    if (at < end)
        memmove(set->items + at, set->items + end, set->bytes - end);
    set->bytes -= end - at;
}

void *tare_row_cache_get(struct tare_db *db, const char *key, const struct tare_row_reader *reader,
                         const void *context, size_t *count)
{
    struct tare_row_cache *cache = cache_of(db);
    *count = 0;
    if (!cache)
        return NULL;
    struct set *set = cache->enabled ? find(cache, key) : NULL;
    if (!set) {
        set = &cache->sets[cache->enabled ? cache->oldest++ % SETS : 0];
        forget(set);
        TARE_TEXT_SET(set->key, key);
        reread(db, set, reader, context, "", AFTER_EVERY_NAME);
    } else if (*set->changed) {
        reread(db, set, reader, context, set->changed, set->changed);
        *set->changed = '\0';
    }
    if (db->failure.status) {
        forget(set);
        return NULL;
    }
    *count = set->bytes / reader->item_size;
    return set->items;
}

static void call_rows_changed(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    const char *key = (const char *)sqlite3_value_text(values[0]);
    const char *unit = (const char *)sqlite3_value_text(values[1]);
    if (!key || !unit) {
        sqlite3_result_error_nomem(call);
        return;
    }
    struct set *set = find(sqlite3_user_data(call), key);
    if (set && *set->changed && strcmp(set->changed, unit) != 0)
        *set->key = '\0';
    else if (set)
        TARE_TEXT_SET(set->changed, unit);
}

void tare_row_cache_enable(struct tare_db *db, const char *triggers)
{
    struct tare_row_cache *cache = cache_of(db);
    if (!cache)
        return;
    tare_sql_check(db, sqlite3_create_function(db->handle, "rows_changed", 2, SQLITE_UTF8, cache,
                                               call_rows_changed, NULL, NULL));
    tare_sql_script(db, triggers);
    tare_row_cache_trim(db, true);
    cache->enabled = !db->failure.status;
}

void tare_row_cache_trim(struct tare_db *db, bool undone)
{
    size_t kept = 0;
    for (size_t i = 0; db->rows && i < SETS; i++) {
        struct set *set = &db->rows->sets[i];
        if (undone || !db->rows->enabled || kept + set->capacity > KEPT_BYTES_MAX)
            forget(set);
        kept += set->capacity;
    }
}

void tare_row_cache_free(struct tare_db *db)
{
    tare_row_cache_trim(db, true);
    free(db->rows);
    db->rows = NULL;
}
