#include "why.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tare_why_set(struct tare_why *why, enum tare_why_kind kind, const char *format, ...)
{
    va_list args;

    why->kind = kind;
    va_start(args, format);
    vsnprintf(why->text, sizeof why->text, format, args);
    va_end(args);
}

void tare_why_add(struct tare_why *why, const char *format, ...)
{
    const size_t used = strlen(why->text);
    va_list args;

    va_start(args, format);
    vsnprintf(why->text + used, sizeof why->text - used, format, args);
    va_end(args);
}

void tare_why_within(struct tare_why *why, const char *format, ...)
{
    const struct tare_why cause = *why;
    va_list args;

    va_start(args, format);
    vsnprintf(why->text, sizeof why->text, format, args);
    va_end(args);
    tare_why_add(why, ": %s", cause.text);
}
