#include "marks.h"

#include <inttypes.h>

/* The wrong mark is off by a factor of 1000. */
#define ABSURD_RATIO 100

/* Where commas divide cells, a comma in a number groups thousands. */
char tare_marks_choose(const struct tare_parser *parser, const struct tare_marks *marks,
                       struct tare_span text)
{
    if (parser->hints.decimal_mark)
        return parser->hints.decimal_mark;
    if (marks->shown || marks->guessed)
        return marks->shown ? marks->shown : marks->guessed;
    return marks->separator != ',' && memchr(text.at, ',', tare_span_length(text)) ? ',' : '.';
}

void tare_marks_learn(struct tare_parser *parser, struct tare_marks *marks, int64_t line,
                      unsigned role, struct tare_span text, const struct tare_decimal *number)
{
    if (parser->hints.decimal_mark)
        return;
    if (number->ambiguous && !marks->guessed) {
        marks->guessed = tare_marks_choose(parser, marks, text);
        marks->example_line = line;
        tare_span_copy(marks->example, sizeof marks->example,
                       (struct tare_span){text.at + (*text.at == '-'), number->end});
    }
    if (number->ambiguous && number->decimals) {
        marks->fractions |= 1u << role;
        marks->absurd |= number->value < 1000 && number->value > -1000; /* Of a nanosecond. */
    } else if (number->end - text.at == 3) {
        marks->hundreds |= 1u << role;
    }
    marks->shown = number->mark;
    if (number->mark && marks->guessed && number->mark != marks->guessed) {
        parser->hints.decimal_mark = number->mark;
        parser->read_again = true;
    }
}

void tare_marks_compare(struct tare_marks *marks, const struct tare_decimal *request,
                        const struct tare_decimal *actual)
{
    if (request->ambiguous == actual->ambiguous)
        return;
    const struct tare_decimal *unsure = request->ambiguous ? request : actual;
    const int64_t sure = request->ambiguous ? actual->value : request->value;
    marks->confirmed |= unsure->value / 2 < sure && sure / 2 < unsure->value;
    marks->absurd |= unsure->decimals ? unsure->value < sure / ABSURD_RATIO
                                      : unsure->value / ABSURD_RATIO > sure;
}

void tare_marks_judge(struct tare_parser *parser, const struct tare_marks *marks)
{
    if (!marks->guessed || marks->shown)
        return;
    /* Spreadsheets divide cells by semicolons where the comma is the decimal mark. */
    const char custom = marks->separator == ';' ? ',' : '.';
    const bool customary = marks->guessed == custom && strchr(marks->example, custom);
    if (!marks->confirmed && (!customary || marks->absurd || marks->hundreds & marks->fractions))
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "'%s' in line %" PRId64 " could have decimals or thousands: take out "
                         "the thousands marks, or give one number a fourth decimal",
                         marks->example, marks->example_line);
    else if (!marks->confirmed && custom == ',')
        tare_parser_warn(parser,
                         "numbers like '%s' in line %" PRId64 " could be read two ways: '%c' is "
                         "taken for the decimal mark",
                         marks->example, marks->example_line, marks->guessed);
}
