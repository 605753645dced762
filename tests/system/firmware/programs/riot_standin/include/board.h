#ifndef STANDIN_BOARD_H
#define STANDIN_BOARD_H

#include "vendor.h"

#ifndef CLOCK_CORECLOCK
#define CLOCK_CORECLOCK (2 * VENDOR_CRYSTAL_HZ)
#endif

/* With no #ifndef, as on most boards, and large enough to make every timer early. */
#define CONFIG_ZTIMER_USEC_ADJUST_SET (300)
#define CONFIG_ZTIMER_USEC_ADJUST_SLEEP (200)

#endif
