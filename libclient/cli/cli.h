/* What a command of the shell client is, and what it is given. */
#ifndef TARE_CLI_H
#define TARE_CLI_H

#include "exit.h"
#include "output.h"

#define CLI_ORIGINS "hardware|host|simulator|emulator"

/* Placeholders drive completion: BOARD, CLOCK, UNIT, BUILD and RUN come from the daemon; FILE,
 * PATH and IMAGE are files; "a|b|c" lists the only values accepted. */
struct cli_option {
    const char *name;  /* Without its dashes. */
    const char *value; /* A placeholder; NULL for a switch. */
    const char *help;
    char letter;  /* Its short form, or 0. */
    bool repeats; /* Others may be given only once. */
};

struct cli_example {
    const char *line, *meaning;
};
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
    } * given;
    size_t given_count;
    struct tare_client *client; /* Set by cli_connect(). */
};

struct cli_command {
    const char *name;      /* One word, or two. */
    const char *arguments; /* Such as "BOARD [CLOCK]" or "FILE...": sets how many are accepted. */
    const char *summary;   /* For the list of commands: lower case, no full stop. */
    const char *details;   /* For --help, which wraps it. May be NULL. */
    const struct cli_option *options;   /* Ends with {0}. May be NULL. */
    const struct cli_example *examples; /* From CLI_EXAMPLES(). */
    enum cli_exit (*run)(struct cli_call *call);
};

/** Whether an option was given. */
bool cli_flag(const struct cli_call *call, const char *name);
/** Its value, or NULL. */
const char *cli_value(const struct cli_call *call, const char *name);
/** The value at `index` of an option that repeats; NULL past the last. */
const char *cli_value_at(const struct cli_call *call, const char *name, size_t index);

enum cli_exit cli_exit_for(enum tare_status status);
/** The client's usual monitor: goes on until Ctrl-C. */
tare_monitor cli_go_on;

/* Each of these reports its own failure, and returns the exit status for it. */

/** Reads a whole number within bounds. `what` ("--baud") goes into the message. */
enum cli_exit cli_parse_int(const char *what, const char *text, int64_t least, int64_t most,
                            int64_t *number);
/** Sets call->client from the global options. Nothing is sent yet. */
enum cli_exit cli_connect(struct cli_call *call);
/** For the status of a call to libtare; TARE_OK gives CLI_DONE. */
enum cli_exit cli_check(struct cli_call *call, enum tare_status status);
/** The same where the call named a board: if there is no such board, suggests one. */
enum cli_exit cli_check_board(struct cli_call *call, enum tare_status status, const char *board);
/** The same for a unit. */
enum cli_exit cli_check_unit(struct cli_call *call, enum tare_status status, const char *unit);

/** Says "tare: ..." on stderr and returns `status`. With --json, a command that fails without
 *  having printed a value gets {"error": <the first message>, "exit_status": N}. */
enum cli_exit cli_fail(enum cli_exit status, const char *format, ...) TARE_PRINTF(2);

#endif
