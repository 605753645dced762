#include "cyclic.h"

#include <inttypes.h>
#include <math.h>

/* What the minimum is before the first sample. */
#define MIN_AT_START 1000000

static void read_long_option(struct tare_span name, struct tare_cyclic_command *command)
{
    if (tare_span_starts(name, "nsec"))
        command->nanoseconds = true;
    else if (tare_span_starts(name, "rel") || tare_span_is(name, "system"))
        command->relative = true;
    else if (tare_span_starts(name, "oscope"))
        command->reduced = true;
}

static void read_short_options(struct tare_span letters, struct tare_cyclic_command *command)
{
    for (const char *at = letters.at; at < letters.end && tare_is_letter(*at); at++) {
        command->nanoseconds |= *at == 'N';
        command->reduced |= *at == 'o';
        command->relative |= *at == 'r' || *at == 's';
        if (tare_is_one_of(*at, "aAbcdDFhHiloptTy"))
            break; /* The rest is its argument. */
    }
}

bool tare_cyclic_command_read(struct tare_span options, struct tare_cyclic_command *command)
{
    *command = (struct tare_cyclic_command){.seen = true};
    for (int words = 0; words < 2;) { /* Two words in a row are no option's argument. */
        const char *before = options.at;
        struct tare_span word = tare_span_token(&options);
        if (word.at == word.end)
            return true;
        bool next_line = memchr(before, '\n', (size_t)(word.at - before));
        if (tare_is_one_of(*word.at, "#|;&") || (next_line && tare_is_letter(*word.at)))
            break;
        words = *word.at == '-' || *word.at == '\\' ? 0 : words + 1;
        if (tare_span_starts(word, "--"))
            read_long_option((struct tare_span){word.at + 2, word.end}, command);
        else if (*word.at == '-')
            read_short_options((struct tare_span){word.at + 1, word.end}, command);
    }
    return false;
}

static bool is_wrapped(int64_t value)
{
    const int64_t limit = TARE_FIGURE_MAX_NS / TARE_NS_PER_US, wrap = INT64_C(1) << 32;
    return value != TARE_UNMEASURED &&
           (value > limit || value < -limit || (value < wrap && value > wrap - (1 << 24)));
}

/* cyclictest takes an early wake-up for a huge latency, which spoils all but the minimum. */
static const char *fault(const struct tare_cyclic_figures *figures)
{
    bool has_min = figures->min != TARE_UNMEASURED, has_max = figures->max != TARE_UNMEASURED;
    if (figures->count == 0 || (figures->min == MIN_AT_START && figures->max == 0))
        return "it ran no cycle";
    if (is_wrapped(figures->min) || is_wrapped(figures->max) || figures->mean == INT32_MAX ||
        fabs(figures->mean) > (double)TARE_FIGURE_MAX_NS / TARE_NS_PER_US ||
        (has_max && figures->max < 0))
        return "a negative latency wrapped around, so it woke early at least once";
    if (has_max && (figures->min > figures->max || figures->mean > (double)figures->max))
        return "its figures contradict each other: one is cut, or has wrapped around";
    if (figures->count != TARE_UNMEASURED && figures->count < 0)
        return "its count is negative";
    return has_min || has_max ? NULL : "neither its least nor its greatest latency is there";
}

void tare_cyclic_submit(struct tare_parser *parser, struct tare_reading *reading,
                        struct tare_cyclic_figures figures)
{
    const char *why = fault(&figures);
    if (why) {
        if (figures.count == 0) /* One warning serves all threads. */
            tare_parser_warn(parser,
                             "run %" PRId64 " has threads that ran no cycle (their "
                             "minimum of 1000000 is a start value): no measurement",
                             parser->runs);
        else
            tare_parser_warn(parser, "thread %" PRId64 " of run %" PRId64 " is no measurement: %s",
                             reading->thread, parser->runs, why);
        tare_reading_free(reading);
        return;
    }
    if (figures.min == MIN_AT_START) {
        tare_parser_warn(parser,
                         "a minimum of 1000000 is cyclictest's start value, and is left out");
        figures.min = TARE_UNMEASURED;
    }
    const int64_t unit_ns = reading->resolution_ns;
    reading->origin = TARE_HOST;
    reading->overflows = figures.overflows;
    reading->lateness = TARE_NO_SUMMARY;
    reading->lateness.count = figures.count;
    reading->lateness.min_ns = tare_scale(figures.min, unit_ns);
    reading->lateness.max_ns = tare_scale(figures.max, unit_ns);
    if (fabs(figures.mean * (double)unit_ns) <= (double)TARE_FIGURE_MAX_NS)
        reading->lateness.mean_ns = llround(figures.mean * (double)unit_ns);
    if (figures.count != TARE_UNMEASURED)
        tare_reading_use_tally(parser, reading);
    tare_reading_submit(parser, reading);
}
