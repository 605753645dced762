/* An ordinary application. It prints each request, and holds PB0 high while it waits. */
#include <stdlib.h>

#include "standin.h"

#ifndef SLEEP /* A test may put other calls first. */
#define START() (void)0
#define SLEEP(us) ztimer_sleep(ZTIMER_USEC, us)
#define SET(us) ztimer_set(ZTIMER_USEC, &timer, us)
#define TIMER ztimer_t timer = {.callback = on_timer}
#endif

static volatile bool fired, other_fired;

static void on_timer(void *unused)
{
    gpio_clear(GPIO_PIN(1, 0));
    (void)unused;
    fired = true;
}

static void on_other(void *unused)
{
    (void)unused;
    other_fired = true;
}

/* With another timer of other_us, unless that is 0. */
static void try_once(bool sleep, uint16_t us, uint16_t other_us)
{
    static TIMER;
    static ztimer_t other = {.callback = on_other};
    char digits[6];
    standin_print(other_us ? "overlapping-" : "lone-");
    standin_print(sleep ? "sleep " : "set ");
    standin_print(utoa(us, digits, 10));
    standin_print("\n");

    fired = sleep;
    other_fired = !other_us;
    if (other_us)
        ztimer_set(ZTIMER_USEC, &other, other_us);
    for (volatile uint8_t turns = (uint8_t)(random() % 16); turns; turns--) {
    }
    gpio_set(GPIO_PIN(1, 0));
    if (sleep) {
        SLEEP(us);
        gpio_clear(GPIO_PIN(1, 0));
    } else {
        SET(us);
    }
    while (!fired || !other_fired) {
    }
}

int main(void)
{
    START();
    for (uint16_t i = 0; i < 64; i++)
        try_once(i & 1, 800 + i / 2, 0);
    for (uint16_t i = 0; i < 600; i++)
        try_once(i & 1, 800, 700 + i / 2);
#ifdef MODULE_ZTIMER_MSEC
    standin_print("msec-sleep 3000\n");
    gpio_set(GPIO_PIN(1, 0));
    ztimer_sleep(ZTIMER_MSEC, 3);
    gpio_clear(GPIO_PIN(1, 0));
#endif
    standin_print("done\n");
    return 0;
}
