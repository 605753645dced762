#include "pairing.h"

#include <string.h>

#include "pin.h"

static bool differs(const char *given, const char *found)
{
    return given && *given && strcmp(given, found) != 0;
}

static enum tare_status check_run(struct tare_db *db, int64_t id, struct tare_error *err)
{
    struct tare_run run;
    if (tare_db_run_get(db, id, &run, err))
        return err->status;
    if (!run.request.marker)
        return tare_fail(err, TARE_ERR_INVALID,
                         "run %lld did not pulse the pin: capture a `tare verify --marker`",
                         (long long)id);
    if (run.status != TARE_RUN_DONE)
        return tare_fail(err, TARE_ERR_CONFLICT, "run %lld is %s, not done", (long long)id,
                         tare_run_status_names[run.status]);
    if (run.samples_pruned)
        return tare_fail(err, TARE_ERR_CONFLICT,
                         "the samples of run %lld were dropped for their age", (long long)id);
    return TARE_OK;
}

enum tare_status tare_pairing_load(struct tare_pairing *pairing, struct tare_db *db, int64_t run,
                                   const struct tare_import_options *options,
                                   struct tare_error *err)
{
    const struct tare_profile *result = &pairing->result;
    int64_t key = 0;
    if (check_run(db, run, err) || tare_db_result_next(db, run, &key, &pairing->result, err))
        return err->status;
    if (differs(options->board, result->board) || differs(options->clock, result->clock) ||
        (options->origin_given && options->origin != result->origin))
        return tare_fail(err, TARE_ERR_INVALID, "run %lld is of board %s, clock %s and origin %s",
                         (long long)run, result->board, result->clock,
                         tare_origin_name(result->origin));
    const struct tare_profile_filter line = {result->board, result->clock, "", ""};
    pairing->has_stored = result->revision > 0;
    if (pairing->has_stored &&
        tare_db_profile_next(db, &line, result->revision + 1, &pairing->stored, err))
        return err->status;
    return tare_db_samples_all(db, run, &pairing->series, err);
}

enum tare_status tare_pairing_apply(const struct tare_pairing *pairing,
                                    const struct tare_report *report, struct tare_outcome *outcome,
                                    struct tare_error *err)
{
    if (!report->channel_count)
        return tare_fail(err, TARE_ERR_INVALID,
                         "only a logic capture can be paired with a run, and this is %s",
                         report->format);
    outcome->warnings = report->warnings;
    return tare_pin_refine(&pairing->result, pairing->has_stored ? &pairing->stored : NULL,
                           &pairing->series, report->widths_ns, report->width_count, outcome, err);
}
