/* Drives RIOT's unmodified test firmware. This only starts the test and sees it end: the console is
 * then read as an imported file would be. */
#include <stdlib.h>
#include <sys/param.h>

#include "dialect.h"
#include "fast_clock.h"
#include "import.h"
#include "kinds.h"
#include "lines.h"
#include "startup.h"

#define TICK_MS 100
/* For a test to start: from the open, which covers all of startup.h's tries; and from a sign of
 * life. Then for its next line, since it is silent while it measures. */
#define OPEN_TIMEOUT_MS 21000
#define START_TIMEOUT_MS 10000
#define LINE_TIMEOUT_MS 60000
/* Nothing that the board prints puts those off once the run is this old. */
#define START_LIMIT_MS 30000
#define LINE_LIMIT_MS 120000
/* A shell that shows no test within this long has none. */
#define SHELL_TIMEOUT_MS 3000
/* A byte on the UART is an interrupt in the measurement, and a test with no handshake starts right
 * after the banner. So nothing is sent for this long after a banner, or a test's line. */
#define QUIET_MS 5000
/* A serial server may send what an earlier image printed. So a prompt is answered only if nothing
 * follows it, and the result of a test that we did not start is held in case another comes. */
#define PROMPT_MS 200
#define HOLD_MS 4000
/* A test that seems this many times too quick was not run just now: its output had been kept. */
#define KEPT_OUTPUT_SPEED 32
#define CUT_TESTS_MAX 3
#define CONSOLE_MAX 262144

static const char START_KEY[] = "s\n", ANY_KEY[] = "a\n", TOTAL[] = "Test ran for ";

/* One run of the firmware's test. */
struct test {
    bool started; /* START or its first figures have come. */
    bool ours;    /* It began at our request, so it is not old output. */
    bool has_banner, has_figures;
    bool has_two_results; /* ztimer_overhead, since 2022. */
    int64_t total_ns;     /* As xtimer_usleep's last line gives it. */
    size_t length;        /* Of its lines in the console. */
};

struct session {
    struct tare_job job;
    struct tare_dialect_host host;
    bool finished;
    int64_t opened_ms, now_ms, deadline_ms, next_poll_ms;
    int64_t asked_ms; /* No test of ours began before this. */
    unsigned polls;   /* Of 'r', since the last sign of life. */
    bool heard, shell, sent_r, sent_s, sent_key;
    const char *answer; /* To the last line, once it is known to be the last. */
    int steps, cut_tests;
    struct test test;
    struct {
        bool present;
        struct tare_outcome outcome;
        struct tare_error error;
    } result;
    struct tare_lines lines;
    char console[CONSOLE_MAX];
};

static void drop_result(struct session *session)
{
    tare_outcome_free(&session->result.outcome);
    memset(&session->result, 0, sizeof session->result);
}

static void finish(struct session *session)
{
    const struct tare_error *err = &session->result.error;
    session->finished = true;
    session->host.finish(session->host.context, &session->result.outcome,
                         err->status == TARE_OK ? NULL : err);
}

static void fail(struct session *session, enum tare_kind kind, enum tare_status status,
                 const char *why, const char *detail)
{
    if (session->finished)
        return;
    drop_result(session);
    tare_fail_as(&session->result.error, kind, status, "%s%s", why, detail);
    finish(session);
}

static void extend_deadline(struct session *session, int64_t timeout_ms, int64_t limit_ms)
{
    if (session->now_ms < session->opened_ms + limit_ms)
        session->deadline_ms = MAX(session->deadline_ms, session->now_ms + timeout_ms);
}

static void poll_after(struct session *session, int64_t after_ms)
{
    session->next_poll_ms = session->now_ms + after_ms;
    session->polls = 0;
}

static enum tare_status check_board(const struct tare_job *job, const struct tare_report *report,
                                    struct tare_error *err)
{
    if (!report->reading_count)
        return TARE_OK;
    const char *board = report->readings[0].board;
    if (*job->board && *board && strcmp(job->board, board) != 0)
        return tare_fail_as(err, TARE_KIND_WRONG_BOARD, TARE_ERR_BOARD,
                            "the firmware says that it is on %s, not on %s", board, job->board);
    if (!*job->board && !*board)
        return tare_fail(err, TARE_ERR_INVALID,
                         "this test does not print its board's name: give the unit a --board");
    return TARE_OK;
}

/* The test began no sooner than we asked for it, and took at least as long as its waits. */
static void judge_clock(struct session *session, const struct tare_report *report)
{
    struct elapsed elapsed = {0, (session->now_ms - session->asked_ms + 1) * TARE_NS_PER_MS};
    for (size_t i = 0; i < report->reading_count; i++) {
        const struct tare_reading *waits = &report->readings[i];
        if (waits->request_ns != TARE_UNMEASURED && waits->lateness.count != TARE_UNMEASURED)
            elapsed.board_ns +=
                waits->lateness.count *
                (waits->request_ns + waits->lateness.min_ns - tare_or_zero(waits->adjust_ns));
    }
    elapsed.board_ns = MAX(elapsed.board_ns, session->test.total_ns);
    struct tare_outcome *outcome = &session->result.outcome;
    if (elapsed.board_ns / KEPT_OUTPUT_SPEED < elapsed.host_ns && outcome->result_count)
        fast_clock_judge(elapsed, outcome->results);
}

static void read_result(struct session *session)
{
    const struct tare_import_options options = {
        .board = session->job.board,
        .clock = session->job.clock,
        .origin_given = true,
        .origin = session->job.origin,
    };
    const size_t length = session->test.length;
    const struct tare_source source = tare_source_from_memory(session->console, length);
    struct tare_outcome *outcome = &session->result.outcome;
    struct tare_report report;
    struct tare_error err;
    const struct tare_image_label *image = session->host.image;
    const bool failed =
        tare_import_read(&source, &options, &report, &err) ||
        (image && tare_image_check_console(image, session->console, length, &err)) ||
        check_board(&session->job, &report, &err) ||
        tare_import_outcome(&report, &options, outcome, &err);
    if (!failed && session->test.ours)
        judge_clock(session, &report);
    tare_report_free(&report);
    if (failed) {
        drop_result(session);
        session->result.error = err;
    }
    session->result.present = true;
}

static void end_test(struct session *session)
{
    read_result(session);
    if (session->test.ours) {
        finish(session);
        return;
    }
    struct tare_outcome *outcome = &session->result.outcome;
    for (size_t i = 0; i < outcome->result_count; i++)
        tare_warn(&outcome->results[i].warnings,
                  "this test has no handshake, so its output cannot be told from an earlier "
                  "image's that a serial server has kept");
    session->test = (struct test){0};
    session->deadline_ms = session->now_ms + HOLD_MS;
    poll_after(session, STARTUP_LISTEN_MS);
}

static void send_line(struct session *session, const char *line)
{
    session->host.send(session->host.context, line, strlen(line));
}

static bool has_any(struct tare_span text, const char *const *words)
{
    while (*words && !tare_span_find(text, *words))
        words++;
    return *words != NULL;
}

/* The firmware is at its start, so all that came before is of an earlier image or boot. */
static void note_restart(struct session *session, int64_t quiet_ms)
{
    if (session->test.has_figures && (session->test.ours || ++session->cut_tests > CUT_TESTS_MAX)) {
        fail(session, TARE_KIND_BOARD_STOPPED, TARE_ERR_LINK, "the board was reset during the test",
             "");
        return;
    }
    drop_result(session);
    session->test = (struct test){0};
    session->sent_s = session->sent_key = session->shell = false;
    session->answer = NULL;
    extend_deadline(session, START_TIMEOUT_MS, START_LIMIT_MS);
    poll_after(session, quiet_ms);
}

/* Returns false if the line is no part of a handshake. */
static bool take_handshake(struct session *session, struct tare_span text)
{
    if (tare_span_find(text, "Press s to start test")) {
        note_restart(session, PROMPT_MS);
    } else if (tare_span_is(text, "READY")) {
        if (session->polls > 0 && !session->test.ours)
            session->answer = START_KEY;
    } else if (tare_span_is(text, "START")) {
        session->test = (struct test){.started = true, .ours = session->sent_s};
        session->answer = NULL;
        extend_deadline(session, START_TIMEOUT_MS, START_LIMIT_MS);
        poll_after(session, QUIET_MS);
    } else if (tare_span_find(text, "hit any key")) { /* xtimer_usleep, until 2019. */
        session->answer = ANY_KEY;
    } else {
        return false;
    }
    return true;
}

static void send_answer(struct session *session)
{
    send_line(session, session->answer);
    if (!session->asked_ms) /* A test that starts at any key may have taken a poll for one. */
        session->asked_ms = session->answer == START_KEY ? session->now_ms : session->opened_ms;
    session->sent_s |= session->answer == START_KEY;
    session->sent_key |= session->answer == ANY_KEY;
    session->answer = NULL;
    poll_after(session, startup_wait_ms(0));
}

static void note_shell(struct session *session)
{
    if (session->shell || session->test.has_figures)
        return;
    session->shell = true;
    if (session->now_ms < session->opened_ms + START_LIMIT_MS)
        session->deadline_ms = session->now_ms + SHELL_TIMEOUT_MS;
    poll_after(session, STARTUP_LISTEN_MS);
}

/* With a handshake, the banner follows START. */
static void note_banner(struct session *session)
{
    const struct test *test = &session->test;
    if (!test->ours || test->has_banner || test->has_figures)
        note_restart(session, QUIET_MS);
    drop_result(session);
    session->test.has_banner = true;
}

/* Returns whether this is the test's last line. */
static bool note_figures(struct session *session, struct tare_span text)
{
    static const char *const last_lines[] = {"ADJUST_SLEEP", "Test ran for", "ADJUST_CLOCK_START",
                                             "adjust_clock_start", NULL};
    struct test *test = &session->test;
    test->has_two_results |=
        tare_span_find(text, "auto_adjust") || tare_span_find(text, "_overhead_");
    test->started = test->has_figures = true;
    test->ours |= session->sent_key;
    session->answer = NULL;
    drop_result(session);
    extend_deadline(session, LINE_TIMEOUT_MS, LINE_LIMIT_MS);
    poll_after(session, QUIET_MS);
    const char *total = tare_span_find(text, TOTAL);
    if (total) {
        char total_us[sizeof "4294967295"];
        tare_span_copy(total_us, sizeof total_us,
                       (struct tare_span){total + strlen(TOTAL), text.end});
        test->total_ns = strtoll(total_us, NULL, 10) * 1000;
    }
    session->steps++; /* The tests differ in length, so this only approaches 1. */
    session->host.progress(session->host.context, "test", session->steps / (session->steps + 6.0));
    return has_any(text, last_lines) || (!test->has_two_results && tare_span_find(text, "min="));
}

static void keep(struct session *session, const struct tare_line *line)
{
    size_t length = tare_span_length(line->text);
    if (length >= CONSOLE_MAX - session->test.length) {
        fail(session, TARE_KIND_OTHER_FIRMWARE, TARE_ERR_BOARD,
             "the board prints on and on, but no test that is known: ",
             "check the firmware and the baud rate");
        return;
    }
    memcpy(session->console + session->test.length, line->text.at, length);
    session->test.length += length;
    if (!line->open)
        session->console[session->test.length++] = '\n';
}

/* Until a test's start is seen, figures are the tail of an earlier run, and cannot be trusted: the
 * result for sleep looks like the whole output of an old test. */
static bool is_of_this_test(const struct session *session, struct tare_span text)
{
    static const char *const first_words[] = {"auto_adjust",
                                              "->adjust =",
                                              "->adjust_set",
                                              "distinct sleep times",
                                              "Compare timer frequency",
                                              NULL};
    static const char *const later_words[] = {
        "ZTIMER_USEC", "_overhead_",         "min=", "Slept for", "Test ran for",
        " ticks",      "adjust_clock_start", NULL};
    bool started = session->test.started || session->test.has_banner;
    return has_any(text, first_words) || (started && has_any(text, later_words));
}

static void on_line(void *context, const struct tare_line *line)
{
    struct session *session = context;
    bool last = false;
    if (session->finished || take_handshake(session, line->text))
        return;
    if (tare_span_find(line->text, "This is RIOT"))
        note_banner(session);
    else if (tare_span_find(line->text, "shell: command not found"))
        note_shell(session);
    else if (is_of_this_test(session, line->text))
        last = note_figures(session, line->text);
    if (!session->finished && (session->test.started || session->test.has_banner))
        keep(session, line);
    if (!session->finished && last)
        end_test(session);
}

static void *start(const struct tare_job *job, const struct tare_dialect_host *host,
                   struct tare_instant now)
{
    struct session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    session->job = *job;
    session->host = *host;
    session->lines.on_line = on_line;
    session->lines.context = session;
    session->opened_ms = session->now_ms = dialect_ms(now);
    session->deadline_ms = session->now_ms + OPEN_TIMEOUT_MS;
    poll_after(session, STARTUP_LISTEN_MS);
    host->set_timer(host->context, TICK_MS);
    return session;
}

static bool refuse_job(struct session *session)
{
    if (session->job.kind == TARE_VERIFY)
        fail(session, TARE_KIND_OTHER, TARE_ERR_INVALID,
             "RIOT's own tests cannot verify constants: ",
             "build the probe into your application, and use the tare dialect");
    return session->finished;
}

static void on_bytes(void *self, const char *bytes, size_t count, struct tare_instant now)
{
    struct session *session = self;
    if (refuse_job(session))
        return;
    session->now_ms = dialect_ms(now);
    if (!session->sent_r &&
        session->now_ms + STARTUP_LISTEN_MS < session->opened_ms + STARTUP_LISTEN_MAX_MS)
        session->next_poll_ms = MAX(session->next_poll_ms, session->now_ms + STARTUP_LISTEN_MS);
    session->heard = true;
    tare_lines_feed(&session->lines, bytes, count);
    if (count >= 2 && memcmp(bytes + count - 2, "> ", 2) == 0)
        note_shell(session);
    if (session->answer && !session->finished)
        send_answer(session);
}

static void give_up(struct session *session, const char *hangup)
{
    tare_lines_end(&session->lines); /* The last line may lack its end. */
    if (session->finished)
        return;
    if (session->result.present)
        finish(session);
    else if (session->shell && !session->test.has_figures)
        fail(session, TARE_KIND_OTHER_FIRMWARE, TARE_ERR_BOARD,
             "the board shows a shell's prompt, but runs no timer test: ",
             "flash ztimer_overhead, xtimer_usleep or ztimer_ondemand_benchmark; if one is there, "
             "it ran at boot, so reset the board as the run starts");
    else if (hangup)
        fail(session, TARE_KIND_OTHER, TARE_ERR_LINK,
             "the link closed before the test ended: ", hangup);
    else if (session->test.has_figures)
        fail(session, TARE_KIND_BOARD_STOPPED, TARE_ERR_LINK,
             "the board went silent during the test", "");
    else if (session->test.has_banner || session->test.started)
        fail(session, TARE_KIND_OTHER_FIRMWARE, TARE_ERR_BOARD,
             "RIOT started, but runs none of the known tests: ",
             "flash ztimer_overhead, xtimer_usleep or ztimer_ondemand_benchmark");
    else if (session->heard)
        fail(session, TARE_KIND_BAD_REPLY, TARE_ERR_BOARD,
             "the board answers, but not as a RIOT test: ",
             "check the firmware and the baud rate (Arduino boards use 9600)");
    else
        fail(session, TARE_KIND_SILENT, TARE_ERR_LINK, "the board is silent: ",
             "RIOT's tests run once, so reset it, and check the baud rate");
}

static void on_timer(void *self, struct tare_instant now)
{
    struct session *session = self;
    if (refuse_job(session))
        return;
    session->now_ms = dialect_ms(now);
    if (session->now_ms >= session->deadline_ms) {
        give_up(session, NULL);
        return;
    }
    if (!session->test.ours && session->now_ms >= session->next_poll_ms) {
        send_line(session, "r\n"); /* A shell answers the line end with its prompt. */
        session->sent_r = true;
        session->next_poll_ms = session->now_ms + startup_wait_ms(session->polls++);
    }
    session->host.set_timer(session->host.context, TICK_MS);
}

static void on_hangup(void *self, const char *cause)
{
    if (!refuse_job(self))
        give_up(self, cause);
}

static void destroy(void *self)
{
    drop_result(self);
    free(self);
}

const struct tare_dialect tare_dialect_riot = {
    .name = "riot",
    .default_baud = 115200,
    .start = start,
    .on_bytes = on_bytes,
    .on_timer = on_timer,
    .on_hangup = on_hangup,
    .destroy = destroy,
};
