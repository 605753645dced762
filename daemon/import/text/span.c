#include "span.h"

#include "text.h"

const char *tare_span_find(struct tare_span span, const char *text)
{
    return memmem(span.at, tare_span_length(span), text, strlen(text));
}

bool tare_span_among(struct tare_span span, const char *words)
{
    char word[32];
    const size_t length = tare_span_length(span);
    if (!length || length >= sizeof word || memchr(span.at, ' ', length) ||
        memchr(span.at, '\0', length))
        return false;
    for (size_t i = 0; i < length; i++)
        word[i] = tare_is_letter(span.at[i]) ? (char)(span.at[i] | 0x20) : span.at[i];
    word[length] = '\0';
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

void tare_span_copy(char *to, size_t size, struct tare_span span)
{
    char terminated[256];
    size_t length = tare_span_length(span);
    if (length >= sizeof terminated)
        length = sizeof terminated - 1;
    memcpy(terminated, span.at, length);
    terminated[length] = '\0';
    tare_text_copy(to, size, terminated);
}
