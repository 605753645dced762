/* Interrupt masks and the request for a task switch, on a Cortex-M3. */
#include <stdint.h>

typedef uint32_t TickType_t, StackType_t, UBaseType_t;
typedef int32_t BaseType_t;

static inline UBaseType_t portSET_INTERRUPT_MASK_FROM_ISR(void)
{
    UBaseType_t was;
    __asm__ volatile("mrs %0, basepri\n msr basepri, %1"
                     : "=&r"(was)
                     : "r"(configMAX_SYSCALL_INTERRUPT_PRIORITY)
                     : "memory");
    return was;
}

static inline void portCLEAR_INTERRUPT_MASK_FROM_ISR(UBaseType_t was)
{
    __asm__ volatile("msr basepri, %0\n isb" ::"r"(was) : "memory");
}

static inline void portYIELD_FROM_ISR(BaseType_t must_switch)
{
    __asm__ volatile("" ::: "memory");
    if (must_switch)
        *(volatile uint32_t *)0xE000ED04 = 1U << 28; /* PendSV */
}
