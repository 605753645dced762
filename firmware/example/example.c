/* An application with its constants baked in. It prints each request, then holds PB0 high from the
 * call until the timer is served, so that a logic analyser shows how late that really is. */
#include <avr/io.h>
#include <stdlib.h>

#include "tare_board.h"
#include "tare_constants.h"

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
    static struct tare_timer timer = {.callback = on_timer};
    fired = false;
    PORTB |= _BV(PB0);
    tare_timer_set(clock, &timer, usec);

    unsigned key = tare_cpu_lock();
    while (!fired)
        tare_cpu_idle();
    tare_cpu_unlock(key);
}

static void time_sleep(struct tare_clock *clock, uint16_t usec)
{
    PORTB |= _BV(PB0);
    tare_sleep(clock, usec);
    PORTB &= (uint8_t)~_BV(PB0);
}

int main(void)
{
    tare_board_init();
    struct tare_clock *clock = tare_board_clock(0, NULL);
    tare_clock_adjust(clock, TARE_USEC_ADJUST_SET, TARE_USEC_ADJUST_SLEEP);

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
