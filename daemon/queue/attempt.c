#include "attempt.h"

#include <stdlib.h>

#include "dialects.h"
#include "dialogue.h"
#include "hook.h"
#include "log.h"

#define PATIENCE_MS 5000
#define LONG_PATIENCE_MS 10000 /* For a port that has reason to be on its way back. */

enum step {
    START,
    ACQUIRE,
    FLASH,
    RESET,
    TALK,
    RELEASE,
    LET_GO,
    END
};

struct tare_attempt {
    struct tare_attempt_plan plan;
    enum step step;
    uv_timer_t timer; /* Takes the first step, and sees the attempt out. */
    const struct tare_dialect *dialect;
    char link[TARE_ADDRESS_SIZE];
    uint32_t baud;
    FILE *log;
    size_t log_size;
    bool begun, flashed;
    struct tare_hook_call *call;
    struct tare_hook_call *acquirer; /* Kept, as it may have left a tunnel in the background. */
    struct tare_dialogue *dialogue;
};

static void advance(struct tare_attempt *self);

static bool has_hook(const struct tare_attempt *self, enum tare_hook hook)
{
    return self->plan.unit->hooks[hook][0] != '\0';
}

/* The first cause is kept. A failed release takes nothing from what was measured. */
static void note_failure(struct tare_attempt *self, const struct tare_error *err)
{
    struct tare_attempt_report *report = self->plan.report;
    if (self->step >= RELEASE) {
        tare_warn(&report->outcome.warnings, "%s", err->text);
        tare_log(TARE_LOG_WARNING, "unit %s: %s", self->plan.unit->name, err->text);
    } else if (report->failure.status == TARE_OK) {
        report->failure = *err;
    }
}

/* Each start_* returns whether there is now something to wait for. */
static bool refuse(struct tare_attempt *self, enum tare_status status, const char *cause)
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
        tare_fail(&wrong, wrong.status, "from the acquire hook, %s", wrong.text);
        note_failure(self, &wrong);
    } else if (!self->link[0]) {
        refuse(self, TARE_ERR_INVALID, "the unit has no link, and its acquire hook printed none");
    }
    advance(self);
}

static void on_hook_gone(void *context)
{
    struct tare_attempt *self = context;
    self->call = NULL;
    advance(self);
}

static bool start_hook(struct tare_attempt *self, enum tare_hook hook)
{
    if (!has_hook(self, hook))
        return false;
    self->call = tare_hook_start(&(struct tare_hook_plan){
        .reaper = self->plan.reaper,
        .hook = hook,
        .unit = self->plan.unit,
        .run = self->plan.run,
        .link = self->link,
        .baud = self->baud,
        .await_port = hook == TARE_HOOK_RESET && self->flashed,
        .log = self->log,
        .context = self,
        .on_done = on_hook_done,
        .on_gone = on_hook_gone,
    });
    if (!self->call)
        return refuse(self, TARE_ERR_SYSTEM, "out of memory");
    self->plan.on_progress(self->plan.context, tare_hook_name(hook), hook == TARE_HOOK_RELEASE);
    return true;
}

static bool start_flash(struct tare_attempt *self)
{
    if (!self->plan.run->request.flash[0])
        return false;
    if (!has_hook(self, TARE_HOOK_FLASH))
        return refuse(self, TARE_ERR_INVALID, "the unit has no flash hook to write the image with");
    self->flashed = true;
    return start_hook(self, TARE_HOOK_FLASH);
}

static void on_dialogue_progress(void *context, const char *stage, double fraction)
{
    struct tare_attempt *self = context;
    self->plan.on_progress(self->plan.context, stage, fraction);
}

static void on_dialogue_end(void *context, const struct tare_error *err, enum tare_remedy remedy)
{
    struct tare_attempt *self = context;
    self->dialogue = NULL;
    if (err)
        note_failure(self, err);
    self->plan.report->worth_retry =
        remedy == TARE_REMEDY_RECONNECT ||
        (remedy == TARE_REMEDY_RESET && has_hook(self, TARE_HOOK_RESET));
    advance(self);
}

static struct tare_job make_job(const struct tare_attempt *self, enum tare_scheme scheme)
{
    const struct tare_run *run = self->plan.run;
    struct tare_job job = {
        .kind = run->kind == TARE_RUN_VERIFY ? TARE_VERIFY : TARE_CALIBRATE,
        .origin = self->plan.unit->origin,
        .baud = tare_scheme_has_baud(scheme) ? self->baud : 0,
        .quick = run->request.quick,
        .marker = run->request.marker,
        .rate_seconds = run->request.rate_seconds,
        .adjust_given = run->request.adjust_given,
        .adjust = run->request.adjust,
    };
    TARE_TEXT_SET(job.board, self->plan.unit->board);
    TARE_TEXT_SET(job.clock, run->request.clock);
    if (uv_random(NULL, NULL, &job.seed, sizeof(job.seed), 0, NULL) != 0)
        job.seed = (uint32_t)uv_hrtime();
    return job;
}

static bool start_dialogue(struct tare_attempt *self)
{
    struct tare_dialogue_plan plan = {
        .reaper = self->plan.reaper,
        .store = self->plan.store,
        .dialect = self->dialect,
        .patience_ms =
            self->flashed || self->plan.run->attempts > 1 ? LONG_PATIENCE_MS : PATIENCE_MS,
        .outcome = &self->plan.report->outcome,
        .context = self,
        .on_progress = on_dialogue_progress,
        .on_end = on_dialogue_end,
    };
    struct tare_error err;
    if (tare_address_parse(self->link, &plan.address, &err) != TARE_OK)
        return refuse(self, err.status, err.text);
    plan.job = make_job(self, plan.address.scheme);
    self->dialogue = tare_dialogue_start(&plan);
    if (!self->dialogue)
        return refuse(self, TARE_ERR_SYSTEM, "out of memory");
    self->plan.on_progress(self->plan.context, "connect", 0);
    return true;
}

static void on_timer_closed(uv_handle_t *timer)
{
    struct tare_attempt *self = timer->data;
    struct tare_attempt_plan plan = self->plan;
    fclose(self->log);
    free(self);
    plan.on_end(plan.context);
}

static bool start_step(struct tare_attempt *self)
{
    bool wanted = self->plan.report->failure.status == TARE_OK && !self->plan.release_only;
    switch (self->step) {
    case ACQUIRE:
        self->begun = wanted;
        return wanted && start_hook(self, TARE_HOOK_ACQUIRE);
    case FLASH:
        return wanted && start_flash(self);
    case RESET:
        return wanted && start_hook(self, TARE_HOOK_RESET);
    case TALK:
        return wanted && start_dialogue(self);
    case RELEASE:
        return (self->begun || self->plan.release_only) && start_hook(self, TARE_HOOK_RELEASE);
    case LET_GO:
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

struct tare_attempt *tare_attempt_start(const struct tare_attempt_plan *plan)
{
    struct tare_attempt *self = calloc(1, sizeof(*self));
    if (!self)
        return NULL;
    self->log = open_memstream(&plan->report->log, &self->log_size);
    if (!self->log) {
        free(self);
        return NULL;
    }
    self->plan = *plan;
    TARE_TEXT_SET(self->link, plan->unit->link);
    self->dialect = tare_dialect_find(plan->unit->dialect, &plan->report->failure);
    if (self->dialect)
        self->baud = plan->unit->baud ? plan->unit->baud : self->dialect->default_baud;
    self->timer.data = self;
    uv_timer_init(plan->reaper->signal.loop, &self->timer);
    uv_timer_start(&self->timer, begin, 0, 0);
    return self;
}

void tare_attempt_stop(struct tare_attempt *attempt)
{
    if (attempt->step >= RELEASE)
        return;
    if (attempt->dialogue) {
        tare_dialogue_stop(attempt->dialogue);
        return;
    }
    refuse(attempt, TARE_ERR_CANCELLED, "stopped");
    if (attempt->call)
        tare_hook_stop(attempt->call);
}
