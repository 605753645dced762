/* The records of cyclictest's histogram and its footer. The lists of cycle numbers that end it
 * follow words that no rule takes, and so continue nothing. */
#include "cyclic_run.h"

/* cyclictest pads its numbers with zeros, to these widths. */
#define BIN_DIGITS 6
#define TOTAL_DIGITS 9
#define FOOTER_DIGITS 5

static void start_histogram(struct tare_intake *intake, struct tare_cyclic_run *run, bool fresh)
{
    if (fresh)
        tare_cyclic_close(intake, run);
    tare_intake_recognise(intake, TARE_CYCLIC_HISTOGRAM);
    run->has_histogram = true;
    run->bins.unit_ns = tare_cyclic_unit_ns(intake, run);
}

static bool read_heading(struct tare_intake *intake, void *state, struct tare_phrase *phrase)
{
    struct tare_cyclic_run *run = state;
    struct tare_phrase ahead = *phrase;
    bool other = tare_phrase_take(&ahead, " Overflow", NULL) ||
                 (tare_span_length(phrase->rest) > 1 && *phrase->rest.at != '\n' &&
                  (tare_is_letter(phrase->rest.at[0]) || tare_is_letter(phrase->rest.at[1])));
    phrase->starved = ahead.starved;
    if (other || tare_phrase_waits(phrase))
        return false;
    start_histogram(intake, run, run->has_histogram);
    run->has_heading = true;
    run->expected = TARE_CYCLIC_BINS;
    return true;
}

static bool read_footer(struct tare_intake *intake, struct tare_cyclic_run *run,
                        enum tare_cyclic_footer footer)
{
    bool repeated = run->has_footer && (run->footers[footer].count || footer == TARE_FOOTER_TOTAL);
    start_histogram(intake, run, repeated);
    run->has_footer = true;
    run->footer = footer;
    run->expected = TARE_CYCLIC_FOOTER;
    return true;
}

static bool read_total(struct tare_intake *intake, void *state, struct tare_phrase *phrase)
{
    struct tare_phrase ahead = *phrase;
    struct tare_number first;
    bool padded = tare_phrase_take(&ahead, "%", &first) && first.digits >= TOTAL_DIGITS;
    phrase->starved = ahead.starved;
    const struct tare_cyclic_run *run = state;
    return !tare_phrase_waits(phrase) && (padded || run->expected == TARE_CYCLIC_BINS) &&
           read_footer(intake, state, TARE_FOOTER_TOTAL);
}

static bool read_min(struct tare_intake *intake, void *state, struct tare_phrase *phrase)
{
    (void)phrase;
    return read_footer(intake, state, TARE_FOOTER_MIN);
}

static bool read_avg(struct tare_intake *intake, void *state, struct tare_phrase *phrase)
{
    (void)phrase;
    return read_footer(intake, state, TARE_FOOTER_AVG);
}

static bool read_max(struct tare_intake *intake, void *state, struct tare_phrase *phrase)
{
    (void)phrase;
    return read_footer(intake, state, TARE_FOOTER_MAX);
}

static bool read_overflows(struct tare_intake *intake, void *state, struct tare_phrase *phrase)
{
    (void)phrase;
    return read_footer(intake, state, TARE_FOOTER_OVERFLOWS);
}

static bool read_elision(struct tare_intake *intake, void *state, struct tare_phrase *phrase)
{
    (void)intake, (void)phrase;
    struct tare_cyclic_run *run = state;
    run->bins.incomplete |= run->expected == TARE_CYCLIC_BINS;
    return false;
}

static bool take_bare_number(struct tare_phrase *phrase, struct tare_number *number)
{
    return tare_phrase_take(phrase, "%", number) && number->value >= 0 &&
           (number->last || tare_is_space(*phrase->rest.at));
}

static bool continue_footer(struct tare_intake *intake, struct tare_cyclic_run *run,
                            struct tare_phrase *phrase, struct tare_number number)
{
    struct tare_cyclic_list *list = &run->footers[run->footer];
    bool narrow = number.digits < (run->footer == TARE_FOOTER_TOTAL ? TOTAL_DIGITS : FOOTER_DIGITS);
    if (narrow && number.last && (phrase->line->open || (number.padded && number.digits > 1))) {
        tare_intake_drop(intake, phrase->line->number, "it is cut inside a number");
        list->count = 0;
        run->expected = TARE_CYCLIC_NOTHING;
        return true;
    }
    if ((narrow && phrase->first) || list->count == TARE_COUNT(list->values))
        return false;
    list->values[list->count++] = number.value;
    return true;
}

/* Takes the rest of the line's numbers. */
static void continue_bins(struct tare_intake *intake, struct tare_cyclic_run *run,
                          struct tare_phrase *phrase, struct tare_number number)
{
    bool first = phrase->first;
    for (struct tare_phrase ahead = *phrase;; first = false) {
        phrase->rest = ahead.rest;
        if (number.digits < BIN_DIGITS && number.last && (phrase->line->open || number.padded) &&
            (phrase->line->open || number.digits > 1)) {
            tare_intake_drop(intake, phrase->line->number, "it is cut inside a number");
            run->bins.incomplete = true;
            return;
        }
        tare_bins_add(intake, &run->bins,
                      (struct tare_bins_number){number.value, phrase->line->number, first});
        if (number.last || *ahead.rest.at == '\n' || !take_bare_number(&ahead, &number))
            return;
    }
}

static bool read_number(struct tare_intake *intake, void *state, struct tare_phrase *phrase)
{
    struct tare_cyclic_run *run = state;
    struct tare_number number;
    if (!(phrase->first || phrase->adjacent) || !take_bare_number(phrase, &number))
        return false;
    bool is_bin = phrase->first && number.padded && number.digits == BIN_DIGITS;
    if (is_bin && run->expected != TARE_CYCLIC_BINS && !number.last) {
        start_histogram(intake, run, run->has_footer);
        run->expected = TARE_CYCLIC_BINS;
    }
    if (run->expected == TARE_CYCLIC_FOOTER && phrase->adjacent)
        return continue_footer(intake, run, phrase, number);
    if (run->expected != TARE_CYCLIC_BINS || !(phrase->adjacent || number.digits >= BIN_DIGITS))
        return false;
    continue_bins(intake, run, phrase, number);
    return true;
}

const struct tare_rule tare_cyclic_histogram_rules[] = {
    {TARE_AT_NUMBER, read_number},
    {"# Histogram", read_heading},
    {"Total:", read_total},
    {"Min Latencies:", read_min},
    {"Avg Latencies:", read_avg},
    {"Max Latencies:", read_max},
    {"Histogram Overflows:", read_overflows},
    {"...", read_elision},
    {0},
};
