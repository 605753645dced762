/* Matching records in a log. A mailer may have broken a record over lines, so a match has three
 * outcomes: it fits, it does not, or the text runs out and the next line will tell. */
#ifndef TARE_MATCH_H
#define TARE_MATCH_H

#include "lines.h"

struct tare_number {
    int64_t value;      /* Saturates. */
    int digits, spaces; /* With its sign; and the spaces just before, on the same line. */
    bool wrapped;       /* A line break or a tab comes before it. */
    bool padded;        /* It starts with a 0. */
    bool last;          /* Nothing follows it so far. */
};

struct tare_match {
    struct tare_span rest;
    const struct tare_line *line; /* The last of those in the text. */
    int which;                    /* Of the rule that is tried. */
    bool final;                   /* No text will follow. */
    bool ran_out;                 /* A match ran out of text. */
    bool first;                   /* No word comes before on the line. */
    bool adjacent;                /* No word has come since the last record. */
};

/** In a pattern, a space is any white space or none, and '%' an integer after any white space,
 *  which goes to the next of `numbers`. Moves past the text only if all of it fits. */
bool tare_match_take(struct tare_match *match, const char *pattern, struct tare_number *numbers);

/** Takes a run of the characters that names are made of, after any white space. */
struct tare_span tare_match_name(struct tare_match *match);

/** True if the record must be tried again with the next line joined on. Whoever reads a record
 *  asks this after matching, and before changing anything. */
static inline bool tare_match_waits(const struct tare_match *match)
{
    return match->ran_out && !match->final;
}

/** Whether digits may be missing from the number's end. */
static inline bool tare_match_open(const struct tare_match *match, struct tare_number number)
{
    return number.last && match->line->open;
}

/** Whether a number that ends a record, right-aligned in `width` columns, was cut. */
bool tare_match_cut(struct tare_match *match, struct tare_number number, int width);

#endif
