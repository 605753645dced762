/* Whether "1,020" means 1.02 or 1020. A table's other numbers may show its decimal
 * mark. If none does, the usual mark for its separator is taken, or the table is refused. */
#ifndef TARE_MARKS_H
#define TARE_MARKS_H

#include "decimal.h"

/** Starts zeroed but for the separator. */
struct tare_marks {
    char separator;
    char shown;   /* By a number that can be read only one way. */
    char guessed; /* What the first ambiguous number was read with. */
    char example[8];
    int64_t example_line;
    unsigned hundreds, fractions; /* A bit for each role that has "520", or "1,020" as 1.02. */
    bool confirmed, absurd;       /* By a row's other time. */
};

/** The decimal mark to read the text with. */
char tare_marks_choose(const struct tare_parser *parser, const struct tare_marks *marks,
                       struct tare_span text);
/** Learns from a number read with that mark, until one is shown. May have the file read again. */
void tare_marks_learn(struct tare_parser *parser, struct tare_marks *marks, int64_t line,
                      unsigned role, struct tare_span text, const struct tare_decimal *number);
/** Learns from a row's request and actual time, which are of similar size. */
void tare_marks_compare(struct tare_marks *marks, const struct tare_decimal *request,
                        const struct tare_decimal *actual);
/** At the table's end: warns of a guess, or fails the pass for one. */
void tare_marks_judge(struct tare_parser *parser, const struct tare_marks *marks);

#endif
