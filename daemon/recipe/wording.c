#include "advice.h"

/* Rounded up to two digits: for "at most". */
static struct tare_words duration_up(int64_t ns)
{
    int64_t step = 1;
    while (ns / step >= 100)
        step *= 10;
    return tare_duration(ns > 0 && ns % step && ns < INT64_MAX - step ? ns - ns % step + step : ns);
}

/* The latest of all that the profile shows above the floor, in any condition. */
static int64_t latest_ns(const struct tare_profile *profile)
{
    int64_t latest = profile->verification.latest_ns;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        const struct tare_curve *curve = &profile->waits[wait].after;
        latest = tare_greater(latest, profile->waits[wait].lateness.max_ns);
        for (size_t i = 0; i < curve->count; i++)
            if (curve->points[i].request_ns >= profile->floor_ns[wait])
                latest = tare_greater(latest, curve->points[i].lateness.max_ns);
    }
    return latest;
}

static void promise(const struct tare_profile *profile, struct tare_finding *finding)
{
    const struct tare_verification *tried = &profile->verification;
    const int64_t max_ns = latest_ns(profile);
    const int64_t p99_ns =
        tare_greater(profile->set.lateness.p99_ns, profile->sleep.lateness.p99_ns);
    const int64_t floor_ns =
        tare_greater(profile->floor_ns[TARE_SET], profile->floor_ns[TARE_SLEEP]);

    TARE_TEXT_ADD(finding->title, " ", "%s early in %s tries",
                  tare_constants_have_pad(&profile->constants) ? "With its pad, never" : "Never",
                  tare_count(tried->samples).text);
    if (tried->longest_ns != TARE_UNMEASURED)
        TARE_TEXT_ADD(finding->title, " ", "of up to %s", tare_duration(tried->longest_ns).text);
    if (max_ns == TARE_UNMEASURED)
        return;
    TARE_TEXT_ADD(finding->grounds, " ", "at most %s late", duration_up(max_ns).text);
    if (floor_ns > 0)
        TARE_TEXT_ADD(finding->grounds, " ", "above %s", duration_up(floor_ns).text);
    if (p99_ns > 0 && max_ns / 2 > p99_ns)
        TARE_TEXT_ADD(finding->grounds, ", ", "and 99 %%%s within %s",
                      tried->latest_ns != TARE_UNMEASURED ? " of lone timers" : "",
                      duration_up(p99_ns).text);
}

struct tare_finding tare_finding_of(const struct tare_profile *profile)
{
    const struct tare_verification *tried = &profile->verification;
    struct tare_finding finding = {"", ""};

    if (profile->health == TARE_UNSAFE) {
        TARE_TEXT_SET(finding.title, "Unsafe, so do not use these constants");
        TARE_TEXT_SET(finding.grounds, profile->health_reason);
    } else if (tried->early > 0) {
        TARE_TEXT_ADD(finding.title, " ", "Early in %s of %s tries", tare_count(tried->early).text,
                      tare_count(tried->samples).text);
    } else if (profile->status == TARE_VERIFIED && tried->samples > 0) {
        promise(profile, &finding);
    } else {
        TARE_TEXT_SET(finding.title,
                      profile->status == TARE_REJECTED ? "Rejected" : "Not verified");
        if (profile->status != TARE_REJECTED && tried->samples <= 0)
            TARE_TEXT_SET(
                finding.grounds,
                "these figures have not been tried on a board, and could make timers early");
    }
    if (*profile->reason)
        TARE_TEXT_ADD(finding.grounds, "; ", "%s", profile->reason);
    return finding;
}

struct tare_sentence tare_model_words(const struct tare_model *model)
{
    struct tare_sentence words = {""};

    if (model->fixed_ns != TARE_UNMEASURED)
        TARE_TEXT_ADD(words.text, " ", "%s late", tare_duration(model->fixed_ns).text);
    if (model->proportional_ppm > 0)
        TARE_TEXT_ADD(words.text, ", ", "plus %.3g %% of the request",
                      (double)model->proportional_ppm / 1e4);
    if (model->cap_ns > 0)
        TARE_TEXT_ADD(words.text, " ", "up to %s", tare_duration(model->cap_ns).text);
    if (model->granularity_ns > 0)
        TARE_TEXT_ADD(words.text, "; ", "rounded to %s", tare_duration(model->granularity_ns).text);
    if (model->floor_ns > 0)
        TARE_TEXT_ADD(words.text, "; ", "no wait shorter than %s",
                      tare_duration(model->floor_ns).text);
    if (model->spin_threshold_ns > 0)
        TARE_TEXT_ADD(words.text, "; ", "below %s it spins, and is %s late",
                      tare_duration(model->spin_threshold_ns).text,
                      tare_duration(model->spin_fixed_ns).text);
    if (!model->good)
        TARE_TEXT_ADD(words.text, "; ", "%s", "this fits badly");
    if (model->residual_ns != TARE_UNMEASURED)
        TARE_TEXT_ADD(words.text, " ", "(residual %s)", tare_duration(model->residual_ns).text);
    return words;
}
