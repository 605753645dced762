/* Which profile a command line means: BOARD [CLOCK], then revisions or builds. */
#ifndef TARE_CHOICE_H
#define TARE_CHOICE_H

#include "cli.h"

#define CLI_CLOCK_OPTION "clock", "CLOCK", "the clock (default: usec, else the only one)"

struct cli_choice {
    const char *board;
    const char *clock;     /* NULL: the default one. */
    const char **versions; /* The words after those. NULL follows the last. */
};

/** Reads the arguments, and allows up to `most_versions`. */
bool cli_choose(struct cli_call *call, size_t most_versions, struct cli_choice *choice);
/** Fetches the profile that a revision or a build id names, if `version` is not NULL, and that
 *  the call's settings name. */
bool cli_fetch_profile(struct cli_call *call, const struct cli_choice *choice, const char *version,
                       struct tare_profile **profile);

#endif
