#include "lock.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

#define ENTRIES_MAX 2048
#define ABOUT "Timer constants, pinned by tare gen. Commit this; change it with tare gen --update."

static int line_of(const char *text, const char *at)
{
    int line = 1;

    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

static const char *find_merge_marker(const char *text)
{
    for (; *text; text += strcspn(text, "\r\n"), text += strspn(text, "\r\n"))
        if (strchr("<=>|", *text) && strspn(text, (char[]){*text, '\0'}) >= 7)
            return text;
    return NULL;
}

static bool explain_syntax(const char *text, struct tare_error *err)
{
    const char *marker = find_merge_marker(text), *stop = text;

    if (marker)
        return TARE_FALSE(err, CLI_FAILED, "line %d is a merge marker: resolve the conflict",
                          line_of(text, marker));
    if (!text[strspn(text, " \t\r\n")])
        return TARE_FALSE(err, CLI_FAILED,
                          "it is empty, so it was cut short: restore it, or delete it");
    cJSON_Delete(cJSON_ParseWithOpts(text, &stop, true)); /* Only to learn where it stops. */
    if (!strchr(stop, '\n'))
        return TARE_FALSE(err, CLI_FAILED,
                          "it is cut short or damaged at its last line, %d: restore it",
                          line_of(text, stop));
    return TARE_FALSE(err, CLI_FAILED, "it is not valid JSON at line %d, or just before",
                      line_of(text, stop));
}

/* A merge can leave both sides' lines, and only the first would count. */
static const char *repeated_key(const struct tare_value *object)
{
    if (tare_value_type(object, NULL) != TARE_OBJECT)
        return NULL;
    TARE_EACH (member, object, NULL) {
        const char *key = tare_value_key(member), *inner = repeated_key(member);

        if (inner)
            return inner;
        for (const struct tare_value *later = member; (later = tare_value_next(later));)
            if (strcmp(key, tare_value_key(later)) == 0)
                return key;
    }
    return NULL;
}

static bool check_keys(const struct tare_value *object, struct tare_error *err)
{
    const char *key = repeated_key(object);

    return !key || TARE_FALSE(err, CLI_FAILED, "\"%.40s\" is there twice", key);
}

static int compare_clocks(const struct tare_entry *a, const struct tare_entry *b)
{
    const int order = strcmp(a->board, b->board);

    return order ? order : strcmp(a->clock, b->clock);
}

static int compare(const struct tare_entry *a, const struct tare_entry *b)
{
    const int order = compare_clocks(a, b);

    return order ? order : strcmp(a->build.id, b->build.id);
}

/* Fallbacks have no id of their own, so their facts tell them apart. */
static bool same_build(const struct tare_entry *a, const struct tare_entry *b)
{
    return compare(a, b) == 0 && (!a->other_build || tare_build_same(&a->build, &b->build));
}

static bool read_entry(struct tare_entries *entries, const struct tare_value *json,
                       struct tare_error *err)
{
    if (entries->count == ENTRIES_MAX)
        return TARE_FALSE(err, CLI_FAILED, "a lock file holds at most %d entries: " TARE_LOCK_PRUNE,
                          ENTRIES_MAX);
    if (!check_keys(json, err) || !tare_entries_add(entries, json, err))
        return false;
    const struct tare_entry *last = &entries->items[entries->count - 1];

    for (const struct tare_entry *entry = entries->items; entry < last; entry++)
        if (same_build(entry, last))
            return TARE_FALSE(err, CLI_FAILED, "%s %s, build %s, is pinned twice: keep one",
                              last->board, last->clock, last->build.id);
    return true;
}

static bool read_entries(struct tare_lock *lock, struct tare_error *err)
{
    size_t number = 0;

    lock->entries.count = 0;
    TARE_EACH (json, lock->json, "entries") {
        number++;
        if (!read_entry(&lock->entries, json, err)) {
            tare_error_prefix(err, "entry %zu", number);
            return false;
        }
    }
    return true;
}

bool tare_lock_parse(const char *text, struct tare_lock *lock, struct tare_error *err)
{
    lock->crlf = strstr(text, "\r\n");
    if (tare_value_parse(text, &lock->json) != TARE_OK)
        return explain_syntax(text, err);

    const double version = tare_value_number(lock->json, "lock_version", 0);
    if (version > TARE_LOCK_VERSION)
        return TARE_FALSE(err, CLI_FAILED,
                          "it is version %g, from a newer tare; this one reads version %d: upgrade",
                          version, TARE_LOCK_VERSION);
    if (version < 1 || tare_value_type(lock->json, "entries") != TARE_LIST)
        return TARE_FALSE(err, CLI_FAILED, "it is no lock file: it lacks lock_version or entries");
    return read_entries(lock, err) && check_keys(lock->json, err);
}

void tare_lock_free(struct tare_lock *lock)
{
    free(lock->entries.items);
    tare_value_free(lock->json);
    *lock = (struct tare_lock){0};
}

static bool is_replaced(const struct tare_entry *old, const struct tare_entry *new,
                        enum tare_pinning pinning)
{
    if (pinning == TARE_PIN_ADD || compare_clocks(old, new) != 0)
        return false;
    return pinning == TARE_PIN_ONLY || same_build(old, new) ||
           (old->other_build && !new->other_build &&
            !tare_build_distance(&old->build, &new->build));
}

/* An old entry keeps its JSON and its place. A new one goes in by order, so merges seldom clash. */
static void pin(struct tare_lock *lock, const struct tare_entry *new, enum tare_pinning pinning)
{
    const struct tare_value *json = tare_value_first(lock->json, "entries");
    struct tare_value *list = cli_list();
    bool placed = false;

    for (size_t i = 0; pinning == TARE_PIN_ADD && i < lock->entries.count; i++)
        placed |= same_build(&lock->entries.items[i], new);
    for (size_t i = 0; i < lock->entries.count; i++, json = tare_value_next(json)) {
        const struct tare_entry *old = &lock->entries.items[i];

        if (!placed && (same_build(old, new) || compare(old, new) > 0)) {
            tare_entry_append(new, list, NULL);
            placed = true;
        }
        if (!is_replaced(old, new, pinning))
            cli_must(tare_value_append(list, NULL, json));
    }
    if (!placed)
        tare_entry_append(new, list, NULL);
    cli_set_owned(lock->json, "entries", list);
}

/* Ends the last line too. */
static const char *end_lines(char *text, const char *ending)
{
    char *lines = cli_keep(malloc(2 * strlen(text) + 3)), *to = lines;

    while (text)
        to = stpcpy(stpcpy(to, strsep(&text, "\n")), ending);
    return lines;
}

bool tare_lock_pin(struct tare_lock *lock, const struct tare_entry *entries, size_t count,
                   enum tare_pinning pinning, const char **text, struct tare_error *err)
{
    char *before = cli_keep(tare_value_json(lock->json, true));
    bool good = true;

    if (!lock->json) {
        lock->json = cli_object();
        cli_must(tare_value_set_text(lock->json, "about", ABOUT));
        cli_must(tare_value_set_int(lock->json, "lock_version", TARE_LOCK_VERSION));
        cli_set_owned(lock->json, "entries", cli_list());
    }
    for (size_t i = 0; good && i < count; i++) {
        if (!entries[i].unpinned)
            pin(lock, &entries[i], pinning);
        good = read_entries(lock, err);
    }
    char *after = cli_keep(tare_value_json(lock->json, true));

    *text =
        good && strcmp(before, after) != 0 ? end_lines(after, lock->crlf ? "\r\n" : "\n") : NULL;
    return good;
}
