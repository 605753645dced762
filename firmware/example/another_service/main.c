/* The application. Prints by how many counts a plain, an adjusted and a precise sleep were late. */
#include "service.h"
#include "tare_constants.h"
#include "tare_precise.h"

#define USEC 500

static void report(uint32_t start)
{
    int32_t late = (int32_t)(COUNTER - start) - USEC * (COUNTER_HZ / 1000000);
    console_put(late < 0 ? '-' : '+');
    for (int32_t place = 1000; place; place /= 10)
        console_put((char)('0' + (late < 0 ? -late : late) / place % 10));
    console_put('\n');
}

int main(void)
{
    service_init();
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);

    uint32_t start = COUNTER;
    delay(USEC);
    report(start);

    start = COUNTER;
    delay(USEC - TARE_USEC_ADJUST_SET - TARE_USEC_ADJUST_SLEEP);
    report(start);

    start = COUNTER;
    tare_precise_sleep(USEC);
    report(start);

    *(volatile uint32_t *)0x100000 = 0x5555; /* Ends QEMU. */
    return 0;
}
