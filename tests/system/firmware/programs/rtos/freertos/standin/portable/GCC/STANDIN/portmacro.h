/* Interrupt masks and the request for a task switch, on a Cortex-M3. */
#include <stdint.h>

typedef uint32_t TickType_t, StackType_t, UBaseType_t;
typedef int32_t BaseType_t;

static inline UBaseType_t taskENTER_CRITICAL_FROM_ISR(void)
{
    UBaseType_t was;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(was)::"memory");
    return was;
}

static inline void taskEXIT_CRITICAL_FROM_ISR(UBaseType_t was)
{
    __asm__ volatile("msr primask, %0\n isb" ::"r"(was) : "memory");
}

static inline void portYIELD_FROM_ISR(BaseType_t must_switch)
{
    __asm__ volatile("" ::: "memory");
    if (must_switch)
        *(volatile uint32_t *)0xE000ED04 = 1U << 28; /* PendSV */
}
