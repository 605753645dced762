/* The gravities that Xenomai's autotune and EVL's latmus choose. The kernel's own summary,
 * "autotune finished [...]", is not read: after a failure it shows defaults. */
#include "scanner.h"

enum tool {
    AUTOTUNE,
    LATMUS
};

static const char *const formats[] = {"xenomai-autotune", "evl-latmus"};

struct run {
    const char *format;
    size_t count;
    unsigned seen; /* A bit for each context. */
    struct gravity {
        enum tare_metric context;
        int64_t ns;
    } gravities[TARE_METRICS];
};

static void close_run(struct tare_parser *parser, void *state)
{
    struct run *run = state;
    parser->runs += run->count > 0;
    for (size_t i = 0; i < run->count; i++) {
        struct tare_reading reading;
        tare_reading_init(&reading, run->format, run->gravities[i].context);
        reading.figures = TARE_GRAVITY;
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

static bool read_banner(struct tare_parser *parser, void *state, struct tare_match *match)
{
    return start_run(parser, state, formats[match->which]);
}

static bool read_gravity(struct tare_parser *parser, void *state, struct tare_match *match)
{
    struct run *run = state;
    const enum tare_metric context = (enum tare_metric)match->which;
    struct tare_number number;
    bool whole = tare_match_take(match, "% ns", &number);
    if (tare_match_waits(match))
        return false;
    /* Without a banner, only autotune's space after the dots tells the two apart. */
    const char *format =
        run->format ? run->format : formats[whole && !number.spaces ? LATMUS : AUTOTUNE];
    if (!run->format || run->seen & 1u << context)
        start_run(parser, run, format);
    run->seen |= 1u << context;
    if (whole && number.value >= 0 && number.value <= INT32_MAX)
        run->gravities[run->count++] = (struct gravity){context, number.value};
    else
        tare_parser_drop(parser, match->line->number,
                         "it has no %s gravity: the tuning failed, or the line is cut",
                         tare_metric_names[context]);
    return true;
}

static const struct tare_rule rules[] = {
    {"auto-tuning started", read_banner, AUTOTUNE},
    {"latmus started for core tuning", read_banner, LATMUS},
    {"latmus is now tuning", read_banner, LATMUS},
    {"irq gravity...", read_gravity, TARE_METRIC_IRQ},
    {"kernel gravity...", read_gravity, TARE_METRIC_KERNEL},
    {"user gravity...", read_gravity, TARE_METRIC_USER},
    {0},
};

const struct tare_log_reader tare_reader_gravity = {sizeof(struct run), {rules}, close_run};
