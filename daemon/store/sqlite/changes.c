#include "sql.h"

#include <stdlib.h>

void *tare_change_add(struct tare_db *db, enum tare_change_kind kind, size_t size)
{
    if (db->failure.status)
        return NULL;
    struct tare_change *change = calloc(1, sizeof *change + size);
    if (!change) {
        tare_fail_memory(&db->failure);
        return NULL;
    }
    change->kind = kind;
    change->record = change + 1;
    *db->last_change = change;
    db->last_change = &change->next;
    return change->record;
}

struct tare_change *tare_changes_take(struct tare_db *db)
{
    struct tare_change *changes = db->changes;
    db->changes = NULL;
    db->unit_changes = 0;
    db->last_change = &db->changes;
    return changes;
}

bool tare_changes_touch_profiles(const struct tare_change *changes)
{
    for (; changes; changes = changes->next) {
        if (changes->kind >= TARE_CHANGED_PROFILE)
            return true;
    }
    return false;
}

void tare_changes_free(struct tare_change *changes)
{
    while (changes) {
        struct tare_change *next = changes->next;
        free(changes);
        changes = next;
    }
}
