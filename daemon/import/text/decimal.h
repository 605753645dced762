/* Decimal numbers as people and spreadsheets write them, scaled to integers with no floating point
 * and no locale. Results are rounded to the nearest, and within TARE_FIGURE_MAX_NS. */
#ifndef TARE_DECIMAL_H
#define TARE_DECIMAL_H

#include "parser.h"

struct tare_decimal {
    int64_t value;   /* Times the scale. */
    int decimals;    /* Digits after the mark. */
    char mark;       /* The decimal mark that the text shows for sure, or 0. */
    bool ambiguous;  /* Like "1,234", where the other mark would give another value. */
    const char *end; /* Of the number: a unit may follow. */
};

/** Reads the number that starts `text`, taking `mark` as the decimal mark where the text leaves it
 *  open. `scale` is a power of ten. */
bool tare_decimal_read(struct tare_span text, char mark, int64_t scale,
                       struct tare_decimal *number);

/** Reads a small negative number that was printed as an unsigned one of 64 bits. */
bool tare_decimal_wrapped(struct tare_span text, int64_t scale, struct tare_decimal *number);
/** The unit that is all the rest of the text after the number; 0 if there is none. */
int64_t tare_decimal_unit_ns(struct tare_span text, const struct tare_decimal *number);

/** Reads a text that is a number and nothing else, with a point for a mark. */
bool tare_decimal_plain(struct tare_span text, int64_t scale, int64_t *value);

/** Reads a rate such as "16 MHz", "1.5 kHz" or "200"; 0 if it is none. */
int64_t tare_decimal_hz(struct tare_span text);

#endif
