/* Requests and their replies: deadlines, lost lines, and a board that starts over. */
#ifndef TARE_PROBE_SESSION_H
#define TARE_PROBE_SESSION_H

#include "dialect.h"
#include "probe_console.h"

enum probe_event {
    PROBE_NOTHING,
    PROBE_LINE,   /* A line of the reply, before its `ok`. */
    PROBE_OK,     /* The reply is whole. The line holds what follows the count. */
    PROBE_RESENT, /* Forget the reply so far: the request has gone again. */
    PROBE_REBOOTED,
    PROBE_FAILED, /* session->error says why. */
};

struct probe_session {
    const struct tare_dialect_host *host;
    uint32_t baud;
    struct probe_console console;
    struct tare_error error;

    bool identified; /* The probe has answered once. */
    bool waiting;
    const char *verb;
    uint32_t arguments[8];
    size_t argument_count;
    uint32_t timeout_ms; /* For each line. */
    uint32_t lines;
    unsigned tries;
    size_t garbage_before;
    unsigned busy_lines;
};

/** Sends `hello`, again and again for as long as a bootloader may take. */
void probe_session_start(struct probe_session *session, const struct tare_dialect_host *host,
                         const struct tare_job *job);
/** board_ms is how long the board may work before each line of its reply. */
void probe_session_ask(struct probe_session *session, const char *verb, const uint32_t *arguments,
                       size_t count, int64_t board_ms);

/** With PROBE_LINE or PROBE_OK, *line lasts until the next call. */
enum probe_event probe_session_take(struct probe_session *session, char byte,
                                    struct tare_wire_line *line);
enum probe_event probe_session_time_out(struct probe_session *session);

#endif
