/* One pass over one file: what all readers share. The first failure sticks, so a reader need not
 * unwind: it may go on, and the pass ends at the next line. */
#ifndef TARE_PARSER_H
#define TARE_PARSER_H

#include "import.h"
#include "span.h"

#define TARE_NS_PER_US INT64_C(1000)
#define TARE_NS_PER_S INT64_C(1000000000)
/** No figure is larger (36 years), so a few of them add up without overflow. */
#define TARE_FIGURE_MAX_NS (INT64_C(1) << 60)

/** What a file may reveal only after it was needed. A reader that learns one of these too late
 *  sets it and `read_again`, and the file is read anew. Each is set at most once. */
struct tare_hints {
    char decimal_mark;
    bool verbose_in_ns;
};

struct tare_parser {
    const struct tare_import_options *options;
    int64_t unit_ns;         /* From options->time_unit; 0 if not given. */
    enum tare_metric metric; /* From options->metric, or its default. */
    struct tare_report *report;
    struct tare_error error;
    struct tare_hints hints;
    bool read_again;
    const char *passed_over; /* Why the first output of another tool was not read. */
    int64_t runs, dropped;
    int64_t redraw_line; /* The latest line that overwrote earlier ones. */
    size_t samples_kept, tally_bytes;
    /* What RIOT's build and boot messages have said of the output that follows. */
    char riot_board[TARE_NAME_SIZE], riot_version[TARE_NAME_SIZE];
};

/** An option's text; NULL if it was not given. */
static inline const char *tare_given(const char *option)
{
    return option && *option ? option : NULL;
}

static inline bool tare_parser_stopped(const struct tare_parser *parser)
{
    return parser->error.status != TARE_OK || parser->read_again;
}

void tare_parser_fail(struct tare_parser *parser, enum tare_status status, const char *format, ...)
    TARE_PRINTF(3);
/** Fails for want of an option. */
void tare_parser_ask(struct tare_parser *parser, enum tare_need need, const char *format, ...)
    TARE_PRINTF(3);
/** Fails unless the status, which came from a tally or an allocation, is TARE_OK. */
void tare_parser_check(struct tare_parser *parser, enum tare_status status);
/** calloc() that fails the pass. */
void *tare_parser_alloc(struct tare_parser *parser, size_t size);
/** Returns an array that grows one item at a time, from NULL, with room for one more; or fails the
 *  pass and returns NULL, with the array as it was. */
void *tare_parser_grow(struct tare_parser *parser, void *items, size_t count, size_t item_size);

void tare_parser_warn(struct tare_parser *parser, const char *format, ...) TARE_PRINTF(2);
/** Warns that a line gave no measurement. After the first few, such lines are only counted. */
void tare_parser_drop(struct tare_parser *parser, int64_t line, const char *format, ...)
    TARE_PRINTF(3);
/** Notes that the file is of a known format, even if it turns out to hold no measurement. */
void tare_parser_recognise(struct tare_parser *parser, const char *format);
/** Notes output of a tool that is not read. The reason, which is static, is the error if the file
 *  holds nothing else, and otherwise a warning. */
void tare_parser_pass_over(struct tare_parser *parser, const char *reason);
/** Warns, unless options->metric was given, that the file does not say what it timed. */
void tare_parser_note_metric(struct tare_parser *parser);
/** Adds the warnings that sum up the pass. */
void tare_parser_end(struct tare_parser *parser);

/** tare_tally_add_many() that fails the pass, also past TARE_IMPORT_TALLIES_MAX. */
void tare_parser_count(struct tare_parser *parser, struct tare_tally *tally, int64_t late_ns,
                       int64_t weight);

/** Nothing measured yet. `format` must be static. */
void tare_reading_init(struct tare_reading *reading, const char *format, enum tare_metric metric);
/** Counts a sample, and keeps it while there is room. request_ns may be TARE_UNMEASURED. */
void tare_reading_add(struct tare_parser *parser, struct tare_reading *reading, int64_t request_ns,
                      int64_t late_ns);
/** Makes it a lone figure. */
void tare_reading_set(struct tare_reading *reading, int64_t late_ns);
/** Completes its summary from its tally, which has all samples but its overflows. Empties the tally
 *  if that is not so, or if the 99th percentile lies among the overflows. */
void tare_reading_use_tally(struct tare_parser *parser, struct tare_reading *reading);
/** Moves it into the report, as part of the latest run, and leaves it owning nothing. Its summary
 *  comes from its tally unless it has one. A reading of nothing is only freed, and one whose
 *  mean is out of its range rejects the run. */
void tare_reading_submit(struct tare_parser *parser, struct tare_reading *reading);
void tare_reading_free(struct tare_reading *reading);

/** Sets p50_ns and p99_ns. A bin's lower edge may lie below the least sample, but they do not. */
void tare_take_percentiles(struct tare_summary *lateness, const struct tare_tally *tally);
/** value * unit_ns; TARE_UNMEASURED if the value is, or the product is past TARE_FIGURE_MAX_NS. */
int64_t tare_scale(int64_t value, int64_t unit_ns);
/** The nanoseconds in a unit such as "us", "µs" or "Seconds"; 0 if it is none. */
int64_t tare_unit_ns(struct tare_span name);

/* One result from the readings of one board and clock. */

/** Fills in a profile that has its board, clock and origin. Each figure is the least over all runs
 *  and threads, since only that makes none of them early. Overwrites the array, which is in
 *  file order. Fails only for lack of memory. */
enum tare_status tare_result_make(const struct tare_reading **readings, size_t count,
                                  struct tare_profile *profile);

#endif
