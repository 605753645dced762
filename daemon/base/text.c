#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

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

size_t tare_bom_length(const char *text, size_t length)
{
    ucs4_t first = 0;
    const int size = length ? u8_mbtouc(&first, (const uint8_t *)text, length) : 0;
    return first == 0xfeff ? (size_t)size : 0;
}

int tare_name_index(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return (int)i;
    return -1;
}

bool tare_text_copy(char *to, size_t size, const char *from)
{
    size_t used = 0;
    while (*from) {
        ucs4_t character;
        const int length = u8_strmbtouc(&character, (const uint8_t *)from);
        const bool keep = length > 0 && !uc_is_general_category(character, UC_CONTROL);
        const size_t needed = keep ? (size_t)length : 1;
        if (used + needed >= size)
            break;
        memcpy(to + used, keep ? from : "?", needed);
        used += needed;
        from += length > 0 ? length : 1;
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
