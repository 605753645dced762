/* rtla timerlat's two forms. `top` has a row for each CPU, and may redraw them. `hist` has a column
 * for each CPU and context, with a row for each bin and then the summary's rows. */
#include <inttypes.h>
#include <stdlib.h>

#include "scanner.h"

#define TOP "rtla-timerlat-top"
#define HIST "rtla-timerlat-hist"

#define CPUS_MAX 1024
#define CONTEXTS 3
#define COLUMN_WIDTH 10

static const enum tare_metric contexts[CONTEXTS] = {TARE_METRIC_IRQ, TARE_METRIC_KERNEL,
                                                    TARE_METRIC_USER};

/* In the order that `hist` prints them. */
enum row {
    OVER,
    COUNT,
    MIN,
    AVG,
    MAX,
    FIGURES,
    NAMES,
    BINS,
    NO_ROW
};

struct series {
    int64_t cpu;
    enum tare_metric context;
    int64_t figures[FIGURES]; /* In the run's unit. */
    struct tare_tally bins;
};

struct run {
    const char *format;
    int64_t unit_ns;
    bool has_user; /* Of `top`. */
    size_t count;
    struct series *series;

    /* Of `hist`, whose rows a mailer may have wrapped or joined. */
    enum row row;
    size_t filled; /* Numbers so far in that row. */
    int64_t bin, bin_step;
    bool bins_broken;
};

/* --no-summary leaves the bins alone, whose lower edges are on the safe side. */
static void sum_up_bins(const struct run *run, struct series *series)
{
    int64_t *figures = series->figures;
    int64_t count;
    if (figures[OVER] == TARE_UNMEASURED || run->bins_broken || !series->bins.count ||
        __builtin_add_overflow(series->bins.count, figures[OVER], &count))
        return;
    if (figures[COUNT] == TARE_UNMEASURED)
        figures[COUNT] = count;
    if (figures[MIN] == TARE_UNMEASURED && figures[COUNT] == count)
        figures[MIN] = series->bins.min_ns / run->unit_ns;
    if (figures[MAX] == TARE_UNMEASURED && figures[COUNT] == series->bins.count)
        figures[MAX] = series->bins.max_ns / run->unit_ns;
}

/* `hist` does not print its bucket size. It divides every bin, and is 1 if the minima are bins. */
static int64_t bin_width(const struct run *run)
{
    for (size_t i = 0; i < run->count; i++) {
        const struct series *series = &run->series[i];
        if (series->bins.count && series->bins.min_ns / run->unit_ns != series->figures[MIN])
            return tare_greater(run->bin_step, 1);
    }
    return 1;
}

static void submit(struct tare_parser *parser, struct run *run, struct series *series,
                   int64_t width)
{
    struct tare_reading reading;
    struct tare_summary *lateness = &reading.lateness;
    const int64_t *figures = series->figures;
    sum_up_bins(run, series);
    tare_reading_init(&reading, run->format, series->context);
    reading.thread = series->cpu;
    reading.origin = TARE_HOST;
    reading.resolution_ns = width * run->unit_ns;
    reading.overflows = figures[OVER];
    reading.tally = series->bins;
    lateness->count = figures[COUNT];
    lateness->min_ns = tare_scale(figures[MIN], run->unit_ns);
    lateness->mean_ns = tare_scale(figures[AVG], run->unit_ns);
    lateness->max_ns = tare_scale(figures[MAX], run->unit_ns);
    if (lateness->min_ns == TARE_UNMEASURED ||
        (figures[MAX] != TARE_UNMEASURED && lateness->max_ns < lateness->min_ns)) {
        if (figures[COUNT] != 0)
            tare_parser_warn(parser,
                             "run %" PRId64 " has series that are cut short, empty or out of "
                             "range: they are no measurement",
                             parser->runs);
        tare_reading_free(&reading);
        return;
    }
    const bool had_bins = reading.tally.count > 0;
    tare_reading_use_tally(parser, &reading);
    if (had_bins && !reading.tally.count)
        tare_parser_warn(parser,
                         "the histogram of run %" PRId64 " lacks rows, or too much lies past its "
                         "last bin (see rtla's -E): only its summary is used",
                         parser->runs);
    tare_reading_submit(parser, &reading);
}

static void close_run(struct tare_parser *parser, void *state)
{
    struct run *run = state;
    const int64_t width = bin_width(run);
    parser->runs += run->count > 0;
    for (size_t i = 0; i < run->count; i++)
        submit(parser, run, &run->series[i], width);
    free(run->series);
    *run = (struct run){.row = NO_ROW};
}

/* NULL if it fails the pass. */
static struct series *add_series(struct tare_parser *parser, struct run *run, int64_t cpu,
                                 enum tare_metric context)
{
    if (run->count == CPUS_MAX * CONTEXTS) {
        tare_parser_fail(parser, TARE_ERR_TOO_LARGE, "a run has more than %d CPUs", CPUS_MAX);
        return NULL;
    }
    struct series *all = tare_parser_grow(parser, run->series, run->count, sizeof *all);
    if (!all)
        return NULL;
    run->series = all;
    all[run->count] = (struct series){.cpu = cpu, .context = context};
    for (enum row i = 0; i < FIGURES; i++)
        all[run->count].figures[i] = TARE_UNMEASURED;
    return &all[run->count++];
}

/* A dash stands for a figure of no samples. */
static bool take_figure(struct tare_match *match, struct tare_number *number)
{
    *number = (struct tare_number){.value = TARE_UNMEASURED};
    return tare_match_take(match, " -", NULL) || tare_match_take(match, "%", number);
}

static bool read_top_heading(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    const int64_t unit_ns = tare_unit_ns(tare_match_name(match));
    if (!unit_ns || unit_ns > TARE_NS_PER_US)
        return false;
    if (run->row != NO_ROW || run->unit_ns != unit_ns)
        close_run(parser, run);
    run->format = TOP;
    run->unit_ns = unit_ns;
    run->has_user = false;
    tare_parser_recognise(parser, TOP);
    return true;
}

static bool read_user_heading(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)parser, (void)match;
    struct run *run = state;
    run->has_user = run->format != NULL;
    return run->has_user;
}

/* A redraw only adds samples. Anything else is another run. */
static void add_top_row(struct tare_parser *parser, struct run *run, int64_t cpu,
                        enum tare_metric context, const int64_t figures[FIGURES])
{
    struct series *series = NULL;
    for (size_t i = 0; i < run->count && !series; i++)
        if (run->series[i].cpu == cpu && run->series[i].context == context)
            series = &run->series[i];
    if (series && (figures[COUNT] < series->figures[COUNT] || figures[MAX] < series->figures[MAX] ||
                   figures[MIN] > series->figures[MIN])) {
        const struct run heading = {TOP, run->unit_ns, run->has_user, .row = NO_ROW};
        close_run(parser, run);
        *run = heading;
        series = NULL;
    }
    series = series ? series : add_series(parser, run, cpu, context);
    if (series)
        memcpy(series->figures, figures, sizeof series->figures);
}

/* "  0 #59802 | cur min avg max | cur min avg max", with one count for all contexts. */
static bool read_top_row(struct tare_parser *parser, struct run *run, struct tare_match *match)
{
    struct tare_number head[2], cells[CONTEXTS][4];
    const size_t count = run->has_user ? CONTEXTS : CONTEXTS - 1;
    if (!tare_match_take(match, "% #%", head) || head[1].value < 0)
        return false;
    bool whole = true;
    for (size_t i = 0; i < count * 4 && whole; i++) {
        tare_match_take(match, " |", NULL);
        whole = take_figure(match, &cells[i / 4][i % 4]);
    }
    whole = whole && !tare_match_cut(match, cells[count - 1][3], COLUMN_WIDTH);
    if (tare_match_waits(match))
        return false;
    if (!whole)
        tare_parser_drop(parser, match->line->number, "the CPU's row is cut short");
    /* The count is of interrupts, so with none it says nothing of the threads. */
    const int64_t samples = head[1].value ? head[1].value : TARE_UNMEASURED;
    for (size_t i = 0; whole && i < count; i++)
        if (cells[i][1].value != TARE_UNMEASURED && (head[1].value || cells[i][3].value > 0))
            add_top_row(parser, run, head[0].value, contexts[i],
                        (int64_t[FIGURES]){TARE_UNMEASURED, samples, cells[i][1].value,
                                           cells[i][2].value, cells[i][3].value});
    return true;
}

static bool read_hist_unit(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    const int64_t unit_ns = tare_unit_ns(tare_match_name(match));
    if (!unit_ns || unit_ns > TARE_NS_PER_US)
        return false;
    close_run(parser, run);
    run->unit_ns = unit_ns;
    return true;
}

static void start_hist(struct tare_parser *parser, struct run *run)
{
    const int64_t stated_ns = run->format ? 0 : run->unit_ns;
    close_run(parser, run);
    *run = (struct run){.format = HIST, .unit_ns = stated_ns, .row = NAMES, .bin = -1};
    tare_parser_recognise(parser, HIST);
    if (!stated_ns)
        run->unit_ns = parser->unit_ns == 1 ? 1 : TARE_NS_PER_US;
    if (!stated_ns && run->unit_ns != parser->unit_ns)
        tare_parser_warn(parser, "the histogram lacks its \"Time unit\" line: its figures are "
                                 "taken as us; if rtla ran with -n, give --time-unit ns");
}

/* "IRQ-000". The first has "Index" before it, which --no-index leaves out with the bins' values. */
static bool read_column_name(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    struct tare_number cpu;
    if (!tare_match_take(match, "%", &cpu) || cpu.digits < 3 || cpu.value < 0)
        return false;
    if (run->row == NAMES && match->adjacent) {
        add_series(parser, run, cpu.value, (enum tare_metric)match->which);
    } else if (run->unit_ns && !run->format) {
        tare_parser_recognise(parser, HIST);
        tare_parser_warn(parser, "the histogram has no index: run rtla without --no-index");
    }
    return run->unit_ns != 0;
}

static bool read_index(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_match ahead = *match;
    const bool heads = tare_match_take(&ahead, " IRQ-", NULL) ||
                       tare_match_take(&ahead, " Thr-", NULL) ||
                       tare_match_take(&ahead, " Usr-", NULL);
    match->ran_out = ahead.ran_out;
    if (heads)
        start_hist(parser, state);
    return heads;
}

/* The summary of all CPUs, after "ALL:", has the same labels, and is no series. */
static bool read_label(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)parser;
    struct run *run = state;
    if (!run->format || run->row == NO_ROW)
        return false;
    run->bins_broken |= run->row == BINS && run->filled;
    const bool in_order = run->row > FIGURES || (int)run->row < match->which;
    run->row = in_order ? (enum row)match->which : NO_ROW;
    run->filled = 0;
    return true;
}

static void add_to_bins(struct tare_parser *parser, struct run *run, int64_t value)
{
    const int64_t late_ns = tare_scale(run->filled ? run->bin : value, run->unit_ns);
    run->row = BINS;
    run->bins_broken |= late_ns < 0 || value < 0 || (!run->filled && value <= run->bin);
    if (run->bins_broken)
        return;
    if (run->filled) {
        tare_parser_count(parser, &run->series[run->filled - 1].bins, late_ns, value);
    } else {
        run->bin = value;
        for (int64_t rest; value; run->bin_step = value, value = rest) /* Euclid's algorithm. */
            rest = run->bin_step % value;
    }
    run->filled = (run->filled + 1) % (run->count + 1);
}

static bool read_figure(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    struct tare_number number = {.value = TARE_UNMEASURED};
    if (!run->format)
        return false;
    if (strcmp(run->format, TOP) == 0)
        return !match->which && read_top_row(parser, run, match);
    if (run->row == NO_ROW || !match->adjacent ||
        (match->which ? run->row > FIGURES : !tare_match_take(match, "%", &number)))
        return false;
    if (match->line->open && tare_match_cut(match, number, COLUMN_WIDTH)) {
        tare_parser_drop(parser, match->line->number, "it is cut inside a number");
        while (run->row < FIGURES && run->filled)
            run->series[--run->filled].figures[run->row] = TARE_UNMEASURED;
    } else if (run->row > FIGURES) {
        add_to_bins(parser, run, number.value);
    } else if (run->filled < run->count) {
        run->series[run->filled++].figures[run->row] = number.value;
    }
    return true;
}

static const struct tare_rule rules[] = {
    {"IRQ Timer Latency (", read_top_heading, 0},
    {"Ret user Timer Latency", read_user_heading, 0},
    {"Time unit is", read_hist_unit, 0},
    {"Index", read_index, 0},
    {"IRQ-", read_column_name, TARE_METRIC_IRQ},
    {"Thr-", read_column_name, TARE_METRIC_KERNEL},
    {"Usr-", read_column_name, TARE_METRIC_USER},
    {"over:", read_label, OVER},
    {"count:", read_label, COUNT},
    {"min:", read_label, MIN},
    {"avg:", read_label, AVG},
    {"max:", read_label, MAX},
    {"ALL:", read_label, NO_ROW},
    {TARE_AT_NUMBER, read_figure, false},
    {"-", read_figure, true},
    {0},
};

const struct tare_log_reader tare_reader_timerlat = {sizeof(struct run), {rules}, close_run};
