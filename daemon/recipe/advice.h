/* What the shell and the dashboard say of a profile: how far to trust it, how to wait, and what to
 * call its figures. */
#ifndef TARE_ADVICE_H
#define TARE_ADVICE_H

#include "profile.h"
#include "profile_json.h"

/** tare_profile_to_json(), with `advice` and `labels`. Neither is stored or exported. */
cJSON *tare_advised_to_json(const struct tare_profile *profile);

/* A profile's figures as sentences, without their full stops. Pure. */

/** Whether its constants can be trusted, and how late they are or why not. */
struct tare_finding {
    char title[TARE_NOTE_SIZE], grounds[2 * TARE_NOTE_SIZE];
} tare_finding_of(const struct tare_profile *profile);

struct tare_sentence {
    char text[TARE_NOTE_SIZE];
} tare_model_words(const struct tare_model *model);

#endif
