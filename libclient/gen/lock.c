#include "lock.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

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

static bool left_open(const char *text)
{
    bool quoted = false;
    long depth = 0;

    for (; *text; text++) {
        if (quoted && *text == '\\' && text[1])
            text++;
        else if (*text == '"' || *text == '\n')
            quoted = *text == '"' && !quoted;
        else if (!quoted)
            depth += (*text == '{' || *text == '[') - (*text == '}' || *text == ']');
    }
    return depth > 0;
}

static bool explain_syntax(const char *text, struct tare_why *why)
{
    const char *marker = find_merge_marker(text), *stop = text;

    if (marker)
        return TARE_FAIL(why, FAILED, "line %d is a merge marker: resolve the conflict",
                         line_of(text, marker));
    if (!text[strspn(text, " \t\r\n")])
        return TARE_FAIL(why, FAILED, "it is empty, so it was cut short: restore it, or delete it");
    cJSON_Delete(cJSON_ParseWithOpts(text, &stop, true)); /* Only to learn where it stops. */
    if (left_open(text) && !strchr(stop, '\n'))
        return TARE_FAIL(why, FAILED, "it is cut short at line %d: restore it",
                         line_of(text, stop));
    return TARE_FAIL(why, FAILED, "it is not valid JSON at line %d, or just before",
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

static bool check_keys(const struct tare_value *object, struct tare_why *why)
{
    const char *key = repeated_key(object);

    return !key || TARE_FAIL(why, FAILED, "\"%.40s\" is there twice", key);
}

static int compare_clocks(const struct tare_entry *a, const struct tare_entry *b)
{
    const int order = strcmp(a->board, b->board);

    return order ? order : strcmp(a->clock, b->clock);
}

static int compare(const struct tare_entry *a, const struct tare_entry *b)
{
    const int order = compare_clocks(a, b);

    return order ? order : strcmp(a->build, b->build);
}

/* Guesses have no id of their own, so their facts tell them apart. */
static bool same_build(const struct tare_entry *a, const struct tare_entry *b)
{
    return compare(a, b) == 0 && (!a->other_build || (a->facts.count == b->facts.count &&
                                                      !tare_facts_distance(&a->facts, &b->facts)));
}

static bool read_entry(struct tare_entries *entries, const struct tare_value *json,
                       struct tare_why *why)
{
    if (!check_keys(json, why) || !tare_entries_add(entries, json, why))
        return false;
    const struct tare_entry *last = &entries->items[entries->count - 1];

    for (const struct tare_entry *entry = entries->items; entry < last; entry++)
        if (same_build(entry, last))
            return TARE_FAIL(why, FAILED, "%s %s, build %s, is pinned twice: keep one", last->board,
                             last->clock, last->build);
    return true;
}

bool tare_lock_parse(const char *text, size_t size, struct tare_lock *lock, struct tare_why *why)
{
    size_t number = 0;

    if (!(text = tare_text_start(text, size, why)))
        return false;
    lock->crlf = strstr(text, "\r\n");
    if (tare_value_parse(text, &lock->json) != TARE_OK)
        return explain_syntax(text, why);

    const double version = tare_value_number(lock->json, "lock_version", 0);
    if (version > TARE_LOCK_VERSION)
        return TARE_FAIL(why, FAILED,
                         "it is version %g, from a newer tare; this one reads version %d: upgrade",
                         version, TARE_LOCK_VERSION);
    if (version < 1 || tare_value_type(lock->json, "entries") != TARE_LIST)
        return TARE_FAIL(why, FAILED, "it is no lock file: it lacks lock_version or entries");
    TARE_EACH (json, lock->json, "entries") {
        number++;
        if (!read_entry(&lock->entries, json, why)) {
            tare_why_within(why, "entry %zu", number);
            return false;
        }
    }
    return check_keys(lock->json, why);
}

void tare_lock_free(struct tare_lock *lock)
{
    free(lock->entries.items);
    tare_value_free(lock->json);
    *lock = (struct tare_lock){0};
}

static bool gives_way(const struct tare_entry *old, const struct tare_entry *new,
                      enum tare_pinning pinning)
{
    if (pinning == TARE_PIN_ADD || compare_clocks(old, new) != 0)
        return false;
    return pinning == TARE_PIN_ONLY || same_build(old, new) ||
           (old->other_build && !new->other_build &&
            !tare_facts_distance(&old->facts, &new->facts));
}

/* An old entry keeps its JSON and its place. A new one goes in by order, so merges seldom clash. */
static bool fill_list(const struct tare_lock *lock, const struct tare_entry *new,
                      enum tare_pinning pinning, struct tare_value *list)
{
    const struct tare_value *json = tare_value_first(lock->json, "entries");
    bool good = true, placed = false;

    for (size_t i = 0; pinning == TARE_PIN_ADD && i < lock->entries.count; i++)
        placed |= same_build(&lock->entries.items[i], new);
    for (size_t i = 0; good && i < lock->entries.count; i++, json = tare_value_next(json)) {
        const struct tare_entry *old = &lock->entries.items[i];

        if (!placed && (same_build(old, new) || compare(old, new) > 0)) {
            good = tare_entry_append(new, list, NULL);
            placed = true;
        }
        if (good && !gives_way(old, new, pinning))
            good = !tare_value_append(list, NULL, json);
    }
    return good && (placed || tare_entry_append(new, list, NULL));
}

static char *text_with(const struct tare_lock *lock, const struct tare_entry *entry,
                       enum tare_pinning pinning)
{
    struct tare_value *json = lock->json ? tare_value_copy(lock->json) : tare_value_new();
    struct tare_value *list = tare_value_new_list();
    const bool good =
        (lock->json || (!tare_value_set_text(json, "about", ABOUT) &&
                        !tare_value_set_int(json, "lock_version", TARE_LOCK_VERSION))) &&
        list && fill_list(lock, entry, pinning, list) && !tare_value_set(json, "entries", list);
    char *text = good ? tare_value_json(json, true) : NULL;

    tare_value_free(list);
    tare_value_free(json);
    return text;
}

/* Ends the last line too. Takes over `text`. */
static char *end_lines(char *text, bool crlf)
{
    char *lines = malloc(2 * strlen(text) + 3), *to = lines;

    for (const char *from = text; lines; from++) {
        if (*from && *from != '\n') {
            *to++ = *from;
            continue;
        }
        to = stpcpy(to, crlf ? "\r\n" : "\n");
        if (!*from)
            break;
    }
    free(text);
    return lines;
}

bool tare_lock_pin(const struct tare_lock *lock, const struct tare_entry *entries, size_t count,
                   enum tare_pinning pinning, char **text, struct tare_why *why)
{
    struct tare_lock pinned = {0};
    char *after = NULL;
    bool good = true;

    for (size_t i = 0; good && i < count; i++) {
        free(after);
        after = text_with(i ? &pinned : lock, &entries[i], pinning);
        tare_lock_free(&pinned);
        good = after ? tare_lock_parse(after, strlen(after), &pinned, why)
                     : TARE_FAIL(why, FAILED, "out of memory");
    }
    tare_lock_free(&pinned);

    char *before = lock->json ? tare_value_json(lock->json, true) : NULL;
    const bool changed = good && after && !(before && strcmp(before, after) == 0);

    free(before);
    *text = NULL;
    if (!changed) {
        free(after);
        return good;
    }
    *text = end_lines(after, lock->crlf);
    return *text || TARE_FAIL(why, FAILED, "out of memory");
}
