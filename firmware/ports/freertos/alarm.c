/* The compare's interrupt. */
#include "tare_precise.h"

#if TARE_PRECISE_TIMERS
void (*volatile tare_freertos_after_alarm)(void);

void tare_freertos_alarm(void)
{
    tare_precise_expire();
    if (tare_freertos_after_alarm)
        tare_freertos_after_alarm();
}
#endif
