/* Which profile a command line means: BOARD [CLOCK], then revisions or builds. */
#ifndef TARE_CHOICE_H
#define TARE_CHOICE_H

#include "cli.h"

#define CLI_CLOCK_OPTION \
    .name = "clock", .value = "CLOCK", .help = "the clock (default: usec, else the only one)"

struct cli_choice {
    const char *board;
    const char *clock;     /* NULL: the default one. */
    const char **versions; /* The words after those. NULL follows the last. */
};

/** Reads the arguments, allows up to `most_versions`, and connects. */
enum cli_exit cli_choose(struct cli_call *call, size_t most_versions, struct cli_choice *choice);
/** Fetches the profile that a revision or a build id names, if `version` is not NULL, and that
 *  --build, --origin and --revision name. */
enum cli_exit cli_fetch_profile(struct cli_call *call, const struct cli_choice *choice,
                                const char *version, struct tare_profile **profile);

#endif
