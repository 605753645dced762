/* The counter of a Cortex-M core whose millis() counts SysTick's wraps: the part of the millisecond
 * that has passed, in 4096ths. So its rate is a constant, whatever the processor's clock. */
#ifndef TARE_SYSTICK_H
#define TARE_SYSTICK_H

#ifdef __cplusplus
extern "C" {
#endif

/* With more bits, a time would need a 64-bit division to become counts. */
#define TARE_PRECISE_BITS 12
#define TARE_PRECISE_HZ (1000 << TARE_PRECISE_BITS)
#define TARE_PRECISE_TIMERS 0
#define TARE_COUNTER_NAME "systick"
#if __ARM_ARCH_ISA_THUMB == 1
#define TARE_PRECISE_PASS_USEC 3
#endif

#define tare_precise_port_init tare_systick_start
#define tare_precise_port_time tare_systick_time
#define tare_precise_port_skew() tare_systick.skew
#define tare_precise_port_step() tare_systick.step
#define tare_precise_port_is_intact() (SysTick->LOAD + 1 == tare_systick.cycles)

/* SysTick counts down, and its tick comes at 0. */
#define tare_precise_port_count() \
    ((uint16_t)((0 - SysTick->VAL) * tare_systick.scale >> (32 - TARE_PRECISE_BITS)))

extern struct tare_systick {
    uint32_t scale;  /* 2^32 / cycles */
    uint32_t cycles; /* In a tick. */
    unsigned step;
    unsigned skew; /* The time less the count. It changes when other code restarts SysTick. */
} tare_systick;

void tare_systick_start(void);
/** With interrupts off. */
uint32_t tare_systick_time(uint32_t *high);

#ifdef __cplusplus
}
#endif

#endif
