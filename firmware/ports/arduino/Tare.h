/* Precise waits for a sketch, and the probe that measures them. tare/tare_precise.h has the calls.
 *
 * They read the counter behind millis(), and leave it as it is. On an ATmega, for callbacks and a
 * finer counter, give them a 16-bit timer, in every file that includes this:
 *
 *     #define TARE_PRECISE_TIMER 4
 *     #include <Tare.h>
 */
#ifndef TARE_ARDUINO_H
#define TARE_ARDUINO_H

#include "tare/tare_console.h"
#include "tare/tare_precise.h"

#if !TARE_PRECISE_TIMERS
struct tare_precise_timer {
    char unused;
};
#define tare_precise_set(...) \
    _Pragma("GCC error \"callbacks need a 16-bit timer of an ATmega: define TARE_PRECISE_TIMER\"")
#define tare_precise_at tare_precise_set
#define tare_precise_every tare_precise_set
#endif

/* Servo.h may come before this or after it, and names ServoPin_t. __has_include would keep the
 * builder from finding that library. */
#if TARE_PRECISE_TIMER == 5 || (TARE_PRECISE_TIMER == 1 && !defined ICR5)
#define ServoPin_t _Pragma("GCC error \"Servo takes the timer that TARE_PRECISE_TIMER names\"")
#ifdef Servo_h
ServoPin_t;
#endif
#endif
#if TARE_PRECISE_TIMER == 3 && defined __AVR_ATmega32U4__
#define tone(...) \
    _Pragma("GCC error \"tone() takes Timer3 on this chip: define TARE_PRECISE_TIMER as 1\"")
#endif

#ifdef __cplusplus
/** Answers tare on a stream that has begun, for ever. The sketch's interrupts and its yield()
 * go on running. A marker pin, if given, becomes an output that is high during each sample. */
[[noreturn]] static inline void tare_probe_serve(Stream &stream, int marker_pin = -1)
{
    static Stream *chosen;
    chosen = &stream;
    tare_console console;
    console.get = [] { return chosen->read(); };
    console.put = [](char byte) { chosen->write(byte); };
    console.drain = [] { chosen->flush(); };
#ifdef TARE_HAS_CYCLES
    console.read_cycles = [] { return rp2040.getCycleCount(); };
#endif
    tare_probe_run(&console, marker_pin);
}
#endif

#endif
