#include "probe_session.h"

#include <sys/param.h>

#include "kinds.h"
#include "startup.h"

/* At one damaged byte in 1,000, the longest line of `hello` is lost two times in three. */
#define TRIES_MAX 24
#define LINE_TIMEOUT_MS 5000
#define REQUEST_TIMEOUT_MS 25000 /* Besides the time for its lines. */
#define SETTLE_MS 100            /* For the rest of what the probe is sending. */
#define CHUNK_MAX_MS 600000
#define LINE_BITS 8000 /* Of a long line. */

static void set_timer(struct probe_session *session, uint32_t after_ms)
{
    session->host->set_timer(session->host->context, after_ms);
}

static uint32_t line_timeout_ms(const struct probe_session *session)
{
    uint32_t wire_ms = session->baud ? LINE_BITS * 1000U / session->baud : 0;
    return LINE_TIMEOUT_MS + wire_ms + 2 * (uint32_t)MIN(session->request.chunk_ms, CHUNK_MAX_MS);
}

static void extend_timer(struct probe_session *session, uint32_t after_ms)
{
    if (session->now_ms < session->deadline_ms)
        set_timer(session, after_ms);
}

/* No more is to come, so there is no need to wait for the timeout. Once for each send, so that a
 * stream of such lines cannot put the timeout off. */
static void cut_timer(struct probe_session *session, uint32_t after_ms)
{
    if (!session->timer_cut)
        set_timer(session, after_ms);
    session->timer_cut = true;
}

static size_t garbage(const struct probe_session *session)
{
    return session->console.damaged_lines + session->console.unprintable;
}

static void send_line(struct probe_session *session, const struct probe_request *request,
                      bool end_partial_line)
{
    struct probe_console *console = &session->console;
    probe_console_compose(console, request->verb, request->arguments, request->argument_count);
    if (end_partial_line)
        session->host->send(session->host->context, "\n", 1);
    session->host->send(session->host->context, console->request, console->request_length);
    session->state = PROBE_WAITING;
    session->heard = session->timer_cut = false;
    session->bytes_before = console->bytes;
    session->garbage_before = garbage(session);
    set_timer(session,
              request->chunks ? line_timeout_ms(session) : startup_wait_ms(session->unanswered));
}

static void send_request(struct probe_session *session, bool end_partial_line)
{
    send_line(session, &session->request, end_partial_line);
    session->sequence = session->console.writer.sequence;
    session->lines = 0;
    session->ok_count = PROBE_COUNT_UNKNOWN;
    probe_console_count_data(&session->console);
}

static void start_request(struct probe_session *session, const struct probe_request *request)
{
    session->request = *request;
    session->unanswered = 0;
    session->deadline_ms = session->now_ms + REQUEST_TIMEOUT_MS +
                           (int64_t)(request->chunks + 1) * line_timeout_ms(session);
    send_request(session, !session->identified);
}

void probe_session_start(struct probe_session *session, const struct tare_dialect_host *host,
                         const struct tare_job *job, int64_t now_ms)
{
    *session = (struct probe_session){
        .host = host,
        .baud = job->baud,
        .state = PROBE_LISTENING,
        .deadline_ms = now_ms + STARTUP_LISTEN_MAX_MS - STARTUP_LISTEN_MS,
    };
    probe_console_init(&session->console, job->seed);
    set_timer(session, STARTUP_LISTEN_MS);
}

void probe_session_ask(struct probe_session *session, const struct probe_request *request)
{
    session->tries = 1;
    start_request(session, request);
}

static enum probe_event give_up(struct probe_session *session)
{
    struct probe_console *console = &session->console;
    struct tare_error *err = &session->error;
    if (!session->identified && session->boots >= STARTUP_TRIES)
        tare_fail(err, TARE_ERR_BOARD, "the board resets again and again");
    else if (!session->identified)
        probe_console_diagnose(console, session->baud, err);
    else if (session->state == PROBE_IDLE || garbage(session) > session->garbage_before)
        tare_fail_as(
            err, TARE_KIND_GARBAGE, TARE_ERR_LINK,
            "lines keep arriving as garbage: check the cable and the baud rate, and that no "
            "other program reads the port");
    else if (console->bytes > session->bytes_before)
        tare_fail(err, TARE_ERR_LINK,
                  "the probe went silent in mid-run, though the board prints other lines: it hung, "
                  "or another program uses the port");
    else
        tare_fail(err, TARE_ERR_LINK,
                  "the board went silent in mid-run: it hung, lost power, or reset into a "
                  "bootloader that does not return");
    return PROBE_FAILED;
}

enum probe_event probe_session_ask_again(struct probe_session *session,
                                         const struct probe_request *request)
{
    if (++session->tries > TRIES_MAX)
        return give_up(session);
    start_request(session, request);
    return PROBE_RESENT;
}

enum probe_event probe_session_time_out(struct probe_session *session)
{
    if (session->state == PROBE_LISTENING) {
        probe_session_ask(session, &(struct probe_request){.verb = "hello"});
        return PROBE_RESENT;
    }
    session->unanswered = session->heard ? 0 : session->unanswered + 1;
    if (session->unanswered == STARTUP_TRIES || ++session->tries > TRIES_MAX ||
        session->now_ms >= session->deadline_ms)
        return give_up(session);
    if (session->request.chunks == 0) {
        send_request(session, true);
        return PROBE_RESENT;
    }
    /* The `run` may be lost, late, or waiting for its newline. The probe answers in order, so once
     * it has answered a ping, all of the reply that will ever come has come. */
    send_line(session, &(struct probe_request){.verb = "time"}, true);
    return PROBE_NOTHING;
}

static enum probe_event on_boot(struct probe_session *session)
{
    if (!session->identified) {
        session->boots++;
        cut_timer(session, 0);
    }
    return PROBE_REBOOTED;
}

/* The probe could not read a request, or is finishing one of an earlier run. */
static void on_other_nonce(struct probe_session *session, struct tare_wire_line *line)
{
    bool unreadable = line->nonce == 0 && tare_wire_take_word(line, "error");
    session->console.damaged_lines += unreadable;
    session->console.other_replies += !unreadable;
    if (unreadable ? session->lines == 0 : !session->identified && tare_wire_take_word(line, "ok"))
        cut_timer(session, SETTLE_MS);
}

static void wait_for_next_line(struct probe_session *session)
{
    uint32_t chunks = session->request.chunks;
    bool only_ok_left = chunks > 0 && session->console.data_lines >= chunks;
    extend_timer(session, only_ok_left ? SETTLE_MS : line_timeout_ms(session));
}

static enum probe_event on_reply(struct probe_session *session, struct tare_wire_line *line)
{
    bool of_request = line->sequence == session->sequence;
    bool of_last_sent = line->sequence == session->console.writer.sequence;
    if (!of_request && !of_last_sent) { /* Of an earlier try, so the link is slow. */
        extend_timer(session, line_timeout_ms(session));
        return PROBE_NOTHING;
    }
    if (tare_wire_take_word(line, "error")) {
        if (tare_wire_take_word(line, "state"))
            return PROBE_REBOOTED;
        tare_fail(&session->error, TARE_ERR_BOARD, "the probe refused `%s`: %.40s",
                  session->request.verb, line->rest);
        return PROBE_FAILED;
    }
    if (!tare_wire_take_word(line, "ok")) {
        session->lines += of_request;
        wait_for_next_line(session);
        return of_request ? PROBE_LINE : PROBE_NOTHING;
    }
    if (of_request)
        tare_wire_take_number(line, &session->ok_count);
    if (!of_last_sent) { /* The probe was busy, and may have dropped the ping. */
        extend_timer(session, SETTLE_MS);
        return PROBE_NOTHING;
    }
    session->state = PROBE_IDLE;
    return PROBE_END;
}

static void on_damaged_line(struct probe_session *session, bool was_data)
{
    if (was_data)
        wait_for_next_line(session);
    else if (session->identified && session->request.chunks == 0)
        cut_timer(session, SETTLE_MS); /* The reply was this one line. */
}

enum probe_event probe_session_take(struct probe_session *session, char byte,
                                    struct tare_wire_line *line)
{
    uint32_t data_lines = session->console.data_lines;
    enum tare_wire_result result = probe_console_take(&session->console, byte, line);
    bool was_data = session->console.data_lines > data_lines;
    if (result == TARE_WIRE_OTHER_VERSION) {
        tare_fail(&session->error, TARE_ERR_BOARD,
                  "the probe speaks version %u of the protocol and this daemon version %d: update "
                  "the daemon",
                  line->version, TARE_WIRE_VERSION);
        return PROBE_FAILED;
    }
    session->heard |= result != TARE_WIRE_NOISE || was_data;
    if (result == TARE_WIRE_OK && line->nonce == 0 && tare_wire_take_word(line, "boot"))
        return on_boot(session);
    if (session->state == PROBE_LISTENING && !session->timer_cut)
        extend_timer(session, STARTUP_LISTEN_MS);
    if (session->state != PROBE_WAITING)
        return PROBE_NOTHING;

    if (result == TARE_WIRE_OK && line->nonce == session->console.writer.nonce)
        return on_reply(session, line);
    if (result == TARE_WIRE_OK)
        on_other_nonce(session, line);
    else if (result == TARE_WIRE_DAMAGED || was_data)
        on_damaged_line(session, was_data);
    return PROBE_NOTHING;
}
