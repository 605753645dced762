/* A stand-in for Arduino cores, on QEMU's mps2-an385. core.cpp says whose rounding it keeps. */
#ifndef Arduino_h
#define Arduino_h

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LOW,
    HIGH,
    OUTPUT
};

unsigned long millis(void), micros(void);
void delay(unsigned long msec), delayMicroseconds(unsigned usec), yield(void);
void *memcpy(void *to, const void *from, size_t size);
#define pinMode(pin, mode) ((void)(pin))
#define digitalWrite(pin, level) ((void)(pin))

/* CMSIS */
typedef volatile struct {
    uint32_t CTRL, LOAD, VAL;
} SysTick_Type;
typedef volatile struct {
    uint32_t CPUID, ICSR, VTOR, AIRCR, SCR, CCR;
    uint8_t SHP[12];
} SCB_Type;
extern uint32_t SystemCoreClock;
#define SysTick ((SysTick_Type *)0xE000E010)
#define SCB ((SCB_Type *)0xE000ED00)
#define SysTick_CTRL_ENABLE_Msk 1U
#define SysTick_CTRL_TICKINT_Msk 2U
#define SysTick_CTRL_CLKSOURCE_Msk 4U
#define SCB_ICSR_PENDSTSET_Msk (1U << 26)
#define SysTick_IRQn 11
#define __NVIC_PRIO_BITS 2
#define __get_IPSR() (SCB->ICSR & 511)
#define NVIC_GetPriority(irq) (SCB->SHP[irq] >> 6)
#define NVIC_SetPriority(irq, priority) (SCB->SHP[irq] = (priority) << 6)

/* For the tests */
#define STANDIN_COUNT (*(volatile uint32_t *)0x40028018) /* The FPGA's, at 25 MHz. */
extern void (*volatile standin_before_tick)(void);       /* As a more urgent interrupt would run. */
void standin_in_handler(void (*function)(void));
void standin_skip(uint32_t msec);
void standin_reset(void);

#ifdef __cplusplus
}

struct Stream {
    int read();
    void write(char byte);
    void flush();
};
extern Stream Serial;

struct RP2040 {
    static uint32_t getCycleCount();
};
extern RP2040 rp2040;

void setup();
#endif

#endif
