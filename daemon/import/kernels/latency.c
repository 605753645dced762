/* Xenomai's latency, and EVL's latmus without -t, which print the same rows. The kernel starts each
 * timer early by its gravity, so these show only what is left of the overhead. */
#include <stdlib.h>

#include "decimal.h"
#include "latency_bins.h"
#include "scanner.h"

#define XENOMAI "xenomai-latency"
#define LATMUS "evl-latmus-measure"

/* The tools keep latencies in 32 bits of nanoseconds. */
#define LATENCY_MAX_US (INT32_MAX / TARE_NS_PER_US)
#define COUNT_MAX (INT64_C(1) << 40)

static const struct context {
    const char *name, *format;
    enum tare_metric metric; /* TARE_METRICS if it is no timer's. */
} contexts[] = {
    {" periodic user-mode task", XENOMAI, TARE_METRIC_USER},
    {" in-kernel periodic task", XENOMAI, TARE_METRIC_KERNEL},
    {" in-kernel timer handler", XENOMAI, TARE_METRIC_IRQ},
    {" user", LATMUS, TARE_METRIC_USER},
    {" kernel", LATMUS, TARE_METRIC_KERNEL},
    {" irq", LATMUS, TARE_METRIC_IRQ},
    {" sirq", LATMUS, TARE_METRICS},
    {" oob-gpio", LATMUS, TARE_METRICS},
    {" inband-gpio", LATMUS, TARE_METRICS},
    {" net", LATMUS, TARE_METRICS},
};

static const struct context unknown_context = {NULL, LATMUS, TARE_METRICS};

enum row {
    EACH_SECOND, /* RTD */
    SUMMARY,     /* RTS */
    PLOT_SUMMARY
};

enum figure {
    MIN,
    MEAN,
    MAX,
    FIGURES
};

struct run {
    const char *format;
    const struct context *context;
    int64_t period_ns;
    bool ended; /* By its summary. */
    const char *rejection;
    bool known[FIGURES];
    int64_t figures_ns[FIGURES];
    struct tare_latency_bins bins;
};

static void submit(struct tare_parser *parser, struct run *run)
{
    struct tare_reading reading;
    tare_reading_init(&reading, run->format,
                      run->context ? run->context->metric : TARE_METRIC_USER);
    if (!run->context)
        tare_parser_warn(parser,
                         "the log does not name the test mode: it is taken for the default, "
                         "a thread in user space");
    tare_parser_warn(parser, "these latencies are what is left after the kernel's gravity, so they "
                             "give no overhead: for that, import autotune or latmus -t");
    reading.figures = TARE_AFTER_GRAVITY;
    reading.request_ns = run->period_ns > 0 ? run->period_ns : TARE_UNMEASURED;
    reading.lateness.count = TARE_UNMEASURED;
    reading.lateness.min_ns = run->figures_ns[MIN];
    reading.lateness.mean_ns = run->known[MEAN] ? run->figures_ns[MEAN] : TARE_UNMEASURED;
    reading.lateness.max_ns = run->known[MAX] ? run->figures_ns[MAX] : TARE_UNMEASURED;
    reading.rejection = run->rejection;
    if (reading.lateness.min_ns < 0 && !run->rejection)
        tare_parser_warn(parser, "a timer fired early: the gravity in force is too large");
    tare_latency_bins_use(parser, &run->bins, &reading);
    tare_reading_submit(parser, &reading);
}

static bool times_no_timer(const struct run *run)
{
    return run->context && run->context->metric == TARE_METRICS;
}

static void close_run(struct tare_parser *parser, void *state)
{
    struct run *run = state;
    parser->runs += run->known[MIN] || times_no_timer(run);
    if (run->context == &unknown_context)
        tare_parser_warn(
            parser,
            "a run of latmus is left out: only its contexts user, kernel and irq measure a timer");
    else if (times_no_timer(run))
        tare_parser_warn(parser, "latmus in the context%s does not measure a timer",
                         run->context->name);
    else if (run->known[MIN])
        submit(parser, run);
    free(run->bins.items);
    *run = (struct run){0};
}

/* `format` is NULL for a record that both tools print. */
static struct run *enter(struct tare_parser *parser, struct run *run, const char *format,
                         bool fresh)
{
    if (fresh || run->ended)
        close_run(parser, run);
    run->format = format ? format : run->format ? run->format : XENOMAI;
    tare_parser_recognise(parser, run->format);
    return run;
}

static void note(struct run *run, enum figure figure, int64_t ns)
{
    if (!run->known[figure] || figure == MEAN || (figure == MIN) == (ns < run->figures_ns[figure]))
        run->figures_ns[figure] = ns;
    run->known[figure] = true;
    if (run->known[MIN] && run->known[MAX] && run->figures_ns[MAX] < run->figures_ns[MIN])
        run->known[MAX] = false;
}

/* Microseconds with three decimals, so one that was cut shows it. */
static bool take_latency(struct tare_match *match, int64_t *ns)
{
    struct tare_number parts[2];
    tare_match_take(match, " |", NULL);
    const bool negative = tare_match_take(match, " -", NULL);
    if (!tare_match_take(match, "%.%", parts) || parts[1].digits != 3 || parts[1].spaces ||
        parts[1].value < 0 || parts[0].value < 0 || parts[0].value > LATENCY_MAX_US)
        return false;
    *ns = (negative ? -1 : 1) * (parts[0].value * TARE_NS_PER_US + parts[1].value);
    return true;
}

static bool read_start(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_number number;
    if (!tare_match_take(match, match->which ? "% seconds on CPU" : "% us", &number))
        return false;
    struct run *run = enter(parser, state, match->which ? LATMUS : XENOMAI, true);
    if (!match->which)
        run->period_ns = tare_scale(number.value, TARE_NS_PER_US);
    return true;
}

static bool read_warm_up(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)match;
    return enter(parser, state, LATMUS, true);
}

static bool enter_context(struct tare_parser *parser, struct run *run,
                          const struct context *context)
{
    enter(parser, run, context->format, run->context && run->context != context);
    run->context = context;
    return true;
}

static const struct context *take_context(struct tare_match *match)
{
    for (const struct context *each = contexts; each < contexts + TARE_COUNT(contexts); each++)
        if (tare_match_take(match, each->name, NULL))
            return each;
    return NULL;
}

static bool read_context_label(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    const struct context *context = run->format ? take_context(match) : NULL;
    return context && enter_context(parser, run, context);
}

/* "(user, 1000 us period, priority 98, CPU1)". A context of a later latmus may time anything. */
static bool read_heading(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    const struct context *context = take_context(match);
    struct tare_number period;
    if (tare_span_length(tare_match_name(match)))
        context = &unknown_context;
    if (!context || !tare_match_take(match, ",% us period", &period) ||
        (context == &unknown_context && !tare_match_take(match, ", priority", NULL)))
        return false;
    enter_context(parser, run, context);
    run->period_ns = tare_scale(period.value, TARE_NS_PER_US);
    return true;
}

/* For an excerpt that lacks the heading above them. */
static bool read_network_columns(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)match;
    return times_no_timer(state) || enter_context(parser, state, &unknown_context);
}

/* A warning after the summary: latmus disowns all its figures, and latency only the peaks. */
static bool read_doubt(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    if (run->format && match->which)
        run->rejection = "latmus calls its figures not reliable, since it left the real-time core";
    else if (run->format)
        tare_parser_warn(parser,
                         "latency says that its peaks may come from leaving the real-time core");
    return run->format;
}

static void start_bins(struct run *run, enum tare_latency_form form)
{
    if (run->bins.form != form)
        run->bins.count = 0;
    run->bins.form = form;
}

/* "min|avg|max|overruns|switches|best|worst". Xenomai 2 began without the switches. The last two
 * also cover rows that were left out. */
static bool read_row(struct tare_parser *parser, void *state, struct tare_match *match)
{
    int64_t ns[FIGURES];
    struct tare_number count;
    struct tare_match integer = *match;
    if (tare_match_take(&integer, "%|", &count)) {
        tare_parser_pass_over(parser, TARE_RTAI_UNREAD);
        return false;
    }
    bool whole = take_latency(match, &ns[MIN]) && take_latency(match, &ns[MEAN]) &&
                 take_latency(match, &ns[MAX]);
    if (whole && match->which == EACH_SECOND) {
        for (int i = 0; i < 2; i++) {
            struct tare_match ahead = *match;
            tare_match_take(&ahead, " |", NULL);
            if (tare_match_take(&ahead, "%", &count) && !tare_span_starts(ahead.rest, "."))
                *match = ahead;
        }
        whole = take_latency(match, &ns[MIN]) && take_latency(match, &ns[MAX]);
    }
    if (tare_match_waits(match))
        return false;
    struct run *run = enter(parser, state, NULL, false);
    if (times_no_timer(run)) {
        run->ended = match->which == SUMMARY;
        return true;
    }
    if (!whole || ns[MIN] > ns[MAX]) {
        tare_parser_drop(parser, match->line->number, "the row is cut short, or has no samples");
        return true;
    }
    note(run, MIN, ns[MIN]);
    note(run, MAX, ns[MAX]);
    if (match->which != EACH_SECOND)
        note(run, MEAN, ns[MEAN]);
    if (match->which == PLOT_SUMMARY)
        start_bins(run, TARE_LATENCY_PLOT);
    run->ended = match->which == SUMMARY;
    return true;
}

/* The histogram named "avg" has every sample. The other two have one for each second. */
static bool read_histogram_row(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_number numbers[3];
    if (!tare_match_take(match, "% -% |%", numbers) || numbers[0].value > LATENCY_MAX_US ||
        numbers[0].value < 0 || numbers[2].value > COUNT_MAX || numbers[2].value < 0)
        return false;
    struct run *run = enter(parser, state, XENOMAI, false);
    start_bins(run, TARE_LATENCY_ROWS);
    tare_latency_bins_add(
        parser, &run->bins,
        (struct tare_latency_bin){numbers[0].value * TARE_NS_PER_US, numbers[2].value});
    return true;
}

static bool read_sample_count(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)parser;
    struct run *run = state;
    struct tare_number count;
    if (!run->format || !tare_match_take(match, "%", &count) || tare_match_open(match, count))
        return false;
    run->bins.samples = tare_greater(count.value, 0);
    return true;
}

static bool read_plot_heading(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)match;
    struct run *run = state;
    start_bins(enter(parser, run, LATMUS, run->bins.form == TARE_LATMUS_PLOT), TARE_LATMUS_PLOT);
    return true;
}

static bool read_plot_figure(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    int64_t ns;
    if (run->bins.form != TARE_LATMUS_PLOT)
        return false;
    if (take_latency(match, &ns))
        note(run, (enum figure)match->which, ns);
    else if (!tare_match_waits(match))
        tare_parser_drop(parser, match->line->number, "it is cut inside a number");
    return !tare_match_waits(match);
}

/* "12 3405", "12.5 3405" or "199+ 2" */
static bool read_plot_row(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    struct tare_latency_bin bin;
    struct tare_number count;
    if (run->bins.form < TARE_LATENCY_PLOT || run->ended || !run->known[MEAN] ||
        !(match->first || match->adjacent) ||
        !tare_decimal_plain(tare_match_name(match), TARE_NS_PER_US, &bin.ns) || bin.ns > INT32_MAX)
        return false;
    const bool overflowed = tare_match_take(match, "+", NULL);
    if (!tare_match_take(match, "%", &count) || count.value < 0 || count.value > COUNT_MAX ||
        !(count.last || tare_is_space(*match->rest.at)))
        return false;
    bin.count = count.value;
    run->bins.overflowed = overflowed;
    tare_latency_bins_add(parser, &run->bins, bin);
    return true;
}

static const struct tare_rule rules[] = {
    {"Sampling period:", read_start, false},
    {"running quietly for", read_start, true},
    {"warming up on CPU", read_warm_up, 0},
    {"Test mode:", read_context_label, 0},
    {"context:", read_context_label, 0},
    {"(", read_heading, 0},
    {"RTD|", read_row, EACH_SECOND},
    {"RTS|", read_row, SUMMARY},
    {"---msw| #", read_row, PLOT_SUMMARY},
    {"HSD| avg|", read_histogram_row, 0},
    {"HSS| avg|", read_sample_count, 0},
    {"sample count:", read_sample_count, 0},
    {"libevl version:", read_plot_heading, 0},
    {"min latency:", read_plot_figure, MIN},
    {"avg latency:", read_plot_figure, MEAN},
    {"max latency:", read_plot_figure, MAX},
    {"rx sched|", read_network_columns, 0},
    {"figures displayed are NOT reliable", read_doubt, true},
    {"due to involuntary mode switches", read_doubt, false},
    {TARE_AT_NUMBER, read_plot_row, 0},
    {0},
};

const struct tare_log_reader tare_reader_latency = {sizeof(struct run), {rules}, close_run};
