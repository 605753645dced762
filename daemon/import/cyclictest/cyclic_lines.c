/* The records of cyclictest's command line, summary lines and -v rows. */
#include <math.h>

#include "cyclic_run.h"

/* The columns that cyclictest gives its numbers. */
#define WIDE 8
#define NARROW 5

static bool read_start(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)match;
    tare_cyclic_close(parser, state);
    return true;
}

static bool read_command(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_cyclic_run *run = state;
    struct tare_cyclic_command command;
    if (!tare_span_starts(match->rest, " ") || !tare_match_take(match, " -", NULL))
        return false;
    struct tare_span options = {--match->rest.at, match->rest.end};
    if (tare_span_length(options) > 512)
        options.end = options.at + 512;
    match->ran_out = tare_cyclic_command_read(options, &command);
    if (tare_match_waits(match))
        return false;
    tare_cyclic_close(parser, run);
    run->command = command;
    return true;
}

static int width(struct tare_number number)
{
    return number.spaces + number.digits;
}

/* A line's last column is cut if it is narrower than usual. Answers false if the match waits. */
static bool is_cut(const struct tare_cyclic_run *run, struct tare_match *match,
                   struct tare_number last)
{
    return tare_match_cut(match, last, run->last_width ? run->last_width : WIDE);
}

static void note_width(struct tare_cyclic_run *run, struct tare_number last)
{
    run->last_width = last.spaces >= 2 ? width(last) : 0;
}

enum field {
    THREAD,
    TID,
    PRIORITY,
    INTERVAL,
    COUNT,
    MIN,
    ACT,
    AVG,
    MAX,
    FIELDS
};

/* Act and Avg are wider with -N. Before 2008 all columns were wide, the interval's too. */
static int64_t unit_by_padding(const struct tare_number fields[FIELDS])
{
    if (fields[INTERVAL].spaces || !fields[AVG].digits)
        return 0;
    for (enum field i = ACT; i <= AVG; i++) {
        if (fields[i].spaces >= 2 && width(fields[i]) == NARROW)
            return TARE_NS_PER_US;
        if (fields[i].spaces >= 1 && width(fields[i]) == WIDE)
            return 1;
    }
    return 0;
}

/* A paste from a terminal may have lost the cursor codes; then the figures must show it. */
static bool is_redraw(const struct tare_parser *parser, const struct tare_cyclic_summary *old,
                      const struct tare_cyclic_summary *new)
{
    const struct tare_cyclic_figures *was = &old->figures, *is = &new->figures;
    if (old->tid == 0 && was->count == 0)
        return true;
    if (old->tid != new->tid || is->count < was->count)
        return false;
    if (parser->redraw_line > old->line)
        return true;
    if (is->count == was->count)
        return is->min == was->min && is->max == was->max;
    return is->min <= was->min && (is->max >= was->max || is->max < 0);
}

static void add_summary(struct tare_parser *parser, struct tare_cyclic_run *run, int64_t line,
                        const struct tare_number fields[FIELDS])
{
    const size_t index = (size_t)fields[THREAD].value;
    const struct tare_cyclic_summary summary = {
        .line = line,
        .tid = fields[TID].value,
        .interval_us = fields[INTERVAL].value,
        .figures = {fields[COUNT].value, fields[MIN].value, fields[MAX].value, TARE_UNMEASURED,
                    fields[AVG].digits ? (double)fields[AVG].value : NAN},
    };
    struct tare_cyclic_thread *thread = run->threads[index];
    if (run->has_histogram ||
        (thread && thread->summary.line && !is_redraw(parser, &thread->summary, &summary)))
        tare_cyclic_close(parser, run);
    thread = tare_cyclic_thread(parser, run, index);
    if (thread)
        thread->summary = summary;
    if (!run->padded_for_ns)
        run->padded_for_ns = unit_by_padding(fields);
}

/* cyclicdeadline has no P, and old versions no Avg. signaltest has no I, and times no timer. */
static bool read_summary(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_cyclic_run *run = state;
    struct tare_number fields[FIELDS];
    fields[AVG].digits = 0;
    if (!tare_match_take(match, "% (", &fields[THREAD]))
        return false;
    bool whole = tare_match_take(match, "%)", &fields[TID]);
    tare_match_take(match, " P:%", &fields[PRIORITY]);
    whole = whole && tare_match_take(match, " I:%", &fields[INTERVAL]);
    if (!whole && !match->ran_out) {
        if (tare_match_take(match, " C:% Min:", &fields[COUNT]))
            tare_parser_pass_over(parser, "a summary with no interval is signaltest's, which "
                                          "measures no timer: run cyclictest");
        return false;
    }
    whole = whole && tare_match_take(match, " C:% Min:% Act:%", &fields[COUNT]);
    tare_match_take(match, " Avg:%", &fields[AVG]);
    whole =
        whole && tare_match_take(match, " Max:%", &fields[MAX]) && !is_cut(run, match, fields[MAX]);
    if (tare_match_waits(match))
        return false;

    tare_parser_recognise(parser, TARE_CYCLIC_SUMMARY);
    if (!whole) {
        tare_parser_drop(parser, match->line->number, "the summary is cut short, or garbled");
    } else if (fields[THREAD].value < 0 || fields[THREAD].value >= TARE_CYCLIC_THREADS_MAX) {
        tare_parser_drop(parser, match->line->number, "threads are read up to %d",
                         TARE_CYCLIC_THREADS_MAX - 1);
    } else {
        note_width(run, fields[MAX]);
        add_summary(parser, run, match->line->number, fields);
    }
    run->expected = TARE_CYCLIC_NOTHING;
    return true;
}

static void add_row(struct tare_parser *parser, struct tare_cyclic_run *run, size_t index,
                    int64_t cycle, int64_t latency)
{
    struct tare_cyclic_thread *thread = run->threads[index];
    if (run->has_histogram ||
        (thread && (thread->summary.line || cycle < thread->cycle || cycle == 0)))
        tare_cyclic_close(parser, run);
    if (!run->verbose_unit_ns) {
        tare_parser_recognise(parser, TARE_CYCLIC_VERBOSE);
        run->verbose_unit_ns = parser->hints.verbose_in_ns ? 1 : tare_cyclic_unit_ns(parser, run);
    }
    thread = tare_cyclic_thread(parser, run, index);
    if (!thread)
        return;
    thread->gaps += cycle - 1 > thread->cycle;
    thread->cycle = cycle;
    tare_reading_add(parser, &thread->reading, TARE_UNMEASURED, latency * run->verbose_unit_ns);
}

/* --smi adds a fourth number, with no colon. */
static void skip_smi(struct tare_match *match)
{
    struct tare_match ahead = *match;
    struct tare_number smi;
    if (tare_span_starts(ahead.rest, " ") && tare_match_take(&ahead, "%", &smi) &&
        !tare_span_starts(ahead.rest, ":"))
        match->rest = ahead.rest;
}

/* Its padding tells "thread:cycle:latency" from a time of day.  */
static bool is_row(const struct tare_number row[3], bool among_rows)
{
    bool cycle_padded = row[1].spaces || row[1].wrapped || row[1].digits >= WIDE;
    bool latency_padded = row[2].spaces || row[2].wrapped || row[2].digits >= WIDE;
    return row[1].value >= 0 &&
           (among_rows ? cycle_padded || latency_padded : cycle_padded && latency_padded);
}

static bool read_row(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_cyclic_run *run = state;
    struct tare_number row[3];
    if (!tare_match_take(match, "%:", row) || row[0].value >= TARE_CYCLIC_THREADS_MAX) {
        match->ran_out = false; /* No mailer breaks a line before a colon. */
        return false;
    }
    bool whole = tare_match_take(match, "%:%", row + 1);
    bool among_rows = match->adjacent && run->verbose_unit_ns;
    if (whole ? !is_row(row, among_rows) : !(match->ran_out && among_rows))
        return false;
    whole = whole && !is_cut(run, match, row[2]);
    if (tare_match_waits(match))
        return false;

    run->expected = TARE_CYCLIC_NOTHING;
    if (!whole) {
        tare_parser_drop(parser, match->line->number, "it is cut inside a number");
    } else if (row[2].value > INT32_MAX || row[2].value < INT32_MIN) {
        tare_parser_drop(parser, match->line->number, "a negative latency wrapped around");
    } else {
        note_width(run, row[2]);
        add_row(parser, run, (size_t)row[0].value, row[1].value, row[2].value);
        skip_smi(match);
    }
    return true;
}

const struct tare_rule tare_cyclic_line_rules[] = {
    {TARE_AT_NUMBER, read_row, 0},    {"T:", read_summary, 0},
    {"cyclictest", read_command, 0},  {"cpu_dma_latency set to", read_start, 0},
    {"Online CPUs =", read_start, 0}, {0},
};
