#include "span.h"

#include "text.h"

const char *tare_span_find(struct tare_span span, const char *text)
{
    return memmem(span.at, tare_span_length(span), text, strlen(text));
}

static bool same_word(struct tare_span span, struct tare_span lower)
{
    if (tare_span_length(span) != tare_span_length(lower))
        return false;
    for (; span.at < span.end; span.at++, lower.at++)
        if ((tare_is_letter(*span.at) ? *span.at | 0x20 : *span.at) != *lower.at)
            return false;
    return true;
}

bool tare_span_among(struct tare_span span, const char *words)
{
    for (struct tare_span rest = tare_span_of(words); rest.at < rest.end;)
        if (same_word(span, tare_span_token(&rest)))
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
