#ifndef STANDIN_BOARD_H
#define STANDIN_BOARD_H

#define CLOCK_CORECLOCK (2 * (uint32_t)8000000)

/* With no #ifndef, as on most boards, and large enough to make every timer early. */
#define CONFIG_ZTIMER_USEC_ADJUST_SET (300)
#define CONFIG_ZTIMER_USEC_ADJUST_SLEEP (200)

#endif
