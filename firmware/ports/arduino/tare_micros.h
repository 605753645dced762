/* The counter of any other core: micros(), mended so that it never steps back or stands still. */
#ifndef TARE_MICROS_H
#define TARE_MICROS_H

#ifdef __cplusplus
extern "C" {
#endif

/* An AVR's core may take a microsecond for a whole number of cycles, and so run fast. */
#if defined __AVR__ && F_CPU >= 1000000
#define TARE_PRECISE_HZ ((F_CPU + F_CPU / 1000000 - 1) / (F_CPU / 1000000))
#else
#define TARE_PRECISE_HZ 1000000
#endif
#define TARE_PRECISE_BITS 32
#define TARE_PRECISE_TIMERS 0
#define TARE_COUNTER_NAME "micros"

#ifdef __AVR__
#undef TARE_PRECISE_PASS_USEC
#define TARE_PRECISE_PASS_USEC (256000000 / F_CPU)
#endif

#define tare_precise_port_init tare_micros_start
#define tare_precise_port_count tare_micros_count
#define tare_precise_port_time tare_micros_time
#define tare_precise_port_step() tare_micros_step
#define tare_precise_port_sleep tare_micros_sleep

/** How far behind micros() may be. */
extern unsigned tare_micros_step;

void tare_micros_start(void);
void tare_micros_sleep(uint32_t usec);
uint32_t tare_micros_count(void);
/** With interrupts off. */
uint32_t tare_micros_time(uint32_t *high);

#ifdef __cplusplus
}
#endif

#endif
