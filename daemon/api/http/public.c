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
    "take", "constant", "label", "gate",
    /* Times, and the cursor. */
    "created_at", "started_at", "finished_at", "retracted_at", "accepted_at", "next",
    /* The daemon's own words on a measurement, and its recipes. */
    "reason", "health_reason", "alerts", "message", "text", "hint", "finding", "grounds", "why_not",
    "cure", "call"};

/* A run's error may quote anything, so none of it is sent: it only chooses one of these. */
static const struct {
    const char *start, *later; /* What the error starts with, and what else it has. */
    const char *cause;
} CAUSES[] = {
    {"the acquire hook ", "", "the acquire hook failed"},
    {"the flash hook ", "", "the flash hook failed"},
    {"the reset hook ", "", "the reset hook failed"},
    {"the release hook ", "", "the release hook failed"},
    {"an earlier attempt ", "", "an earlier attempt failed"},
    {"the link closed", "", "the link closed"},
    {"", " replies lost samples ", "replies lost samples on the link"},
    {"the board does not run the image ", "", "the board does not run the image that was flashed"},
    {"the board holds the image of trial ", "", "the board holds the image of a trial"},
    {"the trial took longer ", "", "the trial took longer than it may"},
    {"the board is silent", "", "the board is silent"},
    {"the board sends garbage", "", "the board sends garbage"},
    {"the board runs other firmware", "", "the board runs other firmware than the probe"},
    {"the wrong board answers", "", "the wrong board answers"},
    {"the ", " in mid-run", "the board stopped in mid-run"},
    {"the board ", "", "the board does not answer as it should"},
    {"the probe", "", "the probe does not answer as it should"},
    {"the daemon ", "stopped", "the daemon stopped during the run"},
    {"the result could not be stored", "", "the result could not be stored"},
    {"cancelled", "", "cancelled"},
    {"the figures cover every sample", "", "only the first samples are listed with the run"},
    {"cannot connect ", "", "cannot connect to the serial server"},
    {"cannot open ", "", "cannot open the port"},
    {"", " is not a serial port", "the link is not a serial port"},
    {"no device ", "", "the device is not plugged in"},
    {"", " is busy: ", "the port is busy"},
    {"", " went away ", "the port went away"},
    {"", " closed the connection", "the serial server closed the connection"},
    {"", "", "the cause is shown only with a write token"},
};

static bool replace(cJSON *item, const char *text)
{
    return cJSON_SetValuestring(item, text) != NULL;
}

static size_t find_cause(const char *text)
{
    size_t row = 0;
    while (strncmp(text, CAUSES[row].start, strlen(CAUSES[row].start)) != 0 ||
           !strstr(text, CAUSES[row].later))
        row++; /* The last matches any. */
    return row;
}

/* Each keep_ makes a text public, or returns false if none of it is. */

static bool keep_cause(cJSON *error)
{
    return replace(error, CAUSES[find_cause(error->valuestring)].cause);
}

static bool keep_known_cause(cJSON *warning)
{
    return find_cause(warning->valuestring) < TARE_COUNT(CAUSES) - 1 && keep_cause(warning);
}

static bool keep_kind(cJSON *link)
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

/* `run` is the one that has the key, or NULL. */
static bool keep_text(cJSON *item, const char *key, const cJSON *run)
{
    if (TARE_NAME_INDEX(PUBLIC_KEYS, key) >= 0 || is_big_integer(item->valuestring))
        return true;
    if (strcmp(key, "link") == 0)
        return keep_kind(item);
    if (strcmp(key, "flash") == 0) /* That a run had an image is no secret. */
        return replace(item, "…");
    if (strcmp(key, "warnings") == 0)
        return run ? keep_known_cause(item) : keep_unquoted(item);
    if (!run || strcmp(key, "error") != 0)
        return false;
    /* A run that was carried out has its result's reason for an error. */
    const char *status = cJSON_GetStringValue(tare_json_member(run, "status"));
    return strcmp(status, "done") == 0 || strcmp(status, "rejected") == 0 || keep_cause(item);
}

static bool is_own(const cJSON *run, const struct tare_grant *grant)
{
    const char *by = cJSON_GetStringValue(tare_json_member(run, "requested_by"));
    int64_t id;
    return by && tare_json_as_int(tare_json_member(run, "id"), &id) &&
           tare_grant_owns(grant, id, by);
}

/* The items of a list go by the list's key. */
static void filter(cJSON *parent, const char *key, const cJSON *run, const struct tare_grant *grant)
{
    if (cJSON_IsObject(parent)) {
        run = tare_json_member(parent, "attempts") ? parent : NULL;
        if (run && is_own(run, grant))
            return;
        if (run) /* The one name that is a file's. */
            cJSON_DeleteItemFromObject(cJSON_GetObjectItem(run, "request"), "name");
    }
    for (cJSON *item = parent->child, *next; item; item = next) {
        const char *item_key = item->string ? item->string : key;
        next = item->next;
        if (item->child && strcmp(item_key, "facts") != 0) /* A build's facts are its name. */
            filter(item, item_key, run, grant);
        else if (cJSON_IsString(item) && !keep_text(item, item_key, run))
            cJSON_Delete(cJSON_DetachItemViaPointer(parent, item));
    }
}

cJSON *tare_public_filter(cJSON *json, const struct tare_grant *grant)
{
    if (json && !tare_grant_sees_all(grant))
        filter(json, "", NULL, grant);
    return json;
}
