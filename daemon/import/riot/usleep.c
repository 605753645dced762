/* RIOT's xtimer_usleep, and its copy for ztimer. */

#include "riot.h"

#define FORMAT "riot-usleep"
/* Generous: xtimer spins for short requests, and is much less late for those. */
#define NOISE_NS (500 * TARE_NS_PER_US)

struct run {
    bool open;
    struct tare_reading reading;
};

static void close_run(struct tare_parser *parser, void *state)
{
    struct run *run = state;
    if (!run->open)
        return;
    run->open = false;
    parser->runs++;
    tare_parser_warn(parser, "this test counts a clock read as lateness, and does not print the "
                             "timer library or the adjustment in force: as constants its figures "
                             "can make timers early");
    run->reading.lateness = tare_tally_summary(&run->reading.tally);
    run->reading.rejection = tare_riot_rejection(&run->reading.lateness, NOISE_NS);
    tare_reading_submit(parser, &run->reading);
}

static bool read_header(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_number numbers[2];
    if (!tare_match_take(match, "% times with % distinct", numbers))
        return false;
    close_run(parser, state);
    tare_parser_recognise(parser, FORMAT);
    return true;
}

static bool read_footer(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_number total;
    bool whole = tare_match_take(match, "% us", &total);
    struct run *run = state;
    if (tare_match_waits(match) || !run->open)
        return false;
    if (!whole)
        tare_parser_drop(parser, match->line->number, "the closing line is cut short");
    close_run(parser, state);
    return true;
}

static const char *sleep_fault(int64_t slept_us, int64_t request_us,
                               const struct tare_number *offset)
{
    if (slept_us < 0 || slept_us > INT32_MAX || request_us < 0 || request_us > INT32_MAX)
        return "a negative number wrapped around";
    if (offset && offset->value != slept_us - request_us)
        return "the offset is not the difference: it is cut inside a number, or garbled";
    return NULL;
}

static bool read_sleep(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct tare_number numbers[2], offset;
    bool whole = tare_match_take(match, "% us (expected:% us", numbers);
    bool has_offset = whole && tare_match_take(match, ") Offset:%", &offset);
    bool figureless = !whole && tare_match_take(match, "% sec", numbers);
    if (tare_match_waits(match))
        return false;
    struct run *run = state;
    if (figureless) {
        tare_parser_recognise(parser, FORMAT);
        tare_parser_warn(parser, "before October 2017 xtimer_usleep printed no measurement");
        return true;
    }
    if (!whole && !run->open && !tare_match_take(match, "%", numbers))
        return false;

    tare_parser_recognise(parser, FORMAT);
    const char *fault =
        !whole ? "it is cut short, or garbled"
               : sleep_fault(numbers[0].value, numbers[1].value, has_offset ? &offset : NULL);
    if (fault) {
        tare_parser_drop(parser, match->line->number, "%s", fault);
        return true;
    }
    if (!run->open)
        tare_riot_reading(parser, &run->reading, FORMAT, TARE_SLEEP);
    run->open = true;
    tare_reading_add(parser, &run->reading, numbers[1].value * TARE_NS_PER_US,
                     (numbers[0].value - numbers[1].value) * TARE_NS_PER_US);
    return true;
}

static const struct tare_rule rules[] = {
    {"Slept for", read_sleep, 0},
    {"Running test", read_header, 0},
    {"Test ran for", read_footer, 0},
    {0},
};

const struct tare_log_reader tare_reader_usleep = {sizeof(struct run), {rules}, close_run};
