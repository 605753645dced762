#include "changes.h"

#include <stdlib.h>

#include "revisions.h"

/* The record lies right behind its note. */
static struct tare_change *append(struct tare_db *db, enum tare_change_kind kind, size_t size)
{
    if (db->failure.status)
        return NULL;
    struct tare_change *change = calloc(1, sizeof *change + size);
    if (!change) {
        tare_fail_memory(&db->failure);
        return NULL;
    }
    change->kind = kind;
    *db->last_change = change;
    db->last_change = &change->next;
    return change;
}

void tare_note_unit(struct tare_db *db, enum tare_change_kind kind, const char *name)
{
    struct tare_change *change = append(db, kind, sizeof *change->unit);
    if (change) {
        change->unit = (void *)(change + 1);
        tare_db_unit_get(db, name, change->unit, &db->failure);
    }
}

void tare_note_run(struct tare_db *db, int64_t id)
{
    struct tare_change *change = append(db, TARE_CHANGED_RUN, sizeof *change->run);
    if (change) {
        change->run = (void *)(change + 1);
        tare_db_run_get(db, id, change->run, &db->failure);
    }
}

void tare_note_profile(struct tare_db *db, enum tare_change_kind kind, int64_t id)
{
    struct tare_change *change = append(db, kind, sizeof *change->profile);
    if (change) {
        change->profile = (void *)(change + 1);
        tare_revision_load(db, id, change->profile);
    }
}

struct tare_change *tare_changes_take(struct tare_db *db)
{
    struct tare_change *changes = db->changes;
    db->changes = NULL;
    db->last_change = &db->changes;
    return changes;
}

bool tare_changes_touch_profiles(const struct tare_change *changes)
{
    for (; changes; changes = changes->next) {
        if (changes->kind == TARE_CHANGED_PROFILE || changes->kind == TARE_CHANGED_HEALTH)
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
