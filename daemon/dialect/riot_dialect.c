/* Drives RIOT's unmodified test firmware. This only starts the test and sees it end: the console is
 * then read as an imported file would be. */
#include <stdlib.h>

#include "dialect.h"
#include "import.h"
#include "lines.h"

#define NS_PER_MS 1000000
#define TICK_MS 500
/* To get a test going; and for its next line, since it is silent while it measures. */
#define START_TIMEOUT_MS 10000
#define LINE_TIMEOUT_MS 60000
/* A shell that shows no test within this long has none. */
#define SHELL_TIMEOUT_MS 3000
/* A byte on the UART is an interrupt in the measurement, and a test with no handshake starts right
 * after the banner. So nothing is sent for this long after a banner. */
#define QUIET_MS 5000
#define CONSOLE_MAX 262144

struct session {
    struct tare_job job;
    struct tare_dialect_host host;
    enum {
        POLLING,  /* Sending 'r', until something answers. */
        STARTING, /* 's' is sent. */
        TESTING,
        ENDED,   /* The test's last line has come. */
        FINISHED /* The host has been told. */
    } stage;
    int64_t now_ms, deadline_ms, quiet_until_ms;
    bool heard, prompted, shell, has_banner, has_figures;
    bool has_two_results; /* ztimer_overhead, since 2022. */
    int steps;
    struct tare_lines lines;
    size_t length;
    char console[CONSOLE_MAX]; /* The lines since the test started. */
};

static void finish(struct session *session, struct tare_outcome *outcome,
                   const struct tare_error *err)
{
    session->stage = FINISHED;
    session->host.finish(session->host.context, outcome, err);
    tare_outcome_free(outcome);
}

static void fail(struct session *session, enum tare_status status, const char *why,
                 const char *detail)
{
    struct tare_outcome nothing = {0};
    struct tare_error err;
    tare_fail(&err, status, "%s%s", why, detail);
    if (session->stage != FINISHED)
        finish(session, &nothing, &err);
}

static enum tare_status check_board(const struct tare_job *job, const struct tare_report *report,
                                    struct tare_error *err)
{
    if (!report->reading_count)
        return TARE_OK;
    const char *board = report->readings[0].board;
    if (*job->board && *board && strcmp(job->board, board) != 0)
        return tare_fail(err, TARE_ERR_BOARD, "the firmware says that it is on %s, not on %s",
                         board, job->board);
    if (!*job->board && !*board)
        return tare_fail(err, TARE_ERR_INVALID,
                         "this test does not print its board's name: give the unit a --board");
    return TARE_OK;
}

static void read_result(struct session *session)
{
    const struct tare_import_options options = {
        .board = session->job.board,
        .clock = session->job.clock,
        .origin_given = true,
        .origin = session->job.origin,
    };
    const struct tare_source source = tare_source_from_memory(session->console, session->length);
    struct tare_report report;
    struct tare_outcome outcome = {0};
    struct tare_error err;
    enum tare_status status = tare_import_read(&source, &options, &report, &err);
    if (status == TARE_OK)
        status = check_board(&session->job, &report, &err);
    if (status == TARE_OK)
        status = tare_import_outcome(&report, &options, &outcome, &err);
    if (status != TARE_OK)
        tare_outcome_free(&outcome);
    tare_report_free(&report);
    finish(session, &outcome, status == TARE_OK ? NULL : &err);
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

/* Returns false if the line is no part of a handshake. */
static bool take_handshake(struct session *session, struct tare_span text)
{
    if (tare_span_find(text, "Press s to start test")) {
        session->quiet_until_ms = 0;
        if (session->stage == TESTING && session->has_figures)
            fail(session, TARE_ERR_LINK, "the board was reset during the test", "");
        else if (session->stage == TESTING)
            session->stage = POLLING;
        if (session->stage == POLLING && !session->prompted)
            send_line(session, "r\n");
        session->prompted = true; /* It prints its help for every byte that the line garbles. */
    } else if (tare_span_is(text, "READY")) {
        if (session->stage == POLLING) {
            session->stage = STARTING;
            send_line(session, "s\n");
        }
    } else if (tare_span_is(text, "START")) {
        session->stage = TESTING;
        session->has_banner = session->has_figures = session->has_two_results = false;
        session->length = 0;
        session->deadline_ms = session->now_ms + START_TIMEOUT_MS;
    } else if (tare_span_find(text, "hit any key")) { /* xtimer_usleep, until 2019. */
        send_line(session, "a\n");
    } else {
        return false;
    }
    return true;
}

static void note_shell(struct session *session)
{
    if (session->shell || session->has_figures)
        return;
    session->shell = true;
    session->quiet_until_ms = 0;
    session->deadline_ms = session->now_ms + SHELL_TIMEOUT_MS;
}

static void note_banner(struct session *session)
{
    if (session->has_figures)
        fail(session, TARE_ERR_LINK, "the board was reset during the test", "");
    if (!session->has_banner) /* A boot loader may have used up most of the time. */
        session->deadline_ms = session->now_ms + START_TIMEOUT_MS;
    session->has_banner = true;
    session->quiet_until_ms = session->now_ms + QUIET_MS;
}

static void note_figures(struct session *session, struct tare_span text)
{
    static const char *const last_lines[] = {"ADJUST_SLEEP", "Test ran for", "ADJUST_CLOCK_START",
                                             "adjust_clock_start", NULL};
    session->has_two_results |=
        tare_span_find(text, "auto_adjust") || tare_span_find(text, "_overhead_");
    bool last =
        has_any(text, last_lines) || (!session->has_two_results && tare_span_find(text, "min="));
    session->stage = last ? ENDED : TESTING;
    session->has_figures = true;
    session->deadline_ms = session->now_ms + LINE_TIMEOUT_MS;
    session->steps++; /* The tests differ in length, so this only approaches 1. */
    session->host.progress(session->host.context, "test", session->steps / (session->steps + 6.0));
}

static void keep(struct session *session, const struct tare_line *line)
{
    size_t length = tare_span_length(line->text);
    if (length >= CONSOLE_MAX - session->length) {
        fail(session, TARE_ERR_BOARD, "the board prints on and on, but no test that is known: ",
             "check the firmware and the baud rate");
        return;
    }
    memcpy(session->console + session->length, line->text.at, length);
    session->length += length;
    if (!line->open)
        session->console[session->length++] = '\n';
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
    bool started = session->stage == TESTING || session->has_banner;
    return has_any(text, first_words) || (started && has_any(text, later_words));
}

static void on_line(void *context, const struct tare_line *line)
{
    struct session *session = context;
    if (session->stage >= ENDED || take_handshake(session, line->text))
        return;
    if (tare_span_find(line->text, "This is RIOT"))
        note_banner(session);
    else if (tare_span_find(line->text, "shell: command not found"))
        note_shell(session);
    else if (is_of_this_test(session, line->text))
        note_figures(session, line->text);
    if (session->stage != FINISHED && (session->stage >= TESTING || session->has_banner))
        keep(session, line);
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
    session->deadline_ms = now.raw_ns / NS_PER_MS + START_TIMEOUT_MS;
    /* Opening the port may have reset the board, so listen first. */
    host->set_timer(host->context, job->kind == TARE_VERIFY ? 0 : TICK_MS / 2);
    return session;
}

static bool refuse_job(struct session *session)
{
    if (session->job.kind == TARE_VERIFY)
        fail(session, TARE_ERR_INVALID, "RIOT's own tests cannot verify constants: ",
             "build the probe into your application, and use the tare dialect");
    return session->stage == FINISHED;
}

static void on_bytes(void *self, const char *bytes, size_t count, struct tare_instant now)
{
    struct session *session = self;
    if (refuse_job(session))
        return;
    session->heard = true;
    session->now_ms = now.raw_ns / NS_PER_MS;
    tare_lines_feed(&session->lines, bytes, count);
    if (count >= 2 && memcmp(bytes + count - 2, "> ", 2) == 0)
        note_shell(session);
    if (session->stage == ENDED)
        read_result(session);
}

/* The last line may lack its end. Returns true if the run is over. */
static bool read_last_line(struct session *session)
{
    if (refuse_job(session))
        return true;
    tare_lines_end(&session->lines);
    if (session->stage == ENDED)
        read_result(session);
    return session->stage == FINISHED;
}

static void give_up(struct session *session, const char *hangup)
{
    if (session->shell && !session->has_figures)
        fail(session, TARE_ERR_BOARD, "the board shows a shell's prompt, but runs no timer test: ",
             "flash ztimer_overhead, xtimer_usleep or ztimer_ondemand_benchmark; if one is there, "
             "it ran at boot, so reset the board as the run starts");
    else if (hangup)
        fail(session, TARE_ERR_LINK, "the link closed before the test ended: ", hangup);
    else if (session->has_figures)
        fail(session, TARE_ERR_LINK, "the board went silent during the test", "");
    else if (session->has_banner || session->stage == TESTING)
        fail(session, TARE_ERR_BOARD, "RIOT started, but runs none of the known tests: ",
             "flash ztimer_overhead, xtimer_usleep or ztimer_ondemand_benchmark");
    else if (session->heard)
        fail(session, TARE_ERR_BOARD, "the board answers, but not as a RIOT test: ",
             "check the firmware and the baud rate (Arduino boards use 9600)");
    else
        fail(session, TARE_ERR_LINK, "the board is silent: ",
             "RIOT's tests run once, so reset it, and check the baud rate");
}

static void on_timer(void *self, struct tare_instant now)
{
    struct session *session = self;
    if (refuse_job(session))
        return;
    session->now_ms = now.raw_ns / NS_PER_MS;
    if (session->now_ms >= session->deadline_ms) {
        if (!read_last_line(session))
            give_up(session, NULL);
        return;
    }
    if (session->stage < TESTING && session->now_ms >= session->quiet_until_ms) {
        session->stage = POLLING;
        send_line(session, "r\n"); /* A shell answers the line end with its prompt. */
    }
    session->host.set_timer(session->host.context, TICK_MS);
}

static void on_hangup(void *self, const char *cause)
{
    if (!read_last_line(self))
        give_up(self, cause);
}

const struct tare_dialect tare_dialect_riot = {
    .name = "riot",
    .default_baud = 115200,
    .start = start,
    .on_bytes = on_bytes,
    .on_timer = on_timer,
    .on_hangup = on_hangup,
    .destroy = free,
};
