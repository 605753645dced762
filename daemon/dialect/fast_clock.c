#include "fast_clock.h"

#define FAST_PERCENT 5

bool fast_clock_proved(struct elapsed elapsed)
{
    return elapsed.board_ns > elapsed.host_ns + elapsed.host_ns * FAST_PERCENT / 100;
}

void fast_clock_judge(struct elapsed elapsed, struct tare_profile *result)
{
    if (result->origin != TARE_HARDWARE || !fast_clock_proved(elapsed))
        return;
    result->status = TARE_REJECTED;
    result->verification.service_fault = true;
    tare_text_format(result->reason, sizeof result->reason,
                     "the board's clock is fast, so every wait ends early: it counted %.3f s in "
                     "%.3f s of the host's. Most likely the build states too low a CPU rate "
                     "(F_CPU), or the firmware changes the timer's prescaler. If this is a "
                     "simulator, give the unit that --origin",
                     (double)elapsed.board_ns / 1e9, (double)elapsed.host_ns / 1e9);
}
