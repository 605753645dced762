/* What the shell and the dashboard say of a profile: how far to trust it, how to wait, and what to
 * call its figures. */
#ifndef TARE_ADVICE_H
#define TARE_ADVICE_H

#include "profile_json.h"

/** tare_profile_to_json(), with `advice` and `labels`. Neither is stored or exported. */
cJSON *tare_advised_to_json(const struct tare_profile *profile);

#endif
