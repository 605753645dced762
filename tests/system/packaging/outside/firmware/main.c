/* Prints the constants that are in force. */
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <stdlib.h>

#include "tare_board.h"
#include "tare_constants.h"

static void print(uint16_t value)
{
    char digits[6];

    for (const char *digit = utoa(value, digits, 10); *digit; digit++)
        tare_board_put(*digit);
    tare_board_put('\n');
}

int main(void)
{
    tare_board_init();
    struct tare_clock *clock = tare_board_clock(0, NULL);

    tare_clock_adjust(clock, TARE_USEC_ADJUST_SET, TARE_USEC_ADJUST_SLEEP);
    print(clock->adjust_set);
    print(clock->adjust_sleep);
    tare_board_drain();
    cli();
    sleep_mode();
}
