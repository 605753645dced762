#include "cyclic_run.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct tare_cyclic_thread *tare_cyclic_thread(struct tare_parser *parser,
                                              struct tare_cyclic_run *run, size_t index)
{
    if (run->threads[index])
        return run->threads[index];
    struct tare_cyclic_thread *thread = tare_parser_alloc(parser, sizeof *thread);
    if (!thread)
        return NULL;
    tare_reading_init(&thread->reading, TARE_CYCLIC_SUMMARY, TARE_SLEEP);
    thread->reading.thread = (int64_t)index;
    if (index >= run->thread_count)
        run->thread_count = index + 1;
    return run->threads[index] = thread;
}

static bool command_says_ns(const struct tare_cyclic_run *run)
{
    return run->command.nanoseconds && run->padded_for_ns != TARE_NS_PER_US;
}

int64_t tare_cyclic_unit_ns(const struct tare_parser *parser, const struct tare_cyclic_run *run)
{
    if (command_says_ns(run))
        return 1;
    if (parser->unit_ns)
        return parser->unit_ns;
    return run->padded_for_ns ? run->padded_for_ns : TARE_NS_PER_US;
}

static void explain_unit(struct tare_parser *parser, const struct tare_cyclic_run *run)
{
    int64_t shown_ns = command_says_ns(run) ? 1 : run->padded_for_ns;
    if (parser->unit_ns > TARE_NS_PER_US)
        tare_parser_ask(parser, TARE_NEEDS_TIME_UNIT,
                        "cyclictest prints us or ns: give one of those as --time-unit");
    else if (parser->unit_ns && shown_ns && shown_ns != parser->unit_ns)
        tare_parser_warn(parser,
                         command_says_ns(run)
                             ? "--time-unit is not used: cyclictest's command line asks for ns"
                             : "--time-unit is used, though the widths of cyclictest's columns "
                               "suggest the other unit");
    else if (!parser->unit_ns && !command_says_ns(run))
        tare_parser_warn(parser,
                         shown_ns == 1
                             ? "cyclictest's figures are taken as ns, by the widths of its "
                               "columns; if that is wrong, give --time-unit us"
                             : "cyclictest does not label its figures: they are taken as us; if "
                               "it ran with -N, give --time-unit ns");
}

static void submit(struct tare_parser *parser, const struct tare_cyclic_run *run,
                   struct tare_cyclic_thread *thread, struct tare_cyclic_figures figures)
{
    struct tare_reading *reading = &thread->reading;
    reading->mode = tare_cyclic_mode(&run->command);
    reading->resolution_ns = tare_cyclic_unit_ns(parser, run);
    if (run->verbose_unit_ns && run->verbose_unit_ns != reading->resolution_ns) {
        if (!thread->summary.line)
            reading->resolution_ns = run->verbose_unit_ns;
        else
            tare_reading_free(reading);
    }
    if (thread->summary.line)
        reading->request_ns = tare_scale(thread->summary.interval_us, TARE_NS_PER_US);
    tare_cyclic_submit(parser, reading, figures);
}

static struct tare_cyclic_figures tallied(const struct tare_tally *tally, int64_t unit_ns)
{
    if (!tally->count)
        return (struct tare_cyclic_figures){0, TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED,
                                            NAN};
    return (struct tare_cyclic_figures){tally->count, tally->min_ns / unit_ns,
                                        tally->max_ns / unit_ns, TARE_UNMEASURED, NAN};
}

/* The rows may be an excerpt, so a summary that covers as many cycles is preferred. */
static void submit_lines(struct tare_parser *parser, struct tare_cyclic_run *run,
                         struct tare_cyclic_thread *thread)
{
    struct tare_reading *reading = &thread->reading;
    int64_t rows = reading->tally.count;
    if (rows)
        reading->format = TARE_CYCLIC_VERBOSE;
    if (thread->summary.line && thread->summary.figures.count >= rows) {
        submit(parser, run, thread, thread->summary.figures);
    } else if (rows) {
        if (run->command.reduced || (thread->gaps > 2 && thread->gaps > rows / 2))
            reading->rejection = "only some cycles are shown, as with -o or a filter, so the least "
                                 "latency is not among them";
        submit(parser, run, thread, tallied(&reading->tally, run->verbose_unit_ns));
    }
}

static int64_t footer(const struct tare_cyclic_run *run, enum tare_cyclic_footer which,
                      size_t index)
{
    return index < run->footers[which].count ? run->footers[which].values[index] : TARE_UNMEASURED;
}

/* -H adds a column for all threads to everything but Min and Avg. */
static size_t count_threads(struct tare_parser *parser, struct tare_cyclic_run *run)
{
    size_t threads = run->footers[TARE_FOOTER_MIN].count;
    bool has_bins = run->bins.held_count > 0;
    if (has_bins && run->footer == TARE_FOOTER_MIN)
        threads = 0; /* The paste ends there, perhaps before the line does. */
    else if (!threads)
        threads = run->footers[TARE_FOOTER_AVG].count;
    tare_bins_finish(parser, &run->bins, threads);
    if (threads)
        return threads;
    size_t columns = run->bins.columns;
    if (columns > 2 && !run->bins.last_is_no_sum && columns != run->thread_count) {
        tare_parser_warn(parser, "a histogram's last column is the sum of the others, and is taken "
                                 "for the all-threads column of -H");
        return columns - 1;
    }
    if (!columns && run->footers[TARE_FOOTER_MAX].count)
        tare_parser_warn(parser, "without \"Min Latencies\", the all-threads column of -H cannot "
                                 "be told from a thread");
    return columns ? columns : run->footers[TARE_FOOTER_MAX].count;
}

/* Whether the bins hold all that the footer says they do. */
static bool bins_are_whole(const struct tare_cyclic_run *run, size_t index,
                           const struct tare_cyclic_figures *binned)
{
    int64_t total = footer(run, TARE_FOOTER_TOTAL, index);
    int64_t min = footer(run, TARE_FOOTER_MIN, index), max = footer(run, TARE_FOOTER_MAX, index);
    bool overflowed = footer(run, TARE_FOOTER_OVERFLOWS, index) > 0;
    if (total != TARE_UNMEASURED)
        return total == binned->count;
    if (min == TARE_UNMEASURED && max == TARE_UNMEASURED)
        return run->bins.columns > 0; /* They are all that there is. */
    if (run->bins.incomplete || !binned->count)
        return !run->bins.incomplete && run->has_heading && overflowed;
    return (min == TARE_UNMEASURED || min == binned->min) &&
           (max == binned->max || overflowed ||
            footer(run, TARE_FOOTER_OVERFLOWS, index) == TARE_UNMEASURED);
}

static int64_t either(int64_t first, int64_t second)
{
    return first != TARE_UNMEASURED ? first : second;
}

static struct tare_cyclic_figures histogram_figures(struct tare_parser *parser,
                                                    const struct tare_cyclic_run *run, size_t index,
                                                    const struct tare_tally *bins)
{
    struct tare_cyclic_figures binned = tallied(bins, tare_cyclic_unit_ns(parser, run));
    if (!bins_are_whole(run, index, &binned)) {
        if (run->bins.columns)
            tare_parser_warn(parser,
                             "rows are missing from the histogram of run %" PRId64
                             ": only its footer is used",
                             parser->runs);
        binned.count = binned.min = binned.max = TARE_UNMEASURED;
    }
    int64_t mean = footer(run, TARE_FOOTER_AVG, index);
    struct tare_cyclic_figures figures = {
        .count = either(footer(run, TARE_FOOTER_TOTAL, index), binned.count),
        .min = either(footer(run, TARE_FOOTER_MIN, index), binned.min),
        .max = either(footer(run, TARE_FOOTER_MAX, index), binned.max),
        .overflows = footer(run, TARE_FOOTER_OVERFLOWS, index),
        .mean = mean == TARE_UNMEASURED ? NAN : (double)mean,
    };
    if (figures.count != TARE_UNMEASURED && figures.overflows == TARE_UNMEASURED)
        tare_parser_warn(parser,
                         "the histogram of run %" PRId64 " lacks its overflows: latencies "
                         "past the last bin are not counted",
                         parser->runs);
    else if (figures.count != TARE_UNMEASURED &&
             __builtin_add_overflow(figures.count, figures.overflows, &figures.count))
        figures.count = -1;
    if (figures.overflows > 0 && footer(run, TARE_FOOTER_MAX, index) == TARE_UNMEASURED)
        figures.max = TARE_UNMEASURED;
    return figures;
}

static void submit_column(struct tare_parser *parser, struct tare_cyclic_run *run, size_t index)
{
    struct tare_cyclic_thread *thread = tare_cyclic_thread(parser, run, index);
    if (!thread)
        return;
    struct tare_reading *reading = &thread->reading;
    reading->format = TARE_CYCLIC_HISTOGRAM;
    tare_tally_free(&reading->tally);
    if (index < run->bins.columns) {
        reading->tally = run->bins.tallies[index];
        run->bins.tallies[index] = (struct tare_tally){0};
    }
    struct tare_cyclic_figures figures = histogram_figures(parser, run, index, &reading->tally);
    if (thread->summary.line) {
        figures.count = either(figures.count, thread->summary.figures.count);
        if (footer(run, TARE_FOOTER_MAX, index) == TARE_UNMEASURED &&
            figures.max < thread->summary.figures.max)
            figures.max = thread->summary.figures.max;
    }
    submit(parser, run, thread, figures);
}

/* A summary may lag the histogram of its run, but its range lies within the histogram's. */
static bool lines_fit_histogram(const struct tare_cyclic_run *run, size_t threads)
{
    for (size_t i = 0; i < run->thread_count; i++) {
        if (!run->threads[i] || !run->threads[i]->summary.line)
            continue;
        const struct tare_cyclic_figures *figures = &run->threads[i]->summary.figures;
        int64_t max = either(footer(run, TARE_FOOTER_MAX, i), INT64_MAX);
        if (footer(run, TARE_FOOTER_MIN, i) > figures->min || max < figures->max)
            return false;
    }
    return threads >= run->thread_count;
}

static void end_threads(struct tare_parser *parser, struct tare_cyclic_run *run, bool submitting)
{
    parser->runs += submitting && run->thread_count;
    for (size_t i = 0; i < run->thread_count; i++) {
        if (!run->threads[i])
            continue;
        if (submitting)
            submit_lines(parser, run, run->threads[i]);
        tare_reading_free(&run->threads[i]->reading);
        free(run->threads[i]);
        run->threads[i] = NULL;
    }
    run->thread_count = 0;
    run->verbose_unit_ns = 0;
}

void tare_cyclic_close(struct tare_parser *parser, void *state)
{
    struct tare_cyclic_run *run = state;
    /* The -v rows come before the summary that shows their unit. */
    if (run->verbose_unit_ns > tare_cyclic_unit_ns(parser, run) && !parser->hints.verbose_in_ns)
        parser->read_again = parser->hints.verbose_in_ns = true;
    size_t threads = run->has_histogram ? count_threads(parser, run) : 0;
    if (threads > TARE_CYCLIC_THREADS_MAX)
        threads = TARE_CYCLIC_THREADS_MAX;
    if (threads || run->thread_count)
        explain_unit(parser, run);
    if (!threads || !lines_fit_histogram(run, threads))
        end_threads(parser, run, true);
    parser->runs += threads > 0;
    for (size_t i = 0; i < threads; i++)
        submit_column(parser, run, i);
    end_threads(parser, run, false);

    tare_bins_reset(&run->bins);
    for (size_t i = 0; i < TARE_FOOTERS; i++)
        run->footers[i].count = 0;
    run->has_histogram = run->has_heading = run->has_footer = false;
    run->expected = TARE_CYCLIC_NOTHING;
    run->padded_for_ns = 0;
}

const struct tare_log_reader tare_reader_cyclictest = {
    sizeof(struct tare_cyclic_run),
    {tare_cyclic_line_rules, tare_cyclic_histogram_rules},
    tare_cyclic_close};
