/* Profiles, and the results of runs (which have their shape), as people read them. */
#ifndef TARE_SHOW_H
#define TARE_SHOW_H

#include "cli.h"
#include "table.h"
#include "tare.h"

/** All of a profile. */
void cli_show_profile(const struct tare_value *profile);
/** What the figures mean, in a sentence. */
const char *cli_meaning(const struct tare_value *profile);
/** "set 121 µs, sleep 122 µs" from the constants at `path`, and any pads. */
const char *cli_constants(const struct tare_value *profile, const char *path);

/* Sections; each prints nothing where nothing was measured. */
void cli_show_choices(const struct tare_value *profile);
void cli_show_verification(const struct tare_value *profile);
void cli_show_lateness(const struct tare_value *profile);
void cli_show_histograms(const struct tare_value *profile);
void cli_show_model(const struct tare_value *profile);
void cli_show_costs(const struct tare_value *profile);
void cli_show_periodic(const struct tare_value *profile);
/** What else belongs in the headline: the rate, a drift, and the alerts. */
void cli_show_alerts(const struct tare_value *profile, size_t indent);

/** A row for each summary or result. */
struct cli_table *cli_profile_table(void);
enum cli_naming {
    CLI_NAME_NEITHER,
    CLI_NAME_CLOCK,
    CLI_NAME_BOTH
};
void cli_profile_row(struct cli_table *table, const struct tare_value *profile,
                     enum cli_naming naming);

/** The current profile of a result's board, clock, build and origin. */
enum tare_status cli_find_current(struct cli_call *call, const struct tare_value *result,
                                  struct tare_profile **profile);
/** "trial", or else its kind. */
const char *cli_run_kind(const struct tare_value *run);
/** The results of a calibration or an import, each with its sentence. Asks the daemon what
 *  is current now. */
void cli_show_results(struct cli_call *call, const struct tare_value *run);
/** The results of a verification. */
void cli_show_verify_results(const struct tare_value *run);

/** What a capture showed of a marker-mode run. */
void cli_show_capture(struct cli_call *call, const struct tare_value *report);

void cli_show_units(const struct tare_value *units);
/** The series and channels that an import read. */
void cli_show_report(const struct tare_value *report);

/* The report of a gate, for CI systems. Each gives text. */

/** "atmega2560 usec, against revision 3" */
const char *cli_gate_heading(const struct tare_value *clock);
const char *cli_gate_junit(const struct tare_value *report);
const char *cli_gate_markdown(const struct tare_value *report);

#endif
