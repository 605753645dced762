/* The stock waits and the precise ones, timed on the mtime of QEMU's `virt`. */
#include <nuttx/wdog.h>
#include <time.h>
#include <unistd.h>

#include "tare_constants.h"
#include "tare_precise.h"

#define COUNT (*(volatile uint32_t *)0x0200BFF8)
#define COUNTS_PER_USEC 10
#define PUT(byte) ((void)!write(STDOUT_FILENO, &(char){byte}, 1))
#define YIELD() ((void)0)
#include "../../timed_waits.h"

static void on_wdog(wdparm_t unused)
{
    (void)unused;
    finish(NULL);
}

#ifdef CONFIG_HRTIMER
static uint64_t on_hrtimer(const hrtimer_t *timer, uint64_t due_ns)
{
    (void)timer;
    (void)due_ns;
    finish(NULL);
    return 0;
}
#endif

int main(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    for (int i = 0; i < WAITS; i++) {
        static struct wdog_s wdog;
        uint32_t usec = 200 + random_below(2000);
        const struct timespec span = {.tv_nsec = (long)usec * 1000};
        TIME("nanosleep", usec, (clock_nanosleep(CLOCK_MONOTONIC, 0, &span, NULL), finish(NULL)));
        TIME("wd_start", usec, wd_start(&wdog, USEC2TICK(usec), on_wdog, 0));
#ifdef CONFIG_HRTIMER
        static hrtimer_t hrtimer;
        TIME("hrtimer", usec,
             hrtimer_start(&hrtimer, on_hrtimer, usec * (uint64_t)1000, HRTIMER_MODE_REL));
#endif
        time_precise_waits(usec);
    }
    return 0;
}
