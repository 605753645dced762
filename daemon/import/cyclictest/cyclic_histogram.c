/* The records of cyclictest's histogram and its footer. The lists of cycle numbers that end it
 * are passed over, since no rule takes their labels. */
#include "cyclic_run.h"

/* cyclictest pads its numbers with zeros, to these widths. */
#define BIN_DIGITS 6
#define TOTAL_DIGITS 9
#define FOOTER_DIGITS 5

static void start_histogram(struct tare_parser *parser, struct tare_cyclic_run *run, bool fresh)
{
    if (fresh)
        tare_cyclic_close(parser, run);
    tare_parser_recognise(parser, TARE_CYCLIC_HISTOGRAM);
    run->has_histogram = true;
    run->bins.unit_ns = tare_cyclic_unit_ns(parser, run);
}

static bool read_heading(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_cyclic_run *run = state;
    struct tare_match ahead = *match;
    bool other = tare_match_take(&ahead, " Overflow", NULL) ||
                 (tare_span_length(match->rest) > 1 && *match->rest.at != '\n' &&
                  (tare_is_letter(match->rest.at[0]) || tare_is_letter(match->rest.at[1])));
    match->ran_out = ahead.ran_out;
    if (other || tare_match_waits(match))
        return false;
    start_histogram(parser, run, run->has_histogram);
    run->has_heading = true;
    run->expected = TARE_CYCLIC_BINS;
    return true;
}

static bool read_footer(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_cyclic_run *run = state;
    const enum tare_cyclic_footer footer = (enum tare_cyclic_footer)match->which;
    bool repeated = run->has_footer && (run->footers[footer].count || footer == TARE_FOOTER_TOTAL);
    start_histogram(parser, run, repeated);
    run->has_footer = true;
    run->footer = footer;
    run->expected = TARE_CYCLIC_FOOTER;
    return true;
}

static bool read_total(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_match ahead = *match;
    struct tare_number first;
    bool padded = tare_match_take(&ahead, "%", &first) && first.digits >= TOTAL_DIGITS;
    match->ran_out = ahead.ran_out;
    const struct tare_cyclic_run *run = state;
    return !tare_match_waits(match) && (padded || run->expected == TARE_CYCLIC_BINS) &&
           read_footer(parser, state, match);
}

static bool read_elision(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)parser, (void)match;
    struct tare_cyclic_run *run = state;
    run->bins.incomplete |= run->expected == TARE_CYCLIC_BINS;
    return false;
}

static bool take_bare_number(struct tare_match *match, struct tare_number *number)
{
    return tare_match_take(match, "%", number) && number->value >= 0 &&
           (number->last || tare_is_space(*match->rest.at));
}

static bool continue_footer(struct tare_parser *parser, struct tare_cyclic_run *run,
                            struct tare_match *match, struct tare_number number)
{
    struct tare_cyclic_list *list = &run->footers[run->footer];
    bool narrow = number.digits < (run->footer == TARE_FOOTER_TOTAL ? TOTAL_DIGITS : FOOTER_DIGITS);
    if (narrow && number.last && (match->line->open || (number.padded && number.digits > 1))) {
        tare_parser_drop(parser, match->line->number, "it is cut inside a number");
        list->count = 0;
        run->expected = TARE_CYCLIC_NOTHING;
        return true;
    }
    if ((narrow && match->first) || list->count == TARE_COUNT(list->values))
        return false;
    list->values[list->count++] = number.value;
    return true;
}

/* Takes the rest of the line's numbers. */
static void continue_bins(struct tare_parser *parser, struct tare_cyclic_run *run,
                          struct tare_match *match, struct tare_number number)
{
    bool first = match->first;
    for (struct tare_match ahead = *match;; first = false) {
        match->rest = ahead.rest;
        if (number.digits < BIN_DIGITS && number.last && (match->line->open || number.padded) &&
            (match->line->open || number.digits > 1)) {
            tare_parser_drop(parser, match->line->number, "it is cut inside a number");
            run->bins.incomplete = true;
            return;
        }
        tare_bins_add(parser, &run->bins,
                      (struct tare_bins_number){number.value, match->line->number, first});
        if (number.last || *ahead.rest.at == '\n' || !take_bare_number(&ahead, &number))
            return;
    }
}

static bool read_number(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_cyclic_run *run = state;
    struct tare_number number;
    if (!(match->first || match->adjacent) || !take_bare_number(match, &number))
        return false;
    bool is_bin = match->first && number.padded && number.digits == BIN_DIGITS;
    if (is_bin && run->expected != TARE_CYCLIC_BINS && !number.last) {
        start_histogram(parser, run, run->has_footer);
        run->expected = TARE_CYCLIC_BINS;
    }
    if (run->expected == TARE_CYCLIC_FOOTER && match->adjacent)
        return continue_footer(parser, run, match, number);
    if (run->expected != TARE_CYCLIC_BINS || !(match->adjacent || number.digits >= BIN_DIGITS))
        return false;
    continue_bins(parser, run, match, number);
    return true;
}

const struct tare_rule tare_cyclic_histogram_rules[] = {
    {TARE_AT_NUMBER, read_number, 0},
    {"# Histogram", read_heading, 0},
    {"Total:", read_total, TARE_FOOTER_TOTAL},
    {"Min Latencies:", read_footer, TARE_FOOTER_MIN},
    {"Avg Latencies:", read_footer, TARE_FOOTER_AVG},
    {"Max Latencies:", read_footer, TARE_FOOTER_MAX},
    {"Histogram Overflows:", read_footer, TARE_FOOTER_OVERFLOWS},
    {"...", read_elision, 0},
    {0},
};
