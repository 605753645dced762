/* The lock, the contexts that may block, and the tick count as a counter. */
#include "tare_precise_port.h"

#include <nuttx/arch.h>
#include <nuttx/init.h>
#include <nuttx/irq.h>
#include <sched.h>

/* An irqstate_t may not fit in the key, so the outermost one is kept here. */
static irqstate_t outer_state;
static unsigned depth;

unsigned tare_precise_port_lock(void)
{
    irqstate_t state = enter_critical_section();
    if (depth)
        leave_critical_section(state);
    else
        outer_state = state;
    return depth++;
}

void tare_precise_port_unlock(unsigned key)
{
    depth = key;
    if (!depth)
        leave_critical_section(outer_state);
}

/* NuttX has no call that tells whether interrupts are masked. They were if masking changes nothing.
 */
static bool takes_interrupts(void)
{
    const irqstate_t before = up_irq_save(), masked = up_irq_save();
    up_irq_restore(before);
    return before != masked && !up_interrupt_context();
}

/* The idle task also boots the system. */
bool tare_nuttx_can_block(void)
{
    return takes_interrupts() && !sched_idletask();
}

#if !CONFIG_TARE_COUNTER_ADDRESS
#define TARE_DELAY_USEC 10

/* A spin on a count that stands still would never end. There each reading runs NuttX's delay loop,
 * and the ticks that the kernel must have lost meanwhile are added. The first may still come. */
uint32_t tare_precise_port_count(void)
{
    static uint32_t last_ticks, delayed_usec, lost_ticks;
    const bool has_clock = OSINIT_MM_READY();
    if (TARE_TICKS_RUN_FREE && has_clock)
        return (uint32_t)clock_systime_ticks() + lost_ticks;

    const bool stands_still = !has_clock || !takes_interrupts();
    const unsigned key = tare_precise_port_lock();
    const uint32_t ticks = has_clock ? (uint32_t)clock_systime_ticks() : 0;
    if (ticks != last_ticks) {
        last_ticks = ticks;
        delayed_usec = 0;
    } else if (stands_still && key == 0) { /* Under the core's lock, a reading is no spin. */
        up_udelay(TARE_DELAY_USEC);
        for (delayed_usec += TARE_DELAY_USEC; delayed_usec >= 2 * CONFIG_USEC_PER_TICK;
             delayed_usec -= CONFIG_USEC_PER_TICK)
            lost_ticks++;
    }
    const uint32_t count = ticks + lost_ticks;
    tare_precise_port_unlock(key);
    return count;
}
#endif
