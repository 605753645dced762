#include "match.h"

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && tare_is_space(*at))
        at++;
    return at;
}

/* Returns its end, or NULL. */
static const char *take_number(struct tare_match *match, const char *at, struct tare_number *number)
{
    const char *end = match->rest.end, *before = at;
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
        match->ran_out |= at == end;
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

bool tare_match_take(struct tare_match *match, const char *pattern, struct tare_number *numbers)
{
    const char *at = match->rest.at, *end = match->rest.end;
    for (; *pattern; pattern++) {
        if (*pattern == ' ') {
            at = skip_space(at, end);
        } else if (*pattern == '%') {
            at = take_number(match, at, numbers++);
            if (!at)
                return false;
        } else if (at < end && *at == *pattern) {
            at++;
        } else {
            match->ran_out |= at == end;
            return false;
        }
    }
    match->rest.at = at;
    return true;
}

struct tare_span tare_match_name(struct tare_match *match)
{
    const char *end = match->rest.end, *start = skip_space(match->rest.at, end), *at = start;
    while (at < end && (tare_is_word(*at) || *at == '-' || *at == '.'))
        at++;
    match->ran_out |= start == end;
    match->rest.at = at;
    return (struct tare_span){start, at};
}

bool tare_match_cut(struct tare_match *match, struct tare_number number, int width)
{
    if (!number.last || number.spaces + number.digits >= width)
        return false;
    if (match->line->open)
        return true;
    if (number.spaces < 2)
        return false; /* The padding is gone, and says nothing. */
    /* People narrow columns by hand, so only a file's last line is taken for cut. */
    match->ran_out = true;
    return match->final;
}
