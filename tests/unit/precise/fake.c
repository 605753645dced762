#include "fake.h"

#include "chance.h"
#include "unit.h"

#define COUNT_MASK (UINT64_MAX >> (64 - TARE_PRECISE_BITS))
#define NEVER INT64_MAX

struct fake fake;

static int64_t wake_ns = NEVER;
static bool locked, in_interrupt, steady;

int64_t fake_between(int64_t low, int64_t high)
{
    return low + (int64_t)(chance_bits() % (uint64_t)(high - low + 1));
}

static bool one_in(int times)
{
    return times && fake_between(1, times) == 1;
}

static uint64_t counts_at(int64_t ns)
{
    return (uint64_t)(ns / NS_PER_S * TARE_PRECISE_HZ + ns % NS_PER_S * TARE_PRECISE_HZ / NS_PER_S);
}

static int64_t late_ns(void)
{
    return fake_between(fake.least_late_ns, fake.most_late_ns);
}

#ifdef WAKES_SYSTEM
static void (*on_wake)(void *);
#endif

static void interrupt(void)
{
    wake_ns = NEVER;
    fake.wakes++;
    in_interrupt = true;
#ifdef WAKES_SYSTEM
    on_wake(NULL);
#elif TARE_PRECISE_TIMERS
    tare_precise_expire();
#endif
    in_interrupt = false;
}

void fake_pass(int64_t ns)
{
    const int64_t end_ns = fake.now_ns + ns;
    while (!locked && !in_interrupt && wake_ns <= end_ns) {
        if (wake_ns > fake.now_ns) {
            fake.outside_ns += wake_ns - fake.now_ns;
            fake.now_ns = wake_ns;
        }
        interrupt();
    }
    if (end_ns > fake.now_ns)
        fake.now_ns = end_ns;
}

void fake_steady(void)
{
    steady = true;
}

uint64_t tare_precise_port_count(void)
{
    const bool steps_back = !steady && one_in(fake.step_back_one_in);
    fake_pass(fake_between(1, READ_NS));
    uint64_t count = counts_at(fake.now_ns);
    if (steps_back)
        count -= (uint64_t)fake_between(
            1, (int64_t)1 << fake_between(0, TARE_MIN(TARE_PRECISE_BITS - 5, 24)));
    if (!locked && !in_interrupt && one_in(fake.preempt_one_in))
        fake_pass(fake_between(0, fake.longest_preemption_ns));
    steady = steps_back;
    return count & COUNT_MASK;
}

void tare_precise_port_sleep(uint32_t usec)
{
    assert_false(locked || in_interrupt);
    fake.sleeps++;
    fake_pass(TARE_MAX(usec * US + late_ns(), US));
}

#if TARE_PRECISE_TIMERS
unsigned tare_precise_port_lock(void)
{
    const bool was_locked = locked;
    locked = true;
    return was_locked;
}

void tare_precise_port_unlock(unsigned key)
{
    locked = key;
}
#endif

#ifdef WAKES_SYSTEM
void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument)
{
    assert_true(locked && !argument);
    *timer = true;
    on_wake = callback;
    wake_ns = fake.now_ns + TARE_MAX(usec * US + late_ns(), US);
}

void tare_precise_port_cancel(tare_precise_port_timer *timer)
{
    assert_true(locked);
    *timer = false;
    wake_ns = NEVER;
}
#elif TARE_PRECISE_TIMERS
/* As in hardware, a count that has just passed comes a wrap later. */
void fake_arm(uint64_t count)
{
    assert_true(locked);
    fake.now_ns += fake_between(1, READ_NS);
    const uint64_t ahead = ((count - counts_at(fake.now_ns) - 1) & COUNT_MASK) + 1;
    const double ahead_ns = (double)ahead * NS_PER_S / TARE_PRECISE_HZ;
    wake_ns = ahead_ns > 1e17 ? NEVER : fake.now_ns + (int64_t)ahead_ns + TARE_MAX(late_ns(), 0);
}

bool fake_can_block(void)
{
    return !locked && !in_interrupt;
}
#endif

#ifdef WAKES_SMALL
uint16_t fake_time(uint32_t *high)
{
    assert_true(locked);
    fake.now_ns += fake_between(1, READ_NS);
    *high = (uint32_t)(counts_at(fake.now_ns) >> 16) - 100; /* So that it wraps too. */
    return (uint16_t)counts_at(fake.now_ns);
}

void fake_disarm(void)
{
    wake_ns = NEVER;
}

void fake_let_in(void)
{
    assert_true(in_interrupt);
    if (fake.on_let_in)
        fake.on_let_in();
}
#endif
