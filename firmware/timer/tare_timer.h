/* A small timer service for bare metal, which is never early.
 *
 * A request is counted from the first instruction of the call, rounded up to the hardware tick, and
 * given one tick more because the current one is partly gone. What is left is overhead, and that is
 * what tare_clock_adjust() takes off. Durations are in the clock's units; callbacks run in the
 * interrupt. Nothing here allocates: timers belong to the caller.
 *
 * Interrupts may be masked for less than three quarters of the counter's wrap: 196 ms on the AVR
 * port. After longer, the clock loses a wrap and the timers that are set are late by as much.
 * Callbacks count as masked. */
#ifndef TARE_TIMER_H
#define TARE_TIMER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A free-running counter with one compare interrupt, whose handler calls tare_clock_expire(). */
struct tare_counter {
    uint32_t hz;          /* Of the units that callers use. */
    uint32_t tick_hz;     /* Of the counter; at most 100 MHz. */
    uint32_t mask;        /* Its highest value. */
    uint8_t margin_ticks; /* The compare works only if it is more than this far ahead. */
    uint8_t arm_ticks;    /* About how long arming takes; 0 will do. Only short waits gain. */
    uint32_t (*read)(void);
    /** Interrupts when the counter becomes `ticks & mask`, and drops a pending interrupt. */
    void (*arm)(uint32_t ticks);
    /** Rounds up, and is exact for whole seconds. Never gets more than 16 seconds' worth. */
    uint32_t (*to_ticks)(uint32_t units);
};

/** Fill in `callback` and `argument`; the rest is the service's. */
struct tare_timer {
    void (*callback)(void *argument);
    void *argument;
    struct tare_timer *next;
    uint32_t fire_ticks;
    uint32_t rest;      /* Of a long wait, still to go after fire_ticks. */
    uint32_t taken_off; /* The adjustment that it was set with. */
};

struct tare_clock {
    const struct tare_counter *counter;
    struct tare_timer *head;
    bool armed_for_head;
    uint32_t ticks; /* The last reading, extended to 32 bits. */
    uint16_t adjust_set, adjust_sleep;
};

/** A series of deadlines that does not drift, even where a unit is no whole number of ticks. */
struct tare_schedule {
    uint32_t base_ticks;
    uint32_t offset; /* Under one second. */
};

struct tare_periodic_timer {
    struct tare_timer timer;
    struct tare_schedule schedule;
    struct tare_clock *clock;
    uint32_t period;
    bool (*callback)(void *argument);
    void *argument;
};

/** The counter must be running, and outlive the clock. */
void tare_clock_init(struct tare_clock *clock, const struct tare_counter *counter);
/** Takes TARE_<CLOCK>_ADJUST_SET and _ADJUST_SLEEP. They stay variables, so that the code that was
 *  measured is the code that ships. */
void tare_clock_adjust(struct tare_clock *clock, uint16_t set, uint16_t sleep);
/** The counter, extended to 32 bits. */
uint32_t tare_clock_ticks(struct tare_clock *clock);
void tare_clock_expire(struct tare_clock *clock);

/** Restarts the timer if it is already set on this clock. */
void tare_timer_set(struct tare_clock *clock, struct tare_timer *timer, uint32_t duration);
/** False if it was not set. */
bool tare_timer_cancel(struct tare_clock *clock, struct tare_timer *timer);
/** Where it cannot idle, it spins, and leaves the mask as it was. */
void tare_sleep(struct tare_clock *clock, uint32_t duration);

/* Absolute waits take no adjustment: the constants include the cost of arming, which a fixed
 * deadline does not pay. They are late by the cost of the interrupt, and never drift. */

/** Starts counting from now. */
void tare_schedule_start(struct tare_clock *clock, struct tare_schedule *schedule);
/** Sleeps until `period` after the schedule's last deadline. */
void tare_sleep_next(struct tare_clock *clock, struct tare_schedule *schedule, uint32_t period);
/** Calls back every period, until the callback returns false or `periodic->timer` is cancelled. If
 *  the callback itself cancels or restarts it, its result is ignored. */
void tare_periodic_start(struct tare_clock *clock, struct tare_periodic_timer *periodic,
                         uint32_t period, bool (*callback)(void *argument), void *argument);

/* The board supplies these. */

/** Masks interrupts, and returns what tare_cpu_unlock() needs to put them back as they were:
 *  one value if they were masked, and another if not. */
unsigned tare_cpu_lock(void);
void tare_cpu_unlock(unsigned key);
/** With interrupts masked: waits for one, lets it run, and masks them again. */
void tare_cpu_idle(void);

/** Takes the key of the lock that is held. False in an interrupt, and if interrupts were masked
 *  before the lock: tare_cpu_idle() would let others in there, or never end. */
static inline bool tare_cpu_can_idle(unsigned key)
{
#if defined __ARM_ARCH_PROFILE && __ARM_ARCH_PROFILE == 'M' /* A handler runs unmasked. */
    unsigned exception;
    __asm__("mrs %0, ipsr" : "=r"(exception));
    if (exception)
        return false;
#endif
    const unsigned key_when_masked = tare_cpu_lock();
    tare_cpu_unlock(key_when_masked);
    return key != key_when_masked;
}

#ifdef __cplusplus
}
#endif

#endif
