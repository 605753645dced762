/* Precise waits: wake a little early, then wait for the deadline on a counter.
 *
 * The counter is read first. The deadline is that reading, plus the request, plus one count because
 * the current one is partly gone. Nothing is taken off it, so no constant can make a wait early: a
 * lead that is too small makes it late, and one that is too large spins for longer.
 *
 * Times are in microseconds. No heap and no float. "tare_precise_port.h" binds this to a system;
 * docs/precise.md says what a binding supplies. */
#ifndef TARE_PRECISE_H
#define TARE_PRECISE_H

#include <stdbool.h>
#include <stdint.h>

#include "tare_precise_port.h"

#ifdef __cplusplus
extern "C" {
#endif

#if TARE_PRECISE_BITS > 32
typedef uint64_t tare_precise_count;
#elif TARE_PRECISE_BITS > 16
typedef uint32_t tare_precise_count;
#else
typedef uint16_t tare_precise_count;
#endif

/** Private. */
struct tare_precise_deadline {
    uint32_t left_usec; /* From `mark`, less `fraction`. Wraps below 0 once it has passed. */
    tare_precise_count mark;
    unsigned fraction;
};

/** Deadlines that follow each other without drift. Private. */
struct tare_precise_schedule {
    struct tare_precise_deadline deadline;
    uint32_t due_usec; /* On the service's clock. */
};

/** Starts the counter and sets the leads: TARE_<CLOCK>_LEAD_SET and _LEAD_SLEEP. Call it before the
 *  rest, and again at any time. A lead is cut to a quarter of the counter's range, and to 16 ms. */
void tare_precise_init(uint32_t lead_set, uint32_t lead_sleep);

/** Not from a callback. A sleep that is no longer than the lead only spins. */
void tare_precise_sleep(uint32_t usec);

/** Starts counting from now. */
void tare_precise_start(struct tare_precise_schedule *schedule);
/** Sleeps until a period after the schedule's last deadline. If that has passed, sleeps until the
 *  first later period that has not, and returns how many it left out. */
uint32_t tare_precise_next(struct tare_precise_schedule *schedule, uint32_t period_usec);

#if TARE_PRECISE_TIMERS
/** Private. Starts zeroed, and must stay in place while it is set. */
struct tare_precise_timer {
    struct tare_precise_deadline deadline;
    void (*callback)(void *argument); /* NULL unless it is set. */
    void *argument;
    tare_precise_port_timer wake;
};

/** Calls back where the system's own timers do, and never from inside this call. Restarts a timer
 *  that is set. A callback may set or cancel any timer. */
void tare_precise_set(struct tare_precise_timer *timer, uint32_t usec, void (*callback)(void *),
                      void *argument);
/** False if it was not set, or its callback can no longer be stopped. */
bool tare_precise_cancel(struct tare_precise_timer *timer);
#endif

/** The leads that are in force. */
void tare_precise_leads(uint32_t *lead_set, uint32_t *lead_sleep);
/** How long the last wait spun, in counts at TARE_PRECISE_HZ. */
tare_precise_count tare_precise_spun(void);

#ifdef __cplusplus
}
#endif

#endif
