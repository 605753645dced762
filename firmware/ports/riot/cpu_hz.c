/* Never linked: facts.sh reads the CPU's rate out of the object file. */
#include "board.h"
#include "periph_conf.h"

#ifndef CPU_NATIVE /* Its rate is made up. */
#define DIGIT(place) ('0' + (unsigned long)(CLOCK_CORECLOCK) / (place) % 10)
#define THREE_DIGITS(place) DIGIT(100 * (place)), DIGIT(10 * (place)), DIGIT(place)

const struct {
    char key[12], digits[11];
} cpu_hz = {
    "tare_cpu_hz=",
    {DIGIT(1000000000UL), THREE_DIGITS(1000000UL), THREE_DIGITS(1000UL), THREE_DIGITS(1UL)}};
#endif
