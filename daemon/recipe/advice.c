#include "advice.h"

#include <string.h>

#include "wording.h"

/* The greater of the waits' medians. */
static int64_t median_ns(const struct tare_summary summaries[TARE_WAITS])
{
    return tare_greater(summaries[TARE_SET].p50_ns, summaries[TARE_SLEEP].p50_ns);
}

/* A verification only glances at some of the ways, and has no figures for them. */
static const struct tare_check *find_check(const struct tare_profile *profile,
                                           enum tare_check_of of)
{
    for (const struct tare_check *check = profile->checks;
         check < profile->checks + profile->check_count; check++)
        if (check->of == of && (median_ns(check->lateness) != TARE_UNMEASURED || check->early > 0))
            return check;
    return NULL;
}

static bool add_way(cJSON *ways, const char *name, const struct tare_check *check, int64_t spin_ns)
{
    if (!check)
        return true;
    cJSON *way = tare_check_to_json(check);
    cJSON_DeleteItemFromObjectCaseSensitive(way, "of");
    return tare_json_add(ways, NULL, way) && tare_json_add_text(way, "name", name) &&
           tare_json_add_int(way, "spin_ns", spin_ns);
}

static bool add_ways(cJSON *ways, const struct tare_profile *profile, const char *fixed)
{
    const struct tare_precise *precise = &profile->precise;
    struct tare_check tries =
        tare_check_start(TARE_CHECK_NONE, TARE_NO_ADJUST,
                         (int64_t[]){TARE_UNMEASURED, TARE_UNMEASURED}, TARE_UNMEASURED);
    tries.samples = precise->samples;
    tries.early = precise->early;
    memcpy(tries.lateness, precise->lateness, sizeof tries.lateness);
    return add_way(ways, "no constants", find_check(profile, TARE_CHECK_NONE), 0) &&
           add_way(ways, "as baked in", find_check(profile, TARE_CHECK_BAKED), 0) &&
           add_way(ways, fixed, find_check(profile, TARE_CHECK_ADJUST), 0) &&
           add_way(ways, "precise", tare_constants_have_leads(&profile->constants) ? &tries : NULL,
                   median_ns(precise->spin));
}

/* Adds nothing if there are no two ways to compare. */
static bool add_choice(cJSON *advice, const struct tare_profile *profile)
{
    const struct tare_precise *precise = &profile->precise;
    const struct tare_check *adjust = find_check(profile, TARE_CHECK_ADJUST);
    const bool padded = tare_constants_have_pad(&profile->constants);
    const bool helps = padded || profile->adjust.set > 0 || profile->adjust.sleep > 0;
    const bool safe = profile->status == TARE_VERIFIED && profile->health != TARE_UNSAFE;
    const char *fixed = padded ? "pad" : "adjust", *take = safe && helps ? fixed : NULL;
    char text[TARE_NOTE_SIZE] = "";

    if (!find_check(profile, TARE_CHECK_BAKED) && median_ns(precise->lateness) == TARE_UNMEASURED &&
        !(find_check(profile, TARE_CHECK_NONE) && helps))
        return true;
    if (tare_constants_have_leads(&profile->constants) && precise->samples <= 0) {
        TARE_TEXT_SET(text, "Precise waits cannot be early, but these leads have not been tried.");
    } else if (precise->samples > 0 && precise->early == 0 &&
               (!safe ||
                (adjust && median_ns(precise->lateness) < median_ns(adjust->lateness) / 2))) {
        tare_text_format(text, sizeof text,
                         "Take precise to be on time: it costs up to %s of spinning at the median.",
                         tare_duration(median_ns(precise->spin)).text);
        take = "precise";
    }
    if (safe && helps)
        TARE_TEXT_ADD(text, " ", "Take %s%s", fixed,
                      *text ? " where no CPU time can be spared."
                            : ": it is never early, and costs no CPU time.");
    else if (safe)
        TARE_TEXT_ADD(text, " ", "%s", "An adjust gains nothing here.");
    return tare_json_add_text(advice, "take", take) && tare_json_add_text(advice, "text", text) &&
           add_ways(cJSON_AddArrayToObject(advice, "ways"), profile, fixed);
}

static bool add_labels(cJSON *labels, const struct tare_constants *constants)
{
    TARE_EACH_CONSTANT (row) {
        if (tare_constant_get(row, constants) == TARE_UNMEASURED)
            continue;
        cJSON *item = cJSON_CreateObject();
        if (!tare_json_add(labels, NULL, item) ||
            !tare_json_add_text(item, "constant", row->path) ||
            !tare_json_add_text(item, "label", row->label))
            return false;
    }
    return true;
}

cJSON *tare_advised_to_json(const struct tare_profile *profile)
{
    const struct tare_finding finding = tare_finding_of(profile);
    cJSON *json = tare_profile_to_json(profile), *advice = cJSON_AddObjectToObject(json, "advice");
    bool complete = tare_json_add_text(advice, "finding", finding.title) &&
                    tare_json_add_text(advice, "grounds", finding.grounds) &&
                    add_choice(advice, profile) &&
                    add_labels(cJSON_AddArrayToObject(json, "labels"), &profile->constants);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        if (profile->waits[wait].model.fitted)
            complete &= tare_json_add_text(
                cJSON_GetObjectItem(cJSON_GetObjectItem(json, "model"), tare_metric_names[wait]),
                "text", tare_model_words(&profile->waits[wait].model).text);
    return tare_json_finish(json, complete);
}
