/* Sleeps where nothing may block. It prints each request, and holds PB0 high while it waits. */
#include "standin.h"
#include "tare_precise.h"

static volatile bool fired;

static void pulse(uint32_t us)
{
    gpio_set(GPIO_PIN(1, 0));
    tare_precise_sleep(us);
    gpio_clear(GPIO_PIN(1, 0));
}

__attribute__((constructor)) static void before_the_scheduler(void)
{
    DDRB |= _BV(PB0);
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    pulse(300000);
}

static void in_an_interrupt(void *unused)
{
    (void)unused;
    pulse(2000);
    fired = true;
}

int main(void)
{
    standin_print("constructor 300000\nfirst 100\ninterrupt 2000\nmasked 600000\n");
    pulse(100); /* ztimer has reset the counter since, and may have stopped it. */

    static ztimer_t timer = {.callback = in_an_interrupt};
    ztimer_set(ZTIMER_USEC, &timer, 1000);
    while (!fired) {
    }

    const unsigned key = irq_disable();
    pulse(600000);
    const bool is_masked = !irq_is_enabled();
    irq_restore(key);

    standin_print("thread 2000\n");
    pulse(2000);
    standin_print(is_masked && standin.blocks == 1 ? "done\n" : "wrong\n");
    return 0;
}
