/* Finds a board whose clock is fast, which its own stopwatch cannot see. A board does its work
 * between the host's request and the reply, so it cannot count more time than the host did. Delay
 * on the link or in the host only adds to the host's time, and so never accuses a good board. */
#ifndef TARE_FAST_CLOCK_H
#define TARE_FAST_CLOCK_H

#include "profile.h"

/** What each side counted, from a request to its reply. */
struct elapsed {
    int64_t board_ns, host_ns;
};

/** Whether the board is over 5 % fast. No oscillator is that far off: the rate is a wrong one. */
bool fast_clock_proved(struct elapsed elapsed);
/** Rejects a result from hardware, if that is proved. */
void fast_clock_judge(struct elapsed elapsed, struct tare_profile *result);

#endif
