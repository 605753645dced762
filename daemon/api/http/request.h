/* One request, from its first line to the last byte of its reply. */
#ifndef TARE_REQUEST_H
#define TARE_REQUEST_H

#include "catalog.h"
#include "json.h"
#include "server.h"
#include "spool.h"

#define TARE_JSON_BODY_MAX 65536

struct tare_request;

enum tare_place {
    TARE_ON_LOOP,
    TARE_IN_READ,  /* In a transaction of the store. */
    TARE_IN_WRITE, /* The same; undone if the step fails. */
    TARE_IN_POOL   /* On a thread that may block. */
};

/** A step in answering a request. Off the loop a step has the
 *  request to itself, and must leave the rest of the API alone. A failure becomes the reply. */
typedef enum tare_status tare_step(struct tare_request *request, struct tare_error *err);

/** A body that is a file. It is in the request's spool by the route's first step. */
struct tare_upload {
    uint64_t bytes_max;
    const char *limit; /* The same, for a message. */
    tare_step *check;  /* Runs on the loop, before any of the file is received. */
    bool takes_turns;  /* Reading it can take much memory, so only a few are read at once. */
};

struct tare_route {
    const char *method, *pattern;
    enum tare_rights needs;
    enum tare_place place;
    tare_step *first;
    const char *parameters; /* For a write: the query's keys, each between spaces. */
    const struct tare_upload *upload;
    bool (*has)(const char *path); /* In place of a pattern. */
};

struct tare_request {
    struct tare_api *api;
    struct tare_client *client;
    struct MHD_Connection *connection;
    const struct tare_route *route;
    const char *method, *path;
    struct tare_grant grant;

    /* From the path, checked. */
    char unit[TARE_NAME_SIZE], board[TARE_NAME_SIZE], clock[TARE_NAME_SIZE];
    char token[TARE_NAME_SIZE];
    int64_t run;

    cJSON *body;              /* Of a write: an object, empty if none was sent. */
    struct tare_spool *spool; /* In its place, for an upload. */

    struct tare_db *db; /* NULL unless the step runs in a transaction. */
    void *state;        /* The route's own. */
    void (*free_state)(void *state);
    tare_step *undo; /* A write that is to run if any later step fails; NULL for none. */

    /* The reply. */
    unsigned status;   /* 0: 200, or what goes with the failure. */
    const char *needs; /* For a failure: the parameter that is missing. */
    cJSON *json;       /* Sent if there is no `response` after the last step. */
    struct MHD_Response *response;
    size_t response_bytes; /* Its size, if it is all in memory and is this request's own. */
    bool shared;           /* The response is not ours to destroy. */

    /* Private to this folder. */
    bool has_encoded_separator, received, suspended, has_turn;
    STAILQ_ENTRY(tare_request) turn_link;
    char *text;
    uint64_t length, paced_at;
    enum tare_place place;
    tare_step *next, *current;
    uv_work_t work;

    /* These are large, and do not start zeroed: clearing them would slow every read. */
    struct tare_error failure; /* If its status is set, it is the reply. Routes may read it. */
    struct tare_task task;
    struct tare_error work_error;
};

/** Names the step that follows the one that is running, if that one succeeds. */
void tare_request_then(struct tare_request *request, enum tare_place place, tare_step *step);

/** Gives the request zeroed state, which is freed with it, after `clear` if that is not NULL. */
void *tare_request_state(struct tare_request *request, size_t size, void (*clear)(void *state));

/** Who asks, for the record. It may block, to look up the name of a local user. */
const char *tare_request_caller(struct tare_request *request);

/** NULL if the request has no such header. */
static inline const char *tare_request_header(const struct tare_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

/** For the reader of a streamed reply: starts the step that it has named. The reader must return 0,
 *  and is called again when the steps are done. */
void tare_request_proceed(struct tare_request *request);
/** For the same: holds the connection until there is more to send. */
void tare_request_suspend(struct tare_request *request);
void tare_request_resume(struct tare_request *request);

/** Receives requests for a listener (receive.c). */
extern const struct tare_http_handler tare_request_handler;

#endif
