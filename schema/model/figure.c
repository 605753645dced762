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

struct tare_words tare_count(int64_t count)
{
    struct tare_words digits, grouped = {""};
    const int length = snprintf(digits.text, sizeof digits.text, "%lld", (long long)count);
    for (int i = 0, used = 0; i < length && count != TARE_UNMEASURED; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0)
            grouped.text[used++] = ',';
        grouped.text[used++] = digits.text[i];
    }
    return grouped;
}

struct tare_words tare_duration(int64_t ns)
{
    return tare_scaled(ns, (const char *const[]){"ns", "µs", "ms", "s"}, 4);
}
