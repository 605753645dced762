/* Two timers at once, the second swept past the first in steps of a microsecond. Like the example,
 * it prints each request and holds PB0 high while it waits. */
#include <avr/io.h>
#include <stdlib.h>

#include "tare_board.h"
#include "tare_constants.h"

#define GAP_USEC 260

static volatile bool fired, other_fired;
static uint8_t other_turns;

static void spin(uint8_t turns)
{
    while (turns--)
        __asm__ volatile("");
}

static void print(const char *text)
{
    while (*text)
        tare_board_put(*text++);
    tare_board_drain();
}

static void on_timer(void *unused)
{
    PORTB &= (uint8_t)~_BV(PB0);
    (void)unused;
    fired = true;
}

static void on_other(void *unused)
{
    (void)unused;
    spin(other_turns);
    other_fired = true;
}

/* The other timer is set before ours, or after it, or is set and then cancelled. */
enum order {
    SET_BEFORE,
    SET_AFTER,
    CANCELLED,
    SLEEP,
    ORDERS
};

static void try_once(struct tare_clock *clock, enum order order, uint16_t usec, int16_t gap_usec)
{
    static struct tare_timer timer = {.callback = on_timer}, other = {.callback = on_other};
    char digits[6];
    print(order == SLEEP ? "sleep " : "set ");
    print(utoa(usec, digits, 10));
    print("\n");

    other_turns = (uint8_t)(random() % 40);
    uint8_t turns = (uint8_t)(random() % 22);
    fired = other_fired = false;
    if (order != SET_AFTER)
        tare_timer_set(clock, &other, usec + gap_usec);
    spin(turns);
    if (order == SLEEP) {
        PORTB |= _BV(PB0);
        tare_sleep(clock, usec);
        PORTB &= (uint8_t)~_BV(PB0);
        fired = true;
    } else {
        PORTB |= _BV(PB0);
        tare_timer_set(clock, &timer, usec);
    }
    if (order == SET_AFTER)
        tare_timer_set(clock, &other, usec + gap_usec);
    if (order == CANCELLED && tare_timer_cancel(clock, &other))
        other_fired = true;
    unsigned key = tare_cpu_lock();
    while (!fired || !other_fired)
        tare_cpu_idle();
    tare_cpu_unlock(key);
}

int main(void)
{
    tare_board_init();
    struct tare_clock *clock = tare_board_clock(0, NULL);
    tare_clock_adjust(clock, TARE_USEC_ADJUST_SET, TARE_USEC_ADJUST_SLEEP);
    for (int16_t gap_usec = -GAP_USEC; gap_usec <= GAP_USEC; gap_usec++)
        for (int i = 0; i < 2 * ORDERS; i++)
            try_once(clock, i % ORDERS, 400 + (uint16_t)(random() % 8), gap_usec);
    print("done\n");
    tare_cpu_lock();
    __asm__ volatile("sleep");
}
