/* Whether the caller may block, and how it does with no kernel. */
#include "tare_precise_port.h"

#ifdef TARE_THREADS
#include TARE_THREADS

bool tare_cmsis_can_block(void)
{
    return !tare_cortex_m_is_masked() && tare_threads_can_switch();
}
#else
/* Idling serves one sleeper, so the threads of a kernel that was not named spin. */
bool tare_cmsis_can_block(void)
{
    return !tare_cortex_m_is_masked() && !tare_cortex_m_is_in_thread();
}

#ifdef TARE_PROBE
#include "tare_probe.h"
#else
#define tare_probe_turn() false
#endif

void tare_cmsis_idle(void)
{
    if (tare_probe_turn())
        tare_cortex_m_let_in();
    else
        tare_cortex_m_idle();
}
#endif
