/* What the fuzz targets share. */
#ifndef TARE_FUZZ_SUPPORT_H
#define TARE_FUZZ_SUPPORT_H

#include <stdio.h>
#include <stdlib.h>

#include "outcome.h"

/* Unlike assert(), it is there in every build. */
#define REQUIRE(condition)                                                  \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                        \
        }                                                                   \
    } while (0)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/** Imports the bytes as the daemon would, with options picked by `choice`, and checks what holds
 *  for every file. */
void fuzz_import(const void *bytes, size_t size, size_t choice);
/** What comes from other people's tools is never verified, and never takes off more than it saw. */
void fuzz_check_outcome(const struct tare_outcome *outcome);

#endif
