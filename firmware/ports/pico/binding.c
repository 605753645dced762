/* Timers are tare's own service on a spare hardware alarm. The SDK's pool can be full, and can call
 * an alarm back after it was cancelled. */
#include "tare_precise_port.h"

#include <stddef.h>

#include "hardware/sync.h"
#include "pico/time.h"

static struct tare_clock service;
static unsigned alarm_number;

unsigned tare_cpu_lock(void)
{
    return save_and_disable_interrupts();
}

void tare_cpu_unlock(unsigned key)
{
    restore_interrupts(key);
}

void tare_cpu_idle(void)
{
    __wfi();
    restore_interrupts(0);
    save_and_disable_interrupts();
}

static uint32_t read_timer(void)
{
    return time_us_32();
}

static void arm_alarm(uint32_t at_usec)
{
    uint64_t now_usec = time_us_64();
    int32_t ahead_usec = (int32_t)(at_usec - (uint32_t)now_usec);
    if (ahead_usec > 0) /* The service sees for itself that it missed. */
        hardware_alarm_set_target(alarm_number,
                                  from_us_since_boot(now_usec + (uint32_t)ahead_usec));
}

static uint32_t unchanged(uint32_t usec)
{
    return usec;
}

static void expire(unsigned number)
{
    (void)number;
    tare_clock_expire(&service);
}

void tare_precise_port_init(void)
{
    static const struct tare_counter timer = {.hz = 1000000,
                                              .tick_hz = 1000000,
                                              .mask = UINT32_MAX,
                                              .arm_ticks = 2,
                                              .read = read_timer,
                                              .arm = arm_alarm,
                                              .to_ticks = unchanged};
    if (service.counter)
        return;
    alarm_number = (unsigned)hardware_alarm_claim_unused(true);
    hardware_alarm_set_callback(alarm_number, expire);
    tare_clock_init(&service, &timer);
}

void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument)
{
    timer->callback = callback;
    timer->argument = argument;
    tare_timer_set(&service, timer, usec);
}

void tare_precise_port_cancel(tare_precise_port_timer *timer)
{
    tare_timer_cancel(&service, timer);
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
