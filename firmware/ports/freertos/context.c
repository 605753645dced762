/* Whether the caller may block. FreeRTOS can tell of its scheduler, but not of interrupts. */
#include "tare_freertos_private.h"

#if defined __ARM_ARCH_PROFILE && __ARM_ARCH_PROFILE == 'M'
#include "tare_cortex_m.h"
#endif

/* True in an interrupt, in a critical section, and with interrupts off. */
#ifdef tare_freertos_is_masked
#elif defined TARE_CORTEX_M_H
#define tare_freertos_is_masked tare_cortex_m_is_masked
#elif defined __unix__ || defined __APPLE__
#include <signal.h>
static bool tare_freertos_is_masked(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return sigismember(&blocked, SIGALRM); /* The simulator's tick. */
}
#elif defined __riscv && defined configMTIME_BASE_ADDRESS /* Vendors' ports mask by a level. */
static bool tare_freertos_is_masked(void)
{
    unsigned long status;
    __asm__ volatile("csrr %0, mstatus" : "=r"(status));
    return !(status & 8); /* MIE */
}
#elif defined __AVR__ && !defined __AVR_XMEGA__
static bool tare_freertos_is_masked(void)
{
    uint8_t status;
    __asm__ volatile("in %0, __SREG__" : "=r"(status));
    return !(status & 0x80); /* I */
}
#else
#error "tare: define tare_freertos_is_masked() in tare_precise_counter.h. See docs/freertos.md"
#endif

#if INCLUDE_xTaskGetSchedulerState || (configUSE_TIMERS && !portUSING_MPU_WRAPPERS)
#define TARE_SCHEDULER_RUNS() (xTaskGetSchedulerState() == taskSCHEDULER_RUNNING)
#elif defined TARE_CORTEX_M_H
#define TARE_SCHEDULER_RUNS tare_cortex_m_is_in_thread
#else
#error "tare: precise waits need INCLUDE_xTaskGetSchedulerState"
#endif

bool tare_freertos_can_block(void)
{
    return !tare_freertos_is_masked() && TARE_SCHEDULER_RUNS();
}
