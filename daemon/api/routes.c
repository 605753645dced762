#include "routes.h"

#define CLOCK "/v1/boards/{board}/clocks/{clock}"

const struct tare_route tare_routes[] = {
    {"GET", CLOCK "/profile", TARE_MAY_READ, TARE_ON_LOOP, .first = tare_profiles_show},
    {"GET", CLOCK "/history", TARE_MAY_READ, TARE_IN_READ, .first = tare_profiles_list},
    {"GET", CLOCK "/verdict", TARE_MAY_READ, TARE_IN_READ, .first = tare_verdict_show},
    {"GET", "/v1/boards", TARE_MAY_READ, TARE_IN_READ, .first = tare_boards_list},
    {"GET", "/v1/boards/{board}", TARE_MAY_READ, TARE_IN_READ, .first = tare_boards_show},
    {"GET", "/v1/boards/{board}/export", TARE_MAY_READ, TARE_IN_READ, .first = tare_boards_export},
    {"GET", "/v1/units", TARE_MAY_READ, TARE_IN_READ, .first = tare_units_list},
    {"GET", "/v1/units/{unit}", TARE_MAY_READ, TARE_IN_READ, .first = tare_units_show},
    {"GET", "/v1/runs", TARE_MAY_READ, TARE_IN_READ, .first = tare_runs_list},
    {"GET", "/v1/runs/{id}", TARE_MAY_READ, TARE_IN_READ, .first = tare_runs_show},
    {"GET", "/v1/runs/{id}/samples", TARE_MAY_READ, TARE_IN_READ, .first = tare_samples_show},
    {"GET", "/v1/runs/{id}/original", TARE_MAY_READ, TARE_IN_READ, .first = tare_original_show},
    {"POST", "/v1/runs/{id}/gate", TARE_MAY_READ, TARE_IN_READ, .first = tare_runs_gate},
    {"GET", "/v1/events", TARE_MAY_READ, TARE_ON_LOOP, .first = tare_events_show},
    {"GET", "/v1/status", TARE_MAY_READ, TARE_IN_READ, .first = tare_status_show},
    {"GET", "/v1/openapi.json", TARE_MAY_READ, TARE_ON_LOOP, .first = tare_openapi_show},
    {"GET", "/v1/profile.schema.json", TARE_MAY_READ, TARE_ON_LOOP,
     .first = tare_profile_schema_show},
    {"GET", "/metrics", TARE_MAY_READ, TARE_IN_READ, .first = tare_metrics_show},

    {"POST", "/v1/units/{unit}/runs", TARE_MAY_TRY, TARE_IN_WRITE, .first = tare_runs_start},
    {"POST", "/v1/units/{unit}/uploads", TARE_MAY_TRY, TARE_IN_READ, .first = tare_runs_upload,
     .parameters = " name kind clock quick trial rate_seconds ", .upload = &tare_image_upload},
    {"POST", "/v1/runs/{id}/cancel", TARE_MAY_TRY, TARE_IN_WRITE, .first = tare_runs_cancel},

    {"POST", "/v1/boards/{board}/accept", TARE_MAY_WRITE, TARE_IN_WRITE,
     .first = tare_drift_accept},
    {"PUT", CLOCK "/pin", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_profiles_pin},
    {"DELETE", CLOCK "/pin", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_profiles_unpin,
     .parameters = " build "},
    {"PUT", "/v1/runs/{id}/retraction", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_runs_retract},
    {"DELETE", "/v1/runs/{id}/retraction", TARE_MAY_WRITE, TARE_IN_WRITE,
     .first = tare_runs_restore},
    {"PATCH", "/v1/units/{unit}", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_units_change},
    {"DELETE", "/v1/units/{unit}", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_units_remove},
    {"GET", "/v1/lab", TARE_MAY_WRITE, TARE_IN_READ, .first = tare_lab_show},
    {"POST", "/v1/imports", TARE_MAY_WRITE, TARE_IN_READ, .first = tare_imports_add,
     .parameters =
         " name board clock origin time_unit channel metric request_ns active_low run dry_run ",
     .upload = &tare_imports_upload},

    {"POST", "/v1/units", TARE_MAY_ADMINISTER, TARE_IN_WRITE, .first = tare_units_add},
    {"PUT", "/v1/lab", TARE_MAY_ADMINISTER, TARE_IN_POOL, .first = tare_lab_apply,
     .parameters = " dry_run prune ", .upload = &tare_lab_upload},
    {"GET", "/v1/tokens", TARE_MAY_ADMINISTER, TARE_IN_READ, .first = tare_tokens_list},
    {"POST", "/v1/tokens", TARE_MAY_ADMINISTER, TARE_IN_WRITE, .first = tare_tokens_add},
    {"DELETE", "/v1/tokens/{token}", TARE_MAY_ADMINISTER, TARE_IN_WRITE,
     .first = tare_tokens_remove},
    {"GET", "/v1/ports", TARE_MAY_ADMINISTER, TARE_IN_POOL, .first = tare_ports_show},
    {"POST", "/v1/backups", TARE_MAY_ADMINISTER, TARE_IN_POOL, .first = tare_backups_add},

    {"GET", .has = tare_dashboard_has, .first = tare_dashboard_show},
    {0},
};
