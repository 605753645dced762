#include "decimal.h"

#include <stdlib.h>

#define EXPONENT_MAX 99

/* The digits and marks of a number, without its sign and exponent. */
struct shape {
    struct tare_span text;
    const char *last_mark; /* NULL if there is none. */
    int marks;
    bool mixed, spaced;
};

static bool starts_group(const char *at, const char *end)
{
    return end - at > 3 && tare_is_digit(at[1]) && tare_is_digit(at[2]) && tare_is_digit(at[3]) &&
           (end - at == 4 || !tare_is_digit(at[4]));
}

static struct shape find_shape(const char *start, const char *end)
{
    struct shape shape = {.text = {start, start}};
    const char *at = start;
    for (; at < end; at++) {
        if (tare_is_digit(*at))
            continue;
        if (*at == '.' || *at == ',') {
            shape.mixed |= shape.last_mark && *shape.last_mark != *at;
            shape.last_mark = at;
            shape.marks++;
        } else if ((*at == ' ' || *at == '\'') && at > start && !shape.marks &&
                   starts_group(at, end)) {
            shape.spaced = true;
        } else {
            break;
        }
    }
    shape.text.end = at;
    return shape;
}

/* Finds the decimal mark, which is the text's end if there is none. */
static const char *find_point(const struct shape *shape, char mark, struct tare_decimal *number)
{
    const char *last = shape->last_mark, *end = shape->text.end;
    if (!last)
        return end;
    if (shape->marks > 1 && !shape->mixed) {
        number->mark = *last == '.' ? ',' : '.';
        return end;
    }
    number->ambiguous = shape->marks == 1 && !shape->spaced && end - last == 4 &&
                        last > shape->text.at && last - shape->text.at <= 3 &&
                        *shape->text.at != '0';
    if (number->ambiguous)
        return *last == mark ? last : end;
    number->mark = *last;
    return last;
}

static const char *take_exponent(const char *start, const char *end, int *exponent)
{
    if (start == end || (*start | 0x20) != 'e')
        return start;
    const char *at = start + 1;
    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end || !tare_is_digit(*at))
        return start;
    for (; at < end && tare_is_digit(*at); at++)
        *exponent = *exponent > EXPONENT_MAX ? *exponent : *exponent * 10 + (*at - '0');
    *exponent = negative ? -*exponent : *exponent;
    return at;
}

/* The first `kept` digits make the integer, and the one after them rounds it. */
static bool accumulate(struct tare_span digits, int kept, int64_t *result)
{
    int64_t value = 0;
    for (const char *at = digits.at; at < digits.end && kept >= 0; at++) {
        if (!tare_is_digit(*at))
            continue;
        if (kept > 0 && value > TARE_FIGURE_MAX_NS / 10)
            return false;
        value = kept-- > 0 ? value * 10 + (*at - '0') : value + (*at >= '5');
    }
    for (; kept > 0 && value; kept--) {
        if (value > TARE_FIGURE_MAX_NS / 10)
            return false;
        value *= 10;
    }
    *result = value;
    return value <= TARE_FIGURE_MAX_NS;
}

/* The digits before the point, or -1 if something else there does not start a group of three. */
static int count_whole_digits(const struct shape *shape, const char *point)
{
    if (shape->marks <= (point < shape->text.end) && !shape->spaced)
        return (int)(point - shape->text.at);
    int count = 0;
    for (const char *at = shape->text.at; at < point; at++) {
        if (!tare_is_digit(*at) && (!count || !starts_group(at, point)))
            return -1;
        count += tare_is_digit(*at);
    }
    return count;
}

/* Nearly every number is a few digits and perhaps a point, and is read here in one pass. */
static bool read_simple(struct tare_span text, int64_t scale, struct tare_decimal *number)
{
    const char *at = text.at;
    int64_t value = 0;
    for (; at < text.end && tare_is_digit(*at) && at - text.at < 9; at++)
        value = value * 10 + (*at - '0');
    const ptrdiff_t whole = at - text.at, decimals = text.end - at - 1;
    if (!whole || scale > TARE_NS_PER_S ||
        (at < text.end && (*at != '.' || (decimals == 3 && whole <= 3))))
        return false;
    for (at += at < text.end; at < text.end; at++, scale /= 10) {
        if (!tare_is_digit(*at) || scale < 10)
            return false;
        value = value * 10 + (*at - '0');
    }
    *number = (struct tare_decimal){.value = value * scale,
                                    .decimals = decimals > 0 ? (int)decimals : 0,
                                    .mark = decimals < 0 ? '\0' : '.',
                                    .end = text.end};
    return true;
}

bool tare_decimal_read(struct tare_span text, char mark, int64_t scale, struct tare_decimal *number)
{
    if (read_simple(text, scale, number))
        return true;
    *number = (struct tare_decimal){0};
    bool negative = text.at < text.end && *text.at == '-';
    text.at += text.at < text.end && (negative || *text.at == '+');
    struct shape shape = find_shape(text.at, text.end);
    int exponent = 0;
    number->end = take_exponent(shape.text.end, text.end, &exponent);
    if (number->end > shape.text.end && shape.marks == 1)
        mark = *shape.last_mark; /* Nobody groups thousands before an exponent. */
    const char *point = find_point(&shape, mark, number);
    number->ambiguous &= number->end == shape.text.end;
    number->decimals = point < shape.text.end ? (int)(shape.text.end - point) - 1 : 0;
    int whole = count_whole_digits(&shape, point);
    if (whole < 0 || whole + number->decimals == 0)
        return false;
    for (; scale > 1; scale /= 10)
        exponent++;
    if (!accumulate(shape.text, whole + exponent, &number->value))
        return false;
    number->value = negative ? -number->value : number->value;
    return true;
}

bool tare_decimal_wrapped(struct tare_span text, int64_t scale, struct tare_decimal *number)
{
    char digits[21], *end;
    if (tare_span_length(text) != 20 || !tare_span_starts(text, "1844674407"))
        return false;
    tare_span_copy(digits, sizeof digits, text);
    const int64_t value = (int64_t)strtoull(digits, &end, 10);
    *number = (struct tare_decimal){.value = tare_scale(value, scale), .end = text.end};
    return !*end && number->value != TARE_UNMEASURED;
}

int64_t tare_decimal_unit_ns(struct tare_span text, const struct tare_decimal *number)
{
    text.at = number->end;
    return tare_unit_ns(tare_span_trim(text));
}

bool tare_decimal_plain(struct tare_span text, int64_t scale, int64_t *value)
{
    struct tare_decimal number;
    if (!tare_decimal_read(text, '.', scale, &number) || number.end != text.end)
        return false;
    *value = number.value;
    return true;
}

int64_t tare_decimal_hz(struct tare_span text)
{
    static const char *const units[] = {"hz", "khz k", "mhz m", "ghz g"};
    struct tare_decimal number;
    if (!tare_decimal_read(text, '.', 1, &number))
        return 0;
    struct tare_span rest = {number.end, text.end}, unit = tare_span_token(&rest);
    int64_t scale = 1;
    for (size_t i = 0; i < TARE_COUNT(units); i++, scale *= 1000)
        if (unit.at == unit.end || tare_span_among(unit, units[i]))
            return tare_decimal_read(text, '.', scale, &number) && number.value > 0 ? number.value
                                                                                    : 0;
    return 0;
}
