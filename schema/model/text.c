#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unictype.h>
#include <unistr.h>

char *tare_text_decode(const char *bytes, size_t *length)
{
    UErrorCode error = U_ZERO_ERROR;
    int32_t mark;
    const char *encoding = ucnv_detectUnicodeSignature(bytes, (int32_t)*length, &mark, &error);
    const bool converts = encoding && strcmp(encoding, "UTF-8") != 0;
    const int32_t count = (int32_t)*length - mark;
    const int32_t room = converts ? U8_MAX_LENGTH * count : count;
    char *text = calloc((size_t)room + 1, 1);
    *length = (size_t)count;
    if (text && converts)
        *length = (size_t)ucnv_convert("UTF-8", encoding, text, room, bytes + mark, count, &error);
    else if (text)
        memcpy(text, bytes + mark, *length);
    if (U_SUCCESS(error))
        return text;
    free(text);
    return NULL;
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
    TARE_FORMAT_ARGS(to, size, format);
}

void tare_warn(struct tare_warnings *warnings, const char *format, ...)
{
    if (warnings->count == TARE_WARNINGS_MAX)
        return;
    char note[TARE_NOTE_SIZE];
    TARE_FORMAT_ARGS(note, sizeof note, format);
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i], note) == 0)
            return;
    warnings->kinds[warnings->count] = 0;
    tare_text_copy(warnings->items[warnings->count++], TARE_NOTE_SIZE, note);
}
