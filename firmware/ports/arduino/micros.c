/* The time by micros(), which on one core or another
 *  - moves in steps, or runs slow and catches up at each tick,
 *  - slips back by a tick while interrupts are off, and makes up for that later or never,
 *  - stands still until the core's init(), or while interrupts are off,
 *  - and wraps after 71 minutes. */
#include "tare_precise_core.h"

#ifdef TARE_ON_MICROS
/* No core's tick is longer, and no reading of the time is quicker. */
#ifdef __AVR__
#define TARE_TICK_USEC ((unsigned)TARE_MIN(TARE_MAX(2100, 17000000000 / F_CPU), 30000))
#define TARE_READ_CYCLES 64
#else
#define TARE_TICK_USEC 2100U
#define TARE_READ_CYCLES 16
#endif

#ifdef F_CPU
#define TARE_CYCLES_PER_USEC ((unsigned)((F_CPU + 999999) / 1000000))
#else
#define TARE_CYCLES_PER_USEC 1000U
#endif

#define TARE_WRAP_MSEC 4294967
#define TARE_TICKS_WATCHED 4
#define TARE_READS_PER_LOCK 8

unsigned tare_micros_step = TARE_TICK_USEC;
static bool is_step_measured;

/* The last reading. */
static struct {
    tare_instant time;
    uint32_t usec, msec;
    uint32_t guessed_usec; /* Added since micros() last moved. */
    unsigned still_cycles; /* Not yet added. */
    unsigned slip_usec;    /* A step back, which a later step may make up for. */
} seen;

/* While micros() stands still, the readings themselves show that some time has passed. */
static uint32_t guess_usec(void)
{
    uint32_t usec = 0;
    for (seen.still_cycles += TARE_READ_CYCLES; seen.still_cycles >= TARE_CYCLES_PER_USEC; usec++)
        seen.still_cycles -= TARE_CYCLES_PER_USEC;
    seen.guessed_usec += usec;
    return usec;
}

/* Takes off a step what may have been counted already. */
static uint32_t new_part_of(uint32_t usec)
{
    usec -= TARE_MIN(usec, seen.guessed_usec);
    seen.guessed_usec = 0;
    if (usec >= seen.slip_usec) {
        usec -= seen.slip_usec;
        seen.slip_usec = 0;
    }
    return usec;
}

uint32_t tare_micros_time(uint32_t *high)
{
    const uint32_t last_usec = seen.usec, last_msec = seen.msec;
    const uint32_t usec = (seen.usec = micros()) - last_usec;
    const uint32_t msec = (seen.msec = millis()) - last_msec;
    if (msec > TARE_WRAP_MSEC / 4 && (int32_t)msec > 0) {
        seen.time.high += (msec - usec / 1000 + TARE_WRAP_MSEC / 2) / TARE_WRAP_MSEC;
        tare_add_counts(&seen.time, new_part_of(usec));
    } else if ((int32_t)usec < 0) {
        seen.slip_usec = (unsigned)TARE_MIN(0 - usec, TARE_TICK_USEC);
    } else {
        tare_add_counts(&seen.time, usec ? new_part_of(usec) : guess_usec());
    }
    *high = seen.time.high;
    return seen.time.low;
}

uint32_t tare_micros_count(void)
{
    uint32_t high;
    const unsigned key = tare_precise_port_lock();
    const uint32_t low = tare_micros_time(&high);
    tare_precise_port_unlock(key);
    return low;
}

/* The longest step within a tick, or 0 if micros() stands still. Interrupts are off for a few
 * readings at a time, to find out whether that makes it slip. */
static uint32_t watch_tick(bool *slips)
{
    const uint32_t start = micros();
    uint32_t last = start, longest = 0;
    for (uint32_t cycles = 0; (int32_t)(last - start) < (int32_t)TARE_TICK_USEC;) {
        cycles += TARE_READS_PER_LOCK * TARE_READ_CYCLES / 2; /* A bare reading is quicker. */
        if (cycles > (uint32_t)TARE_TICK_USEC * TARE_CYCLES_PER_USEC)
            return 0;
        const unsigned key = tare_precise_port_lock();
        for (uint8_t reads = 0; reads < TARE_READS_PER_LOCK; reads++) {
            const uint32_t usec = micros(), step = usec - last;
            if ((int32_t)step < 0)
                *slips = true;
            else if (step > longest)
                longest = step;
            if (step)
                cycles = 0;
            last = usec;
        }
        tare_precise_port_unlock(key);
    }
    return longest;
}

/* An interrupt makes a step look longer, so the least tick counts, unless one has shown a slip. */
void tare_micros_start(void)
{
    if (is_step_measured || !tare_precise_port_can_block())
        return;
    bool slips = false;
    uint32_t least = TARE_TICK_USEC, most = 0;
    for (uint8_t ticks = 0; ticks < TARE_TICKS_WATCHED; ticks++) {
        const uint32_t step = watch_tick(&slips);
        if (!step)
            return;
        least = TARE_MIN(least, step);
        most = TARE_MAX(most, step);
    }
    const unsigned key = tare_precise_port_lock();
    tare_micros_step = (unsigned)(slips ? TARE_MIN(most, TARE_TICK_USEC) : least);
    is_step_measured = true;
    tare_precise_port_unlock(key);
}

/* Until micros() has been seen to run, the core may not be ready for yield(). */
void tare_micros_sleep(uint32_t usec)
{
    if (is_step_measured)
        tare_give_way(usec);
    else if (!seen.guessed_usec && seen.usec)
        tare_micros_start();
}
#endif
