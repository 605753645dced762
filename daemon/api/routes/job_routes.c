/* Starting a run: from a job in JSON, or from an uploaded image with the job in the query. */
#include <errno.h>
#include <unistd.h>

#include "catalog.h"
#include "routes.h"

#define RATE_SECONDS_MAX 86400
#define TRIAL_RATE_SECONDS_MAX 300

static enum tare_status read_adjust(const cJSON *body, struct tare_run_request *job,
                                    struct tare_error *err)
{
    const cJSON *adjust = NULL;
    if (tare_json_get_object(body, "adjust", &adjust, err))
        return err->status;
    job->adjust_given = adjust != NULL;
    if (adjust && tare_json_check_keys(adjust, tare_adjust_names, err))
        return err->status;
    for (size_t i = 0; adjust && i < TARE_ADJUST_PARTS; i++) {
        if (tare_json_get_int(adjust, tare_adjust_names[i], 0, INT32_MAX, &job->adjust.parts[i],
                              err))
            return err->status;
    }
    return TARE_OK;
}

static enum tare_status check_job(const struct tare_request *request, const char *kind,
                                  struct tare_run *run, struct tare_error *err)
{
    const struct tare_run_request *job = &run->request;
    if (!job->trial && request->grant.rights < TARE_MAY_WRITE)
        return tare_fail(err, TARE_ERR_REFUSED, TARE_ONLY_TRIALS);
    if (!TARE_NAME_PARSE(tare_run_kind_names, kind, &run->kind) || run->kind == TARE_RUN_IMPORT)
        return tare_fail(err, TARE_ERR_INVALID, "\"kind\" must be calibrate or verify");
    if (run->kind != TARE_RUN_VERIFY && (job->marker || job->adjust_given))
        return tare_fail(err, TARE_ERR_INVALID,
                         "\"marker\" and \"adjust\" are for a run whose \"kind\" is verify");
    if (job->trial && job->rate_seconds > TRIAL_RATE_SECONDS_MAX)
        return tare_fail(err, TARE_ERR_INVALID, "a trial measures the rate for %d s at most",
                         TRIAL_RATE_SECONDS_MAX);
    if (job->trial && job->marker)
        return tare_fail(err, TARE_ERR_INVALID,
                         "a trial takes no \"marker\": its capture would make a profile");
    return TARE_OK;
}

static enum tare_status read_job(const struct tare_request *request, struct tare_run *run,
                                 struct tare_error *err)
{
    static const char *const keys[] = {
        "kind", "clock", "quick", "rate_seconds", "trial", "marker", "adjust", "flash", NULL};
    const cJSON *body = request->body;
    struct tare_run_request *job = &run->request;
    const char *kind = "calibrate", *clock = "";
    if (tare_json_check_keys(body, keys, err) || tare_json_get_string(body, "kind", &kind, err) ||
        tare_json_get_string(body, "clock", &clock, err) ||
        (*clock && tare_name_check("clock", clock, err)) ||
        tare_json_get_bool(body, "quick", &job->quick, err) ||
        tare_json_get_bool(body, "trial", &job->trial, err) ||
        tare_json_get_bool(body, "marker", &job->marker, err) ||
        tare_json_get_uint32(body, "rate_seconds", 0, RATE_SECONDS_MAX, &job->rate_seconds, err) ||
        tare_json_get_text(body, "flash", job->flash, sizeof job->flash, err) ||
        read_adjust(body, job, err))
        return err->status;
    TARE_TEXT_SET(job->clock, clock);
    return check_job(request, kind, run, err);
}

static enum tare_status check_flashable(const struct tare_request *request, struct tare_error *err)
{
    struct tare_unit unit;
    if (tare_db_unit_get(request->db, request->unit, &unit, err))
        return err->status;
    if (!unit.allow_upload && request->grant.rights < TARE_MAY_ADMINISTER)
        return tare_fail(err, TARE_ERR_REFUSED,
                         "unit %s takes no uploads: its owner can allow them, on the Unix socket, "
                         "with `tare unit set %s --allow-upload`",
                         unit.name, unit.name);
    if (!*unit.hooks[TARE_HOOK_FLASH])
        return tare_fail(err, TARE_ERR_INVALID, "unit %s has no flash hook", unit.name);
    return TARE_OK;
}

static enum tare_status check_path(struct tare_request *request, const char *image,
                                   struct tare_error *err)
{
    if (request->grant.rights < TARE_MAY_ADMINISTER)
        return tare_fail(err, TARE_ERR_REFUSED,
                         "the path of an image is accepted on the Unix socket alone: upload it");
    if (*image != '/')
        return tare_fail(err, TARE_ERR_INVALID, "\"flash\" must be an absolute path");
    if (check_flashable(request, err))
        return err->status;
    /* A file that is missing may yet be made, by the acquire hook. */
    if (access(image, R_OK) == 0 || errno != EACCES)
        return TARE_OK;
    request->needs = "upload";
    return tare_fail(err, TARE_ERR_INVALID, "the daemon's user may not read %s: upload it", image);
}

static enum tare_status queue_run(struct tare_request *request, struct tare_run *run,
                                  struct tare_error *err)
{
    TARE_TEXT_SET(run->unit, request->unit);
    TARE_TEXT_SET(run->request.by, tare_request_caller(request));
    if (tare_db_token_admit(request->db, run->request.by, err)) {
        request->status = err->status == TARE_ERR_BUSY ? MHD_HTTP_TOO_MANY_REQUESTS : 0;
        return err->status;
    }
    if (tare_db_run_add(request->db, run, err))
        return err->status;
    request->status = MHD_HTTP_ACCEPTED;
    return tare_run_describe(request, run->id, &request->json, err);
}

enum tare_status tare_runs_start(struct tare_request *request, struct tare_error *err)
{
    struct tare_run run = {0};
    if (read_job(request, &run, err) ||
        (*run.request.flash && check_path(request, run.request.flash, err)))
        return err->status;
    return queue_run(request, &run, err);
}

struct upload {
    struct tare_run run;
    bool owns_image; /* From its creation until a stored run has it. */
};

static void clear_upload(void *state)
{
    struct upload *upload = state;
    if (upload->owns_image)
        unlink(upload->run.request.flash);
}

static enum tare_status read_query(struct tare_request *request, struct tare_error *err)
{
    struct upload *upload = tare_request_state(request, sizeof *upload, clear_upload);
    if (!upload)
        return tare_fail_memory(err);
    struct tare_run_request *job = &upload->run.request;
    const char *kind = tare_query_text(request, "kind"), *clock;
    int64_t rate_seconds = 0;
    if (tare_query_name(request, "clock", &clock, err) ||
        tare_query_flag(request, "quick", &job->quick, err) ||
        tare_query_flag(request, "trial", &job->trial, err) ||
        tare_query_int(request, "rate_seconds", 0, RATE_SECONDS_MAX, &rate_seconds, err))
        return err->status;
    job->rate_seconds = (uint32_t)rate_seconds;
    TARE_TEXT_SET(job->clock, clock);
    TARE_TEXT_SET(job->name, tare_query_text(request, "name"));
    return check_job(request, *kind ? kind : "calibrate", &upload->run, err);
}

const struct tare_upload tare_image_upload = {64 << 20, "64 MiB", read_query, .takes_turns = false};

static enum tare_status hand_image_over(struct tare_request *request, struct tare_error *err)
{
    (void)err;
    struct upload *upload = request->state;
    upload->owns_image = false;
    return TARE_OK;
}

static enum tare_status queue_upload(struct tare_request *request, struct tare_error *err)
{
    struct upload *upload = request->state;
    tare_request_then(request, TARE_ON_LOOP, hand_image_over);
    return queue_run(request, &upload->run, err);
}

static enum tare_status save_image(struct tare_request *request, struct tare_error *err)
{
    struct upload *upload = request->state;
    struct tare_run_request *job = &upload->run.request;
    struct sha256_ctx hash = tare_spool_hash(request->spool);
    tare_digest_finish_hex(&hash, job->upload_sha256);
    job->upload_bytes = (int64_t)tare_spool_size(request->spool);
    int file;
    if (tare_image_create(request->api->options.folder, job->name, job->flash, &file, err))
        return err->status;
    upload->owns_image = true;
    const enum tare_status status = tare_spool_save(request->spool, file, err);
    close(file);
    tare_request_then(request, TARE_IN_WRITE, queue_upload);
    return status;
}

enum tare_status tare_runs_upload(struct tare_request *request, struct tare_error *err)
{
    if (check_flashable(request, err))
        return err->status;
    if (!tare_spool_size(request->spool))
        return tare_fail(err, TARE_ERR_INVALID, "the image is empty");
    tare_request_then(request, TARE_IN_POOL, save_image);
    return TARE_OK;
}
