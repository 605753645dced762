/* RIOT's ztimer_overhead in its five forms, and xtimer_overhead, which prints like the second. */
#include <inttypes.h>

#include "riot.h"

#define FORMAT "riot-ztimer-overhead"

/* The test prints neither. */
#define SAMPLES 1024
#define REQUEST_NS (1000 * TARE_NS_PER_US)

#define NOISE_NS (50 * TARE_NS_PER_US)
/* In a 16-bit unsigned field, this and more is a negative number. */
#define WRAPPED_US 32768

struct figure {
    bool known;
    int64_t us;
};

struct run {
    bool open;
    struct tare_reading blank; /* With the board and the version. */
    bool cleared;              /* The settings were printed and then cleared, as since 2022. */
    bool concluded;            /* The board is named, and the suggestions follow. */
    enum tare_metric next;
    struct {
        struct figure setting, suggestion;
        bool tried;
        struct figure min, max, mean;
    } waits[TARE_WAITS];
};

static int64_t total_ns(struct figure figure, int64_t adjust_us)
{
    return figure.known ? (figure.us + adjust_us) * TARE_NS_PER_US : TARE_UNMEASURED;
}

/* The least that the test saw. A suggestion repeats it, and may be all that was pasted. */
static struct figure least(const struct run *run, enum tare_metric wait)
{
    return run->waits[wait].tried ? run->waits[wait].min : run->waits[wait].suggestion;
}

static void submit(struct tare_parser *parser, const struct run *run, enum tare_metric wait,
                   struct figure adjust)
{
    struct tare_reading reading = run->blank;
    struct tare_summary *lateness = &reading.lateness;
    reading.metric = wait;
    reading.request_ns = REQUEST_NS;
    reading.adjust_ns = total_ns(adjust, 0);
    if (run->cleared)
        reading.baked_ns = total_ns(run->waits[wait].setting, 0);
    tare_reading_set(&reading, total_ns(least(run, wait), adjust.us));
    if (run->waits[wait].tried) {
        lateness->count = SAMPLES;
        lateness->max_ns = total_ns(run->waits[wait].max, adjust.us);
        lateness->mean_ns = total_ns(run->waits[wait].mean, adjust.us);
    }
    reading.rejection = tare_riot_rejection(lateness, NOISE_NS);
    tare_reading_submit(parser, &reading);
}

static void submit_set(struct tare_parser *parser, const struct run *run)
{
    struct figure adjust = run->cleared ? (struct figure){true, 0} : run->waits[TARE_SET].setting;
    if (!adjust.known)
        tare_parser_warn(parser, "the log does not show the adjustment in force: if there was "
                                 "one, the overhead is larger by that much");
    submit(parser, run, TARE_SET, adjust);
}

/* The test applies set's least before it measures sleep. */
static void submit_sleep(struct tare_parser *parser, const struct run *run)
{
    struct figure adjust = least(run, TARE_SET);
    if (adjust.known && adjust.us >= 0 && adjust.us <= UINT16_MAX)
        submit(parser, run, TARE_SLEEP, adjust);
    else
        tare_parser_warn(parser,
                         "run %" PRId64 " has no sleep series: sleep comes on top of "
                         "set, which is missing or does not fit its 16 bits",
                         parser->runs);
}

static void close_run(struct tare_parser *parser, void *state)
{
    struct run *run = state;
    if (least(run, TARE_SET).known || least(run, TARE_SLEEP).known) {
        parser->runs++;
        tare_parser_warn(parser,
                         "ztimer_overhead counts a clock read as overhead and tries only "
                         "a lone timer of 1000 us, so its figures are too large: as constants "
                         "they can make timers early");
    }
    if (least(run, TARE_SET).known)
        submit_set(parser, run);
    if (least(run, TARE_SLEEP).known)
        submit_sleep(parser, run);
    *run = (struct run){0};
}

/* `fresh` says that the record cannot belong to the run so far. */
static struct run *enter(struct tare_parser *parser, void *state, bool fresh)
{
    struct run *run = state;
    if (fresh)
        close_run(parser, run);
    if (!run->open)
        tare_riot_reading(parser, &run->blank, FORMAT, TARE_SET);
    run->open = true;
    tare_parser_recognise(parser, FORMAT);
    return run;
}

static bool has_passed(const struct run *run, enum tare_metric wait)
{
    return run->concluded || run->waits[TARE_SLEEP].tried || run->waits[wait].tried;
}

static bool read_setting(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_number number;
    tare_match_take(match, ">", NULL);
    if (!tare_match_take(match, "adjust", NULL))
        return false;
    enum tare_metric wait = tare_match_take(match, "_sleep", NULL) ? TARE_SLEEP : TARE_SET;
    tare_match_take(match, "_set", NULL);
    tare_match_take(match, " =", NULL); /* At a line's end it looks like a soft break. */
    if (!tare_match_take(match, "%", &number) || number.value < 0 || number.value > UINT32_MAX)
        return false;
    if (tare_span_starts(match->rest, ";"))
        return false; /* Source code. */
    struct run *run = enter(parser, state, wait == TARE_SET || has_passed(state, TARE_SET));
    run->waits[wait].setting = (struct figure){true, number.value};
    return true;
}

static bool read_cleared(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)match;
    enter(parser, state, has_passed(state, TARE_SET))->cleared = true;
    return true;
}

static bool read_heading(struct tare_parser *parser, void *state, struct tare_match *match)
{
    enum tare_metric wait = tare_match_take(match, "sleep..", NULL) ? TARE_SLEEP : TARE_SET;
    if (wait == TARE_SET && !tare_match_take(match, "set..", NULL))
        return false;
    struct run *run = enter(parser, state, has_passed(state, wait));
    run->cleared = true;
    run->next = wait;
    return true;
}

/* The mean is of absolute values, so it lies between the least and the largest of those. */
static bool is_cut(const struct tare_match *match, const struct tare_number numbers[3])
{
    int64_t min = numbers[0].value, max = numbers[1].value, mean = numbers[2].value;
    int64_t largest = max > -min ? max : -min;
    return mean < min || (tare_match_open(match, numbers[2]) && mean && mean <= largest / 10);
}

static const char *result_fault(const struct tare_match *match, const struct tare_number numbers[3],
                                bool is_unsigned)
{
    for (size_t i = 0; i < 3; i++) {
        int64_t value = numbers[i].value;
        if (value < INT32_MIN || value > INT32_MAX || (is_unsigned && value >= WRAPPED_US))
            return "a negative number wrapped around: a timer fired early";
    }
    return is_cut(match, numbers) ? "it is cut inside a number" : NULL;
}

static bool read_result(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_number numbers[3];
    bool begun = tare_match_take(match, "% max=%", numbers);
    bool is_signed = begun && tare_match_take(match, " avg_diff=%", numbers + 2);
    bool whole = is_signed || (begun && tare_match_take(match, " avg=%", numbers + 2));
    struct run *run = state;
    if (tare_match_waits(match) || !(whole || run->open || (begun && match->ran_out)))
        return false;
    /* Other programs print the oldest form too, but with more on the line. */
    if (whole && !is_signed && !numbers[2].last && !tare_is_space(*match->rest.at))
        return false;

    run = enter(parser, run, has_passed(run, run->next));
    enum tare_metric wait = run->next;
    run->waits[wait].tried = true;
    run->next = run->cleared ? TARE_SLEEP : TARE_SET;
    const char *fault = whole ? result_fault(match, numbers, !is_signed) : "it is cut short";
    if (fault) {
        tare_parser_drop(parser, match->line->number, "%s", fault);
        return true;
    }
    int64_t min = numbers[0].value, max = numbers[1].value;
    run->waits[wait].min = (struct figure){true, min};
    /* After a falling series, max still has its start value. */
    run->waits[wait].max = (struct figure){max >= min, max};
    run->waits[wait].mean = (struct figure){min >= 0, numbers[2].value};
    return true;
}

static bool read_board(struct tare_parser *parser, void *state, struct tare_match *match)
{
    char board[TARE_NAME_SIZE + 1];
    tare_span_copy(board, sizeof board, tare_match_name(match));
    if (!tare_match_take(match, ":", NULL))
        return false;
    struct run *run = state;
    run = enter(parser, run, run->concluded);
    run->concluded = run->cleared = true;
    if (tare_name_check("board", board, NULL) == TARE_OK)
        TARE_TEXT_SET(run->blank.board, board);
    return true;
}

/* Anywhere but under the board's name, such a line is from a header, and was not measured. */
static bool read_suggestion(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    struct tare_number number;
    enum tare_metric wait = tare_match_take(match, "LEEP%", &number) ? TARE_SLEEP : TARE_SET;
    if (wait == TARE_SET && !tare_match_take(match, "ET%", &number))
        return false;
    if (!run->concluded || !match->adjacent || run->waits[wait].suggestion.known)
        return false;
    struct figure min = run->waits[wait].min;
    if (number.value < 0 || number.value >= WRAPPED_US)
        tare_parser_drop(parser, match->line->number, "the suggestion is a negative number");
    else if (min.known ? min.us != number.value : tare_match_open(match, number))
        tare_parser_drop(parser, match->line->number, "it is cut inside a number, or edited");
    else
        run->waits[wait].suggestion = (struct figure){true, number.value};
    return true;
}

static const struct tare_rule rules[] = {
    {"ZTIMER_USEC-", read_setting, 0},
    {"ZTIMER_USEC auto_adjust params cleared", read_cleared, 0},
    {"ztimer_overhead_", read_heading, 0},
    {"zitmer_overhead_", read_heading, 0},
    {"min=", read_result, 0},
    {"ZTIMER_USEC adjust params for", read_board, 0},
    {"CONFIG_ZTIMER_USEC_ADJUST_S", read_suggestion, 0},
    {0},
};

const struct tare_log_reader tare_reader_ztimer = {sizeof(struct run), {rules}, close_run};
