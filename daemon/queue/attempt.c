#include "attempt.h"

#include <stdlib.h>

#include "connection.h"
#include "dialect.h"
#include "hook.h"
#include "log.h"

#define CONNECT_TIMEOUT_MS 5000
#define RECONNECT_TIMEOUT_MS 10000 /* After a flash or a broken link, the port may be away. */
#define TRIAL_MINUTES_MAX 30       /* Hooks have a timeout of their own. */

enum step {
    START,
    ACQUIRE,
    FLASH,
    READ_IMAGE,
    RESET,
    CONNECT,
    RELEASE,
    END_ACQUIRE,
    END
};

struct tare_attempt {
    struct tare_attempt_params params;
    enum step step;
    uv_timer_t timer; /* Starts the first step, and times a trial. Its close ends the attempt. */
    uv_work_t image_work;
    const struct tare_dialect *dialect;
    char link[TARE_ADDRESS_SIZE];
    uint32_t baud;
    FILE *log;
    size_t log_size;
    bool begun;
    struct tare_hook_call *call;
    struct tare_hook_call *acquirer; /* Kept, as it may have left a tunnel in the background. */
    struct tare_connection *connection;
};

static void advance(struct tare_attempt *self);

static bool has_hook(const struct tare_attempt *self, enum tare_hook hook)
{
    return self->params.unit->hooks[hook][0] != '\0';
}

/* The first cause is kept. A failed release takes nothing from what was measured. */
static void note_failure(struct tare_attempt *self, const struct tare_error *err)
{
    struct tare_attempt_result *result = self->params.result;
    if (self->step >= RELEASE) {
        result->release_owed = err->status == TARE_ERR_BUSY;
        tare_warn_as(&result->outcome.warnings, TARE_KIND_RELEASE_HOOK, "%s", err->text);
        tare_log(TARE_LOG_WARNING, "unit %s: %s", self->params.unit->name, err->text);
    } else if (result->failure.status == TARE_OK) {
        result->failure = *err;
    }
}

/* Each start_* returns whether there is now something to wait for. */
static bool fail(struct tare_attempt *self, enum tare_status status, const char *cause)
{
    struct tare_error err;
    tare_fail(&err, status, "%s", cause);
    note_failure(self, &err);
    return false;
}

static void on_hook_done(void *context, const struct tare_error *err)
{
    struct tare_attempt *self = context;
    if (err)
        note_failure(self, err);
    if (err || self->step != ACQUIRE) {
        tare_hook_stop(self->call);
        return;
    }
    self->acquirer = self->call;
    self->call = NULL;
    struct tare_address address;
    struct tare_error wrong;
    if (tare_hook_printed_link(self->acquirer, self->link) &&
        tare_address_parse(self->link, &address, &wrong) != TARE_OK) {
        tare_fail_as(&wrong, TARE_KIND_ACQUIRE_HOOK, wrong.status, "from the acquire hook, %s",
                     wrong.text);
        note_failure(self, &wrong);
    } else if (!self->link[0]) {
        fail(self, TARE_ERR_INVALID, "the unit has no link, and its acquire hook printed none");
    }
    advance(self);
}

static void on_hook_closed(void *context)
{
    struct tare_attempt *self = context;
    self->call = NULL;
    advance(self);
}

static bool start_hook(struct tare_attempt *self, enum tare_hook hook)
{
    if (!has_hook(self, hook))
        return false;
    self->call = tare_hook_start(&(struct tare_hook_params){
        .reaper = self->params.reaper,
        .hook = hook,
        .unit = self->params.unit,
        .run = self->params.run,
        .link = self->link,
        .baud = self->baud,
        .await_port = hook == TARE_HOOK_RESET && self->params.result->flashed,
        .shutting_down = self->params.shutting_down,
        .log = self->log,
        .context = self,
        .on_done = on_hook_done,
        .on_closed = on_hook_closed,
    });
    if (!self->call)
        return fail(self, TARE_ERR_SYSTEM, "out of memory");
    self->params.on_progress(self->params.context, tare_hook_names[hook],
                             hook == TARE_HOOK_RELEASE);
    return true;
}

static void read_image(uv_work_t *work)
{
    const struct tare_attempt *self = work->data;
    tare_image_file_read(self->params.run->request.flash, &self->params.result->image);
}

static void on_image_read(uv_work_t *work, int error)
{
    (void)error;
    advance(work->data);
}

static bool start_reading_image(struct tare_attempt *self)
{
    self->image_work.data = self;
    return uv_queue_work(self->timer.loop, &self->image_work, read_image, on_image_read) == 0;
}

static bool start_flash(struct tare_attempt *self)
{
    if (!self->params.run->request.flash[0])
        return false;
    if (!has_hook(self, TARE_HOOK_FLASH))
        return fail(self, TARE_ERR_INVALID, "the unit has no flash hook to write the image with");
    self->params.result->flashed = true;
    return start_hook(self, TARE_HOOK_FLASH);
}

static void on_connection_progress(void *context, const char *stage, double fraction)
{
    struct tare_attempt *self = context;
    self->params.on_progress(self->params.context, stage, fraction);
}

static void on_connection_end(void *context, const struct tare_error *err, enum tare_remedy remedy)
{
    struct tare_attempt *self = context;
    self->connection = NULL;
    uv_timer_stop(&self->timer);
    if (err)
        note_failure(self, err);
    self->params.result->retryable =
        remedy == TARE_REMEDY_RECONNECT ||
        (remedy == TARE_REMEDY_RESET && has_hook(self, TARE_HOOK_RESET));
    advance(self);
}

static struct tare_job make_job(const struct tare_attempt *self, enum tare_scheme scheme)
{
    const struct tare_run *run = self->params.run;
    struct tare_job job = {
        .kind = run->kind == TARE_RUN_VERIFY ? TARE_VERIFY : TARE_CALIBRATE,
        .origin = self->params.unit->origin,
        .baud = tare_scheme_has_baud(scheme) ? self->baud : 0,
        .quick = run->request.quick,
        .marker = run->request.marker,
        .rate_seconds = run->request.rate_seconds,
        .adjust_given = run->request.adjust_given,
        .adjust = run->request.adjust,
    };
    TARE_TEXT_SET(job.board, self->params.unit->board);
    TARE_TEXT_SET(job.clock, run->request.clock);
    if (uv_random(NULL, NULL, &job.seed, sizeof(job.seed), 0, NULL) != 0)
        job.seed = (uint32_t)uv_hrtime();
    return job;
}

static void on_trial_overdue(uv_timer_t *timer)
{
    struct tare_attempt *self = timer->data;
    tare_fail_as(&self->params.result->failure, TARE_KIND_TRIAL_OVERDUE, TARE_ERR_TOO_LARGE,
                 "the trial took longer than %d minutes", TRIAL_MINUTES_MAX);
    tare_connection_stop(self->connection);
}

static bool start_connection(struct tare_attempt *self)
{
    const struct tare_run *run = self->params.run;
    const bool flashed = self->params.result->flashed;
    struct tare_connection_params params = {
        .reaper = self->params.reaper,
        .store = self->params.store,
        .dialect = self->dialect,
        .image = flashed ? &self->params.result->image : NULL,
        .guarded_unit = flashed || run->request.trial ? NULL : run->unit,
        .timeout_ms = flashed || run->attempts > 1 ? RECONNECT_TIMEOUT_MS : CONNECT_TIMEOUT_MS,
        .outcome = &self->params.result->outcome,
        .stated = &self->params.result->stated,
        .context = self,
        .on_progress = on_connection_progress,
        .on_end = on_connection_end,
    };
    struct tare_error err;
    if (tare_address_parse(self->link, &params.address, &err) != TARE_OK)
        return fail(self, err.status, err.text);
    params.job = make_job(self, params.address.scheme);
    self->connection = tare_connection_start(&params);
    if (!self->connection)
        return fail(self, TARE_ERR_SYSTEM, "out of memory");
    if (run->request.trial)
        uv_timer_start(&self->timer, on_trial_overdue, TRIAL_MINUTES_MAX * UINT64_C(60000), 0);
    self->params.on_progress(self->params.context, "connect", 0);
    return true;
}

static void on_timer_closed(uv_handle_t *timer)
{
    struct tare_attempt *self = timer->data;
    struct tare_attempt_params params = self->params;
    fclose(self->log);
    free(self);
    params.on_end(params.context);
}

static bool start_step(struct tare_attempt *self)
{
    bool wanted = self->params.result->failure.status == TARE_OK && !self->params.release_only;
    switch (self->step) {
    case ACQUIRE:
        self->begun = wanted;
        return wanted && start_hook(self, TARE_HOOK_ACQUIRE);
    case FLASH:
        return wanted && start_flash(self);
    case READ_IMAGE: /* Also after a flash that failed, which may have written it. */
        return self->params.result->flashed && start_reading_image(self);
    case RESET:
        return wanted && start_hook(self, TARE_HOOK_RESET);
    case CONNECT:
        return wanted && start_connection(self);
    case RELEASE:
        return (self->begun || self->params.release_only) && start_hook(self, TARE_HOOK_RELEASE);
    case END_ACQUIRE:
        if (self->acquirer)
            tare_hook_stop(self->acquirer);
        return self->acquirer != NULL;
    default:
        uv_close((uv_handle_t *)&self->timer, on_timer_closed);
        return true;
    }
}

static void advance(struct tare_attempt *self)
{
    do
        self->step++;
    while (!start_step(self));
}

static void begin(uv_timer_t *timer)
{
    advance(timer->data);
}

struct tare_attempt *tare_attempt_start(const struct tare_attempt_params *params)
{
    struct tare_attempt *self = calloc(1, sizeof(*self));
    if (!self)
        return NULL;
    self->log = open_memstream(&params->result->log, &self->log_size);
    if (!self->log) {
        free(self);
        return NULL;
    }
    self->params = *params;
    TARE_TEXT_SET(self->link, params->unit->link);
    self->dialect = tare_dialect_find(params->unit->dialect, &params->result->failure);
    if (self->dialect)
        self->baud = params->unit->baud ? params->unit->baud : self->dialect->default_baud;
    self->timer.data = self;
    uv_timer_init(params->reaper->signal.loop, &self->timer);
    uv_timer_start(&self->timer, begin, 0, 0);
    return self;
}

void tare_attempt_stop(struct tare_attempt *attempt)
{
    if (attempt->step >= RELEASE)
        return;
    if (attempt->connection) {
        tare_connection_stop(attempt->connection);
        return;
    }
    fail(attempt, TARE_ERR_CANCELLED, "stopped");
    if (attempt->call)
        tare_hook_stop(attempt->call);
}
