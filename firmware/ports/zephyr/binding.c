/* What both counters share: starting at boot, and where a wait may block. */
#include "tare_zephyr.h"

#include <zephyr/init.h>

#ifdef CONFIG_CPU_CORTEX_M
#include "tare_cortex_m.h"
#endif

bool tare_zephyr_can_block(void)
{
#ifdef CONFIG_CPU_CORTEX_M
    /* The kernel knows only BASEPRI, and a vendor's code masks with PRIMASK. */
    return !tare_cortex_m_is_masked() && k_can_yield();
#else
    const unsigned key = irq_lock();
    irq_unlock(key);
    return arch_irq_unlocked(key) && k_can_yield();
#endif
}

/* A counter that is not as stated would make waits early, so this is no assertion. */
void tare_zephyr_require(bool holds, const char *format, uint32_t value)
{
    if (!holds) {
        printk(format, value);
        k_panic();
    }
}

static int start(void)
{
    tare_zephyr_start_counter();
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    return 0;
}

SYS_INIT(start, POST_KERNEL, CONFIG_TARE_INIT_PRIORITY);
