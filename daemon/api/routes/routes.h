/* The routes. schema/openapi.json describes each. */
#ifndef TARE_ROUTES_H
#define TARE_ROUTES_H

#include "query.h"
#include "reply.h"

/** Ends with a zeroed route. */
extern const struct tare_route tare_routes[];

tare_step tare_units_list, tare_units_add, tare_units_show, tare_units_change, tare_units_remove;
tare_step tare_runs_list, tare_runs_start, tare_runs_upload, tare_runs_show, tare_runs_cancel;
tare_step tare_runs_gate, tare_runs_retract, tare_units_retract;
tare_step tare_samples_show, tare_original_show;
tare_step tare_boards_list, tare_boards_show, tare_boards_export;
tare_step tare_profiles_show, tare_profiles_list, tare_profiles_pin, tare_profiles_unpin;
tare_step tare_verdict_show, tare_drift_accept;
tare_step tare_recipes_show;
tare_step tare_imports_add;
tare_step tare_lab_show, tare_lab_apply;
tare_step tare_tokens_list, tare_tokens_add, tare_tokens_remove;
tare_step tare_status_show, tare_ports_show, tare_backups_add;
tare_step tare_openapi_show, tare_profile_schema_show;
tare_step tare_metrics_show, tare_dashboard_show;

extern const struct tare_upload tare_imports_upload, tare_image_upload, tare_lab_upload;

bool tare_dashboard_has(const char *path);

/** The whole of a run, with its results. The caller deletes *json. */
enum tare_status tare_run_describe(struct tare_request *request, int64_t id, cJSON **json,
                                   struct tare_error *err);
/** A run without its results, as lists show it. NULL after a failure. */
cJSON *tare_run_summarise(struct tare_db *db, const struct tare_run *run, bool with_log);

/** That revision or, for 0, the best current one. */
enum tare_status tare_profile_load(struct tare_db *db, const struct tare_profile_filter *filter,
                                   int64_t revision, struct tare_profile *profile,
                                   struct tare_error *err);

#endif
