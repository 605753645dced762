/* Which timer the sketch chose. A library is compiled without the sketch's macros, so it holds a
 * copy of its code for each timer, under names that end in its number. One copy is linked. */
#ifndef TARE_CHOICE_H
#define TARE_CHOICE_H

#include <Arduino.h>

#ifndef TARE_PRECISE_TIMER
#define TARE_PRECISE_TIMER 0
#endif

/* Only a 16-bit timer has a capture register. It must count a whole number to the microsecond. */
#if TARE_PRECISE_TIMER == 0 ||                                                                  \
    (F_CPU % 8000000 == 0 &&                                                                    \
     ((TARE_PRECISE_TIMER == 1 && defined ICR1) || (TARE_PRECISE_TIMER == 3 && defined ICR3) || \
      (TARE_PRECISE_TIMER == 4 && defined ICR4) || (TARE_PRECISE_TIMER == 5 && defined ICR5)))
#define TARE_CHOICE_POSSIBLE
#endif

#define TARE_JOIN(before, number, after) before##number##after
#define TARE_JOIN_VALUE(before, number, after) TARE_JOIN(before, number, after)
/** With Timer4, TARE_CHOSEN(TCCR, B) is TCCR4B. */
#define TARE_CHOSEN(before, after) TARE_JOIN_VALUE(before, TARE_PRECISE_TIMER, after)

#define tare_precise_init TARE_CHOSEN(tare_precise_init_timer, )
#define tare_precise_sleep TARE_CHOSEN(tare_precise_sleep_timer, )
#define tare_precise_start TARE_CHOSEN(tare_precise_start_timer, )
#define tare_precise_next TARE_CHOSEN(tare_precise_next_timer, )
#define tare_precise_leads TARE_CHOSEN(tare_precise_leads_timer, )
#define tare_precise_spun TARE_CHOSEN(tare_precise_spun_timer, )
#define tare_probe_run TARE_CHOSEN(tare_probe_run_timer, )
#if TARE_PRECISE_TIMER
#define tare_precise_set TARE_CHOSEN(tare_precise_set_timer, )
#define tare_precise_cancel TARE_CHOSEN(tare_precise_cancel_timer, )
#define tare_precise_port_init TARE_CHOSEN(tare_precise_port_init_timer, )
#define tare_spare_clock TARE_CHOSEN(tare_spare_clock_timer, )
#endif

#endif
