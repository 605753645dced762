/* More for an application that times waits: see timed_waits.h. */
#include "timed_waits.h"

#define TIME_SLEEP(kind, usec) TIME(kind, usec, (tare_precise_sleep(usec), finish(NULL)))

/* A line with a name and a value. */
static void check(const char *name, uint32_t value)
{
    for (; *name; name++)
        PUT(*name);
    print(value);
    PUT('\n');
}

#if TARE_PRECISE_TIMERS
static volatile uint32_t links;

static void set_again(void *timer)
{
    links++;
    tare_precise_set(timer, 0, set_again, timer);
}

/* It returns only if the callbacks leave the task some time. */
static void check_a_chain_that_never_pauses(void)
{
    static struct tare_precise_timer timer;
    set_again(&timer);
    while (links < 50) {
    }
    check("chain_cancelled", tare_precise_cancel(&timer));
}
#endif
