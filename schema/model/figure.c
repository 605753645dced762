#include "figure.h"

#include <math.h>
#include <stdio.h>

struct tare_words tare_scaled(int64_t amount, const char *const units[4], int digits)
{
    struct tare_words words = {""};
    double number = (double)amount;
    size_t unit = 0;
    for (; unit < 3 && fabs(number) >= 1000 - 500 / pow(10, digits); unit++)
        number /= 1000;
    if (amount != TARE_UNMEASURED)
        snprintf(words.text, sizeof words.text, fabs(number) >= 1000 ? "%.*f %s" : "%.*g %s",
                 fabs(number) >= 1000 ? 0 : digits, number, units[unit]);
    return words;
}

struct tare_words tare_duration(int64_t ns)
{
    return tare_scaled(ns, (const char *const[]){"ns", "µs", "ms", "s"}, 4);
}
