/* The table of commands, and running one. */
#ifndef TARE_COMMANDS_H
#define TARE_COMMANDS_H

#include "cli.h"

extern const struct cli_command cli_command_unit_add, cli_command_unit_list, cli_command_unit_show,
    cli_command_unit_set, cli_command_unit_rm, cli_command_ports;
extern const struct cli_command cli_command_calibrate, cli_command_verify, cli_command_import,
    cli_command_runs, cli_command_run, cli_command_cancel, cli_command_retract;
extern const struct cli_command cli_command_boards, cli_command_profile, cli_command_history,
    cli_command_diff, cli_command_pin, cli_command_unpin, cli_command_accept;
extern const struct cli_command cli_command_gen, cli_command_check, cli_command_conv;
extern const struct cli_command cli_command_gate, cli_command_export, cli_command_lab_export,
    cli_command_lab_apply, cli_command_token_add, cli_command_token_list, cli_command_token_rm;
extern const struct cli_command cli_command_status, cli_command_watch, cli_command_doctor,
    cli_command_backup, cli_command_help;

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
enum cli_exit cli_fail_command(const char *first, const char *second);
/** The option that a word such as "--clock=usec" or "-o" names, the command's (which may be NULL)
 *  or a global one. Points *attached at a value within the word, or sets it to NULL. */
const struct cli_option *cli_option_find(const struct cli_command *command, const char *word,
                                         const char **attached);

/** Fills a zeroed call from the words after "tare". Free it also after a failure. */
enum cli_exit cli_parse(struct cli_call *call, const char *const *words, size_t count);
void cli_call_free(struct cli_call *call);
/** Runs a parsed call, or reports the failure of its parse, and frees it. */
enum cli_exit cli_run(struct cli_call *call, enum cli_exit parsed);
/** The first message of cli_fail() since the last call of this, to release with free(). */
char *cli_take_failure(void);

/** Help on a command; on all of a group; or, with neither, on everything. */
void cli_help(const struct cli_command *command, const char *group, bool json);

#endif
