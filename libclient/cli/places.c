#include "places.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

#include "alloc.h"

const char *cli_state_path(const char *name)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");

    if (state && *state == '/') /* The XDG rules ignore a relative path. */
        return cli_format("%s/tare/%s", state, name);
    return home && *home ? cli_format("%s/.local/state/tare/%s", home, name) : NULL;
}

const char *cli_installed(const char *path)
{
    char program[PATH_MAX];

    return cli_format("%s/%s", realpath("/proc/self/exe", program) ? dirname(dirname(program)) : "",
                      path);
}
