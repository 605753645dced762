/* For tare_precise_port.h: an ATmega's timer by its registers, since each call of periph_timer's
 * takes microseconds. The board names the registers, and periph_timer has the vectors. */
#ifndef TARE_ATMEGA_H
#define TARE_ATMEGA_H

#define TARE_PRECISE_SMALL

#define TARE_ATMEGA_INLINE static inline __attribute__((always_inline))

TARE_ATMEGA_INLINE mega_timer_t *tare_atmega_timer(void)
{
    mega_timer_t *timer = TIMER_0;
#ifdef TIMER_1
    timer = TARE_PRECISE_DEV == 1 ? TIMER_1 : timer;
#endif
#ifdef TIMER_2
    timer = TARE_PRECISE_DEV == 2 ? TIMER_2 : timer;
#endif
#ifdef TIMER_3
    timer = TARE_PRECISE_DEV == 3 ? TIMER_3 : timer;
#endif
    return timer;
}

TARE_ATMEGA_INLINE uint16_t tare_precise_port_count(void)
{
    const uint8_t status = SREG;
    __asm__ volatile("cli"); /* An interrupt could change the latch that holds the high byte. */
    const uint16_t count = tare_atmega_timer()->CNT;
    SREG = status;
    return count;
}

#ifndef TARE_PRECISE_TIMER
#define TARE_PRECISE_PASS_USEC TARE_CYCLES_USEC(240)
/* For a sooner wake, ztimer would not leave its interrupt. */
#define TARE_PRECISE_STEP_USEC TARE_CYCLES_USEC(1600)
#elif TARE_PRECISE_TIMER >= TIMER_NUMOF
#error "tare: TARE_PRECISE_TIMER is not one of the board's periph_timers"
#else
#define TARE_PRECISE_PASS_USEC TARE_CYCLES_USEC(96)
#ifndef TARE_PRECISE_HZ
#define TARE_PRECISE_HZ (CLOCK_CORECLOCK / 8)
#endif

#define TARE_PASTE(a, b, c) a##b##c
#define TARE_FLAGS_OF(number) (*(TARE_PASTE(TIMER_, number, _FLAG)))
#define TARE_ENABLES_OF(number) (*(TARE_PASTE(TIMER_, number, _MASK)))
#define TARE_ATMEGA_FLAGS TARE_FLAGS_OF(TARE_PRECISE_TIMER)
#define TARE_ATMEGA_ENABLES TARE_ENABLES_OF(TARE_PRECISE_TIMER)

/* Compare A comes once a wrap, to take the overflow flag. Compare B is the core's. */
enum {
    TARE_WRAP_CHANNEL,
    TARE_WAKE_CHANNEL
};

extern uint32_t tare_atmega_wraps;

TARE_ATMEGA_INLINE uint16_t tare_atmega_time(uint32_t *wraps)
{
    uint16_t count = tare_atmega_timer()->CNT;
    *wraps = tare_atmega_wraps;
    if (TARE_ATMEGA_FLAGS & (1 << TOV1)) {
        TARE_ATMEGA_FLAGS = 1 << TOV1;
        tare_atmega_wraps = ++*wraps;
        count = tare_atmega_timer()->CNT;
    }
    return count;
}

/* A compare's flag rises as the counter leaves the matching value. */
TARE_ATMEGA_INLINE void tare_atmega_arm(uint8_t channel, uint16_t count)
{
    tare_atmega_timer()->OCR[channel] = count - 1;
    TARE_ATMEGA_FLAGS = 1 << (OCF1A + channel);
    TARE_ATMEGA_ENABLES |= 1 << (OCIE1A + channel);
}

#define tare_precise_port_time tare_atmega_time
#define tare_precise_port_arm(count) tare_atmega_arm(TARE_WAKE_CHANNEL, count)
#define tare_precise_port_disarm() (TARE_ATMEGA_ENABLES &= ~(1 << OCIE1B))
#endif

#endif
