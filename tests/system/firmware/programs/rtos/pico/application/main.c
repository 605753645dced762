/* The SDK's waits and the precise ones, timed on a counter that tare knows nothing of. */
#include "pico/time.h"
#include "tare_constants.h"
#include "tare_pico.h"

#define COUNT (*(volatile uint32_t *)0x40028018) /* The FPGA's. */
#define COUNTS_PER_USEC 25
#define PUT putchar_raw
#define YIELD __wfe
#include "../../timed_waits.h"

static int64_t never(alarm_id_t id, void *unused)
{
    (void)id;
    (void)unused;
    return 0;
}

int main(void)
{
    stdio_init_all();
#ifdef TARE_PROBE
    tare_pico_probe(-1);
#endif
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    for (int i = 0; i < WAITS; i++) {
        uint32_t usec = 100 + random_below(5000), short_usec = 2 + random_below(4);
        TIME("sleep", usec, (sleep_us(usec), finish(NULL)));
        TIME("short", short_usec, (sleep_us(short_usec), finish(NULL)));
        TIME("padded", short_usec, (sleep_us(short_usec + TARE_USEC_PAD_SLEEP), finish(NULL)));
        time_precise_waits(usec);
    }
    while (add_alarm_in_us(10000000, never, NULL, false) > 0) {
    }
    time_precise_waits(500); /* With the pool full. */
    standin_reset();
    return 0;
}
