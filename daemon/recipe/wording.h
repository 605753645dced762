/* A profile's figures as sentences, without their full stops. Pure. */
#ifndef TARE_WORDING_H
#define TARE_WORDING_H

#include "profile.h"

/** Whether its constants can be trusted, and how late they are or why not. */
struct tare_finding {
    char title[TARE_NOTE_SIZE], grounds[2 * TARE_NOTE_SIZE];
} tare_finding_of(const struct tare_profile *profile);

struct tare_sentence {
    char text[TARE_NOTE_SIZE];
} tare_model_words(const struct tare_model *model);

#endif
