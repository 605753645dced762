/* Which profile a command line means: BOARD [CLOCK], then revisions or builds. */
#ifndef TARE_CHOICE_H
#define TARE_CHOICE_H

#include "cli.h"

#define CLI_CLOCK_OPTION "clock", "CLOCK", "the clock (default: usec, else the only one)"

/** Sets the board, clock and versions of a call whose command takes them. */
bool cli_choose(struct cli_call *call);
/** Fetches the profile that a revision or a build id names, if `version` is not NULL, and that
 *  the call's settings name. */
bool cli_fetch_profile(struct cli_call *call, const char *version, struct tare_profile **profile);

#endif
