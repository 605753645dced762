#include "parser.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define DROPS_NAMED 5

static void record_failure(struct tare_parser *parser, enum tare_status status, enum tare_need need,
                           const char *format, va_list args)
{
    if (tare_parser_stopped(parser))
        return;
    tare_text_vformat(parser->error.text, sizeof parser->error.text, format, args);
    parser->error.status = status;
    parser->report->needs = need;
}

void tare_parser_fail(struct tare_parser *parser, enum tare_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record_failure(parser, status, TARE_NEEDS_NOTHING, format, args);
    va_end(args);
}

void tare_parser_ask(struct tare_parser *parser, enum tare_need need, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record_failure(parser, TARE_ERR_INVALID, need, format, args);
    va_end(args);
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
    va_list args;
    va_start(args, format);
    tare_text_vformat(text, sizeof text, format, args);
    va_end(args);
    /* The last place is kept for the count of dropped lines. */
    if (parser->report->warnings.count < TARE_WARNINGS_MAX - 1)
        tare_warn(&parser->report->warnings, "%s", text);
}

void tare_parser_drop(struct tare_parser *parser, int64_t line, const char *format, ...)
{
    if (++parser->dropped > DROPS_NAMED)
        return;
    char text[TARE_NOTE_SIZE];
    va_list args;
    va_start(args, format);
    tare_text_vformat(text, sizeof text, format, args);
    va_end(args);
    tare_parser_warn(parser, "line %" PRId64 " was dropped: %s", line, text);
}

void tare_parser_recognise(struct tare_parser *parser, const char *format)
{
    if (!parser->report->format)
        parser->report->format = format;
}

void tare_parser_note_metric(struct tare_parser *parser)
{
    if (!parser->options->metric || !*parser->options->metric)
        tare_parser_warn(parser, "the times are taken to be of sleeps, which is the safe side; if "
                                 "they end at a callback, give --metric set");
}

void tare_parser_end(struct tare_parser *parser)
{
    struct tare_report *report = parser->report;
    if (report->reading_count)
        report->format = report->readings[0].format;
    else if (!report->warnings.count && !parser->options->pairing)
        tare_parser_warn(parser, "the file holds no measurement");
    bool full = report->warnings.count == TARE_WARNINGS_MAX - 1;
    if (parser->dropped > DROPS_NAMED || (parser->dropped && full))
        tare_warn(&report->warnings, "%" PRId64 " lines were dropped in all", parser->dropped);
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
    enum tare_status status = tare_tally_add(&reading->tally, late_ns);
    if (status == TARE_OK && parser->samples_kept < TARE_IMPORT_SAMPLES_KEPT) {
        parser->samples_kept++;
        status = tare_series_append(&reading->samples, (struct tare_sample){request_ns, late_ns});
    }
    if (status != TARE_OK)
        tare_parser_check(parser, status);
}

void tare_reading_set(struct tare_reading *reading, int64_t late_ns)
{
    reading->lateness.count = 1;
    reading->lateness.min_ns = reading->lateness.max_ns = late_ns;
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

void tare_reading_submit(struct tare_parser *parser, struct tare_reading *reading)
{
    if (reading->lateness.count == 0 && reading->tally.count)
        reading->lateness = tare_tally_summary(&reading->tally);
    if ((reading->lateness.count == 0 && !reading->rejection) || !make_room(parser)) {
        tare_reading_free(reading);
        return;
    }
    reading->run = parser->runs;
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
