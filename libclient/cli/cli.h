/* What a command of the shell client is, and what it is given.
 *
 * A step that fails says why with cli_fail(), and returns false. The first failure of a command
 * sets its exit status. */
#ifndef TARE_CLI_H
#define TARE_CLI_H

#include "exit.h"
#include "figures.h"

#define CLI_ORIGINS "hardware|host|simulator|emulator"
#define CLI_ID_MAX INT64_C(999999999999)

/* Placeholders drive completion: BOARD, CLOCK, UNIT, BUILD and RUN come from the daemon; FILE,
 * PATH and IMAGE are files; "a|b|c" lists the only values accepted. */
struct cli_option {
    const char *name;  /* Without its dashes. */
    const char *value; /* A placeholder; NULL for a switch. */
    const char *help;
    char letter;          /* Its short form, or 0. */
    bool repeats;         /* Others may be given only once. */
    const char *excludes; /* Options, joined by "|", that cannot be given with it. */
    /* Its path in the call's settings, or NULL. A TIME there is in _ns or _s, as that ends. */
    const char *key;
    int64_t least, most; /* With a `most`, it is a whole number. */
};

struct cli_example {
    const char *line, *meaning;
};
#define CLI_OPTIONS(...) ((const struct cli_option[]){__VA_ARGS__, {0}})
#define CLI_EXAMPLES(...) ((const struct cli_example[]){__VA_ARGS__, {0}})

/** One command line, parsed and checked against its command. */
struct cli_call {
    const struct cli_command *command;
    const char **args; /* The words that are not options. NULL follows the last. */
    size_t arg_count;
    bool json;

    struct cli_given {
        const struct cli_option *option;
        const char *value;
    } *given;
    size_t given_count;

    /* The arguments, where they are "RUN", or "BOARD [CLOCK]" and revisions or builds. */
    int64_t run;
    const char *board;
    const char *clock;     /* Also from --clock. NULL: the default one. */
    const char **versions; /* NULL follows the last. */

    /* These are freed after the command. */
    struct tare_value *settings; /* The options that were given and have a key. */
    struct tare_client *client;
    struct tare_value *reply; /* If the command sets it, --json prints it, or else `show` does. */
};

struct cli_command {
    const char *name;      /* One word, or two. */
    const char *arguments; /* Such as "BOARD [CLOCK]" or "FILE...": sets how many are accepted. */
    const char *summary;   /* For the list of commands: lower case, no full stop. */
    const char *details;   /* For --help, which wraps it. May be NULL. */
    const struct cli_option *options;   /* From CLI_OPTIONS(). May be NULL. */
    const struct cli_example *examples; /* From CLI_EXAMPLES(). */
    bool offline;                       /* It has no client, unless it calls cli_connect(). */
    bool starts_no_daemon;
    /* It has one of these two. */
    void (*run)(struct cli_call *call);
    enum tare_status (*fetch)(struct tare_client *client, struct tare_value **reply);
    void (*show)(const struct tare_value *reply); /* May be NULL. */
};

/** Whether an option was given. */
bool cli_flag(const struct cli_call *call, const char *name);
/** Its value, or NULL. */
const char *cli_value(const struct cli_call *call, const char *name);
/** The value at `index` of an option that repeats; NULL past the last. */
const char *cli_value_at(const struct cli_call *call, const char *name, size_t index);

/** Says "tare: ..." on stderr. With --json, a command that fails with no reply gets
 *  {"error": <the first message>, "exit_status": N}. */
bool cli_fail(enum cli_exit status, const char *format, ...) TARE_PRINTF(2);
/** The same for an error. */
bool cli_fail_with(const struct tare_error *err);

struct cli_failure {
    enum cli_exit status; /* 0 if there was none. */
    const char *message;
};
/** The first failure since the last call of this. */
struct cli_failure cli_take_failure(void);
/** Counts one, and says nothing. */
void cli_record_failure(struct cli_failure failure);

/** For a call to libtare that failed. */
enum cli_exit cli_exit_for(enum tare_status status);
/** The client's usual monitor: goes on until Ctrl-C. */
tare_monitor cli_go_on;

/** Reads a whole number within bounds. `what` ("--baud") goes into the message. */
bool cli_parse_int(const char *what, const char *text, int64_t least, int64_t most,
                   int64_t *number);
/** Sets call->client from the global options. Nothing is sent yet. */
bool cli_connect(struct cli_call *call);
/** Fails unless the status of a call to libtare is TARE_OK. */
bool cli_check(struct cli_call *call, enum tare_status status);
/** The same where the first argument is a board: if there is no such board, suggests one. */
bool cli_check_board(struct cli_call *call, enum tare_status status);
/** The same for a unit. */
bool cli_check_unit(struct cli_call *call, enum tare_status status, const char *unit);

/** A path as the daemon, in another folder, must be told it. */
const char *cli_absolute_path(const char *path);
/** Fails unless there is a file to flash at the path. */
bool cli_check_image(const char *path);

/* Which profile a command line means: BOARD [CLOCK], then revisions or builds. */

#define CLI_CLOCK_OPTION "clock", "CLOCK", "the clock (default: usec, else the only one)"

/** Sets the board, clock and versions of a call whose command takes them. */
bool cli_choose(struct cli_call *call);
/** Fetches the profile that a revision or a build id names, if `version` is not NULL, and that
 *  the call's settings name. */
bool cli_fetch_profile(struct cli_call *call, const char *version, struct tare_profile **profile);

/* Units. */

/* What `unit add` takes. Their keys in the call's settings start with `at`. */
// clang-format off
#define CLI_UNIT_OPTIONS(at) \
    {"board", "BOARD", "the board that must answer (default: any)", .key = at "board"}, \
    {"baud", "N", "the line's speed (default: the dialect's)", .key = at "baud", \
     .least = 1, .most = INT32_MAX}, \
    {"origin", CLI_ORIGINS, "what the figures are of (default: hardware; an exec: link must say)", \
     .key = at "origin"}, \
    {"dialect", "tare|riot", "the tare probe (default), or RIOT's own test firmware", \
     .key = at "dialect"}, \
    {"hook", "NAME=COMMAND", \
     "a shell command for acquire, flash, reset or release; an empty one removes it", \
     .repeats = true}, \
    {"hook-timeout", "TIME", "the deadline of each hook (default: 120 s)", \
     .key = at "hook_timeout_s"}, \
    {"verify-every", "TIME", "verify again at this interval, such as 12h or 7d; 0 is never", \
     .key = at "verify_every_s"}, \
    {"calibrate-every", "TIME", "the same for calibration", .key = at "calibrate_every_s"}, \
    {"probe", "IMAGE", \
     "what scheduled runs flash, and the next run after a trial; an empty one removes it"}, \
    {"allow-upload", NULL, "let those who have a token flash their own images"}, \
    {"no-upload", NULL, "do not (the default)", .excludes = "allow-upload"}
// clang-format on

/** Whether a word names a link, or a device, rather than a unit. */
bool cli_is_link(const char *word);
/** The unit with that link, which is added if there is none. `settings` may be NULL; they and the
 *  call's other options for a unit are applied. */
bool cli_unit_at(struct cli_call *call, const char *link, const struct tare_value *settings,
                 struct tare_value **unit);

/* Sending a file to the daemon. */

/** Imports a file, a pipe or (as "-") standard input, with a progress bar. Reports a failure. */
bool cli_upload(struct cli_call *call, const char *path, const struct tare_value *options,
                struct tare_value **report);

#endif
