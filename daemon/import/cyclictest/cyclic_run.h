/* One run of cyclictest in a log. It may show as -v rows, summary lines and a histogram, in that
 * order, and makes one reading for each thread from the best of them. */
#ifndef TARE_CYCLIC_RUN_H
#define TARE_CYCLIC_RUN_H

#include "cyclic_bins.h"
#include "scanner.h"

#define TARE_CYCLIC_SUMMARY "cyclictest-summary"
#define TARE_CYCLIC_HISTOGRAM "cyclictest-histogram"
#define TARE_CYCLIC_VERBOSE "cyclictest-verbose"

struct tare_cyclic_summary {
    int64_t line; /* 0: there is none. */
    int64_t tid, interval_us;
    struct tare_cyclic_figures figures;
};

struct tare_cyclic_thread {
    struct tare_cyclic_summary summary;
    struct tare_reading reading; /* With the -v rows. */
    int64_t cycle, gaps;         /* The last of those rows, and how often cycles were skipped. */
};

/* In the order printed. */
enum tare_cyclic_footer {
    TARE_FOOTER_TOTAL,
    TARE_FOOTER_MIN,
    TARE_FOOTER_AVG,
    TARE_FOOTER_MAX,
    TARE_FOOTER_OVERFLOWS,
    TARE_FOOTERS
};

/** Starts zeroed. */
struct tare_cyclic_run {
    struct tare_cyclic_command command; /* Lasts until the next one. */
    int64_t padded_for_ns;              /* The unit that a summary's padding shows, or 0. */
    int64_t verbose_unit_ns;            /* The unit that the -v rows were taken in, or 0. */
    int last_width;                     /* Of the last column of the line before, if padded. */
    size_t thread_count;
    struct tare_cyclic_thread *threads[TARE_CYCLIC_THREADS_MAX]; /* NULL if not seen. */

    bool has_histogram, has_heading, has_footer;
    enum {
        TARE_CYCLIC_NOTHING,
        TARE_CYCLIC_BINS,
        TARE_CYCLIC_FOOTER
    } expected;                     /* What bare numbers continue. */
    enum tare_cyclic_footer footer; /* The latest. */
    struct tare_cyclic_list {
        size_t count;
        int64_t values[TARE_BINS_COLUMNS_MAX];
    } footers[TARE_FOOTERS];
    struct tare_bins bins;
};

extern const struct tare_rule tare_cyclic_line_rules[], tare_cyclic_histogram_rules[];

/** Makes the thread if need be; NULL if out of memory. */
struct tare_cyclic_thread *tare_cyclic_thread(struct tare_parser *parser,
                                              struct tare_cyclic_run *run, size_t index);
/** The unit of the run's figures, by what is known so far. */
int64_t tare_cyclic_unit_ns(const struct tare_parser *parser, const struct tare_cyclic_run *run);
/** Submits the run, and makes it ready for the next. */
void tare_cyclic_close(struct tare_parser *parser, void *state);

#endif
