/* The leads for each share of the measured lateness, which `gen --cover` chooses among. */
#ifndef TARE_COVERS_H
#define TARE_COVERS_H

#include "constants.h"

#define TARE_COVER_NAMES "p50|p90|p99|max"
#define TARE_COVER_COUNT 4
#define TARE_DEFAULT_COVER "p99"

struct tare_covers {
    struct tare_cover {
        struct tare_waits lead;
        double share; /* What the lead really covers, from 0 to 1; NAN if that is not known. */
    } items[TARE_COVER_COUNT];
    bool untried; /* They were derived, and no precise wait has run with them. */
};

/** From a profile's `precise`. What is missing or damaged is unknown, which only costs time. */
void tare_covers_read(const struct tare_value *profile, struct tare_covers *covers);
void tare_covers_write(const struct tare_covers *covers, struct tare_value *profile);
/** Takes the greater leads. */
void tare_covers_merge(struct tare_covers *covers, const struct tare_covers *other);
/** NULL if there are no leads of that name. */
const struct tare_cover *tare_covers_find(const struct tare_covers *covers, const char *name);
/** Whether those leads were capped, and so cover less than their name says. */
bool tare_covers_capped(const struct tare_covers *covers, const char *name);

#endif
