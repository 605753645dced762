/* Waiting for runs, with progress. */
#ifndef TARE_AWAIT_H
#define TARE_AWAIT_H

#include "cli.h"

/** Queues the job in the call's settings, with any --flash. Ctrl-C does not break this off, so that
 *  cli_await() knows what to cancel. */
enum tare_status cli_start(struct cli_call *call, const struct tare_value *unit,
                           struct tare_value **run);
/** Replaces each run by its later states until all have ended, well or not. Ctrl-C cancels them.
 *  Fails only when it loses the daemon. */
bool cli_await(struct cli_call *call, struct tare_value **runs, size_t count);

/** Whether a result shows an early firing or a periodic runaway under its constants. */
bool cli_found_early(const struct tare_value *result);
/** Whether the run went to its end, and has results, good or bad. */
bool cli_has_results(const struct tare_value *run);
/** Why a run failed, or why the first of its rejected results was. */
const char *cli_cause(const struct tare_value *run);
/** Fails, and says why, if a run that has ended was no success. */
bool cli_judge_run(const struct tare_value *run);
/** Prints the warnings of a run or a report, and of its results, each once. On a terminal it
 *  leaves out the alerts, which the headline has shown. */
void cli_tell_warnings(const char *subject, const struct tare_value *owner);

#endif
