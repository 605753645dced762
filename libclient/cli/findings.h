/* What "tare doctor" finds: a list of {subject, result, finding, advice}. */
#ifndef TARE_FINDINGS_H
#define TARE_FINDINGS_H

#include "cli.h"

enum cli_result {
    CLI_FINE,
    CLI_WARNING,
    CLI_PROBLEM
};

/** The advice may be NULL. */
void cli_find(struct tare_value *findings, const char *subject, enum cli_result result,
              const char *finding, const char *advice);

/* These look at this machine's files, and open none of them. */

/** Why nothing answers at a socket. */
void cli_examine_socket(struct tare_value *findings, const char *path);
/** Returns true if it found something wrong with the serial port of a unit. */
bool cli_examine_port(struct tare_value *findings, const char *unit, const char *path,
                      const char *socket_path);

#endif
