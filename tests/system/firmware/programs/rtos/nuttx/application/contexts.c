/* Precise waits with no calibration, where they may not block, in a task that is deleted, and
 * across hours. A check prints its name and its value. */
#include <nuttx/wdog.h>
#include <unistd.h>

#include "tare_precise.h"

#define COUNT (*(volatile uint32_t *)0x0200BFF8)
#define COUNTS_PER_USEC 10
#define PUT(byte) ((void)!write(STDOUT_FILENO, &(char){byte}, 1))
#define YIELD() ((void)0)
#include "../../checks.h"

#define SLEEP_USEC 3000

static struct wdog_s wdog;
static volatile bool interrupted;

void standin_early_boot(void)
{
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    TIME_SLEEP("boot", SLEEP_USEC);
}

static void sleep_in_handler(wdparm_t unused)
{
    (void)unused;
    TIME_SLEEP("handler", SLEEP_USEC);
    interrupted = true;
}

static void where_it_may_not_block(void)
{
    const irqstate_t state = enter_critical_section();
    wd_start(&wdog, 0, sleep_in_handler, 0);
    TIME_SLEEP("masked", SLEEP_USEC);
    check("still_masked", !interrupted && !enter_critical_section());
    leave_critical_section(state);
    while (!interrupted) {
    }

    standin_is_idle = true;
    TIME_SLEEP("idle", SLEEP_USEC);
    standin_is_idle = false;
}

static void sleep_often(void)
{
    tare_precise_sleep(SLEEP_USEC / 2);
}

int main(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    uint32_t left_on_stack = 0;
    for (uint32_t usec = 20; usec < SLEEP_USEC; usec += 17)
        left_on_stack += !standin_run_and_delete(sleep_often, usec);
    check("left_on_stack", left_on_stack);

    for (int i = 0; i < WAITS; i++)
        time_precise_waits(200 + random_below(SLEEP_USEC));
    tare_precise_init(100, 100);
    TIME_SLEEP("baked", SLEEP_USEC);
    where_it_may_not_block();
    check_a_chain_that_never_pauses();

#ifdef CONFIG_SCHED_TICKLESS /* QEMU would not skip the ticks. */
    struct tare_precise_schedule schedule;
    tare_precise_start(&schedule);
    standin_skip_to(clock_systime_ticks() + USEC2TICK(3 * 3600000000LL + 50000));
    check("missed", tare_precise_next(&schedule, 100000));
#endif
    return 0;
}
