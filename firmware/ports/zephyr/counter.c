/* Waits on the counter that devicetree chooses. Its first alarm is the compare. */
#include "tare_precise_core.h"

#ifdef CONFIG_PM
#include <zephyr/pm/policy.h>
#endif
#if defined CONFIG_CLOCK_CONTROL_NRF && \
    DT_NODE_HAS_COMPAT(DT_CHOSEN(tare_counter), nordic_nrf_timer)
#define TARE_ON_NRF_TIMER
#include <zephyr/drivers/clock_control/nrf_clock_control.h>
#endif

#define TARE_CHANNEL 0
/* A longer sleep starts on the kernel's ticks, so an aborted thread's timer is soon free again. */
#define TARE_LONGEST_LOAN_USEC 20000

BUILD_ASSERT(!DT_PROP_OR(DT_CHOSEN(tare_counter), zli, 0),
             "tare: a zero-latency interrupt cannot wake a thread, so take zli off the counter");

/* A thread may be aborted at any moment, so it borrows these, and has nothing to give back: one is
 * free whenever its timer is not set. */
static struct tare_sleeper {
    struct tare_precise_timer timer;
    struct k_sem woken;
} sleepers[CONFIG_TARE_SLEEPERS];

static void on_alarm(const struct device *device, uint8_t channel, uint32_t count, void *unused)
{
    (void)device;
    (void)channel;
    (void)count;
    (void)unused;
    tare_precise_expire();
#ifdef CONFIG_TARE_PROBE
    tare_zephyr_after_alarm();
#endif
}

/* The core sees for itself if the count has passed. */
int tare_zephyr_arm(uint32_t count)
{
    const struct counter_alarm_cfg alarm = {
        .callback = on_alarm, .ticks = count, .flags = COUNTER_ALARM_CFG_ABSOLUTE};
    (void)counter_cancel_channel_alarm(TARE_ZEPHYR_COUNTER, TARE_CHANNEL);
    return counter_set_channel_alarm(TARE_ZEPHYR_COUNTER, TARE_CHANNEL, &alarm);
}

#ifdef TARE_ON_NRF_TIMER
#define TARE_CRYSTAL_TIMEOUT_MS 100

/* Without its crystal, an nRF's TIMER runs on an RC oscillator that may be fast by percents. */
static void hold_crystal(void)
{
    static struct onoff_client client;
    int result = -1;
    sys_notify_init_spinwait(&client.notify);
    (void)onoff_request(z_nrf_clock_control_get_onoff(CLOCK_CONTROL_NRF_SUBSYS_HF), &client);
    for (int ms = TARE_CRYSTAL_TIMEOUT_MS; ms && sys_notify_fetch_result(&client.notify, &result);
         ms--)
        k_busy_wait(1000);
    tare_zephyr_require(result >= 0, "tare: the high-frequency crystal did not start in %u ms\n",
                        TARE_CRYSTAL_TIMEOUT_MS);
}
#endif

void tare_zephyr_start_counter(void)
{
    const struct device *counter = TARE_ZEPHYR_COUNTER;
    tare_zephyr_require(device_is_ready(counter), "tare: the counter is not ready at priority %u\n",
                        CONFIG_TARE_INIT_PRIORITY);
    const uint32_t hz = counter_get_frequency(counter), top = counter_get_top_value(counter);
    tare_zephyr_require(hz == TARE_PRECISE_HZ, "tare: set CONFIG_TARE_COUNTER_HZ=%u\n", hz);
    tare_zephyr_require(top == TARE_MASK, "tare: set CONFIG_TARE_COUNTER_BITS=%u\n",
                        (uint32_t)__builtin_popcount(top));
    for (int i = 0; i < CONFIG_TARE_SLEEPERS; i++)
        k_sem_init(&sleepers[i].woken, 0, 1);
#ifdef CONFIG_PM
    /* In these states the counter may stop, and a wait would never end. */
    for (int state = PM_STATE_SUSPEND_TO_IDLE; state < PM_STATE_COUNT; state++)
        pm_policy_state_lock_get((enum pm_state)state, PM_ALL_SUBSTATES);
#endif
#ifdef TARE_ON_NRF_TIMER
    hold_crystal();
#endif
    (void)counter_start(counter);
    tare_zephyr_require(counter_is_counting_up(counter) && counter_get_num_of_channels(counter) &&
                            tare_zephyr_arm((tare_precise_port_count() + top / 2) & top) == 0,
                        "tare: the counter must count up, and take absolute alarms on channel %u\n",
                        TARE_CHANNEL);
}

static void wake(void *semaphore)
{
    k_sem_give(semaphore);
}

/* False if all are lent. No other thread runs between the loan and the wait, so none can take its
 * wake. The timeout is for a thread that an interrupt suspends just there. */
static bool sleep_on_alarm(uint32_t usec)
{
    const k_timeout_t timeout = K_TICKS(k_us_to_ticks_ceil32(2 * TARE_LONGEST_LOAN_USEC) + 3);
    struct tare_sleeper *sleeper = sleepers, *const end = sleepers + CONFIG_TARE_SLEEPERS;
    k_sched_lock();
    while (sleeper < end && sleeper->timer.is_set)
        sleeper++;
    if (sleeper < end) {
        (void)k_sem_take(&sleeper->woken, K_NO_WAIT); /* An aborted thread leaves its wake. */
        tare_wake_after(&sleeper->timer, usec, wake, &sleeper->woken);
        (void)k_sem_take(&sleeper->woken, timeout);
    }
    k_sched_unlock();
    return sleeper < end;
}

bool tare_zephyr_try_sleep(uint32_t usec)
{
    if (usec <= TARE_LONGEST_LOAN_USEC && sleep_on_alarm(usec))
        return true;
    /* The tick may have another oscillator, and k_sleep() adds up to one to what it is asked. */
    const uint32_t ticks = k_us_to_ticks_floor32(usec - usec / 8);
    if (ticks < 2)
        return sleep_on_alarm(usec);
    k_sleep(K_TICKS(ticks - 1));
    return true;
}
