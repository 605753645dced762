/* The inside of a client, and one exchange with the daemon. */
#ifndef TARE_CLIENT_H
#define TARE_CLIENT_H

#include <cJSON.h>
#include <curl/curl.h>

#include "tare.h"

#define TARE__PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define TARE__ETAG_SIZE 128
#define TARE__PATH_SIZE 1024

struct tare_client {
    char *url;               /* As shown to people. */
    char *base;              /* What a route is appended to; NULL if TARE_URL was no URL. */
    const char *socket_path; /* Inside `url`; NULL over TCP. */
    bool local;              /* No proxy may come between. */
    bool allow_plain_http;
    char *token, *ca_file;
    uint32_t timeout_ms;
    tare_monitor *monitor;
    void *monitor_context;
    CURLM *pool; /* Made at the first call; keeps the connection between calls. */
    char error[1024];
    struct tare_value *problem;
};

struct tare__request {
    const char *method;
    const char *path;     /* A route as openapi.json writes it, such as "/v1/units/{unit}". */
    const char *names[2]; /* For its braces, in order. They are checked and escaped. */
    int64_t id;           /* For "{id}". */
    bool verbatim;        /* The path is the caller's own, and its braces are not filled in. */
    const struct tare_value *query, *body;
    const struct tare__upload {
        int fd;
        int64_t size;
    } *upload;
    tare_sink *sink; /* Takes the reply in place of the JSON parser. */
    void *sink_context;
    int64_t patience_ms; /* Added to the deadline once the request is sent. */
    char *etag;          /* TARE__ETAG_SIZE bytes: sent unless empty, then set from the reply. */
};

/** Records why the call fails, and returns status. */
enum tare_status tare__fail(struct tare_client *client, enum tare_status status, const char *format,
                            ...) TARE__PRINTF(3);
enum tare_status tare__fail_memory(struct tare_client *client);
/** Forgets the last failure, and checks the settings that came from the environment. */
enum tare_status tare__begin(struct tare_client *client);
/** Whether it has a token that would cross a network in the clear, and so is not sent. */
bool tare__withholds_token(const struct tare_client *client);
/** Asks the monitor whether to go on. */
enum tare_status tare__monitor(struct tare_client *client, uint64_t sent, uint64_t total);
int64_t tare__now_ms(void);

typedef enum tare_status tare__sender(struct tare_client *client,
                                      const struct tare__request *request,
                                      struct tare_value **reply);

/** *reply is NULL when there is no body, as when the ETag still holds. reply may be NULL. */
tare__sender tare__exchange;
/** The same for a route that always answers with an object. */
tare__sender tare__object;
/** Joins the pages of a list. */
tare__sender tare__list;
/** Ends a call that has failed before its exchange: clears *reply, and returns status. */
enum tare_status tare__no_reply(enum tare_status status, struct tare_value **reply);

/** The whole URL of a request, to release with curl_url_cleanup(). */
enum tare_status tare__url_make(struct tare_client *client, const struct tare__request *request,
                                CURLU **url);

/** Explains a failed transfer. */
enum tare_status tare__fail_transfer(struct tare_client *client, CURLcode code, long os_error,
                                     const char *detail);
/** Explains a reply that is no success, and keeps its problem document. */
enum tare_status tare__fail_reply(struct tare_client *client, long http_status, const char *body);

/* The inside of a profile. */

struct tare_profile {
    struct tare_value *value;
    /* The look-up that gave it; NULL if it was parsed. */
    struct tare_value *filter;
    char etag[TARE__ETAG_SIZE];
};

/** Takes `value`, also when it fails. */
enum tare_status tare__profile_adopt(struct tare_value *value, struct tare_profile **profile,
                                     const char **reason);
/** tare_profile_lead(), also of a summary. */
int64_t tare__lead(const struct tare_value *profile, enum tare_wait which, const char *cover);

/* A struct tare_value is a cJSON node under another name, so users need no JSON library. */

static inline cJSON *node_of(const struct tare_value *value)
{
    return (cJSON *)value;
}

static inline struct tare_value *value_of(cJSON *node)
{
    return (struct tare_value *)node;
}

/** The member that the first `length` bytes of `step` name, by key or index; else NULL. */
cJSON *tare__node_step(const cJSON *node, const char *step, size_t length);

#endif
