/* The inside of a profile. */
#ifndef TARE_PROFILE_H
#define TARE_PROFILE_H

#include "client.h"

struct tare_profile {
    struct tare_value *value;
    /* The look-up that gave it; NULL if it was parsed. */
    struct tare_value *filter;
    char etag[TARE__ETAG_SIZE];
};

/** Takes `value`, also when it fails. */
enum tare_status tare__profile_adopt(struct tare_value *value, struct tare_profile **profile,
                                     const char **reason);
/** tare_profile_lead(), also of a summary. */
int64_t tare__lead(const struct tare_value *profile, enum tare_wait which, const char *cover);

#endif
