#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

size_t tare_bom_length(const char *text, size_t length)
{
    ucs4_t first = 0;
    const int size = length ? u8_mbtouc(&first, (const uint8_t *)text, length) : 0;
    return first == 0xfeff ? (size_t)size : 0;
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
    char text[TARE_TEXT_MAX];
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
