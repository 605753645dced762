/* The word that was probably meant. */
#ifndef TARE_SUGGEST_H
#define TARE_SUGGEST_H

#include <stddef.h>

/** Set `typed`, offer each candidate, and read `best`: NULL if none is near. */
struct cli_guess {
    const char *typed;
    const char *best;
    size_t distance;
};

/** Borrows the candidate. Of two that are equally near, the first stays. */
void cli_guess_offer(struct cli_guess *guess, const char *candidate);

#endif
