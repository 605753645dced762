/* C source that converts between ticks and time, with no division. */
#ifndef TARE_CONV_H
#define TARE_CONV_H

#include <stdint.h>
#include <stdio.h>

#include "exit.h"

/** Writes <prefix>_ticks_to_ns() and its kin, for a clock of `hz` (at least 1) that is `fast_ppb`
 *  fast (at most 10 % either way). Fails if the prefix is no C identifier. */
bool tare_conv_write(const char *prefix, uint32_t hz, int64_t fast_ppb, FILE *out,
                     struct tare_error *err);

#endif
