/* Precise waits in a sketch. Like delay(), a sleep calls yield() until it is near its end. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include "tare_choice.h"
#include "tare_timer.h"

#ifndef TARE_CHOICE_POSSIBLE
#error "TARE_PRECISE_TIMER must be a 16-bit timer of this chip (1, 3, 4 or 5), at 8 or 16 MHz"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_BITS 16
#define TARE_PRECISE_SERVICE_USEC micros
#define tare_precise_port_sleep(usec) ((void)(usec), yield())

#if TARE_PRECISE_TIMER == 0
#define TARE_PRECISE_HZ (F_CPU / 64)
#define TARE_PRECISE_TIMERS 0
#define tare_precise_port_init() ((void)0)

extern volatile unsigned long timer0_overflow_count; /* The core's. */
extern uint8_t tare_unserved_overflows;

/* As micros(), but quicker, and right with interrupts off. An overflow that is still pending when
 * the next is about to hide it is counted here, or time would step back. */
static inline __attribute__((always_inline)) uint16_t tare_precise_port_count(void)
{
    uint8_t status = SREG;
    cli();
    uint8_t low = TCNT0;
    uint8_t high = *(volatile uint8_t *)&timer0_overflow_count + tare_unserved_overflows;
    if (TIFR0 & _BV(TOV0)) {
        low = TCNT0;
        high++;
        if (low >= 224) {
            TIFR0 = _BV(TOV0);
            tare_unserved_overflows++;
        }
    }
    SREG = status;
    return (uint16_t)high << 8 | low;
}

#else
#define TARE_PRECISE_HZ (F_CPU / 8)
#define TARE_PRECISE_TIMERS 1
#define tare_precise_port_lock tare_cpu_lock
#define tare_precise_port_unlock tare_cpu_unlock
#define tare_precise_port_cancel(timer) tare_timer_cancel(&tare_spare_clock, timer)

typedef struct tare_timer tare_precise_port_timer;
extern struct tare_clock tare_spare_clock;

void tare_precise_port_init(void);

/* No interrupt may read the timer between its two bytes, as they share a latch. */
static inline __attribute__((always_inline)) uint16_t tare_precise_port_count(void)
{
    uint8_t status = SREG;
    cli();
    uint16_t count = TARE_CHOSEN(TCNT, );
    SREG = status;
    return count;
}

#define tare_precise_port_set(timer, usec, function, pointer)       \
    ((timer)->callback = (function), (timer)->argument = (pointer), \
     tare_timer_set(&tare_spare_clock, timer, usec))
#endif

#ifdef __cplusplus
}
#endif

#endif
