#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum tare_status tare_name_check(const char *what, const char *name, struct tare_error *err)
{
    size_t length = strlen(name);
    if (length < TARE_NAME_SIZE && strspn(name, ALPHANUMERIC) > 0 &&
        strspn(name, ALPHANUMERIC "_-.") == length)
        return TARE_OK;
    return tare_fail(err, TARE_ERR_INVALID,
                     "\"%.80s\" is not a %s name: use 1 to %d letters, digits, '_', '-' or '.', "
                     "starting with a letter or digit",
                     name, what, TARE_NAME_SIZE - 1);
}

size_t tare_utf8_length(const char *text)
{
    const unsigned char *byte = (const unsigned char *)text;
    if (byte[0] < 0x80)
        return byte[0] != 0;
    if (byte[0] < 0xC2 || byte[0] > 0xF4)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and anything past U+10FFFF. */
    unsigned low = byte[0] == 0xE0 ? 0xA0 : byte[0] == 0xF0 ? 0x90 : 0x80;
    unsigned high = byte[0] == 0xED ? 0x9F : byte[0] == 0xF4 ? 0x8F : 0xBF;
    if (byte[1] < low || byte[1] > high)
        return 0;
    size_t length = byte[0] < 0xE0 ? 2 : byte[0] < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((byte[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

static bool is_control(const char *text)
{
    const unsigned char *byte = (const unsigned char *)text;
    return byte[0] < 0x20 || byte[0] == 0x7F || (byte[0] == 0xC2 && byte[1] < 0xA0);
}

bool tare_text_copy(char *to, size_t size, const char *from)
{
    size_t used = 0;
    while (*from) {
        size_t length = tare_utf8_length(from);
        bool keep = length > 0 && !is_control(from);
        size_t needed = keep ? length : 1;
        if (used + needed >= size)
            break;
        memcpy(to + used, keep ? from : "?", needed);
        used += needed;
        from += length ? length : 1;
    }
    to[used] = '\0';
    return *from == '\0';
}

void tare_text_vformat(char *to, size_t size, const char *format, va_list args)
{
    char text[1024];
    vsnprintf(text, sizeof text, format, args);
    tare_text_copy(to, size, text);
}

void tare_text_format(char *to, size_t size, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    tare_text_vformat(to, size, format, args);
    va_end(args);
}
