/* The dialect of our own probe: identifies it, measures each clock, then its rate error. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kinds.h"
#include "probe_chunks.h"
#include "probe_rate.h"
#include "probe_session.h"
#include "study.h"

/* While its guest spins, an emulator may run this many times slower than real time. */
#define EMULATOR_SLOWNESS 25

enum phase {
    IDENTIFYING,
    LOOKING_UP,
    SELECTING,
    MEASURING,
    SELECTING_FOR_RATE,
    EXCHANGING,
    FINISHED
};

struct probe_run {
    struct tare_job job;
    struct tare_dialect_host host;
    enum phase phase;
    struct probe_session session;
    struct probe_identity identity;
    struct tare_profile *stored;
    size_t stored_count;
    struct tare_outcome outcome;

    size_t clock; /* The one being studied. */
    struct tare_study study;
    const struct tare_batch *batch;
    uint32_t in_use[6]; /* The arguments of the last `use`, while the board remembers them. */
    bool selected;
    struct probe_chunks chunks;
    int64_t asked_ms; /* When the `use`, the batch or the rate's first exchange began. */
    struct probe_replies replies[PROBE_CLOCKS_MAX];
    unsigned incomplete_replies;
    struct probe_rate rate;
    double fraction;
};

static void finish(struct probe_run *self, const struct tare_error *err)
{
    if (self->batch && self->study.fault.status == TARE_OK) {
        tare_study_abandon(&self->study);
        probe_replies_judge(&self->replies[self->clock], self->study.result);
    } else if (self->study.fault.status != TARE_OK) {
        self->outcome.result_count--; /* Its samples cannot be trusted. */
    }
    self->phase = FINISHED;
    if (self->incomplete_replies > 0)
        tare_warn_as(&self->outcome.warnings, TARE_KIND_SAMPLES_RETAKEN,
                     "%u replies lost samples on the link, which were taken again: check the cable",
                     self->incomplete_replies);
    self->host.finish(self->host.context, &self->outcome, err);
}

#define FAIL(self, ...) \
    (tare_fail(&(self)->session.error, __VA_ARGS__), finish(self, &(self)->session.error))

static bool wants_rate(const struct probe_run *self)
{
    return self->job.rate_seconds > 0 && self->job.origin != TARE_EMULATOR;
}

/* `part` is how far the measuring is, and above 1 how far the rate is too. */
static void report_progress(struct probe_run *self, const char *what, double part)
{
    double seconds = wants_rate(self) ? self->job.rate_seconds : 0;
    double rate_share = seconds / (seconds + (self->job.quick ? 4 : 20));
    double fraction = part <= 1 ? part * (1 - rate_share) : 1 + (part - 2) * rate_share;
    if (fraction > self->fraction)
        self->fraction = fraction;
    char stage[2 * TARE_NAME_SIZE];
    tare_text_format(stage, sizeof stage, "%s: %s",
                     self->identity.clocks[part <= 1 ? self->clock : 0].name, what);
    self->host.progress(self->host.context, stage, self->fraction);
}

static const struct tare_profile *stored_for(const struct probe_run *self, const char *clock)
{
    for (size_t i = 0; i < self->stored_count; i++)
        if (strcmp(self->stored[i].clock, clock) == 0)
            return &self->stored[i];
    return NULL;
}

static void use(struct probe_run *self, const uint32_t arguments[6])
{
    struct probe_request request = {.verb = "use", .argument_count = TARE_COUNT(self->in_use)};
    memcpy(request.arguments, arguments, sizeof self->in_use);
    memcpy(self->in_use, arguments, sizeof self->in_use);
    self->selected = true;
    self->asked_ms = self->session.now_ms;
    probe_session_ask(&self->session, &request);
}

static void begin_rate(struct probe_run *self)
{
    uint32_t seconds = wants_rate(self) ? self->job.rate_seconds : 0;
    if (self->job.origin == TARE_HARDWARE)
        seconds = MAX(seconds, probe_replies_doubt_s(&self->replies[0]));
    if (seconds == 0) {
        for (size_t i = 0; self->job.rate_seconds && i < self->outcome.result_count; i++)
            tare_warn(&self->outcome.results[i].warnings,
                      "no rate: an emulator's time is not the wall's");
        finish(self, NULL);
    } else if (!probe_rate_start(&self->rate, seconds, self->job.seed)) {
        FAIL(self, TARE_ERR_SYSTEM, "out of memory");
    } else {
        self->phase = SELECTING_FOR_RATE;
        use(self, (const uint32_t[6]){self->identity.clocks[0].index});
    }
}

static bool begin_study(struct probe_run *self)
{
    const struct tare_study_clock *clock = &self->identity.clocks[self->clock];
    struct tare_profile *result = tare_outcome_add(&self->outcome);
    if (!result) {
        FAIL(self, TARE_ERR_SYSTEM, "out of memory");
        return false;
    }
    TARE_TEXT_SET(result->board, self->identity.board);
    TARE_TEXT_SET(result->clock, clock->name);
    tare_build_init(&result->build);
    TARE_EACH_FACT (fact, &self->identity.build)
        if (strcmp(fact->key, "info_image") != 0) /* It is of one probe, and not of the build. */
            tare_build_set(&result->build, fact->key, fact->value, NULL);
    result->origin = self->job.origin;
    tare_study_start(&self->study, &self->job, clock, stored_for(self, clock->name),
                     &self->outcome.series, result);
    return true;
}

static struct probe_request next_run_request(struct probe_run *self)
{
    const struct tare_plan plan = probe_chunks_next(&self->chunks);
    return (struct probe_request){
        .verb = "run",
        .arguments = {plan.op, plan.flags, plan.count, plan.seed, plan.base, plan.span, plan.phase,
                      plan.gap},
        .argument_count = 8,
        .chunks = self->chunks.asked,
        .chunk_ms = tare_batch_chunk_ms(self->batch, self->study.clock) *
                    (self->job.origin == TARE_EMULATOR ? EMULATOR_SLOWNESS : 1),
    };
}

static void ask_for_batch(struct probe_run *self)
{
    const struct tare_adjusts *adjust = &self->batch->adjust;
    const uint32_t wanted[] = {self->study.clock->index,    (uint32_t)adjust->set,
                               (uint32_t)adjust->sleep,     (uint32_t)adjust->clock_start,
                               self->batch->lead[TARE_SET], self->batch->lead[TARE_SLEEP]};
    if (!self->selected || memcmp(wanted, self->in_use, sizeof wanted) != 0) {
        self->phase = SELECTING;
        use(self, wanted);
    } else if (!probe_chunks_start(&self->chunks, &self->batch->plan)) {
        FAIL(self, TARE_ERR_SYSTEM, "out of memory");
    } else {
        const struct probe_request request = next_run_request(self);
        self->phase = MEASURING;
        self->asked_ms = self->session.now_ms;
        probe_session_ask(&self->session, &request);
    }
}

static void advance(struct probe_run *self)
{
    while (!(self->batch = tare_study_next(&self->study))) {
        if (self->study.fault.status != TARE_OK) {
            finish(self, &self->study.fault);
            return;
        }
        probe_replies_judge(&self->replies[self->clock], self->study.result);
        if (++self->clock == self->identity.clock_count) {
            begin_rate(self);
            return;
        }
        if (!begin_study(self))
            return;
    }
    double clocks_done = (double)self->clock + tare_study_fraction(&self->study);
    report_progress(self, tare_steps[self->study.step].name,
                    0.01 + 0.99 * clocks_done / (double)self->identity.clock_count);
    ask_for_batch(self);
}

static void on_profiles(void *context, const struct tare_profile *profiles, size_t count,
                        struct tare_instant now)
{
    struct probe_run *self = context;
    self->session.now_ms = dialect_ms(now);
    if (self->phase != LOOKING_UP)
        return;
    if (count > 0 && !(self->stored = calloc(count, sizeof *profiles))) {
        FAIL(self, TARE_ERR_SYSTEM, "out of memory");
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (profiles[i].adjust.set != TARE_UNMEASURED ||
            profiles[i].adjust.sleep != TARE_UNMEASURED)
            self->stored[self->stored_count++] = profiles[i];

    struct probe_identity *identity = &self->identity;
    size_t kept = 0;
    for (size_t i = 0; i < identity->clock_count; i++)
        if (self->job.kind != TARE_VERIFY || self->job.adjust_given || self->job.marker ||
            stored_for(self, identity->clocks[i].name))
            identity->clocks[kept++] = identity->clocks[i];
    identity->clock_count = kept;
    if (kept == 0)
        FAIL(self, TARE_ERR_NOT_FOUND,
             "there is no profile to verify for %s, build %s: calibrate it, or give --adjust",
             identity->board, identity->build.id);
    else if (begin_study(self))
        advance(self);
}

static enum tare_status accept_identity(struct probe_run *self, struct tare_error *err)
{
    struct probe_identity *identity = &self->identity;
    const struct tare_job *job = &self->job;
    if (!identity->board[0] || identity->clock_count == 0)
        return tare_fail(err, TARE_ERR_BOARD, "the probe names no board, or no clock");
    if (job->board[0] && strcmp(job->board, identity->board) != 0)
        return tare_fail_as(
            err, TARE_KIND_WRONG_BOARD, TARE_ERR_BOARD,
            "the wrong board answers: expected %s, found %s. Check the unit's link, "
            "or change its --board",
            job->board, identity->board);
    const struct tare_image_label *image = self->host.image;
    if (image && tare_image_check_build(image, &identity->build, err) != TARE_OK)
        return err->status;
    if (image && image->build.count == 0)
        tare_warn(&self->outcome.warnings, "no build facts were found in the image, so the probe "
                                           "that answered may be an earlier one");
    if ((job->clock[0] || job->marker || job->adjust_given) &&
        probe_identity_select(identity, job->clock, err) != TARE_OK)
        return err->status;
    if (job->marker && !(identity->clocks[0].abilities & TARE_CAN_MARK))
        return tare_fail(err, TARE_ERR_BOARD, "this probe has no marker pin");
    return TARE_OK;
}

static void on_identified(struct probe_run *self)
{
    self->session.identified = true;
    if (accept_identity(self, &self->session.error) != TARE_OK) {
        finish(self, &self->session.error);
        return;
    }
    self->phase = LOOKING_UP;
    self->host.look_up(self->host.context, self->identity.board, &self->identity.build);
}

static void note_reply(struct probe_run *self, size_t clock, int64_t board_ns)
{
    int64_t host_ms = self->session.now_ms - self->asked_ms + 1; /* Rounded up. */
    probe_replies_add(&self->replies[clock], (struct elapsed){board_ns, host_ms * TARE_NS_PER_MS});
}

static void exchange(struct probe_run *self, struct tare_instant now)
{
    if (self->phase != EXCHANGING)
        self->asked_ms = self->session.now_ms;
    self->phase = EXCHANGING;
    self->rate.sent = now;
    probe_session_ask(&self->session, &(struct probe_request){.verb = "time"});
}

static void on_time(struct probe_run *self, struct tare_wire_line *line, struct tare_instant now)
{
    const struct tare_study_clock *timed = &self->identity.clocks[0];
    uint32_t reading;
    if (!tare_wire_take_number(line, &reading)) {
        FAIL(self, TARE_ERR_BOARD, "the probe does not tell its time");
        return;
    }
    uint32_t pause_ms = probe_rate_add(&self->rate, timed, reading, now);
    note_reply(self, 0,
               tare_units_to_ns(self->rate.sure_counts, timed->watch_hz) -
                   timed->timebase.watch_tick_ns);
    if (pause_ms) {
        double part =
            (double)(now.raw_ns - self->rate.exchanges[0].sent.raw_ns) / (double)self->rate.span_ns;
        report_progress(self, "timing the oscillator", 1 + part);
        self->host.set_timer(self->host.context, pause_ms);
        return;
    }
    for (size_t i = 0; i < self->identity.clock_count; i++) {
        if (self->identity.clocks[i].watch_hz != timed->watch_hz)
            continue; /* Another stopwatch, so perhaps another oscillator. */
        if (wants_rate(self))
            probe_rate_report(&self->rate, timed, &self->outcome.results[i]);
        probe_replies_judge(&self->replies[0], &self->outcome.results[i]);
    }
    finish(self, NULL);
}

static void on_line(struct probe_run *self, struct tare_wire_line *line)
{
    if (self->phase == IDENTIFYING) {
        if (probe_identity_take(&self->identity, line, &self->session.error) != TARE_OK)
            finish(self, &self->session.error);
    } else if (self->phase == MEASURING && tare_wire_take_word(line, "data")) {
        probe_chunks_take(&self->chunks, self->session.console.data_lines - 1, line);
    }
}

static void ask_again(struct probe_run *self, const struct probe_request *request)
{
    if (probe_session_ask_again(&self->session, request) == PROBE_FAILED)
        finish(self, &self->session.error);
}

static void on_hello_end(struct probe_run *self)
{
    const struct probe_session *session = &self->session;
    if (session->lines == session->ok_count ||
        probe_identity_is_complete(&self->identity, session->ok_count)) {
        on_identified(self);
    } else {
        probe_identity_restart(&self->identity);
        ask_again(self, &(struct probe_request){.verb = "hello"});
    }
}

/* The least that the batch took: each line's time may be a tick too long, and a clock that stops in
 * a cold batch may start again from any count. */
static int64_t batch_ns(const struct probe_run *self)
{
    const struct tare_study_clock *clock = self->study.clock;
    if (self->batch->plan.flags & TARE_PLAN_COLD)
        return 0;
    return tare_units_to_ns((int64_t)self->chunks.spent, clock->watch_hz) -
           self->chunks.count * clock->timebase.watch_tick_ns;
}

static void on_run_end(struct probe_run *self)
{
    struct probe_session *session = &self->session;
    uint32_t gained = probe_chunks_end(&self->chunks, session->console.data_lines,
                                       session->ok_count != PROBE_COUNT_UNKNOWN);
    if (self->chunks.missing == 0) {
        note_reply(self, self->clock, batch_ns(self));
        tare_study_record(&self->study, self->chunks.values, self->chunks.spent);
        advance(self);
        return;
    }
    bool whole = session->lines == session->ok_count;
    if (whole && gained == 0 && session->console.data_lines <= session->lines) {
        FAIL(self, TARE_ERR_BOARD, "the probe sent another number of samples than was asked for");
        return;
    }
    self->incomplete_replies += !whole;
    const struct probe_request request = next_run_request(self);
    if (gained > 0)
        probe_session_ask(session, &request);
    else
        ask_again(self, &request);
}

static void on_end(struct probe_run *self, struct tare_wire_line *line, struct tare_instant now)
{
    if (self->phase == SELECTING)
        note_reply(self, self->clock, 0);
    if (self->phase == IDENTIFYING)
        on_hello_end(self);
    else if (self->phase == SELECTING)
        ask_for_batch(self);
    else if (self->phase == SELECTING_FOR_RATE)
        exchange(self, now);
    else if (self->phase == EXCHANGING)
        on_time(self, line, now);
    else
        on_run_end(self);
}

static void on_reboot(struct probe_run *self)
{
    self->selected = false;
    if (self->phase == IDENTIFYING)
        probe_identity_init(&self->identity);
    else if (self->phase == MEASURING && tare_study_survives_reset(&self->study))
        advance(self);
    else
        FAIL(self, TARE_ERR_LINK,
             "the board reset in mid-run: check its power, its watchdog and its cable");
}

static void on_event(struct probe_run *self, enum probe_event event, struct tare_wire_line *line,
                     struct tare_instant now)
{
    switch (event) {
    case PROBE_NOTHING:
        break;
    case PROBE_LINE:
        on_line(self, line);
        break;
    case PROBE_END:
        on_end(self, line, now);
        break;
    case PROBE_RESENT:
        if (self->phase == IDENTIFYING)
            probe_identity_restart(&self->identity);
        self->rate.sent = now;
        break;
    case PROBE_REBOOTED:
        on_reboot(self);
        break;
    case PROBE_FAILED:
        finish(self, &self->session.error);
    }
}

static void *start(const struct tare_job *job, const struct tare_dialect_host *host,
                   struct tare_instant now)
{
    struct probe_run *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->job = *job;
    self->host = *host;
    probe_identity_init(&self->identity);
    self->host.progress(self->host.context, "waiting for the probe", 0);
    probe_session_start(&self->session, &self->host, &self->job, dialect_ms(now));
    return self;
}

static void on_bytes(void *context, const char *bytes, size_t count, struct tare_instant now)
{
    struct probe_run *self = context;
    struct tare_wire_line line;
    self->session.now_ms = dialect_ms(now);
    for (size_t i = 0; i < count && self->phase != FINISHED; i++)
        on_event(self, probe_session_take(&self->session, bytes[i], &line), &line, now);
}

static void on_timer(void *context, struct tare_instant now)
{
    struct probe_run *self = context;
    struct tare_wire_line no_line = {.rest = ""};
    if (self->phase == FINISHED)
        return;
    self->session.now_ms = dialect_ms(now);
    if (self->session.state != PROBE_IDLE)
        on_event(self, probe_session_time_out(&self->session), &no_line, now);
    else if (self->phase == EXCHANGING)
        exchange(self, now);
}

static void on_hangup(void *context, const char *cause)
{
    struct probe_run *self = context;
    const char *heard = self->session.console.last_text;
    if (self->phase == FINISHED)
        return;
    if (self->session.identified)
        FAIL(self, TARE_ERR_LINK, "the link closed in mid-run: %s", cause);
    else if (*heard)
        FAIL(self, TARE_ERR_LINK,
             "the link closed, and other firmware than the probe said \"%s\": %s", heard, cause);
    else
        FAIL(self, TARE_ERR_LINK, "the link closed before the probe answered: %s", cause);
}

static void destroy(void *context)
{
    struct probe_run *self = context;
    tare_outcome_free(&self->outcome);
    probe_rate_free(&self->rate);
    probe_chunks_free(&self->chunks);
    free(self->stored);
    free(self);
}

const struct tare_dialect tare_dialect_tare = {
    .name = "tare",
    .default_baud = 115200,
    .start = start,
    .on_bytes = on_bytes,
    .on_timer = on_timer,
    .on_hangup = on_hangup,
    .on_profiles = on_profiles,
    .destroy = destroy,
};
