/* The table of commands, and running one. */
#ifndef TARE_COMMANDS_H
#define TARE_COMMANDS_H

#include "cli.h"

/* Each is defined in commands/, as cli_command_<name>. GROUP names the first of a group. */
// clang-format off
#define CLI_COMMANDS(GROUP, X) \
    GROUP("Attach boards", ports) X(unit_add) X(unit_list) X(unit_show) X(unit_set) X(unit_rm) \
    GROUP("Measure", calibrate) X(verify) X(import) X(runs) X(run) X(cancel) X(retract) \
    GROUP("Read the results", boards) X(profile) X(history) X(diff) X(pin) X(unpin) X(accept) \
    GROUP("Bake them in", gen) X(check) X(vendor) X(conv) \
    GROUP("Share the lab", gate) X(token_add) X(token_list) X(token_rm) X(lab_export) \
        X(lab_apply) X(export) \
    GROUP("Look after the lab", status) X(watch) X(doctor) X(backup) X(stop) X(help)
// clang-format on
#define CLI_DECLARE(name) extern const struct cli_command cli_command_##name;
#define CLI_DECLARE_FIRST(heading, name) CLI_DECLARE(name)
CLI_COMMANDS(CLI_DECLARE_FIRST, CLI_DECLARE)

/** Ends with {0}. */
extern const struct cli_entry {
    const struct cli_command *command;
    const char *heading; /* On the first command of a group. */
} cli_commands[];

/** Other spellings of a command. Ends with {0}. */
extern const struct cli_alias {
    const char *name;
    const struct cli_command *command;
} cli_aliases[];

extern const struct cli_option cli_global_options[];

/** The command that one or two words name; `second` may be NULL. Sets how many it took. */
const struct cli_command *cli_command_find(const char *first, const char *second, size_t *taken);
/** Whether a word ("unit") is no command, but starts some. */
bool cli_is_group(const char *word);
/** Says that there is no such command, and what was probably meant. */
bool cli_fail_command(const char *first, const char *second);
/** The option that a word such as "--clock=usec" or "-o" names, the command's (which may be NULL)
 *  or a global one. Points *attached at a value within the word, or sets it to NULL. */
const struct cli_option *cli_option_find(const struct cli_command *command, const char *word,
                                         const char **attached);

/** Fills a zeroed call from the words after "tare". */
bool cli_parse(struct cli_call *call, const char *const *words, size_t count);
/** Sets call->settings, and call->run. */
bool cli_read_settings(struct cli_call *call);
/** Runs a call, unless its parse failed, and gives the exit status. */
int cli_run(struct cli_call *call, bool parsed);

/** Help on a command; on all of the group that is the first argument; or on everything. */
void cli_help(struct cli_call *call, const struct cli_command *command);

/* Completion, for the prompt and for the shells. */

struct cli_completion {
    const char *typed;        /* The last word. */
    size_t fixed;             /* How much of it is an option's name, as in "--clock=". */
    struct tare_value *words; /* What it could become. The caller frees this. */
    bool files;               /* Or else any file. */
};

/** Completes the last of the words after "tare", which may be empty. Asks the daemon for names,
 *  briefly, and says nothing if that fails. */
struct cli_completion cli_complete(const char *const *words, size_t count);

/** The same for a shell: a word on each line, or the line ":files". */
int cli_complete_for_shell(const char *const *words, size_t count);

/* The interactive prompt. */

/** Runs lines from the terminal until it ends, each after the given global options. */
int cli_prompt(const char *const *options, size_t count);

#endif
