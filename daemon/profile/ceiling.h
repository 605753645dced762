/* A ceiling is, for each way to wait, the least that is known to be too much to take off. At 0 or
 * below, a wait is early unless a pad is added. */
#ifndef TARE_CEILING_H
#define TARE_CEILING_H

#include "profile.h"

/** From the timers that fired early, under any constants that a result put in force. */
struct tare_ceiling tare_ceiling_of_firings(const struct tare_profile *result);
/** From the overhead that a calibration found. */
struct tare_ceiling tare_ceiling_of_overhead(const struct tare_profile *result);
/** The highest that rules out these adjusts. */
struct tare_ceiling tare_ceiling_of_adjusts(const struct tare_profile *profile);

/** The case in which the profile's constants, in any format, reach the ceiling; -1 for none. */
int tare_ceiling_reached(const struct tare_ceiling *ceiling, const struct tare_profile *profile);
/** The same for the constants of a lone timer, if it has any of its own. */
int tare_ceiling_reached_lone(const struct tare_ceiling *ceiling,
                              const struct tare_profile *profile);

/** Takes each constant that reaches the ceiling to a guard below it, with a pad if need be. */
void tare_ceiling_enforce(const struct tare_ceiling *ceiling, struct tare_profile *profile);

#endif
