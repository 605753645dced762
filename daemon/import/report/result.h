/* One result from the readings of one board and clock. */
#ifndef TARE_RESULT_H
#define TARE_RESULT_H

#include "parser.h"

/** Fills in a profile that has its board, clock and origin. Each figure is the least over all runs
 *  and threads, since only that makes none of them early. Overwrites the array, which is in
 *  file order. Fails only for lack of memory. */
enum tare_status tare_result_make(const struct tare_reading **readings, size_t count,
                                  struct tare_profile *profile);

#endif
