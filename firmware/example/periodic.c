/* A callback every millisecond, while the processor sleeps. PB1 rises at the start and each
 * callback toggles PB0, so that a logic analyser shows how late they are. With PRECISE defined it
 * is a precise timer, and else the timer service's own. */
#include <avr/io.h>
#include <stddef.h>

#include "tare_board.h"

#ifdef PRECISE
#include "tare_constants.h"
#include "tare_precise.h"
#endif

#define PERIOD_USEC 1000
#define PERIODS 2400

static volatile uint16_t periods;

#ifdef PRECISE
static struct tare_precise_timer timer;

static void on_period(void *unused)
{
    PINB = _BV(PB0);
    (void)unused;
    if (++periods == PERIODS)
        tare_precise_cancel(&timer);
}

static void start(void)
{
    static struct tare_precise_schedule schedule;
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    tare_precise_pace(&schedule, PERIOD_USEC, 1, TARE_SKIP);
    PORTB |= _BV(PB1);
    tare_precise_start(&schedule);
    tare_precise_every(&timer, &schedule, on_period, NULL);
}
#else
static bool on_period(void *unused)
{
    PINB = _BV(PB0);
    (void)unused;
    return ++periods < PERIODS;
}

static void start(void)
{
    static struct tare_periodic_timer timer;
    struct tare_clock *clock = tare_board_clock(0, NULL);
    PORTB |= _BV(PB1);
    tare_periodic_start(clock, &timer, PERIOD_USEC, on_period, NULL);
}
#endif

int main(void)
{
    tare_board_init();
    DDRB |= _BV(PB1);
    start();

    const unsigned key = tare_cpu_lock();
    while (periods < PERIODS)
        tare_cpu_idle();
    tare_cpu_unlock(key);

    for (const char *text = "done\n"; *text; text++)
        tare_board_put(*text);
    tare_board_drain();
    tare_cpu_lock();
    __asm__ volatile("sleep"); /* For good: interrupts are off. */
}
