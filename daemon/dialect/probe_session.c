#include "probe_session.h"

#define TRIES_MAX 4
#define TIMEOUT_MS 5000
#define LINE_BITS 8000      /* Of a long line. */
#define BUSY_LINES_MAX 2000 /* Of an earlier run's batch, which the probe will finish first. */

/* Opening its port resets an Arduino, whose bootloader stays for as long as bytes keep coming. */
static const uint32_t hello_waits_ms[TRIES_MAX] = {500, 2500, 2000, 2000};

static void wait_for_line(struct probe_session *session)
{
    uint32_t wire_ms = session->baud ? LINE_BITS * 1000U / session->baud : 0;
    bool answered = session->identified || session->lines > 0;
    session->host->set_timer(session->host->context,
                             answered ? session->timeout_ms + wire_ms
                                      : hello_waits_ms[(session->tries - 1) % TRIES_MAX]);
}

static void send_request(struct probe_session *session)
{
    struct probe_console *console = &session->console;
    probe_console_compose(console, session->verb, session->arguments, session->argument_count);
    if (!session->identified || session->tries > 0) /* Ends whatever half line the board has. */
        session->host->send(session->host->context, "\n", 1);
    session->host->send(session->host->context, console->request, console->request_length);
    session->waiting = true;
    session->lines = 0;
    session->garbage_before = console->damaged_lines + console->unprintable;
    session->tries++;
    wait_for_line(session);
}

void probe_session_ask(struct probe_session *session, const char *verb, const uint32_t *arguments,
                       size_t count, int64_t board_ms)
{
    session->verb = verb;
    session->argument_count = count;
    for (size_t i = 0; i < count; i++)
        session->arguments[i] = arguments[i];
    session->timeout_ms = TIMEOUT_MS + (uint32_t)(board_ms < 600000 ? 2 * board_ms : 1200000);
    session->tries = 0;
    send_request(session);
}

void probe_session_start(struct probe_session *session, const struct tare_dialect_host *host,
                         const struct tare_job *job)
{
    *session = (struct probe_session){.host = host, .baud = job->baud};
    probe_console_init(&session->console, job->seed);
    probe_session_ask(session, "hello", NULL, 0, 0);
}

static enum probe_event resend(struct probe_session *session)
{
    if (session->tries < TRIES_MAX) {
        send_request(session);
        return PROBE_RESENT;
    }
    if (session->identified)
        tare_fail(&session->error, TARE_ERR_LINK,
                  "lines keep arriving as garbage: check the cable and the baud rate, and that no "
                  "other program reads the port");
    else
        probe_console_diagnose(&session->console, session->baud, &session->error);
    return PROBE_FAILED;
}

enum probe_event probe_session_time_out(struct probe_session *session)
{
    const struct probe_console *console = &session->console;
    bool garbled = console->damaged_lines + console->unprintable > session->garbage_before;
    if (!session->identified || garbled)
        return resend(session);
    tare_fail(&session->error, TARE_ERR_LINK,
              "the board went silent in mid-run: it hung, or lost power");
    return PROBE_FAILED;
}

static enum probe_event on_boot(struct probe_session *session)
{
    if (session->identified)
        return PROBE_REBOOTED;
    if (++session->busy_lines > 4 * TRIES_MAX && session->tries == TRIES_MAX) {
        tare_fail(&session->error, TARE_ERR_BOARD, "the board resets again and again");
        return PROBE_FAILED;
    }
    session->tries -= session->busy_lines <= 4 * TRIES_MAX; /* That hello never had a chance. */
    return resend(session);
}

/* A line that carries no nonce of ours. */
static enum probe_event on_other_line(struct probe_session *session, struct tare_wire_line *line)
{
    if (line->nonce == 0 && tare_wire_take_word(line, "boot"))
        return on_boot(session);
    if (line->nonce == 0 && tare_wire_take_word(line, "error")) {
        session->console.damaged_lines++; /* It could not read us; the deadline resends. */
        return PROBE_NOTHING;
    }
    if (session->waiting && ++session->busy_lines < BUSY_LINES_MAX)
        session->host->set_timer(session->host->context, session->timeout_ms);
    return PROBE_NOTHING;
}

static enum probe_event on_reply(struct probe_session *session, struct tare_wire_line *line)
{
    uint32_t count;
    if (tare_wire_take_word(line, "error")) {
        if (tare_wire_take_word(line, "state"))
            return PROBE_REBOOTED;
        tare_fail(&session->error, TARE_ERR_BOARD, "the probe refused `%s`: %.40s", session->verb,
                  line->rest);
        return PROBE_FAILED;
    }
    if (!tare_wire_take_word(line, "ok")) {
        if (++session->lines > BUSY_LINES_MAX) {
            tare_fail(&session->error, TARE_ERR_BOARD, "the probe's reply does not end");
            return PROBE_FAILED;
        }
        wait_for_line(session);
        return PROBE_LINE;
    }
    if (!tare_wire_take_number(line, &count) || count != session->lines)
        return resend(session);
    session->identified = true;
    session->waiting = false;
    return PROBE_OK;
}

enum probe_event probe_session_take(struct probe_session *session, char byte,
                                    struct tare_wire_line *line)
{
    enum tare_wire_result result = probe_console_take(&session->console, byte, line);
    if (result == TARE_WIRE_OTHER_VERSION) {
        tare_fail(&session->error, TARE_ERR_BOARD,
                  "the probe speaks version %u of the protocol and this daemon version %d: update "
                  "the daemon",
                  line->version, TARE_WIRE_VERSION);
        return PROBE_FAILED;
    }
    if (result != TARE_WIRE_OK)
        return PROBE_NOTHING;
    if (!session->waiting || !probe_console_answers(&session->console, line))
        return on_other_line(session, line);
    return on_reply(session, line);
}
