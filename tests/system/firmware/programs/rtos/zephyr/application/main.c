/* Zephyr's waits and the precise ones: after threads were aborted, among other sleepers, where they
 * may not block, in a loop, and across a long absence. */
#include "tare_zephyr.h"

#define COUNT MTIME
#define COUNTS_PER_USEC 10
#define PUT(byte) uart_poll_out(NULL, byte)
#define YIELD() ((void)0)
#include "../../checks.h"

#define SLEEP_USEC 3000
#define PERIODS 500
#define ABSENCE_S (TARE_PRECISE_TIMERS ? 60 : 3 * 3600) /* Each is many wraps. */

static struct k_thread others[CONFIG_TARE_SLEEPERS + 1];
static uint32_t others_usec;
static volatile bool interrupted;

static void sleep_often(void *first, void *second, void *third)
{
    (void)first, (void)second, (void)third;
    for (;;)
        tare_precise_sleep(others_usec);
}

static void start_others(uint32_t usec)
{
    others_usec = usec;
    for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
        others[i] = (struct k_thread){.entry = sleep_often, .priority = 5};
        standin_start(&others[i]);
    }
    k_sleep(K_TICKS(1));
}

/* Whatever they left on their stacks is then spoilt. */
static void abort_others(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
        k_thread_abort(&others[i]);
        for (size_t word = 0; word < ARRAY_SIZE(others[i].stack); word++)
            others[i].stack[word] = 0xA5A5A5A5;
    }
}

static void end_timer(struct k_timer *timer)
{
    finish(timer);
}

static void sleep_in_handler(struct k_timer *timer)
{
    (void)timer;
    TIME_SLEEP("handler", SLEEP_USEC);
    interrupted = true;
}

static void where_it_may_not_block(void)
{
    static K_TIMER_DEFINE(timer, sleep_in_handler, NULL);
    const unsigned key = irq_lock();
    k_timer_start(&timer, K_TICKS(1), K_NO_WAIT);
    TIME_SLEEP("masked", SLEEP_USEC);
    check("still_masked", !interrupted && !arch_irq_unlocked(irq_lock()));
    irq_unlock(key);
    while (!interrupted) {
    }
}

/* Its period is a tick, and its deadlines come a third of one after them. */
static void loop(void)
{
    struct tare_precise_schedule schedule;
    k_sleep(K_TICKS(1));
    k_busy_wait(TICK_USEC / 3);
    const uint32_t start = COUNT;
    tare_precise_start(&schedule);
    uint32_t spun = 0;
    for (int i = 0; i < PERIODS; i++) {
        tare_precise_next(&schedule, TICK_USEC);
        finish(NULL);
        spun += tare_precise_spun();
    }
    report("loop", start, PERIODS * TICK_USEC);
    check("loop_spun_usec", spun / PERIODS / (TARE_PRECISE_HZ / 1000000));

    tare_precise_start(&schedule);
    k_sleep(K_MSEC(ABSENCE_S * 1000 + 500));
    check("seconds_miscounted", tare_precise_next(&schedule, 1000000) - ABSENCE_S);
}

void application(void *first, void *second, void *third)
{
    static K_TIMER_DEFINE(timer, end_timer, NULL);
    (void)first, (void)second, (void)third;
#ifdef CONFIG_TARE_PROBE
    return;
#endif
    loop();
    for (uint32_t usec = 30; usec < SLEEP_USEC; usec += 97) {
        start_others(usec % 2 ? usec : 3600000000U);
        abort_others();
    }
    k_sleep(K_USEC(SLEEP_USEC));
    for (int i = 0; i < WAITS; i++) {
        const uint32_t usec = 100 + random_below(i % 10 ? SLEEP_USEC : 40000);
        TIME("timer", usec, k_timer_start(&timer, K_USEC(usec), K_NO_WAIT));
        TIME("padded", usec, k_timer_start(&timer, TARE_TIMER_USEC(usec), K_NO_WAIT));
        time_precise_waits(usec);
    }
    start_others(15000);
    for (int i = 0; i < WAITS; i++)
        TIME_SLEEP("crowded", 2500);
    abort_others();
    where_it_may_not_block();
#if TARE_PRECISE_TIMERS
    check_a_chain_that_never_pauses();
#endif
    standin_exit();
}
