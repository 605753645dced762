#include "advice.h"

#include <math.h>
#include <string.h>

#define MOST_CPU_SHARE 0.5 /* At 1 kHz. Above it, a way that is cheaper is advised. */
#define SAME_CPU_SHARE 0.005
#define BYTE_NS 87000 /* At 115200 baud. Many receivers hold only one. */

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

/* A pool's checks are its newest unit's, and its lateness is that of all its units. */
static const struct tare_check *pooled_check(const struct tare_profile *profile,
                                             enum tare_check_of of, struct tare_check *copy)
{
    const struct tare_check *check = find_check(profile, of);
    if (!check || profile->spread.units < 2)
        return check;
    *copy = *check;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        copy->lateness[wait] = tare_summary_shifted(
            profile->waits[wait].lateness,
            of == TARE_CHECK_NONE ? tare_net_ns(profile, profile->adjust, wait, false) : 0);
    if (of == TARE_CHECK_ADJUST) {
        copy->adjust = profile->adjust;
        memcpy(copy->pad, profile->pad, sizeof copy->pad);
        copy->samples = profile->verification.samples;
    }
    return copy;
}

static bool add_ways(cJSON *ways, const struct tare_profile *profile, const char *fixed)
{
    const struct tare_precise *precise = &profile->precise;
    struct tare_check tries =
        tare_check_start(TARE_CHECK_NONE, TARE_NO_ADJUST,
                         (int64_t[]){TARE_UNMEASURED, TARE_UNMEASURED}, TARE_UNMEASURED);
    struct tare_check none, adjust;
    tries.samples = precise->samples;
    tries.early = precise->early;
    memcpy(tries.lateness, precise->lateness, sizeof tries.lateness);
    return add_way(ways, "no constants", pooled_check(profile, TARE_CHECK_NONE, &none), 0) &&
           add_way(ways, "as baked in", find_check(profile, TARE_CHECK_BAKED), 0) &&
           add_way(ways, fixed, pooled_check(profile, TARE_CHECK_ADJUST, &adjust), 0) &&
           add_way(ways, "precise", tare_constants_have_leads(&profile->constants) ? &tries : NULL,
                   median_ns(precise->spin));
}

/* The share of the costlier wait, among those for which precise calls have one. May be NAN. */
static double cpu_share(const struct tare_profile *profile, enum tare_calls calls)
{
    double most = NAN;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        if (!isnan(profile->load[TARE_PRECISE].cpu_share[wait]))
            most = fmax(most, profile->load[calls].cpu_share[wait]);
    return most;
}

static void say_precise_costs(const struct tare_profile *profile, char text[TARE_NOTE_SIZE])
{
    const double share = cpu_share(profile, TARE_PRECISE), stock = cpu_share(profile, TARE_STOCK);
    const int64_t masked_ns = profile->load[TARE_PRECISE].masked_ns[TARE_SET];
    if (isnan(share))
        tare_text_format(text, TARE_NOTE_SIZE, "%sit costs up to %s of spinning at the median",
                         text, tare_duration(median_ns(profile->precise.spin)).text);
    else
        tare_text_format(text, TARE_NOTE_SIZE, "%sat 1 kHz it takes up to %.2g %% of the CPU", text,
                         fmin(100 * share, 99));
    if (!isnan(stock))
        tare_text_format(text, TARE_NOTE_SIZE, "%s, and the system's own calls %.2g %%", text,
                         fmin(100 * stock, 99));
    if (masked_ns > tare_greater(BYTE_NS, profile->load[TARE_STOCK].masked_ns[TARE_SET]))
        tare_text_format(text, TARE_NOTE_SIZE,
                         "%s. Its callbacks keep other interrupts waiting for %s, which gen "
                         "--max-masked shortens",
                         text, tare_duration(masked_ns).text);
    tare_text_format(text, TARE_NOTE_SIZE, "%s.", text);
}

/* Adds nothing if there are no two ways to compare. */
static bool add_choice(cJSON *advice, const struct tare_profile *profile)
{
    const struct tare_precise *precise = &profile->precise;
    struct tare_check copy;
    const struct tare_check *adjust = pooled_check(profile, TARE_CHECK_ADJUST, &copy);
    const double share = cpu_share(profile, TARE_PRECISE), stock = cpu_share(profile, TARE_STOCK);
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
        const bool too_costly = take && share > MOST_CPU_SHARE && share > stock;
        TARE_TEXT_SET(text, too_costly ? "Take precise only for slower work: "
                                       : "Take precise to be on time: ");
        say_precise_costs(profile, text);
        take = too_costly ? take : "precise";
    }
    if (safe && helps && !(*text && share < stock + SAME_CPU_SHARE))
        TARE_TEXT_ADD(text, " ", "Take %s%s", fixed,
                      *text ? " where no CPU time can be spared."
                            : ": it is never early, and costs no CPU time.");
    else if (safe && !helps)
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
