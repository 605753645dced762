/* What every Cortex-M has. It needs no header of a vendor's. */
#ifndef TARE_CORTEX_M_H
#define TARE_CORTEX_M_H

#include <stdbool.h>
#include <stdint.h>

#define TARE_CORTEX_M_READ(name)                               \
    __extension__({                                            \
        uint32_t tare_value;                                   \
        __asm__ volatile("mrs %0, " #name : "=r"(tare_value)); \
        tare_value;                                            \
    })

/** By PRIMASK, since a kernel's mask lets in interrupts that may read the time or set a timer. */
static inline unsigned tare_cortex_m_lock(void)
{
    unsigned key;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(key)::"memory");
    return key;
}

static inline void tare_cortex_m_unlock(unsigned key)
{
    __asm__ volatile("msr primask, %0" ::"r"(key) : "memory");
}

/** With the lock held: lets pending interrupts run, and locks again. */
static inline void tare_cortex_m_let_in(void)
{
    __asm__ volatile("cpsie i\n isb\n cpsid i" ::: "memory");
}

/** The same, but it first waits until there is one. */
static inline void tare_cortex_m_idle(void)
{
    __asm__ volatile("dsb\n wfi" ::: "memory");
    tare_cortex_m_let_in();
}

/** True in an interrupt, and under any mask. */
static inline bool tare_cortex_m_is_masked(void)
{
    uint32_t any = TARE_CORTEX_M_READ(ipsr) | TARE_CORTEX_M_READ(primask);
#if __ARM_ARCH_ISA_THUMB > 1
    any |= TARE_CORTEX_M_READ(basepri) | TARE_CORTEX_M_READ(faultmask);
#endif
    return any;
}

/** Only a kernel's threads use the process stack. */
static inline bool tare_cortex_m_is_in_thread(void)
{
    return TARE_CORTEX_M_READ(control) & 2;
}

#endif
