#include "parser.h"

#include <inttypes.h>
#include <stdlib.h>

#define DROPS_NAMED 5

void tare_parser_fail(struct tare_parser *parser, enum tare_status status, const char *format, ...)
{
    if (tare_parser_stopped(parser))
        return;
    TARE_FORMAT_ARGS(parser->error.text, sizeof parser->error.text, format);
    parser->error.status = status;
}

void tare_parser_ask(struct tare_parser *parser, enum tare_need need, const char *format, ...)
{
    if (tare_parser_stopped(parser))
        return;
    TARE_FORMAT_ARGS(parser->error.text, sizeof parser->error.text, format);
    parser->error.status = TARE_ERR_INVALID;
    parser->report->needs = need;
}

void tare_parser_check(struct tare_parser *parser, enum tare_status status)
{
    if (status == TARE_ERR_SYSTEM)
        tare_parser_fail(parser, status, "out of memory");
    else if (status != TARE_OK)
        tare_parser_fail(parser, TARE_ERR_INVALID, "the file's counts are too large to be real");
}

void *tare_parser_alloc(struct tare_parser *parser, size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        tare_parser_check(parser, TARE_ERR_SYSTEM);
    return memory;
}

void *tare_parser_grow(struct tare_parser *parser, void *items, size_t count, size_t item_size)
{
    if (count & (count - 1))
        return items; /* The capacity is the next power of two. */
    void *grown = reallocarray(items, count ? count * 2 : 1, item_size);
    if (!grown)
        tare_parser_check(parser, TARE_ERR_SYSTEM);
    return grown;
}

void tare_parser_warn(struct tare_parser *parser, const char *format, ...)
{
    char text[TARE_NOTE_SIZE];
    TARE_FORMAT_ARGS(text, sizeof text, format);
    /* The last place is kept for the count of dropped lines. */
    if (parser->report->warnings.count < TARE_WARNINGS_MAX - 1)
        tare_warn(&parser->report->warnings, "%s", text);
}

void tare_parser_drop(struct tare_parser *parser, int64_t line, const char *format, ...)
{
    if (++parser->dropped > DROPS_NAMED)
        return;
    char text[TARE_NOTE_SIZE];
    TARE_FORMAT_ARGS(text, sizeof text, format);
    tare_parser_warn(parser, "line %" PRId64 " was dropped: %s", line, text);
}

void tare_parser_recognise(struct tare_parser *parser, const char *format)
{
    if (!parser->report->format)
        parser->report->format = format;
}

void tare_parser_pass_over(struct tare_parser *parser, const char *reason)
{
    if (!parser->passed_over)
        parser->passed_over = reason;
}

void tare_parser_note_metric(struct tare_parser *parser)
{
    if (!tare_given(parser->options->metric))
        tare_parser_warn(parser, "the times are taken to be of sleeps, which is the safe side; if "
                                 "they end at a callback, give --metric set");
}

void tare_parser_end(struct tare_parser *parser)
{
    struct tare_report *report = parser->report;
    if (parser->passed_over)
        tare_parser_warn(parser, "%s", parser->passed_over);
    if (report->reading_count)
        report->format = report->readings[0].format;
    else if (!report->warnings.count && !parser->options->pairing)
        tare_parser_warn(parser, "the file holds no measurement");
    bool full = report->warnings.count == TARE_WARNINGS_MAX - 1;
    if (parser->dropped > DROPS_NAMED || (parser->dropped && full))
        tare_warn(&report->warnings, "%" PRId64 " lines were dropped in all", parser->dropped);
}

void tare_parser_count(struct tare_parser *parser, struct tare_tally *tally, int64_t late_ns,
                       int64_t weight)
{
    const size_t before = tally->bytes;
    const enum tare_status status =
        weight == 1 ? tare_tally_add(tally, late_ns) : tare_tally_add_many(tally, late_ns, weight);
    parser->tally_bytes += tally->bytes - before;
    if (status != TARE_OK)
        tare_parser_check(parser, status);
    else if (parser->tally_bytes > TARE_IMPORT_TALLIES_MAX)
        tare_parser_fail(parser, TARE_ERR_TOO_LARGE,
                         "the file's distributions take more than %zu MiB: split it",
                         TARE_IMPORT_TALLIES_MAX >> 20);
}

void tare_reading_init(struct tare_reading *reading, const char *format, enum tare_metric metric)
{
    *reading = (struct tare_reading){
        .format = format,
        .metric = metric,
        .mode = TARE_UNSTATED,
        .thread = TARE_UNMEASURED,
        .lateness = TARE_NO_SUMMARY,
        .adjust_ns = TARE_UNMEASURED,
        .baked_ns = TARE_UNMEASURED,
        .request_ns = TARE_UNMEASURED,
        .resolution_ns = TARE_UNMEASURED,
        .overflows = TARE_UNMEASURED,
    };
}

void tare_reading_add(struct tare_parser *parser, struct tare_reading *reading, int64_t request_ns,
                      int64_t late_ns)
{
    if (reading->tally.count == 0)
        reading->request_ns = request_ns;
    else if (reading->request_ns != request_ns)
        reading->request_ns = TARE_UNMEASURED;
    tare_parser_count(parser, &reading->tally, late_ns, 1);
    if (parser->samples_kept < TARE_IMPORT_SAMPLES_KEPT) {
        parser->samples_kept++;
        tare_parser_check(parser, tare_series_append(&reading->samples,
                                                     (struct tare_sample){request_ns, late_ns}));
    }
}

void tare_reading_set(struct tare_reading *reading, int64_t late_ns)
{
    reading->lateness.count = 1;
    reading->lateness.min_ns = reading->lateness.max_ns = late_ns;
}

void tare_take_percentiles(struct tare_summary *lateness, const struct tare_tally *tally)
{
    const struct tare_summary tallied = tare_tally_summary(tally);
    lateness->p50_ns = tallied.p50_ns > lateness->min_ns ? tallied.p50_ns : lateness->min_ns;
    lateness->p99_ns = tallied.p99_ns > lateness->min_ns ? tallied.p99_ns : lateness->min_ns;
}

void tare_reading_use_tally(struct tare_parser *parser, struct tare_reading *reading)
{
    struct tare_summary *lateness = &reading->lateness;
    const int64_t overflows = reading->overflows > 0 ? reading->overflows : 0;
    if (lateness->count <= 0 || reading->tally.count != lateness->count - overflows ||
        (overflows &&
         (overflows >= lateness->count / 100 || lateness->max_ns == TARE_UNMEASURED))) {
        tare_tally_free(&reading->tally);
        return;
    }
    if (overflows)
        tare_parser_count(parser, &reading->tally, lateness->max_ns, overflows);
    tare_take_percentiles(lateness, &reading->tally);
    if (lateness->mean_ns == TARE_UNMEASURED && !overflows)
        lateness->mean_ns =
            tare_greater(tare_tally_summary(&reading->tally).mean_ns, lateness->min_ns);
}

/* People write "Pico W" for a board, and "UNO" in one place but "uno" in the next. */
static void name_board(struct tare_parser *parser, char board[TARE_NAME_SIZE])
{
    char name[TARE_NAME_SIZE];
    TARE_TEXT_SET(name, board);
    for (char *space = name; (space = strchr(space, ' '));)
        *space = '-';
    for (size_t i = 0; i < parser->report->reading_count; i++)
        if (strcasecmp(name, parser->report->readings[i].board) == 0)
            TARE_TEXT_SET(name, parser->report->readings[i].board);
    struct tare_error fault;
    if (tare_name_check("board", name, &fault) != TARE_OK)
        tare_parser_warn(parser, "%s", fault.text);
    else if (strcmp(name, board) != 0)
        tare_parser_warn(parser, "the board '%s' is read as '%s'", board, name);
    memcpy(board, name, strlen(name) + 1);
}

static bool make_room(struct tare_parser *parser)
{
    struct tare_report *report = parser->report;
    size_t count = report->reading_count;
    if (count == TARE_IMPORT_READINGS_MAX) {
        tare_parser_fail(parser, TARE_ERR_TOO_LARGE, "the file holds more than %d series: split it",
                         TARE_IMPORT_READINGS_MAX);
        return false;
    }
    void *grown = tare_parser_grow(parser, report->readings, count, sizeof *report->readings);
    if (grown)
        report->readings = grown;
    return grown != NULL;
}

static bool mean_is_out_of_range(const struct tare_summary *lateness)
{
    return lateness->mean_ns != TARE_UNMEASURED &&
           ((lateness->min_ns != TARE_UNMEASURED && lateness->mean_ns < lateness->min_ns) ||
            (lateness->max_ns != TARE_UNMEASURED && lateness->mean_ns > lateness->max_ns));
}

void tare_reading_submit(struct tare_parser *parser, struct tare_reading *reading)
{
    if (reading->lateness.count == 0 && reading->tally.count)
        reading->lateness = tare_tally_summary(&reading->tally);
    /* The rest of its run goes too: it may have held the least lateness. */
    if (mean_is_out_of_range(&reading->lateness)) {
        reading->lateness = TARE_NO_SUMMARY;
        reading->rejection = "a mean lies outside its least and greatest, so the figures are "
                             "damaged, or are not what they seem";
    }
    if ((reading->lateness.count == 0 && !reading->rejection) || !make_room(parser)) {
        tare_reading_free(reading);
        return;
    }
    reading->run = parser->runs;
    if (*reading->board)
        name_board(parser, reading->board);
    tare_parser_recognise(parser, reading->format);
    if (reading->rejection)
        tare_parser_warn(parser, "run %" PRId64 " is rejected: %s", reading->run,
                         reading->rejection);
    parser->report->readings[parser->report->reading_count++] = *reading;
    reading->tally = (struct tare_tally){0};
    reading->samples = (struct tare_series){0};
}

void tare_reading_free(struct tare_reading *reading)
{
    tare_tally_free(&reading->tally);
    free(reading->samples.samples);
    reading->samples = (struct tare_series){0};
}

int64_t tare_scale(int64_t value, int64_t unit_ns)
{
    int64_t ns;
    if (__builtin_mul_overflow(value, unit_ns, &ns))
        return TARE_UNMEASURED;
    return ns > TARE_FIGURE_MAX_NS || ns < -TARE_FIGURE_MAX_NS ? TARE_UNMEASURED : ns;
}

int64_t tare_unit_ns(struct tare_span name)
{
    static const struct {
        int64_t ns;
        const char *names;
    } units[] = {
        {1, "ns nsec nsecs nanos nanosecond nanoseconds"},
        /* With the micro sign, and with Greek mu in either case. */
        {TARE_NS_PER_US, "us usec usecs micros microsecond microseconds µs µsec μs μsec Μs"},
        {1000000, "ms msec msecs millis millisecond milliseconds"},
        {TARE_NS_PER_S, "s sec secs second seconds"},
    };
    for (size_t i = 0; i < TARE_COUNT(units); i++)
        if (tare_span_among(name, units[i].names))
            return units[i].ns;
    return 0;
}
