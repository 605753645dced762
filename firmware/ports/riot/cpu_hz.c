/* Never linked: facts.sh reads the CPU's rate out of the object file. */
#include "board.h"
#include "periph_conf.h"

/* Native's rate is made up. A rate that is set at run time reads as 0, which states no fact. */
#if defined(CLOCK_CORECLOCK) && !defined(CPU_NATIVE)
#define HZ (__builtin_constant_p(CLOCK_CORECLOCK) ? (unsigned long)(CLOCK_CORECLOCK) : 0)
#define DIGIT(place) ('0' + HZ / (place) % 10)
#define THREE_DIGITS(place) DIGIT(100 * (place)), DIGIT(10 * (place)), DIGIT(place)

const struct {
    char key[12], digits[11];
} cpu_hz = {
    "tare_cpu_hz=",
    {DIGIT(1000000000UL), THREE_DIGITS(1000000UL), THREE_DIGITS(1000UL), THREE_DIGITS(1UL)}};
#endif
