#include "verdict.h"

#include <string.h>

#define FOR_A_FAULT "a run was rejected for a fault that makes waits early"

static void describe(char to[TARE_NOTE_SIZE], const struct tare_profile *result,
                     struct tare_witness witness, const char *finding)
{
    tare_text_format(
        to, TARE_NOTE_SIZE, "%s %s, %s (run %lld)", *witness.unit ? "on unit" : "in the lab",
        *witness.unit ? witness.unit : result->source.lab, finding, (long long)result->run);
}

static void add(struct tare_evidence *evidence, struct tare_ceiling ceiling, const char *cause,
                bool by_overhead)
{
    for (int i = 0; i < TARE_CASES; i++) {
        if (tare_lesser(evidence->ceiling.ns[i], ceiling.ns[i]) == evidence->ceiling.ns[i])
            continue;
        evidence->ceiling.ns[i] = ceiling.ns[i];
        evidence->by_overhead[i] = by_overhead;
        TARE_TEXT_SET(evidence->causes[i], cause);
    }
}

static void add_firings(struct tare_evidence *evidence, const struct tare_profile *result,
                        struct tare_witness witness)
{
    int64_t early = result->verification.early, samples = result->verification.samples;
    for (size_t i = 0; i < result->check_count && early == 0; i++) {
        early = result->checks[i].early;
        samples = result->checks[i].samples;
    }
    char text[TARE_NOTE_SIZE] = "a periodic timer ran away";
    if (early > 0)
        tare_text_format(text, sizeof text, "%lld of %lld timers fired early", (long long)early,
                         (long long)samples);
    describe(text, result, witness, text);

    /* What would have been early with no constants at all is the fault's doing, and ends with it.
     */
    struct tare_ceiling ceiling = tare_ceiling_of_firings(result);
    for (int i = 0; i < TARE_CASES && result->verification.service_fault; i++)
        if (ceiling.ns[i] <= 0)
            ceiling.ns[i] = TARE_UNMEASURED;
    add(evidence, ceiling, text, false);
}

/* An export brings its lab's ceiling. One from before there were ceilings may say no more than
 * "unsafe": then its own constants are too much, and no others can be trusted. */
static void add_export(struct tare_evidence *evidence, const struct tare_profile *result,
                       struct tare_witness witness)
{
    char cause[TARE_NOTE_SIZE];
    describe(cause, result, witness, "such constants were found to be too large");
    add(evidence, result->ceiling, cause, false);
    if (result->status != TARE_REJECTED)
        return;
    /* Such an export has no `fault` either, and says so only in the words of its reason. */
    const bool fault = result->fault || strstr(result->reason, FOR_A_FAULT);
    const bool unexplained = !fault && tare_ceiling_reached(&result->ceiling, result) < 0 &&
                             tare_ceiling_reached_lone(&result->ceiling, result) < 0;
    if (unexplained)
        add(evidence, tare_ceiling_of_adjusts(result), cause, false);
    if (fault || unexplained)
        describe(evidence->fault, result, witness, fault ? FOR_A_FAULT : "the profile is unsafe");
}

bool tare_is_comparable(const struct tare_profile *result, enum tare_standing status)
{
    return result->status != TARE_UNVERIFIED || status != TARE_VERIFIED;
}

struct tare_evidence tare_evidence_of(const struct tare_profile *result,
                                      struct tare_witness witness, enum tare_standing status)
{
    struct tare_evidence evidence = {.ceiling = TARE_NO_CEILING};
    if (result->verification.service_fault)
        describe(evidence.fault, result, witness, FOR_A_FAULT);
    add_firings(&evidence, result, witness);
    if (!*witness.unit)
        add_export(&evidence, result, witness);
    /* An unverified export may be of a plain import, which is no evidence. */
    if (witness.derived && result->status != TARE_REJECTED && tare_is_comparable(result, status) &&
        (*witness.unit || result->status == TARE_VERIFIED)) {
        char cause[TARE_NOTE_SIZE];
        describe(cause, result, witness,
                 "a calibration found less overhead than the constants take off");
        add(&evidence, tare_ceiling_of_overhead(result), cause, true);
    }
    return evidence;
}

void tare_judge(struct tare_profile *profile, const struct tare_evidence *evidence)
{
    const int reached = tare_ceiling_reached(&evidence->ceiling, profile),
              by_lone = tare_ceiling_reached_lone(&evidence->ceiling, profile);
    profile->ceiling = evidence->ceiling;
    profile->fault = *evidence->fault;
    TARE_TEXT_SET(profile->health_reason,
                  reached >= 0 ? evidence->causes[reached] : evidence->fault);
    if (by_lone >= 0 && !*profile->health_reason)
        tare_text_format(profile->health_reason, TARE_NOTE_SIZE,
                         "%s, which rules out the constants for a lone timer",
                         evidence->causes[by_lone]);
    profile->health = *profile->health_reason ? TARE_UNSAFE : TARE_HEALTH_OK;
}

void tare_keep_under(struct tare_profile *profile, const struct tare_evidence *evidence)
{
    int reached = tare_ceiling_reached(&evidence->ceiling, profile);
    if (reached < 0 && (reached = tare_ceiling_reached_lone(&evidence->ceiling, profile)) < 0)
        return;
    tare_ceiling_enforce(&evidence->ceiling, profile);

    char note[TARE_NOTE_SIZE];
    tare_text_format(note, sizeof note,
                     "the constants are kept under the ceiling: %s. If that run no longer applies, "
                     "retract it",
                     evidence->causes[reached]);
    /* An overhead that has grown is a drift, which is in the headline until it is accepted. */
    if (evidence->by_overhead[reached])
        tare_warn(&profile->warnings, "%s", note);
    else
        tare_alert(profile, "%s", note);
}
