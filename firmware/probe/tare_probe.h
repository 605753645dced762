/* The probe: takes measurements on command. No heap, no float, no printf.
 *
 * A port supplies the functions below, and a header "tare_port.h" with the calls that are timed.
 * Those are best inline, so that the probe calls the timer service just as an application does:
 *
 *   types     tare_port_clock (a handle), tare_port_timer, tare_port_schedule, tare_port_periodic
 *   uint32_t  tare_port_read(clock)            the stopwatch, on the clock's own oscillator
 *   void      tare_port_sleep(clock, duration)
 *   void      tare_port_timer_init(&timer, callback)                          TARE_CAN_SET
 *   void      tare_port_set(clock, &timer, duration)
 *   void      tare_port_cancel(clock, &timer)
 *   void      tare_port_wait(&flag)            until a callback sets the bool; a compiler barrier
 *   void      tare_port_schedule_start(clock, &schedule)                      TARE_CAN_UNTIL
 *   void      tare_port_sleep_next(clock, &schedule, period)
 *   void      tare_port_periodic_start(clock, &periodic, period, callback)    TARE_CAN_PERIODIC
 *   void      tare_port_mark(bool high)                                       TARE_CAN_MARK
 *   int32_t   tare_port_alarm_delay(clock)     a macro, where there is one     TARE_CAN_ALARM
 *             the last timer's counts from its hardware alarm to the service's reading of the clock
 *   uint32_t  tare_port_turns(clock)           a macro, in place of calls to tare_probe_turn():
 *             a count that grows steadily while the probe's thread leaves the processor free
 *
 * Callbacks take a void pointer that they ignore; a periodic one returns false to stop. A call is
 * made only on a clock that has its ability, so the others may be empty. */
#ifndef TARE_PROBE_H
#define TARE_PROBE_H

#include "plan.h"
#include "tare_port.h"

/* With "tare_precise.h" on its include path, the probe measures precise waits too. A port adds
 * these abilities to the clock that its binding waits on. */
#if __has_include("tare_precise.h")
#include "tare_precise.h"
#define TARE_PROBE_PRECISE (TARE_CAN_PRECISE | (TARE_PRECISE_TIMERS ? TARE_CAN_PRECISE_SET : 0))
#define TARE_PROBE_HAS_PRECISE
/* The counter, in at least 16 bits. */
#if TARE_PRECISE_BITS < 16
#define tare_probe_count() ((uint16_t)tare_precise_now().low)
#else
#define tare_probe_count tare_precise_port_count
#endif
#else
#define TARE_PROBE_PRECISE 0
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct tare_probe_adjust {
    uint32_t set, sleep, clock_start;
};

struct tare_probe_clock {
    const char *name;
    tare_port_clock handle;
    uint32_t hz, tick_ns;             /* Its unit, and the hardware tick below it. */
    uint32_t watch_hz, watch_tick_ns; /* The same for tare_port_read(). */
    uint32_t slack_ns;  /* Lateness that the system adds as a rule, but may skip at any time. */
    uint32_t abilities; /* enum tare_ability */
    uint32_t cold_bits; /* How many bits of the stopwatch count under TARE_PLAN_COLD; 0 for all. */
};

/** Says that the board has started, by which the host knows a reset. */
void tare_probe_announce(void);
/** Takes one byte from the console, and carries out a request when it ends one. */
void tare_probe_feed(char byte);
/** The same for a whole line, which it may change. */
void tare_probe_handle(char *line);
/** The CPU share of sleeps is measured if, under TARE_PLAN_SPARE, the port calls this over and over
 *  in place of idling: from a thread of the lowest priority, say. False under any other plan. */
bool tare_probe_turn(void);

/* The port supplies these. */

const char *tare_port_board(void);
/** Facts known only at run time, each "key=value\n". They follow those of "tare_facts.h". */
const char *tare_port_facts(void);
/** Fills in a zeroed description. False past the last clock. */
bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock);
/** Puts *adjust in force, and leaves there what was in force before. */
void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust);
/** Starts and ends what a plan's flags ask of the port: TARE_PLAN_LOAD, _COLD, _WATCHDOG, _SPARE.
 */
void tare_port_enter(tare_port_clock clock, uint32_t flags);
void tare_port_leave(tare_port_clock clock, uint32_t flags);
void tare_port_put(char byte);
/** Returns when the last bit has left. */
void tare_port_drain(void);

#ifdef __cplusplus
}
#endif

#endif
