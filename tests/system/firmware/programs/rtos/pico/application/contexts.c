/* Precise waits with no calibration, where they may not block, beside the other core, and across
 * hours. A check prints its name and its value. */
#include "pico/time.h"
#include "tare_pico.h"

#define COUNT (*(volatile uint32_t *)0x40028018) /* The FPGA's. */
#define COUNTS_PER_USEC 25
#define PUT putchar_raw
#define YIELD __wfe
#include "../../checks.h"

static int64_t sleep_in_handler(alarm_id_t id, void *unused)
{
    (void)id;
    (void)unused;
    TIME_SLEEP("handler", 300);
    return 0;
}

static void where_it_may_not_block(void)
{
    add_alarm_in_us(20, sleep_in_handler, NULL, true);
    sleep_us(100);

    const uint32_t status = save_and_disable_interrupts();
    TIME_SLEEP("masked", 300);
    check("still_masked", save_and_disable_interrupts());
    restore_interrupts(status);

    __asm__ volatile("msr basepri, %0" ::"r"(0x80));
    TIME_SLEEP("base_priority", 300);
    __asm__ volatile("msr basepri, %0" ::"r"(0));
}

static unsigned key_of_core_1, turns_waited;

static void unlock_on_core_1(void)
{
    if (++turns_waited < 10)
        return;
    standin_core = 1;
    tare_precise_port_unlock(key_of_core_1);
    standin_core = 0;
}

static void while_core_1_holds_the_lock(void)
{
    static struct tare_precise_timer timer;
    const uint32_t status = save_and_disable_interrupts();
    standin_core = 1;
    key_of_core_1 = tare_precise_port_lock();
    tare_precise_now(); /* It takes the lock again, and must not give it up. */
    standin_core = 0;
    standin_while_spinning = unlock_on_core_1;
    tare_precise_cancel(&timer);
    restore_interrupts(status);
    check("turns_waited", turns_waited);
}

int main(void)
{
    stdio_init_all();
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    for (int i = 0; i < WAITS; i++)
        time_precise_waits(100 + random_below(500));
    where_it_may_not_block();
    while_core_1_holds_the_lock();
    check_a_chain_that_never_pauses();

    struct tare_precise_schedule schedule;
    tare_precise_start(&schedule);
    standin_skip(3 * 3600000000ULL);
    check("missed", tare_precise_next(&schedule, 10000));
    standin_reset();
    return 0;
}
