#include "access.h"

#include <string.h>

#define BIG_INTEGER_DIGITS 16 /* From 10^15 up, a figure is a string. */

/* None of these can hold a path, a link, a user's name, or text from a command or a file. `lab`
 * is the name of the machine that an export is from. */
static const char *const PUBLIC_KEYS[] = {
    /* Names. */
    "board", "clock", "name", "id", "build", "baseline_build", "unit", "lab", "sha256",
    /* Words from a fixed set. */
    "status", "health", "origin", "kind", "state", "dialect", "role", "stage", "metric",
    "condition", "conditions", "reference", "cover", "of", "mode", "outcome", "format", "version",
    "take", "constant", "label", "gate", "error_kind", "warning_kinds",
    /* Times, and the cursor. */
    "created_at", "started_at", "finished_at", "retracted_at", "accepted_at", "next",
    /* The daemon's own words on a measurement, and its recipes. */
    "reason", "health_reason", "alerts", "message", "text", "hint", "finding", "grounds", "why_not",
    "cure", "call"};

static bool replace(cJSON *item, const char *text)
{
    return cJSON_SetValuestring(item, text) != NULL;
}

static bool replace_by_cause(cJSON *text, const cJSON *kind)
{
    return replace(text, tare_kinds[tare_kind_named(kind->valuestring)].cause);
}

/* A run's error and warnings may quote anything, so only their kinds' words are sent. */
static void hide_details(cJSON *run)
{
    const cJSON *error_kind = tare_json_member(run, "error_kind");
    if (error_kind && !replace_by_cause(cJSON_GetObjectItem(run, "error"), error_kind))
        cJSON_DeleteItemFromObject(run, "error");
    cJSON *texts = cJSON_GetObjectItem(run, "warnings");
    cJSON *kinds = cJSON_GetObjectItem(run, "warning_kinds");
    for (int i = cJSON_GetArraySize(texts); i-- > 0;) {
        const cJSON *kind = cJSON_GetArrayItem(kinds, i);
        if (!tare_kind_named(kind->valuestring) ||
            !replace_by_cause(cJSON_GetArrayItem(texts, i), kind)) {
            cJSON_DeleteItemFromArray(texts, i);
            cJSON_DeleteItemFromArray(kinds, i);
        }
    }
    /* The one name that is a file's. */
    cJSON_DeleteItemFromObject(cJSON_GetObjectItem(run, "request"), "name");
}

/* Each keep_ makes a text public, or returns false if none of it is. */

static bool keep_scheme(cJSON *link)
{
    char *colon = strchr(link->valuestring, ':');
    if (colon)
        colon[1] = '\0';
    return colon != NULL;
}

/* A profile's warnings have text from a file only in quotes. */
static bool keep_unquoted(cJSON *warning)
{
    const char *text = warning->valuestring;
    for (const char *quote = text; (quote = strpbrk(quote, "'\"")); quote++) {
        if (quote == text || quote[-1] == ' ') { /* Else it is an apostrophe. */
            char start[TARE_NOTE_SIZE + sizeof "…"];
            tare_text_format(start, sizeof start, "%.*s…", (int)(quote - text), text);
            return replace(warning, start);
        }
    }
    return true;
}

static bool is_big_integer(const char *text)
{
    text += *text == '-';
    const size_t digits = strspn(text, "0123456789");
    return digits >= BIG_INTEGER_DIGITS && !text[digits];
}

/* `of_run` if a run has the key, and so its details have been hidden. */
static bool keep_text(cJSON *item, const char *key, bool of_run)
{
    if (TARE_NAME_INDEX(PUBLIC_KEYS, key) >= 0 || is_big_integer(item->valuestring))
        return true;
    if (strcmp(key, "link") == 0)
        return keep_scheme(item);
    if (strcmp(key, "flash") == 0) /* That a run had an image is no secret. */
        return replace(item, "…");
    if (strcmp(key, "warnings") == 0)
        return of_run || keep_unquoted(item);
    return of_run && strcmp(key, "error") == 0;
}

static bool is_own(const cJSON *run, const struct tare_grant *grant)
{
    const char *by = cJSON_GetStringValue(tare_json_member(run, "requested_by"));
    int64_t id;
    return by && tare_json_as_int(tare_json_member(run, "id"), &id) &&
           tare_grant_owns(grant, id, by);
}

/* The items of a list go by the list's key. */
static void filter(cJSON *parent, const char *key, bool of_run, const struct tare_grant *grant)
{
    if (cJSON_IsObject(parent)) {
        of_run = tare_json_member(parent, "attempts") != NULL;
        if (of_run && is_own(parent, grant))
            return;
        if (of_run)
            hide_details(parent);
    }
    for (cJSON *item = parent->child, *next; item; item = next) {
        const char *item_key = item->string ? item->string : key;
        next = item->next;
        if (item->child && strcmp(item_key, "facts") != 0) /* A build's facts are its name. */
            filter(item, item_key, of_run, grant);
        else if (cJSON_IsString(item) && !keep_text(item, item_key, of_run))
            cJSON_Delete(cJSON_DetachItemViaPointer(parent, item));
    }
}

cJSON *tare_public_filter(cJSON *json, const struct tare_grant *grant)
{
    if (json && !tare_grant_sees_all(grant))
        filter(json, "", false, grant);
    return json;
}
