/* A profile's figures, by name. */
#include "client.h"

#include <stdlib.h>
#include <string.h>

#define SCHEMA 1

static const char *fault_of(const struct tare_value *value)
{
    if (!tare_value_text(value, "board", NULL) || !tare_value_text(value, "clock", NULL))
        return "it is not a profile: it names no board and clock";
    if (tare_value_int(value, "schema", SCHEMA) > SCHEMA)
        return "the profile is of a newer schema than this version reads";
    return NULL;
}

static enum tare_status refuse(enum tare_status status, const char *fault, const char **reason)
{
    if (reason)
        *reason = fault;
    return status;
}

enum tare_status tare__profile_adopt(struct tare_value *value, struct tare_profile **profile,
                                     const char **reason)
{
    const char *fault = value ? fault_of(value) : NULL;

    *profile = value && !fault ? calloc(1, sizeof(**profile)) : NULL;
    if (*profile) {
        (*profile)->value = value;
        return TARE_OK;
    }
    tare_value_free(value);
    return fault ? refuse(TARE_ERR_INVALID, fault, reason)
                 : refuse(TARE_ERR_SYSTEM, "out of memory", reason);
}

enum tare_status tare_profile_parse(const char *json, struct tare_profile **profile,
                                    const char **reason)
{
    struct tare_value *value = NULL;

    *profile = NULL;
    if (tare_value_parse(json, &value) != TARE_OK)
        return refuse(TARE_ERR_INVALID, "it is not JSON, or it is cut short", reason);
    return tare__profile_adopt(value, profile, reason);
}

enum tare_status tare_profile_from_value(const struct tare_value *value,
                                         struct tare_profile **profile, const char **reason)
{
    return tare__profile_adopt(tare_value_copy(value), profile, reason);
}

void tare_profile_free(struct tare_profile *profile)
{
    if (!profile)
        return;
    tare_value_free(profile->value);
    tare_value_free(profile->filter);
    free(profile);
}

const struct tare_value *tare_profile_value(const struct tare_profile *profile)
{
    return profile ? profile->value : NULL;
}

static const char *text(const struct tare_profile *profile, const char *path)
{
    return tare_value_text(tare_profile_value(profile), path, "");
}

static int64_t figure(const struct tare_profile *profile, const char *path, const char *key)
{
    return tare_value_int(tare_value_get(tare_profile_value(profile), path), key, TARE_UNKNOWN);
}

/* An enum from a later header may hold a value that this library does not know. */
#define KEY(keys, which) ((size_t)(which) < sizeof(keys) / sizeof((keys)[0]) ? (keys)[which] : "?")

static const char *const adjust_keys[] = {"set", "sleep", "clock_start"};
static const char *const wait_keys[] = {"set", "sleep"};
static const char *const landing_keys[] = {"irq", "kernel", "user"};

const char *tare_profile_board(const struct tare_profile *profile)
{
    return text(profile, "board");
}

const char *tare_profile_clock(const struct tare_profile *profile)
{
    return text(profile, "clock");
}

const char *tare_profile_status(const struct tare_profile *profile)
{
    return text(profile, "status");
}

const char *tare_profile_health(const struct tare_profile *profile)
{
    return text(profile, "health");
}

const char *tare_profile_origin(const struct tare_profile *profile)
{
    return text(profile, "origin");
}

const char *tare_profile_build(const struct tare_profile *profile)
{
    return text(profile, "build.id");
}

const char *tare_profile_fact(const struct tare_profile *profile, const char *key)
{
    const cJSON *facts = node_of(tare_value_get(tare_profile_value(profile), "build.facts"));
    return cJSON_GetStringValue(tare__node_step(facts, key, strlen(key)));
}

int64_t tare_profile_revision(const struct tare_profile *profile)
{
    return figure(profile, "revision", NULL);
}

int64_t tare_profile_clock_hz(const struct tare_profile *profile)
{
    return figure(profile, "clock_hz", NULL);
}

int64_t tare_profile_tick_ns(const struct tare_profile *profile)
{
    return figure(profile, "tick_ns", NULL);
}

int64_t tare_profile_adjust(const struct tare_profile *profile, enum tare_adjust which)
{
    return figure(profile, "adjust", KEY(adjust_keys, which));
}

int64_t tare_profile_adjust_lone(const struct tare_profile *profile, enum tare_adjust which)
{
    return figure(profile, "adjust_lone", KEY(adjust_keys, which));
}

int64_t tare_profile_pad(const struct tare_profile *profile, enum tare_wait which)
{
    const int64_t pad = figure(profile, "pad", KEY(wait_keys, which));
    return pad == TARE_UNKNOWN ? 0 : pad;
}

int64_t tare__lead(const struct tare_value *profile, enum tare_wait which, const char *cover)
{
    const struct tare_value *precise = tare_value_get(profile, "precise");
    const struct tare_value *leads = cover
                                         ? tare_value_get(tare_value_get(precise, "covers"), cover)
                                         : tare_value_get(precise, "lead");
    return tare_value_int(leads, KEY(wait_keys, which), TARE_UNKNOWN);
}

int64_t tare_profile_lead(const struct tare_profile *profile, enum tare_wait which,
                          const char *cover)
{
    return tare__lead(tare_profile_value(profile), which, cover);
}

int64_t tare_profile_floor_ns(const struct tare_profile *profile, enum tare_wait which)
{
    return figure(profile, "floor_ns", KEY(wait_keys, which));
}

int64_t tare_profile_overhead_ns(const struct tare_profile *profile, enum tare_landing which)
{
    return figure(profile, "overhead_ns", KEY(landing_keys, which));
}
