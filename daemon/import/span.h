/* A borrowed piece of text, and character classes that no locale changes. */
#ifndef TARE_SPAN_H
#define TARE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/** Not terminated. */
struct tare_span {
    const char *at, *end;
};

/** The arguments of "%.*s", short enough for a message. */
#define TARE_SPAN_ARGS(span) \
    (int)(tare_span_length(span) < 40 ? tare_span_length(span) : 40), (span).at

static inline bool tare_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool tare_is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool tare_is_word(char c)
{
    return tare_is_letter(c) || tare_is_digit(c) || c == '_';
}

static inline bool tare_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n';
}

static inline bool tare_is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static inline struct tare_span tare_span_of(const char *text)
{
    return (struct tare_span){text, text + strlen(text)};
}

static inline size_t tare_span_length(struct tare_span span)
{
    return (size_t)(span.end - span.at);
}

static inline bool tare_span_starts(struct tare_span span, const char *text)
{
    size_t length = strlen(text);
    return tare_span_length(span) >= length && memcmp(span.at, text, length) == 0;
}

static inline bool tare_span_is(struct tare_span span, const char *text)
{
    return tare_span_length(span) == strlen(text) && tare_span_starts(span, text);
}

static inline struct tare_span tare_span_trim(struct tare_span span)
{
    while (span.at < span.end && tare_is_space(*span.at))
        span.at++;
    while (span.at < span.end && tare_is_space(span.end[-1]))
        span.end--;
    return span;
}

/** Takes the next run of characters other than white space off *rest; empty at the end. */
static inline struct tare_span tare_span_token(struct tare_span *rest)
{
    const char *at = rest->at;
    while (at < rest->end && tare_is_space(*at))
        at++;
    const char *end = at;
    while (end < rest->end && !tare_is_space(*end))
        end++;
    rest->at = end;
    return (struct tare_span){at, end};
}

/** Where `text` first occurs, or NULL. */
const char *tare_span_find(struct tare_span span, const char *text);
/** Whether the span is one of the space-separated, lower-case words, in any letter case. */
bool tare_span_among(struct tare_span span, const char *words);
/** As tare_text_copy(). */
void tare_span_copy(char *to, size_t size, struct tare_span span);

#endif
