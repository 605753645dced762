/* libtare: a client for tared, the timer calibration service.
 *
 * Calls that can fail return an enum tare_status and set their output only on TARE_OK; otherwise
 * they leave it NULL, and tare_client_error() says why. What comes back through a pointer to a
 * pointer is the caller's to free. What comes back as const is borrowed from its handle. Every
 * free function accepts NULL.
 *
 * The library never prints, exits or installs a signal handler, and no call waits without a
 * deadline. Use a client from one thread at a time; separate clients are independent. */
#ifndef TARE_H
#define TARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/** Later versions may add values to this and every other enum. */
enum tare_status {
    TARE_OK = 0,
    TARE_ERR_FAILED = 1,      /* The daemon could not do it. */
    TARE_ERR_INVALID = 2,     /* The input is wrong; the same input will fail again. */
    TARE_ERR_NOT_FOUND = 3,   /* No such unit, run, board, profile or file. */
    TARE_ERR_REFUSED = 4,     /* It takes the token, or the Unix socket. */
    TARE_ERR_UNREACHABLE = 5, /* No daemon answers there. */
    TARE_ERR_TIMEOUT = 6,     /* The deadline passed. */
    TARE_ERR_CONFLICT = 7,    /* It exists already, or is in the wrong state. */
    TARE_ERR_TOO_LARGE = 8,   /* Past one of the daemon's limits. */
    TARE_ERR_PROTOCOL = 9,    /* What answered is not tared. */
    TARE_ERR_STOPPED = 10,    /* The monitor or a sink returned false. */
    TARE_ERR_SYSTEM = 11      /* Memory, or a local file. */
};

/** Stands for a figure that was not measured. */
#define TARE_UNKNOWN INT64_MIN
/** The clock that is meant when none is named, on a board that has it. */
#define TARE_DEFAULT_CLOCK "usec"

/** The library's release, such as "0.1.0". */
const char *tare_version(void);
/** A few words for a status. */
const char *tare_status_text(enum tare_status status);

/* ---- Values ----------------------------------------------------------------------------------
 * Replies, and the settings that a call sends, are JSON values with the keys of the HTTP API, so
 * a key that a later daemon adds needs no later library. A path is keys and list indexes joined
 * by dots ("results.0.adjust.set"); NULL or "" is the value itself. Readers accept a NULL value,
 * so they can be chained. */

struct tare_value;

enum tare_type {
    TARE_ABSENT = 0, /* Missing, or null. */
    TARE_FLAG = 1,
    TARE_NUMBER = 2,
    TARE_TEXT = 3,
    TARE_LIST = 4,
    TARE_OBJECT = 5
};

/** An empty object, or an empty list; NULL if out of memory. */
struct tare_value *tare_value_new(void);
struct tare_value *tare_value_new_list(void);
/** Fails with TARE_ERR_INVALID unless the text is exactly one JSON value. */
enum tare_status tare_value_parse(const char *json, struct tare_value **value);
/** A deep copy; NULL if out of memory. */
struct tare_value *tare_value_copy(const struct tare_value *value);
void tare_value_free(struct tare_value *value);
/** JSON on one line, or indented by two spaces, to release with free(); NULL if out of memory. */
char *tare_value_json(const struct tare_value *value, bool indented);

/** NULL if there is nothing at the path, or null. */
const struct tare_value *tare_value_get(const struct tare_value *value, const char *path);
enum tare_type tare_value_type(const struct tare_value *value, const char *path);
/** Each gives the fallback (a flag: false) when the path holds no value of its type. */
const char *tare_value_text(const struct tare_value *value, const char *path, const char *fallback);
int64_t tare_value_int(const struct tare_value *value, const char *path, int64_t fallback);
double tare_value_number(const struct tare_value *value, const char *path, double fallback);
bool tare_value_flag(const struct tare_value *value, const char *path);

/** The members of a list or an object, in order. A member of a list has no key (NULL). */
size_t tare_value_count(const struct tare_value *value, const char *path);
const struct tare_value *tare_value_first(const struct tare_value *value, const char *path);
const struct tare_value *tare_value_next(const struct tare_value *member);
const char *tare_value_key(const struct tare_value *member);
/* NOLINTBEGIN(bugprone-macro-parentheses): C++ warns of them around a declared name. */
#define TARE_EACH(member, value, path)                                              \
    for (const struct tare_value *member = tare_value_first(value, path); (member); \
         (member) = tare_value_next(member))
/* NOLINTEND(bugprone-macro-parentheses) */

/** Each copies its argument to the path, and makes the objects on the way. A NULL text or member
 *  sets nothing. A NULL value gives TARE_ERR_SYSTEM, as the allocation before it failed. */
enum tare_status tare_value_set(struct tare_value *value, const char *path,
                                const struct tare_value *member);
enum tare_status tare_value_set_text(struct tare_value *value, const char *path, const char *text);
enum tare_status tare_value_set_int(struct tare_value *value, const char *path, int64_t number);
enum tare_status tare_value_set_number(struct tare_value *value, const char *path, double number);
enum tare_status tare_value_set_flag(struct tare_value *value, const char *path, bool flag);
enum tare_status tare_value_set_null(struct tare_value *value, const char *path);
/** Each adds a copy to the list at the path, and makes the list if need be. A NULL member or text
 *  adds nothing. */
enum tare_status tare_value_append(struct tare_value *value, const char *path,
                                   const struct tare_value *member);
enum tare_status tare_value_append_text(struct tare_value *value, const char *path,
                                        const char *text);

/* ---- The client ---------------------------------------------------------------------------- */

struct tare_client;

/** Connects only when a call needs to. Starts with the URL in TARE_URL, else the user's own socket
 *  ($XDG_STATE_HOME/tare/tared.sock) if it exists, else /var/lib/tare/tared.sock; and with the
 *  token in TARE_TOKEN. NULL if out of memory. */
struct tare_client *tare_client_new(void);
void tare_client_free(struct tare_client *client);

/** unix:PATH, http://HOST[:PORT][/PREFIX] or https://... Proxy variables apply, but never to a
 *  socket or to a loopback address. Redirects are not followed. */
enum tare_status tare_client_set_url(struct tare_client *client, const char *url);
const char *tare_client_url(const struct tare_client *client);
/** The bearer token, for writing over TCP. White space around it is dropped. NULL: none. */
enum tare_status tare_client_set_token(struct tare_client *client, const char *token);
enum tare_status tare_client_set_token_file(struct tare_client *client, const char *path);
/** The token is sent only over https, a Unix socket or loopback, unless this allows plain HTTP to
 *  any host. At first: whether TARE_ALLOW_PLAIN_HTTP is 1. Without its token, a client can read
 * what is public, and other calls fail with TARE_ERR_REFUSED. */
void tare_client_allow_plain_http(struct tare_client *client, bool allow);
/** The certificates to trust for https, in place of the system's. At first: the file named in
 *  TARE_CA_FILE, CURL_CA_BUNDLE or SSL_CERT_FILE. NULL: the system's. */
enum tare_status tare_client_set_ca_file(struct tare_client *client, const char *path);
/** The deadline of each exchange: 10 s at first, or when given 0. The calls that move or make a
 *  whole file say how they stretch it. */
void tare_client_set_timeout(struct tare_client *client, uint32_t timeout_ms);

/** Called about ten times a second while a call waits, with the progress of its upload, if any.
 *  Returning false ends the call with TARE_ERR_STOPPED. No callback may use the same client. */
typedef bool tare_monitor(void *context, uint64_t sent_bytes, uint64_t total_bytes);
void tare_client_set_monitor(struct tare_client *client, tare_monitor *monitor, void *context);

/** Why the last call failed, as a sentence. It may quote outside text: filter it for a terminal. */
const char *tare_client_error(const struct tare_client *client);
/** The problem document (RFC 9457) behind that failure; NULL if the daemon sent none. */
const struct tare_value *tare_client_problem(const struct tare_client *client);

/* ---- Profiles ------------------------------------------------------------------------------ */

struct tare_profile;

enum tare_wait {
    TARE_WAIT_SET = 0,  /* A timer with a callback. */
    TARE_WAIT_SLEEP = 1 /* A thread that sleeps. */
};

enum tare_adjust {
    TARE_ADJUST_SET = 0,
    TARE_ADJUST_SLEEP = 1, /* Comes on top of set. */
    TARE_ADJUST_CLOCK_START = 2
};

enum tare_landing {
    TARE_LANDING_IRQ = 0,
    TARE_LANDING_KERNEL = 1,
    TARE_LANDING_USER = 2
};

/** The current profile. A NULL clock is "usec", else the board's only one; a NULL build is
 *  whichever the daemon prefers. Look at status, health and origin before using the constants. */
enum tare_status tare_profile_get(struct tare_client *client, const char *board, const char *clock,
                                  const char *build, struct tare_profile **profile);
/** The same, chosen by a filter with any of build, origin and revision. */
enum tare_status tare_profile_find(struct tare_client *client, const char *board, const char *clock,
                                   const struct tare_value *filter, struct tare_profile **profile);
/** Repeats the look-up that gave *profile, by its ETag, and replaces *profile if it changed.
 *  After a failure *profile is as it was. */
enum tare_status tare_profile_refresh(struct tare_client *client, struct tare_profile **profile,
                                      bool *changed);
/** A profile from its JSON, or from a copy of a value such as a run's result. Fails with
 *  TARE_ERR_INVALID, and then points *reason (if reason is not NULL) at a constant sentence. */
enum tare_status tare_profile_parse(const char *json, struct tare_profile **profile,
                                    const char **reason);
enum tare_status tare_profile_from_value(const struct tare_value *value,
                                         struct tare_profile **profile, const char **reason);
void tare_profile_free(struct tare_profile *profile);

/** Texts are never NULL: one that the profile lacks is "". */
const char *tare_profile_board(const struct tare_profile *profile);
const char *tare_profile_clock(const struct tare_profile *profile);
/** "verified", "unverified" or "rejected". */
const char *tare_profile_status(const struct tare_profile *profile);
/** "ok", "drifted" or "unsafe". */
const char *tare_profile_health(const struct tare_profile *profile);
/** "hardware", "host", "simulator" or "emulator". */
const char *tare_profile_origin(const struct tare_profile *profile);
/** The build's id, or "unknown". */
const char *tare_profile_build(const struct tare_profile *profile);
/** NULL if the build does not state it. All of them are at the path "build.facts". */
const char *tare_profile_fact(const struct tare_profile *profile, const char *key);

/** Figures that the profile lacks are TARE_UNKNOWN. */
int64_t tare_profile_revision(const struct tare_profile *profile);
int64_t tare_profile_clock_hz(const struct tare_profile *profile);
int64_t tare_profile_tick_ns(const struct tare_profile *profile);
/** What to take off a request, in the clock's own units; safe in every condition measured. */
int64_t tare_profile_adjust(const struct tare_profile *profile, enum tare_adjust which);
/** The same, safe only while no other timer is near. */
int64_t tare_profile_adjust_lone(const struct tare_profile *profile, enum tare_adjust which);
/** What to add to each request, in the clock's own units, for a service that is early by design.
 *  0 where none is needed. */
int64_t tare_profile_pad(const struct tare_profile *profile, enum tare_wait which);
/** How much sooner a precise wait wakes, in the clock's own units. It covers that share of the
 *  measured lateness: "p50", "p90", "p99" or "max"; NULL is the default, which is
 *  "p99" within a budget for spinning. */
int64_t tare_profile_lead(const struct tare_profile *profile, enum tare_wait which,
                          const char *cover);
/** Shorter requests are later than usual. */
int64_t tare_profile_floor_ns(const struct tare_profile *profile, enum tare_wait which);
/** The best-case total, by where the timer lands. */
int64_t tare_profile_overhead_ns(const struct tare_profile *profile, enum tare_landing which);
/** Every key of the profile. */
const struct tare_value *tare_profile_value(const struct tare_profile *profile);

/** The lead for tare_precise_init() on this machine, whatever the caller was compiled with. Of the
 *  board's builds it prefers those measured under the calling thread's kind of scheduling, then
 *  under this kernel, then the newest. A NULL board is "posix", as for tare-probe; `cover` is as
 *  for tare_profile_lead(). After a failure *lead_usec is as it was. */
enum tare_status tare_host_lead(struct tare_client *client, const char *board, const char *cover,
                                uint32_t *lead_usec);

/* ---- Boards --------------------------------------------------------------------------------
 * Calls that list follow the daemon's pages and give one list. A filter is an object of query
 * parameters, or NULL; its `limit` bounds the whole list. Any reply pointer may be NULL. */

enum tare_status tare_board_list(struct tare_client *client, struct tare_value **boards);
/** The board's clocks, each with a summary of the current profile of every build and origin. */
enum tare_status tare_board_get(struct tare_client *client, const char *name,
                                struct tare_value **board);
/** The same for some builds. The filter takes `build`, an id, and `facts`, lines of KEY=VALUE that
 *  a build must all state. Every clock is still listed. */
enum tare_status tare_board_find(struct tare_client *client, const char *name,
                                 const struct tare_value *filter, struct tare_value **board);
/** Its current profiles, as a file that another lab can import. Filter: build. */
enum tare_status tare_board_export(struct tare_client *client, const char *name,
                                   const struct tare_value *filter, struct tare_value **file);
/** The name of the default clock in such a reply; NULL if there are several and no "usec". */
const char *tare_board_default_clock(const struct tare_value *board);

/** Says that the drift of the board's profiles is intended. A NULL clock means each of them. The
 *  reply lists those that had drifted, as `accepted`. If they are of several builds, it fails with
 *  TARE_ERR_CONFLICT. */
enum tare_status tare_board_accept(struct tare_client *client, const char *name, const char *clock,
                                   struct tare_value **reply);
/** The same for a choice: clock, and build or all. */
enum tare_status tare_board_accept_some(struct tare_client *client, const char *name,
                                        const struct tare_value *which, struct tare_value **reply);

/** In these five, a NULL clock is the default one. Summaries, newest first. Filter: build. */
enum tare_status tare_profile_history(struct tare_client *client, const char *board,
                                      const char *clock, const struct tare_value *filter,
                                      struct tare_value **summaries);
/** Judges constants, such as those baked into a program, by all that the lab has measured. The
 *  question has build, origin, and the constants at their paths in a profile. The verdict has
 *  health, health_reason, current_revision and stale. */
enum tare_status tare_profile_verdict(struct tare_client *client, const char *board,
                                      const char *clock, const struct tare_value *question,
                                      struct tare_value **verdict);
/** What to paste into a build to bake a revision, or why nothing would. Query: revision, and the
 *  url by which builds reach the daemon. */
enum tare_status tare_profile_recipes(struct tare_client *client, const char *board,
                                      const char *clock, const struct tare_value *query,
                                      struct tare_value **baking);
/** Keeps a revision current for its build, whatever is measured later. */
enum tare_status tare_profile_pin(struct tare_client *client, const char *board, const char *clock,
                                  int64_t revision, struct tare_value **pinned);
/** A NULL build means every build. Gives the profile that is current afterwards. */
enum tare_status tare_profile_unpin(struct tare_client *client, const char *board,
                                    const char *clock, const char *build,
                                    struct tare_value **current);

/* ---- Units --------------------------------------------------------------------------------- */

enum tare_status tare_unit_list(struct tare_client *client, struct tare_value **units);
enum tare_status tare_unit_get(struct tare_client *client, const char *name,
                               struct tare_value **unit);
/** Settings: name and link; then any of board, baud, origin, dialect, hooks.acquire, hooks.flash,
 *  hooks.reset, hooks.release, hook_timeout_s, verify_every_s, calibrate_every_s, probe and
 *  allow_upload. Unix socket only. */
enum tare_status tare_unit_add(struct tare_client *client, const struct tare_value *settings,
                               struct tare_value **unit);
/** Changes the settings given, and no others. */
enum tare_status tare_unit_change(struct tare_client *client, const char *name,
                                  const struct tare_value *settings, struct tare_value **unit);
enum tare_status tare_unit_remove(struct tare_client *client, const char *name);
/** The lab file: the settings of all units. It takes the right to write, as it has their hooks. */
enum tare_status tare_lab_export(struct tare_client *client, struct tare_value **lab);
/** Makes the units what the lab file at `path` says, all or none, and reports the `changes`.
 *  Options: dry_run and prune. Unix socket only. */
enum tare_status tare_lab_apply(struct tare_client *client, const char *path,
                                const struct tare_value *options, struct tare_value **report);
/** The serial ports of the daemon's host; none is written to. Unix socket only. */
enum tare_status tare_port_list(struct tare_client *client, struct tare_value **ports);

/* ---- Runs ---------------------------------------------------------------------------------- */

/** Takes the next bytes of a download. Returning false ends it with TARE_ERR_STOPPED. */
typedef bool tare_sink(void *context, const void *bytes, size_t count);

/** Queues a run. A NULL job is a default calibration; its keys are kind ("calibrate" or "verify"),
 *  clock, quick, trial, rate_seconds, marker, adjust.set, adjust.sleep, adjust.clock_start and
 *  flash, which is a path on the daemon's host. */
enum tare_status tare_run_start(struct tare_client *client, const char *unit,
                                const struct tare_value *job, struct tare_value **run);
/** Sends the file `image` and queues a run that flashes it. The job's keys are kind, clock, quick,
 *  trial and rate_seconds. Over TCP, the unit must allow uploads. */
enum tare_status tare_run_upload(struct tare_client *client, const char *unit, const char *image,
                                 const struct tare_value *job, struct tare_value **run);
enum tare_status tare_run_get(struct tare_client *client, int64_t id, struct tare_value **run);
/** Newest first, without their results. Filter: unit, board, status. */
enum tare_status tare_run_list(struct tare_client *client, const struct tare_value *filter,
                               struct tare_value **runs);
enum tare_status tare_run_cancel(struct tare_client *client, int64_t id, struct tare_value **run);
/** Takes a run that has ended out of all profiles and their health; with false, puts it back. */
enum tare_status tare_run_retract(struct tare_client *client, int64_t id, bool retracted,
                                  struct tare_value **run);
/** The same for every run of a unit. The reply lists the ids of those that changed, as `runs`. */
enum tare_status tare_unit_retract(struct tare_client *client, const char *name, bool retracted,
                                   struct tare_value **reply);
/** False while the run is queued or running. */
bool tare_run_ended(const struct tare_value *run);
/** Gives the run once it has ended, well or not: see its status. After timeout_ms it fails with
 *  TARE_ERR_TIMEOUT, and the run goes on. */
enum tare_status tare_run_wait(struct tare_client *client, int64_t id, uint32_t timeout_ms,
                               struct tare_value **run);
/** Compares a calibration that has ended with the current profiles, or with the option `baselines`,
 *  a list of profiles or lock entries. The other options are max_increase_ns and
 *  max_increase_percent. The report's `outcome` is "passed", "failed" or "skipped". */
enum tare_status tare_run_gate(struct tare_client *client, int64_t id,
                               const struct tare_value *options, struct tare_value **report);
/** The raw samples, as a list of series. */
enum tare_status tare_run_samples(struct tare_client *client, int64_t id,
                                  struct tare_value **series);
/** The same as CSV, and the bytes that an import was made from. The deadline is for a stall. */
enum tare_status tare_run_samples_csv(struct tare_client *client, int64_t id, tare_sink *sink,
                                      void *context);
enum tare_status tare_run_original(struct tare_client *client, int64_t id, tare_sink *sink,
                                   void *context);

/* ---- Imports ------------------------------------------------------------------------------- */

/** Streams a log or a capture to the daemon, and gives its report. Options: name, board, clock,
 *  origin, time_unit, channel, metric, request_ns, active_low, run and dry_run. When one is
 *  missing, the problem document names it in `needs`. The deadline is for a stall of the upload;
 *  reading the file may then take ten minutes more, and a second for each megabyte. */
enum tare_status tare_import_file(struct tare_client *client, const char *path,
                                  const struct tare_value *options, struct tare_value **report);
/** The same from an open regular file, from its first byte. Leaves it open. */
enum tare_status tare_import_fd(struct tare_client *client, int fd,
                                const struct tare_value *options, struct tare_value **report);

/* ---- Tokens: Unix socket only -------------------------------------------------------------- */

enum tare_status tare_token_list(struct tare_client *client, struct tare_value **tokens);
/** The role is "trial" or "write". Only this reply has the secret, as `token`. */
enum tare_status tare_token_add(struct tare_client *client, const char *name, const char *role,
                                struct tare_value **token);
enum tare_status tare_token_remove(struct tare_client *client, const char *name);

/* ---- The service --------------------------------------------------------------------------- */

/** Its version, uptime and counts, and whether this client may write. */
enum tare_status tare_service_status(struct tare_client *client, struct tare_value **status);
/** Has the daemon copy its database to an absolute path on its own host, within an hour. Unix
 *  socket only. */
enum tare_status tare_service_backup(struct tare_client *client, const char *path,
                                     struct tare_value **backup);
/** Prometheus text. */
enum tare_status tare_service_metrics(struct tare_client *client, tare_sink *sink, void *context);
enum tare_status tare_service_openapi(struct tare_client *client, struct tare_value **document);

/** Takes one event ("run", "profile", "health" or "unit"), and returns whether it wants more. */
typedef bool tare_listener(void *context, const char *event, const struct tare_value *data);
/** Follows the events until the listener has had enough (TARE_OK), the daemon goes away
 *  (TARE_ERR_UNREACHABLE), or no heartbeat comes for a minute past the deadline. */
enum tare_status tare_service_follow(struct tare_client *client, tare_listener *listener,
                                     void *context);

/** Any route that speaks JSON, for what a later daemon adds. The path starts with "/" and is sent
 *  as it is. Query and body may be NULL. A reply with no body gives NULL. */
enum tare_status tare_service_request(struct tare_client *client, const char *method,
                                      const char *path, const struct tare_value *query,
                                      const struct tare_value *body, struct tare_value **reply);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
