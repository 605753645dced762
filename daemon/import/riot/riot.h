/* What the readers of RIOT's tests share. */
#ifndef TARE_RIOT_H
#define TARE_RIOT_H

#include "scanner.h"

/** Starts a reading of the board and the version that the log has named so far. */
void tare_riot_reading(const struct tare_parser *parser, struct tare_reading *reading,
                       const char *format, enum tare_metric metric);

/** Why the figures say nothing about the timer, or NULL. They are noise if the mean lies above the
 *  least by more than the least itself, and by more than tolerance_ns. */
const char *tare_riot_rejection(const struct tare_summary *lateness, int64_t tolerance_ns);

#endif
