/* For code.sh: the constants in force are no part of the timer's code. */
#include_next "ztimer/config.h"

#undef CONFIG_ZTIMER_USEC_ADJUST_SET
#undef CONFIG_ZTIMER_USEC_ADJUST_SLEEP
#undef CONFIG_ZTIMER_USEC_ADJUST_CLOCK_START
#define CONFIG_ZTIMER_USEC_ADJUST_SET 1
#define CONFIG_ZTIMER_USEC_ADJUST_SLEEP 1
#define CONFIG_ZTIMER_USEC_ADJUST_CLOCK_START 1
