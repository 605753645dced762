/* RIOT's ztimer_ondemand_benchmark: how much longer it takes to acquire a stopped clock. */
#include <inttypes.h>

#include "riot.h"

#define FORMAT "riot-ztimer-ondemand"
#define MEGAHERTZ 1000000

struct run {
    bool open;
    struct tare_reading reading;
    int64_t hz; /* Of the timer that all ticks are counted by; 0 if not shown. */
    struct ticks {
        bool known;
        int64_t count;
    } inactive, active, suggested;
    bool advised; /* The suggestion comes next. */
};

/* The test subtracts without a sign, and a 16-bit timer may have overflowed meanwhile. */
static bool is_wrapped(int64_t ticks)
{
    return ticks < 0 || ticks > INT32_MAX;
}

static struct ticks difference(const struct run *run)
{
    uint32_t count = (uint32_t)run->inactive.count - (uint32_t)run->active.count;
    return (struct ticks){run->inactive.known && run->active.known, count};
}

static void submit(struct tare_parser *parser, struct run *run, int64_t ticks)
{
    if (is_wrapped(ticks) || !run->hz) {
        tare_parser_warn(parser, "run %" PRId64 " is no measurement: %s", parser->runs,
                         run->hz ? "a negative number wrapped around"
                                 : "the compare timer's frequency is missing");
        return;
    }
    run->reading.resolution_ns = (TARE_NS_PER_S + run->hz - 1) / run->hz;
    if (ticks == 0 && run->inactive.count == 0)
        run->reading.rejection = "every figure is 0: the compare timer is too coarse, or does not "
                                 "run at that frequency; choose another COMPARE_TIMER_FREQ";
    else
        tare_reading_set(&run->reading, ticks * TARE_NS_PER_S / run->hz);
    tare_reading_submit(parser, &run->reading);
    tare_parser_warn(parser, "ztimer_ondemand_benchmark takes a single shot, which may be a tick "
                             "too large: as a constant it can make timers early");
}

static void close_run(struct tare_parser *parser, void *state)
{
    struct run *run = state;
    struct ticks result = run->suggested.known ? run->suggested : difference(run);
    if (result.known) {
        parser->runs++;
        submit(parser, run, result.count);
    }
    *run = (struct run){0};
}

static struct run *enter(struct tare_parser *parser, void *state, bool fresh)
{
    struct run *run = state;
    if (fresh || run->suggested.known)
        close_run(parser, run);
    if (!run->open)
        tare_riot_reading(parser, &run->reading, FORMAT, TARE_METRIC_CLOCK_START);
    run->open = true;
    tare_parser_recognise(parser, FORMAT);
    return run;
}

static bool take_hz(struct tare_match *match, int64_t *hz)
{
    struct tare_number number;
    if (!tare_match_take(match, "% Hz", &number))
        return false;
    *hz = number.value;
    return *hz > 0 && *hz <= UINT32_MAX;
}

static bool read_frequency(struct tare_parser *parser, void *state, struct tare_match *match)
{
    int64_t hz;
    if (!take_hz(match, &hz))
        return false;
    enter(parser, state, true)->hz = hz;
    return true;
}

static bool read_acquire(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_number number;
    bool inactive = tare_match_take(match, " in", NULL);
    if (!tare_match_take(match, " active clock took", NULL))
        return false;
    bool whole = tare_match_take(match, "% t", &number);
    if (tare_match_waits(match))
        return false;
    struct run *run = state;
    run = enter(parser, run, run->active.known);
    if (whole)
        *(inactive ? &run->inactive : &run->active) = (struct ticks){true, number.value};
    else
        tare_parser_drop(parser, match->line->number, "it is cut inside a number");
    return true;
}

static bool read_advice(struct tare_parser *parser, void *state, struct tare_match *match)
{
    int64_t hz = MEGAHERTZ; /* The advice for a board.h is given at that rate alone. */
    if (tare_match_take(match, " with with a frequency of", NULL) ||
        tare_match_take(match, " with a frequency of", NULL)) {
        if (!take_hz(match, &hz))
            return false;
    } else if (!tare_match_take(match, " board.h", NULL)) {
        return false;
    }
    struct run *run = enter(parser, state, false);
    run->hz = hz;
    run->advised = true;
    return true;
}

static bool read_suggestion(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    struct tare_number number;
    tare_match_take(match, " =", NULL);
    if (!run->advised || !tare_match_take(match, "%", &number))
        return false;
    run->advised = false;
    struct ticks expected = difference(run);
    if (expected.known ? expected.count != number.value : tare_match_open(match, number))
        tare_parser_drop(parser, match->line->number, "it is cut inside a number, or edited");
    else
        run->suggested = (struct ticks){true, number.value};
    return true;
}

static const struct tare_rule rules[] = {
    {"Compare timer frequency:", read_frequency, 0},
    {"ztimer_acquire() on", read_acquire, 0},
    {"Add this to you", read_advice, 0},
    {"If the ztimer clock runs", read_advice, 0},
    {"CONFIG_ZTIMER_USEC_ADJUST_CLOCK_START", read_suggestion, 0},
    {"adjust_clock_start", read_suggestion, 0},
    {0},
};

const struct tare_log_reader tare_reader_ondemand = {sizeof(struct run), {rules}, close_run};
