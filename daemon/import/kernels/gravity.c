/* The gravities that Xenomai's autotune and EVL's latmus choose. The kernel's own summary,
 * "autotune finished [...]", is not read: after a failure it shows defaults. */
#include "scanner.h"

#define AUTOTUNE "xenomai-autotune"
#define LATMUS "evl-latmus"

static const char *const contexts[] = {"irq", "kernel", "user"};

struct run {
    const char *format;
    size_t count;
    unsigned seen; /* A bit for each context. */
    struct gravity {
        size_t context;
        int64_t ns;
    } gravities[TARE_COUNT(contexts)];
};

static void close_run(struct tare_parser *parser, void *state)
{
    struct run *run = state;
    parser->runs += run->count > 0;
    for (size_t i = 0; i < run->count; i++) {
        struct tare_reading reading;
        tare_reading_init(&reading, run->format, contexts[run->gravities[i].context]);
        tare_reading_set(&reading, run->gravities[i].ns);
        tare_reading_submit(parser, &reading);
    }
    *run = (struct run){0};
}

static bool start_run(struct tare_parser *parser, struct run *run, const char *format)
{
    close_run(parser, run);
    run->format = format;
    tare_parser_recognise(parser, format);
    return true;
}

static bool read_autotune(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)match;
    return start_run(parser, state, AUTOTUNE);
}

static bool read_latmus(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)match;
    return start_run(parser, state, LATMUS);
}

static bool read_gravity(struct tare_parser *parser, struct run *run, struct tare_match *match,
                         size_t context)
{
    struct tare_number number;
    bool whole = tare_match_take(match, "% ns", &number);
    if (tare_match_waits(match))
        return false;
    /* Without a banner, only autotune's space after the dots tells the two apart. */
    const char *format = run->format ? run->format : whole && !number.spaces ? LATMUS : AUTOTUNE;
    if (!run->format || run->seen & 1u << context)
        start_run(parser, run, format);
    run->seen |= 1u << context;
    if (whole && number.value >= 0 && number.value <= INT32_MAX)
        run->gravities[run->count++] = (struct gravity){context, number.value};
    else
        tare_parser_drop(parser, match->line->number,
                         "it has no %s gravity: the tuning failed, or the line is cut",
                         contexts[context]);
    return true;
}

static bool read_irq(struct tare_parser *parser, void *state, struct tare_match *match)
{
    return read_gravity(parser, state, match, 0);
}

static bool read_kernel(struct tare_parser *parser, void *state, struct tare_match *match)
{
    return read_gravity(parser, state, match, 1);
}

static bool read_user(struct tare_parser *parser, void *state, struct tare_match *match)
{
    return read_gravity(parser, state, match, 2);
}

static const struct tare_rule rules[] = {
    {"auto-tuning started", read_autotune, 0},
    {"latmus started for core tuning", read_latmus, 0},
    {"latmus is now tuning", read_latmus, 0},
    {"irq gravity...", read_irq, 0},
    {"kernel gravity...", read_kernel, 0},
    {"user gravity...", read_user, 0},
    {0},
};

const struct tare_log_reader tare_reader_gravity = {sizeof(struct run), {rules}, close_run};
