/* Requests and their replies: deadlines, retries, and a board that resets. */
#ifndef TARE_PROBE_SESSION_H
#define TARE_PROBE_SESSION_H

#include "dialect.h"
#include "probe_console.h"

#define PROBE_COUNT_UNKNOWN UINT32_MAX

enum probe_event {
    PROBE_NOTHING,
    PROBE_LINE, /* A line of the reply, before its `ok`. */
    /* The reply is over, but may have lost lines. The line holds what follows the count. */
    PROBE_END,
    PROBE_RESENT, /* The request has gone again, and its reply starts over. */
    PROBE_REBOOTED,
    PROBE_FAILED, /* session->error says why. */
};

struct probe_request {
    const char *verb;
    uint32_t arguments[8];
    size_t argument_count;
    /* For `run`: the `data` lines of its reply, and how long the board may work before each. The
     * session repeats any other request itself. A `run` may move a pin, so the caller decides. */
    uint32_t chunks;
    int64_t chunk_ms;
};

struct probe_session {
    const struct tare_dialect_host *host;
    uint32_t baud;
    struct probe_console console;
    struct tare_error error;
    int64_t now_ms; /* The caller sets this before each call. */

    enum {
        PROBE_LISTENING,
        PROBE_WAITING,
        PROBE_IDLE
    } state;
    bool identified; /* The caller sets this once it has the whole answer to `hello`. */
    unsigned boots;

    struct probe_request request;
    uint32_t sequence;        /* The request's. A ping has a later one. */
    uint32_t lines, ok_count; /* Received whole; and sent, by the `ok`, or PROBE_COUNT_UNKNOWN. */
    int64_t deadline_ms;      /* No line puts off a timeout after this. */
    unsigned tries, unanswered;

    /* Since the last send. */
    bool heard; /* A line of the protocol came, whole or not, and for us or not. */
    bool timer_cut;
    size_t bytes_before, garbage_before;
};

/** Listens, and then sends `hello`. */
void probe_session_start(struct probe_session *session, const struct tare_dialect_host *host,
                         const struct tare_job *job, int64_t now_ms);
void probe_session_ask(struct probe_session *session, const struct probe_request *request);
/** The same, after a reply that brought nothing new. Gives PROBE_RESENT, or PROBE_FAILED once that
 *  has happened too often. */
enum probe_event probe_session_ask_again(struct probe_session *session,
                                         const struct probe_request *request);

/** With PROBE_LINE or PROBE_END, *line lasts until the next call. */
enum probe_event probe_session_take(struct probe_session *session, char byte,
                                    struct tare_wire_line *line);
enum probe_event probe_session_time_out(struct probe_session *session);

#endif
