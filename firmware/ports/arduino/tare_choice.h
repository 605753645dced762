/* Which counter the core has, and which timer the sketch chose. A library is compiled without the
 * sketch's macros, so it holds a copy of its code for each timer, under names that end in its
 * number. One copy is linked. */
#ifndef TARE_CHOICE_H
#define TARE_CHOICE_H

#include <Arduino.h>

/* Cores for the ATtinys, which cannot multiply, and the Teensy 2 count Timer0 in other ways. */
#if defined ARDUINO_ARCH_AVR && defined TIFR0 && defined __AVR_HAVE_MUL__ && !defined CORE_TEENSY
#define TARE_ON_AVR_TIMER
#elif defined ARDUINO_ARCH_MBED /* Which also defines the names of its chips. */
#define TARE_ON_MICROS
#elif defined ARDUINO_ARCH_STM32 || defined ARDUINO_ARCH_SAMD
#define TARE_ON_SYSTICK
#elif defined ARDUINO_ARCH_RP2040 || defined ARDUINO_ARCH_ESP32
#define TARE_ON_SYSTEM_TIMER
#else
#define TARE_ON_MICROS
#endif

#ifndef TARE_PRECISE_TIMER
#define TARE_PRECISE_TIMER 0
#endif

/* Elsewhere F_CPU may be a variable, or have a cast. */
#ifdef TARE_ON_AVR_TIMER
#define TARE_AVR_HZ F_CPU
#else
#define TARE_AVR_HZ 0
#endif

/* Only a 16-bit timer has a capture register. It must count a whole number to the microsecond. */
#if TARE_PRECISE_TIMER == 0 ||                                                                  \
    (TARE_AVR_HZ && TARE_AVR_HZ % 8000000 == 0 &&                                               \
     ((TARE_PRECISE_TIMER == 1 && defined ICR1) || (TARE_PRECISE_TIMER == 3 && defined ICR3) || \
      (TARE_PRECISE_TIMER == 4 && defined ICR4) || (TARE_PRECISE_TIMER == 5 && defined ICR5)))
#define TARE_CHOICE_POSSIBLE
#endif

#define TARE_JOIN(name, number) name##number
#define TARE_JOIN_VALUE(name, number) TARE_JOIN(name, number)
#define TARE_CHOSEN(name) TARE_JOIN_VALUE(name, TARE_PRECISE_TIMER)

#define tare_precise_init TARE_CHOSEN(tare_precise_init_timer)
#define tare_precise_between TARE_CHOSEN(tare_precise_between_timer)
#define tare_precise_between_ns TARE_CHOSEN(tare_precise_between_ns_timer)
#define tare_precise_sleep TARE_CHOSEN(tare_precise_sleep_timer)
#define tare_precise_pace TARE_CHOSEN(tare_precise_pace_timer)
#define tare_precise_start TARE_CHOSEN(tare_precise_start_timer)
#define tare_precise_wait TARE_CHOSEN(tare_precise_wait_timer)
#define tare_precise_due TARE_CHOSEN(tare_precise_due_timer)
#define tare_precise_next TARE_CHOSEN(tare_precise_next_timer)
#define tare_precise_leads TARE_CHOSEN(tare_precise_leads_timer)
#define tare_precise_spun TARE_CHOSEN(tare_precise_spun_timer)
#define tare_time_of TARE_CHOSEN(tare_time_of_timer)
#define tare_has_reached TARE_CHOSEN(tare_has_reached_timer)
#define tare_wait_until TARE_CHOSEN(tare_wait_until_timer)
#define tare_probe_run TARE_CHOSEN(tare_probe_run_timer)
#if TARE_PRECISE_TIMER
#define tare_precise_set TARE_CHOSEN(tare_precise_set_timer)
#define tare_precise_every TARE_CHOSEN(tare_precise_every_timer)
#define tare_precise_cancel TARE_CHOSEN(tare_precise_cancel_timer)
#define tare_call_at TARE_CHOSEN(tare_call_at_timer)
#endif

#endif
