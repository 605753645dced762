/* What terminals, loggers and mailers put before a line. Each function here returns the end of its
 * kind of prefix, or NULL if the text does not start with one. */
#include "clean.h"
#include "status.h"

/* In a shape, '9' is a digit (or an X that masks one) and 'a' a letter. */
static const char *skip_shape(const char *at, const char *end, const char *shape)
{
    for (; at && *shape; shape++, at++) {
        if (at == end)
            return NULL;
        bool fits = *shape == '9'   ? tare_is_digit(*at) || *at == 'X'
                    : *shape == 'a' ? tare_is_letter(*at)
                                    : *at == *shape;
        if (!fits)
            return NULL;
    }
    return at;
}

static const char *skip_optional(const char *at, const char *end, const char *shape)
{
    const char *after = skip_shape(at, end, shape);
    return after ? after : at;
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && (tare_is_digit(*at) || *at == 'X'))
        at++;
    return at;
}

size_t tare_kernel_stamp(struct tare_span text)
{
    const char *at = skip_shape(text.at, text.end, "[");
    if (!at)
        return 0;
    while (at < text.end && *at == ' ')
        at++;
    at = skip_shape(skip_digits(at, text.end), text.end, ".999999]");
    return at ? (size_t)(at - text.at) : 0;
}

/* "[12:00:01.250]", "[Fri Dec 25 12:00:01 2026]", "[   92.800781]", "[0.000412 0.000412]" */
static const char *skip_bracketed_time(struct tare_span text)
{
    size_t length = tare_span_length(text);
    const char *close = memchr(text.at, ']', length < 48 ? length : 48);
    if (!close)
        return NULL;
    bool numeric = true, clock = false, fraction = false;
    for (const char *at = text.at + 1; at < close; at++) {
        numeric &= tare_is_digit(*at) || *at == ' ' || *at == '.';
        clock |= skip_shape(at, close, "9:99:99") != NULL;
        fraction |= skip_shape(at, close, "9.999") != NULL;
    }
    return clock || (numeric && fraction) ? close + 1 : NULL;
}

/* A colour or cursor code whose escape character was lost: "[0m", "[4A". */
static const char *skip_bare_code(struct tare_span text)
{
    const char *at = text.at + 1;
    while (at < text.end && (tare_is_digit(*at) || *at == ';'))
        at++;
    if (at == text.at + 1 || at == text.end || !tare_is_one_of(*at, "mAK"))
        return NULL;
    return skip_shape(at, text.end, "ms]") ? NULL : at + 1;
}

static const char *skip_date(struct tare_span text)
{
    static const char *const shapes[] = {"9999-99-99 ", "9999-99-99T", "9999/99/99 ", "aaa 99 ",
                                         "aaa  9 "};
    for (size_t i = 0; i < TARE_COUNT(shapes); i++) {
        const char *after = skip_shape(text.at, text.end, shapes[i]);
        if (after)
            return after;
    }
    return text.at;
}

/* After pyterm's time come an optional level and a '#'. */
static const char *skip_pyterm_tail(const char *at, const char *end)
{
    const char *level = skip_shape(at, end, " - a");
    if (level)
        for (at = level; at < end && tare_is_letter(*at);)
            at++;
    return skip_shape(at, end, " #");
}

/* A time that a separator follows is a table's first cell, and stays. */
static const char *skip_time(struct tare_span text)
{
    const char *end = text.end, *at = skip_shape(skip_date(text), end, "99:99:99");
    if (!at)
        return NULL;
    const char *pyterm = skip_pyterm_tail(skip_shape(at, end, ",999"), end);
    if (pyterm)
        return pyterm;
    if (at < end && tare_is_one_of(*at, ".,:"))
        at = skip_digits(at + 1, end);
    at = skip_optional(skip_optional(at, end, "Z"), end, "+99:99");
    at = skip_optional(skip_optional(at, end, "-99:99"), end, ":");
    if (at == end)
        return end;
    if (*at != ' ' || (at + 1 < end && tare_is_one_of(at[1], ",;")))
        return NULL;
    return skip_optional(at, end, " ->");
}

static const char *skip_fence(struct tare_span text)
{
    if (!tare_span_starts(text, "```") && !tare_span_starts(text, "~~~"))
        return NULL;
    const char *at = text.at;
    while (at < text.end && *at == *text.at)
        at++;
    struct tare_span language = tare_span_trim((struct tare_span){at, text.end});
    while (language.at < language.end && tare_is_word(*language.at))
        language.at++;
    return language.at == language.end ? text.end : at;
}

/* Most lines have no time, and this is the quick way to tell. */
static bool may_be_time(struct tare_span text)
{
    const char *at = text.at;
    return tare_span_length(text) >= 8 &&
           (at[4] == '-' || at[4] == '/' || (at[2] == ':' && at[5] == ':') ||
            (at[3] == ' ' && tare_is_letter(at[2])));
}

static const char *skip_prefix(struct tare_span text)
{
    switch (*text.at) {
    case '>':
    case '|':
        return text.at + 1;
    case '&':
        return skip_shape(text.at, text.end, "&gt;");
    case '[':
        return skip_bare_code(text) ? skip_bare_code(text) : skip_bracketed_time(text);
    case '`':
    case '~':
        return skip_fence(text);
    case 'R':
        return skip_shape(skip_optional(skip_shape(text.at, text.end, "RX"), text.end, ":"),
                          text.end, " ");
    default:
        return may_be_time(text) ? skip_time(text) : NULL;
    }
}

const char *tare_skip_prefixes(struct tare_span text)
{
    for (;;) {
        const char *at = text.at;
        while (at < text.end && tare_is_space(*at))
            at++;
        const char *after = at < text.end ? skip_prefix((struct tare_span){at, text.end}) : NULL;
        if (!after)
            return text.at;
        text.at = after + (after < text.end && *after == ' ');
    }
}
