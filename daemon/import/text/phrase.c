#include "phrase.h"

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && tare_is_space(*at))
        at++;
    return at;
}

/* Returns its end, or NULL. */
static const char *take_number(struct tare_phrase *phrase, const char *at,
                               struct tare_number *number)
{
    const char *end = phrase->rest.end, *before = at;
    while (at < end && *at == ' ')
        at++;
    const char *start = skip_space(at, end);
    bool wrapped = start > at;
    int spaces = wrapped ? 0 : (int)(at - before);
    bool negative = start < end && *start == '-';
    const char *first = start + negative;
    int64_t value = 0;
    for (at = first; at < end && tare_is_digit(*at); at++)
        value = value < INT64_MAX / 10 ? value * 10 + (*at - '0') : INT64_MAX;
    if (at == first) {
        phrase->starved |= at == end;
        return NULL;
    }
    *number = (struct tare_number){
        .value = negative ? -value : value,
        .digits = (int)(at - start),
        .spaces = spaces,
        .wrapped = wrapped,
        .padded = *first == '0',
        .last = at == end,
    };
    return at;
}

bool tare_phrase_take(struct tare_phrase *phrase, const char *pattern, struct tare_number *numbers)
{
    const char *at = phrase->rest.at, *end = phrase->rest.end;
    for (; *pattern; pattern++) {
        if (*pattern == ' ') {
            at = skip_space(at, end);
        } else if (*pattern == '%') {
            at = take_number(phrase, at, numbers++);
            if (!at)
                return false;
        } else if (at < end && *at == *pattern) {
            at++;
        } else {
            phrase->starved |= at == end;
            return false;
        }
    }
    phrase->rest.at = at;
    return true;
}

struct tare_span tare_phrase_name(struct tare_phrase *phrase)
{
    const char *end = phrase->rest.end, *start = skip_space(phrase->rest.at, end), *at = start;
    while (at < end && (tare_is_word(*at) || *at == '-' || *at == '.'))
        at++;
    phrase->starved |= start == end;
    phrase->rest.at = at;
    return (struct tare_span){start, at};
}

bool tare_phrase_cut(struct tare_phrase *phrase, struct tare_number number, int width)
{
    if (!number.last || number.spaces + number.digits >= width)
        return false;
    if (phrase->line->open)
        return true;
    if (number.spaces < 2)
        return false; /* The padding is gone, and says nothing. */
    /* People narrow columns by hand, so only a file's last line is taken for cut. */
    phrase->starved = true;
    return phrase->final;
}
