/* The report of a gate, for CI systems. Each gives text. */
#ifndef TARE_GATE_REPORT_H
#define TARE_GATE_REPORT_H

#include "tare.h"

/** "atmega2560 usec, against revision 3" */
const char *cli_gate_heading(const struct tare_value *clock);
const char *cli_gate_junit(const struct tare_value *report);
const char *cli_gate_markdown(const struct tare_value *report);

#endif
