/* An application with its constants baked in. It prints each request, then holds PB0 high from the
 * call until the timer is served, so that a logic analyser shows how late that really is.
 * With PRECISE defined it makes precise waits, and else the timer service's own, adjusted. */
#include <avr/io.h>
#include <stdlib.h>

#include "tare_board.h"
#include "tare_constants.h"

#ifdef PRECISE
#include "tare_precise.h"
#endif

#define REQUESTS 2400
#define SHORTEST_USEC 300
#define LONGEST_USEC 5000

static volatile bool fired;

static void print(const char *text)
{
    while (*text)
        tare_board_put(*text++);
}

static void announce(const char *kind, uint16_t usec)
{
    char digits[6];
    print(kind);
    print(utoa(usec, digits, 10));
    print("\n");
    tare_board_drain();
}

static void wait_for_random_phase(void)
{
    for (uint8_t turns = (uint8_t)random() % 64 + 1; turns; turns--)
        __asm__ volatile(""); /* Three cycles a turn, and the tick is 64. */
}

static void on_timer(void *unused)
{
    PORTB &= (uint8_t)~_BV(PB0);
    (void)unused;
    fired = true;
}

static void time_set(struct tare_clock *clock, uint16_t usec)
{
    fired = false;
#ifdef PRECISE
    static struct tare_precise_timer timer;
    (void)clock;
    PORTB |= _BV(PB0);
    tare_precise_set(&timer, usec, on_timer, NULL);
#else
    static struct tare_timer timer = {.callback = on_timer};
    PORTB |= _BV(PB0);
    tare_timer_set(clock, &timer, usec);
#endif

    unsigned key = tare_cpu_lock();
    while (!fired)
        tare_cpu_idle();
    tare_cpu_unlock(key);
}

static void time_sleep(struct tare_clock *clock, uint16_t usec)
{
    PORTB |= _BV(PB0);
#ifdef PRECISE
    (void)clock;
    tare_precise_sleep(usec);
#else
    tare_sleep(clock, usec);
#endif
    PORTB &= (uint8_t)~_BV(PB0);
}

int main(void)
{
    tare_board_init();
    struct tare_clock *clock = tare_board_clock(0, NULL);
#ifdef PRECISE
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
#else
    tare_clock_adjust(clock, TARE_USEC_ADJUST_SET, TARE_USEC_ADJUST_SLEEP);
#endif

    for (uint16_t i = 0; i < REQUESTS; i++) {
        uint16_t usec = SHORTEST_USEC + (uint16_t)(random() % (LONGEST_USEC - SHORTEST_USEC + 1));
        announce(i % 2 ? "sleep " : "set ", usec);
        wait_for_random_phase();
        if (i % 2)
            time_sleep(clock, usec);
        else
            time_set(clock, usec);
    }
    print("done\n");
    tare_board_drain();

    tare_cpu_lock();
    __asm__ volatile("sleep"); /* For good: interrupts are off. */
}
