#include "profile_json.h"

#include <inttypes.h>

#include "shape.h"

/* A field of the struct that OWNER names where the macro is used. */
#define FIELD(key, member, shape_) {.path = (key), .shape = &(shape_), TARE_PLACE(OWNER, member)}
#define INT(member) FIELD(#member, member, tare_shape_int)
#define REAL(member) FIELD(#member, member, tare_shape_real)
#define BOOL(member) FIELD(#member, member, tare_shape_bool)

static const char *const REFERENCES[] = {[TARE_OWN_CLOCK] = "own-clock", [TARE_PIN] = "pin"};
static const char *const MODES[] = {
    [TARE_REARM_RELATIVE] = "relative", [TARE_REARM_ABSOLUTE] = "absolute"};

static const struct tare_shape ORIGIN = {TARE_CHOICE(tare_origin_names)};
static const struct tare_shape STANDING = {TARE_CHOICE(tare_standing_names)};
static const struct tare_shape HEALTH = {TARE_CHOICE(tare_health_names)};
static const struct tare_shape REFERENCE = {TARE_CHOICE(REFERENCES)};
static const struct tare_shape MODE = {TARE_CHOICE(MODES)};
static const struct tare_shape CONDITION_SET = {TARE_FLAGS(tare_condition_names, TARE_CONDITIONS)};
static const struct tare_shape BY_CONDITION = {TARE_KEYED(tare_condition_names, TARE_CONDITIONS)};
static const struct tare_shape ADJUST = {TARE_KEYED(tare_adjust_names, TARE_ADJUST_PARTS)};
static const struct tare_shape BY_WAIT = {TARE_KEYED(tare_metric_names, TARE_WAITS)};

static const struct tare_shape ALERTS = {
    TARE_LIST(struct tare_warnings, count, items, tare_shape_text),
    TARE_UNLESS_ZERO(struct tare_warnings, count)};
static const struct tare_shape WARNINGS = {
    TARE_LIST(struct tare_warnings, count, items, tare_shape_text)};

static cJSON *build_write(const struct tare_shape *shape, const void *value)
{
    const struct tare_build *build = value;
    cJSON *object = cJSON_CreateObject();
    bool complete = tare_json_add_text(object, "id", build->id);
    cJSON *facts = cJSON_AddObjectToObject(object, "facts");
    for (const struct tare_fact *fact = build->facts; fact < build->facts + build->count; fact++)
        complete &= cJSON_AddStringToObject(facts, fact->key, fact->value) != NULL;
    return tare_json_finish(object, complete && facts);
}

static bool build_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    struct tare_build *build = value;
    const cJSON *facts = NULL;
    if (!cJSON_IsObject(item) || tare_json_get_object(item, "facts", &facts, NULL) != TARE_OK)
        return false;
    for (const cJSON *fact = facts ? facts->child : NULL; fact; fact = fact->next)
        if (!cJSON_IsString(fact) ||
            tare_build_set(build, fact->string, fact->valuestring, NULL) != TARE_OK)
            return false;
    /* The stated id stands: a later version may have hashed more keys. */
    return tare_json_get_text(item, "id", build->id, sizeof build->id, NULL) == TARE_OK;
}

static const struct tare_shape BUILD = {.write = build_write, .read = build_read};

#define OWNER struct tare_summary
static const struct tare_field SUMMARY_FIELDS[] = {
    INT(count),
    FIELD("min", min_ns, tare_shape_int),
    FIELD("p50", p50_ns, tare_shape_int),
    FIELD("p99", p99_ns, tare_shape_int),
    FIELD("max", max_ns, tare_shape_int),
    FIELD("mean", mean_ns, tare_shape_int),
    {0},
};
#undef OWNER

static const struct tare_shape SUMMARY = {
    TARE_RECORD(SUMMARY_FIELDS), TARE_UNLESS_ZERO(struct tare_summary, count), .unmeasured = true};

#define OWNER struct tare_point
static const struct tare_field POINT_FIELDS[] = {
    INT(request_ns),
    FIELD("count", lateness.count, tare_shape_int),
    FIELD("min", lateness.min_ns, tare_shape_int),
    FIELD("p50", lateness.p50_ns, tare_shape_int),
    FIELD("p99", lateness.p99_ns, tare_shape_int),
    FIELD("max", lateness.max_ns, tare_shape_int),
    FIELD("mean", lateness.mean_ns, tare_shape_int),
    {0},
};
#undef OWNER

static const struct tare_shape POINT = {TARE_RECORD(POINT_FIELDS), .unmeasured = true};
static const struct tare_shape CURVE = {TARE_LIST(struct tare_curve, count, points, POINT),
                                        TARE_UNLESS_ZERO(struct tare_curve, count)};

/* A list finds its count and its items from the start of the struct that holds them. */
#define LIST_FIELD(key, shape_) {.path = (key), .shape = &(shape_)}

static const struct tare_shape BINS = {
    TARE_LIST(struct tare_histogram, bins, counts, tare_shape_int)};

#define OWNER struct tare_histogram
static const struct tare_field HISTOGRAM_FIELDS[] = {
    INT(start_ns), INT(width_ns), LIST_FIELD("counts", BINS), INT(above), {0},
};
#undef OWNER

static const struct tare_shape HISTOGRAM = {TARE_RECORD(HISTOGRAM_FIELDS),
                                            TARE_UNLESS_ZERO(struct tare_histogram, bins)};

#define OWNER struct tare_model
static const struct tare_field MODEL_FIELDS[] = {
    BOOL(good),
    INT(fixed_ns),
    INT(floor_ns),
    INT(granularity_ns),
    INT(proportional_ppm),
    INT(cap_ns),
    INT(spin_threshold_ns),
    INT(spin_fixed_ns),
    INT(residual_ns),
    {0},
};
#undef OWNER

static void model_prepare(void *value)
{
    ((struct tare_model *)value)->fitted = true;
}

static const struct tare_shape MODEL = {TARE_RECORD(MODEL_FIELDS),
                                        TARE_UNLESS_ZERO(struct tare_model, fitted),
                                        .prepare = model_prepare};

#define OWNER struct tare_verification
static const struct tare_field VERIFICATION_FIELDS[] = {
    INT(samples),
    INT(early),
    REAL(early_rate_bound),
    FIELD("reference", reference, REFERENCE),
    INT(resolution_ns),
    FIELD("conditions", conditions, CONDITION_SET),
    INT(own_clock_bias_ns),
    INT(longest_ns),
    INT(latest_ns),
    FIELD("service_fault", service_fault, tare_shape_flag),
    {0},
};
#undef OWNER

static const struct tare_shape VERIFICATION = {TARE_RECORD(VERIFICATION_FIELDS),
                                               TARE_UNLESS_ZERO(struct tare_verification, samples)};

#define OWNER struct tare_periodic
static const struct tare_field PERIODIC_FIELDS[] = {
    FIELD("mode", mode, MODE), BOOL(adjusted), BOOL(runaway),  INT(periods), INT(period_ns),
    INT(elapsed_ns),           INT(drift_ns),  INT(jitter_ns), {0},
};
#undef OWNER

static const struct tare_shape PERIODIC = {TARE_RECORD(PERIODIC_FIELDS), .unmeasured = true};
static const struct tare_shape PERIODICS = {
    TARE_LIST(struct tare_profile, periodic_count, periodic, PERIODIC),
    TARE_UNLESS_ZERO(struct tare_profile, periodic_count)};

// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses.
#define SUMMARIES(key, member) \
    FIELD(key ".set", member[TARE_SET], SUMMARY), FIELD(key ".sleep", member[TARE_SLEEP], SUMMARY)
// NOLINTEND(bugprone-macro-parentheses)

static const char *const CHECK_NAMES[] = {"none", "baked", "adjust", "lone", "backed-off"};
static const struct tare_shape CHECK_OF = {TARE_CHOICE(CHECK_NAMES)};
static const struct tare_shape BY_CASE = {TARE_KEYED(tare_case_names, TARE_CASES)};

#define OWNER struct tare_check
static const struct tare_field CHECK_FIELDS[] = {
    FIELD("of", of, CHECK_OF),
    FIELD("adjust", adjust, ADJUST),
    FIELD("pad", pad, BY_WAIT),
    INT(samples),
    INT(early),
    INT(resolution_ns),
    INT(early_ns),
    FIELD("early_by_ns", early_by_ns, BY_CASE),
    BOOL(runaway),
    SUMMARIES("lateness_ns", lateness),
    {0},
};
#undef OWNER

static void check_prepare(void *value)
{
    const int64_t no_pad[TARE_WAITS] = {TARE_UNMEASURED, TARE_UNMEASURED};
    *(struct tare_check *)value = tare_check_start(TARE_CHECK_NONE, TARE_NO_ADJUST, no_pad, 0);
}

static const struct tare_shape CHECK = {TARE_RECORD(CHECK_FIELDS), .prepare = check_prepare};
static const struct tare_shape CHECKS = {TARE_LIST(struct tare_profile, check_count, checks, CHECK),
                                         TARE_UNLESS_ZERO(struct tare_profile, check_count)};

static cJSON *cover_write(const struct tare_shape *shape, const void *value)
{
    return cJSON_CreateString(tare_cover_names[tare_usual_cover(value)]);
}

static bool cover_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    return cJSON_IsString(item);
}

static const struct tare_shape USUAL_COVER = {.write = cover_write, .read = cover_read};

#define OWNER struct tare_constants
#define COVER(key, cover)                              \
    FIELD("covers." key, covers[cover].lead, BY_WAIT), \
        FIELD("covers." key ".share", covers[cover].share, tare_shape_real)
static const struct tare_field LEAD_FIELDS[] = {
    LIST_FIELD("cover", USUAL_COVER),   FIELD("tried", leads_tried, tare_shape_bool),
    COVER("p50", TARE_COVER_P50),       COVER("p90", TARE_COVER_P90),
    COVER("p99", TARE_COVER_P99),       COVER("max", TARE_COVER_MAX),
    COVER("budget", TARE_COVER_BUDGET), {0},
};
#undef OWNER

static bool leads_absent(const void *value)
{
    return !tare_constants_have_leads(value);
}

static const struct tare_shape LEADS = {TARE_RECORD(LEAD_FIELDS), .absent = leads_absent};

#define OWNER struct tare_profile
#define BRIEF(key, member, shape_) \
    {.path = (key), .shape = &(shape_), TARE_PLACE(OWNER, member), .brief = true}
#define BRIEF_INT(member) BRIEF(#member, member, tare_shape_int)
#define CONSTANT(path, member, ...) BRIEF(path, member, tare_shape_int),
#define PER_WAIT(key, member, shape_) \
    FIELD(key ".set", set.member, shape_), FIELD(key ".sleep", sleep.member, shape_)
#define LOAD(key, calls)                                                                   \
    FIELD(key ".cpu_share.set", load[calls].cpu_share[TARE_SET], tare_shape_real),         \
        FIELD(key ".cpu_share.sleep", load[calls].cpu_share[TARE_SLEEP], tare_shape_real), \
        FIELD(key ".masked_ns", load[calls].masked_ns, BY_WAIT),                           \
        FIELD(key ".shortest_period_ns", load[calls].shortest_period_ns, BY_WAIT)

static const struct tare_field PROFILE_FIELDS[] = {
    BRIEF("board", board, tare_shape_text),
    BRIEF("clock", clock, tare_shape_text),
    BRIEF_INT(revision),
    BRIEF("status", status, STANDING),
    FIELD("reason", reason, tare_shape_text),
    BRIEF("health", health, HEALTH),
    BRIEF("health_reason", health_reason, tare_shape_text),
    FIELD("ceiling_ns", ceiling.ns, BY_CASE),
    FIELD("fault", fault, tare_shape_flag),
    BRIEF("origin", origin, ORIGIN),
    BRIEF("build", build, BUILD),
    BRIEF_INT(run),
    BRIEF("created_at", created_s, tare_shape_time),
    BRIEF("retracted", retracted, tare_shape_flag),
    BRIEF("pinned", pinned, tare_shape_bool),
    BRIEF("pinned_by", pinned_by, tare_shape_text),
    BRIEF("accepted_by", accepted_by, tare_shape_text),
    BRIEF("accepted_at", accepted_s, tare_shape_time),
    BRIEF_INT(spread.units),
    BRIEF_INT(spread.set_min),
    BRIEF_INT(spread.set_max),
    BRIEF_INT(spread.total_min),
    BRIEF_INT(spread.total_max),
    BRIEF("source.lab", source.lab, tare_shape_text),
    BRIEF_INT(source.revision),
    BRIEF("source.created_at", source.created_s, tare_shape_time),
    BRIEF("precise", constants, LEADS), /* Before the rows that add to it. */
    TARE_CONSTANT_ROWS(CONSTANT)        // Each ends with a comma.
    FIELD("baked", baked, ADJUST),
    INT(precise.counter_hz),
    SUMMARIES("precise.lateness_ns", precise.lateness),
    SUMMARIES("precise.spin_ns", precise.spin),
    FIELD("precise.verification.samples", precise.samples, tare_shape_int),
    FIELD("precise.verification.early", precise.early, tare_shape_int),
    LOAD("load.stock", TARE_STOCK),
    LOAD("load.precise", TARE_PRECISE),
    BRIEF_INT(noise_ns),
    PER_WAIT("lateness_ns", lateness, SUMMARY),
    BRIEF("verification", verification, VERIFICATION),
    LIST_FIELD("checks", CHECKS),
    PER_WAIT("model", model, MODEL),
    BRIEF("rate.ppm", rate.ppm, tare_shape_real),
    BRIEF("rate.bound_ppm", rate.bound_ppm, tare_shape_real),
    BRIEF("rate.seconds", rate.seconds, tare_shape_real),
    BRIEF("rate.host_steer_ppm", rate.host_steer_ppm, tare_shape_real),
    INT(breakdown_ns.arm),
    INT(breakdown_ns.entry),
    INT(breakdown_ns.wake),
    INT(cost_ns.read),
    INT(cost_ns.set),
    INT(cost_ns.cancel),
    INT(cost_ns.expiry),
    FIELD("condition_ns", condition_ns, BY_CONDITION),
    FIELD("wait_ns.absolute", absolute, SUMMARY),
    FIELD("wait_ns.relative", relative, SUMMARY),
    LIST_FIELD("periodic", PERIODICS),
    INT(board_time_ms.derive),
    INT(board_time_ms.verify),
    INT(board_time_ms.precise),
    INT(board_time_ms.load),
    FIELD("warnings", warnings, WARNINGS),
    BRIEF("alerts", alerts, ALERTS),
    PER_WAIT("histogram", histogram, HISTOGRAM),
    FIELD("curve.set.before", set.before, CURVE),
    FIELD("curve.set.after", set.after, CURVE),
    FIELD("curve.sleep.before", sleep.before, CURVE),
    FIELD("curve.sleep.after", sleep.after, CURVE),
    {0},
};

static cJSON *profile_write(const struct tare_profile *profile, bool brief)
{
    cJSON *object = cJSON_CreateObject();
    bool complete = (brief || tare_json_add_int(object, "schema", TARE_PROFILE_SCHEMA)) &&
                    tare_fields_write(PROFILE_FIELDS, profile, brief, object);
    if (profile->revision == TARE_UNMEASURED && profile->health == TARE_HEALTH_OK &&
        !profile->pinned) {
        cJSON_DeleteItemFromObjectCaseSensitive(object, "health");
        cJSON_DeleteItemFromObjectCaseSensitive(object, "pinned");
    }
    return tare_json_finish(object, complete);
}

cJSON *tare_profile_to_json(const struct tare_profile *profile)
{
    return profile_write(profile, false);
}

cJSON *tare_profile_summary_to_json(const struct tare_profile *profile)
{
    return profile_write(profile, true);
}

cJSON *tare_adjust_to_json(const struct tare_adjusts *adjust)
{
    return tare_keyed_write(&ADJUST, adjust);
}

cJSON *tare_check_to_json(const struct tare_check *check)
{
    return tare_record_write(&CHECK, check);
}

cJSON *tare_warnings_to_json(const struct tare_warnings *warnings)
{
    return tare_list_write(&WARNINGS, warnings);
}

enum tare_status tare_profile_from_json(const cJSON *object, struct tare_profile *profile,
                                        struct tare_error *err)
{
    int64_t schema = TARE_PROFILE_SCHEMA;
    if (!cJSON_IsObject(object))
        return tare_fail(err, TARE_ERR_INVALID, "a profile must be a JSON object");
    enum tare_status status = tare_json_get_int(object, "schema", 1, INT32_MAX, &schema, err);
    if (status != TARE_OK)
        return status;
    if (schema > TARE_PROFILE_SCHEMA)
        return tare_fail(err, TARE_ERR_REFUSED,
                         "the profile has schema %" PRId64 ", and this version reads up to %d",
                         schema, TARE_PROFILE_SCHEMA);
    tare_profile_init(profile);
    const struct tare_field *bad = tare_fields_read(PROFILE_FIELDS, object, profile);
    if (bad)
        return tare_fail(err, TARE_ERR_INVALID, "the profile's \"%s\" is malformed", bad->path);
    return TARE_OK;
}
