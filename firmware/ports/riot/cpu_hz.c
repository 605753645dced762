/* Never linked: facts.sh reads the CPU's rate out of the object file. */
#include "board.h"
#include "periph_conf.h"

/* Native's rate is made up. A rate that is set at run time reads as 0, which states no fact. */
#if defined(CLOCK_CORECLOCK) && !defined(CPU_NATIVE)
#define TARE_HZ (__builtin_constant_p(CLOCK_CORECLOCK) ? (unsigned long)(CLOCK_CORECLOCK) : 0)
#define TARE_DIGIT(place) ('0' + TARE_HZ / (place) % 10)
#define TARE_THREE_DIGITS(place) \
    TARE_DIGIT(100 * (place)), TARE_DIGIT(10 * (place)), TARE_DIGIT(place)

const struct {
    char key[12], digits[11];
} cpu_hz = {"tare_cpu_hz=",
            {TARE_DIGIT(1000000000UL), TARE_THREE_DIGITS(1000000UL), TARE_THREE_DIGITS(1000UL),
             TARE_THREE_DIGITS(1UL)}};
#endif
