/* Where the shell client finds the user's state, and the rest of its own installation. */
#ifndef TARE_PLACES_H
#define TARE_PLACES_H

/** A file in the user's state folder. NULL if there is no home. */
const char *cli_state_path(const char *name);
/** A path under the prefix that this program is installed in, such as "bin/tared". */
const char *cli_installed(const char *path);

#endif
