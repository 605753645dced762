#include "adjust.h"

#include <string.h>

const char *const tare_adjust_names[] = {"set", "sleep", "clock_start", NULL};

bool tare_adjust_equal(struct tare_adjusts a, struct tare_adjusts b)
{
    return memcmp(a.parts, b.parts, sizeof a.parts) == 0;
}

int64_t tare_adjust_total(struct tare_adjusts adjust, enum tare_metric wait, bool cold)
{
    return tare_or_zero(adjust.set) + (wait == TARE_SLEEP ? tare_or_zero(adjust.sleep) : 0) +
           (cold ? tare_or_zero(adjust.clock_start) : 0);
}

bool tare_adjust_within(struct tare_adjusts a, struct tare_adjusts b)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        for (int cold = 0; cold < 2; cold++)
            if (tare_adjust_total(a, wait, cold) > tare_adjust_total(b, wait, cold))
                return false;
    return true;
}

struct tare_adjusts tare_adjust_of_totals(int64_t set, int64_t sleep_total, int64_t clock_start)
{
    if (set != TARE_UNMEASURED)
        set = tare_lesser(set, sleep_total);
    int64_t sleep = sleep_total == TARE_UNMEASURED ? sleep_total : sleep_total - tare_or_zero(set);
    return (struct tare_adjusts){.set = set, .sleep = sleep, .clock_start = clock_start};
}

/* A total is known only if the part that is particular to it is. */
static int64_t known_total(struct tare_adjusts adjust, enum tare_metric wait, bool cold)
{
    bool known = cold ? adjust.clock_start != TARE_UNMEASURED &&
                            (wait == TARE_SET || adjust.sleep != TARE_UNMEASURED)
                      : adjust.parts[wait] != TARE_UNMEASURED;
    return known ? tare_adjust_total(adjust, wait, cold) : TARE_UNMEASURED;
}

static int64_t least_total(struct tare_adjusts a, struct tare_adjusts b, enum tare_metric wait,
                           bool cold)
{
    return tare_lesser(known_total(a, wait, cold), known_total(b, wait, cold));
}

struct tare_adjusts tare_adjust_least(struct tare_adjusts a, struct tare_adjusts b)
{
    struct tare_adjusts least = tare_adjust_of_totals(
        least_total(a, b, TARE_SET, false), least_total(a, b, TARE_SLEEP, false), TARE_UNMEASURED);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        int64_t cold = least_total(a, b, wait, true);
        if (cold != TARE_UNMEASURED)
            least.clock_start = tare_lesser(
                least.clock_start, tare_greater(0, cold - tare_adjust_total(least, wait, false)));
    }
    return least;
}
