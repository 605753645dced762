/* Callbacks wake from a spare hardware alarm. The SDK's pool can be full, and can call an alarm
 * back after it was cancelled. */
#include "tare_precise.h"

#include "hardware/irq.h"
#include "hardware/sync.h"
#include "pico/time.h"

/* The lock is Peterson's, and each core's depth of nesting is its flag. A spin lock of the SDK's
 * would have to be claimed first, and a core that polls the time could keep it from the other. */
static volatile unsigned depths[2], yielding_core;

unsigned tare_precise_port_lock(void)
{
    const unsigned key = save_and_disable_interrupts(), core = get_core_num();
    if (depths[core]++ == 0) {
        __dmb();
        yielding_core = core;
        __dmb();
        while (depths[core ^ 1] && yielding_core == core)
            tight_loop_contents();
        __dmb();
    }
    return key;
}

void tare_precise_port_unlock(unsigned key)
{
    __dmb();
    depths[get_core_num()]--;
    restore_interrupts(key);
}

static unsigned alarm_number;
static uint32_t alarm_bit; /* 0 until it is claimed. */

void tare_pico_disarm(void)
{
    timer_hw->armed = alarm_bit;
    timer_hw->intr = alarm_bit;
}

void tare_pico_arm(uint32_t usec)
{
    timer_hw->intr = alarm_bit;
    timer_hw->alarm[alarm_number] = usec;
}

/* The core clears the interrupt, since it always arms or disarms the alarm. */
void tare_precise_port_init(void)
{
    const unsigned key = tare_precise_port_lock();
    if (!alarm_bit) {
        alarm_number = (unsigned)hardware_alarm_claim_unused(true);
        alarm_bit = 1U << alarm_number;
        irq_set_exclusive_handler(hardware_alarm_get_irq_num(alarm_number), tare_precise_expire);
        irq_set_enabled(hardware_alarm_get_irq_num(alarm_number), true);
        hw_set_bits(&timer_hw->inte, alarm_bit);
    }
    tare_precise_port_unlock(key);
}

/* Interrupts were masked if masking them changes nothing. */
bool tare_pico_can_block(void)
{
    const uint32_t before = save_and_disable_interrupts(), masked = save_and_disable_interrupts();
    restore_interrupts(before);
    uint32_t base_priority = 0;
#if __ARM_ARCH_ISA_THUMB == 2
    __asm__ volatile("mrs %0, basepri" : "=r"(base_priority));
#endif
    return before != masked && !base_priority && !__get_current_exception();
}

static int64_t wake(alarm_id_t id, void *unused)
{
    (void)id;
    (void)unused;
    __sev();
    return 0;
}

/* It wakes as sleep_us() does, but with no lead of the SDK's. So the lead that it needs is the one
 * that the SDK needs too. If the pool is full, the caller spins. */
void tare_precise_port_sleep(uint32_t usec)
{
    absolute_time_t until = make_timeout_time_us(usec);
    if (add_alarm_at(until, wake, NULL, false) > 0)
        while (!time_reached(until))
            __wfe();
}
