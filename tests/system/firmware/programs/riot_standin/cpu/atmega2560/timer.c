/* Where tare looks for the timer's code. */
#include "../../ztimer.c" /* NOLINT(bugprone-suspicious-include) */
