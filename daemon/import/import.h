/* Measurements that other tools saved: bytes in, a report out. Nothing here keeps state between
 * calls or does I/O of its own, so it may run on any thread. */
#ifndef TARE_IMPORT_H
#define TARE_IMPORT_H

#include "outcome.h"
#include "tally.h"

/** The largest file. An hour of `cyclictest -v -i 200` on eight cores is 3.9 GB. */
#define TARE_IMPORT_BYTES_MAX (UINT64_C(8) << 30)
/** The most that the logic samples of a sigrok session may inflate to. */
#define TARE_IMPORT_INFLATED_MAX (UINT64_C(32) << 30)
#define TARE_IMPORT_READINGS_MAX 4096
#define TARE_IMPORT_CHANNELS_MAX 1024
/** The memory of all distributions. A series takes 2 KiB for each power of two that it spans. */
#define TARE_IMPORT_TALLIES_MAX ((size_t)56 << 20)
/** Raw samples kept from one file. Counts, minima and maxima cover all of them regardless. */
#define TARE_IMPORT_SAMPLES_KEPT 131072
/** Pulses kept for pairing with a marker-mode run. */
#define TARE_IMPORT_WIDTHS_MAX 4194304

struct tare_source {
    uint64_t size;
    void *context;
    /** Fills `to` with exactly `count` bytes, which lie within `size`. A failure ends the import
     *  with that status: return TARE_ERR_CANCELLED to cancel. Calls are a fraction of a second
     *  apart at most, and mostly in rising order. */
    enum tare_status (*read_at)(void *context, uint64_t offset, void *to, size_t count,
                                struct tare_error *err);
};

/** A source that borrows `bytes`. */
struct tare_source tare_source_from_memory(const void *bytes, size_t size);

/** Starts zeroed. Strings are borrowed; NULL or "" means not given. */
struct tare_import_options {
    const char *board, *clock;
    bool origin_given; /* Else the format decides: `host` for cyclictest, `hardware` otherwise. */
    enum tare_origin origin;
    const char *time_unit; /* ns, us, ms or s: for figures that the file does not label. */
    const char *channel;
    const char *metric; /* "set" or "sleep" (the default): what a capture or a table timed. */
    int64_t request_ns; /* What a capture's pulses, or a lone column of times, were meant to be. */
    bool active_low;    /* A capture's pulses are its low periods. */
    bool pairing;       /* Keep a capture's pulse widths, for tare_pin_refine(). */
};

/** The option whose absence stopped an import. */
enum tare_need {
    TARE_NEEDS_NOTHING,
    TARE_NEEDS_BOARD,
    TARE_NEEDS_TIME_UNIT,
    TARE_NEEDS_CHANNEL,
    TARE_NEEDS_REQUEST
};

/** "board", "time_unit", "channel" or "request"; NULL for nothing. */
extern const char *const tare_need_names[];

/** What a reading's figures are. */
enum tare_figures {
    TARE_WHOLE_LATENESS,
    TARE_GRAVITY,      /* What a tuner chose for the kernel to take off: an overhead alone. */
    TARE_AFTER_GRAVITY /* What is left with some gravity in force: lateness, and no overhead. */
};

/** One metric of one thread of one run in the file: a member of `series` in JSON.
 *  An integer that the file does not give is TARE_UNMEASURED, a text is empty. */
struct tare_reading {
    const char *format; /* Static. */
    enum tare_metric metric;
    enum tare_condition mode; /* Absolute, relative or unstated. */
    enum tare_figures figures;
    int64_t run; /* From 1, in file order. */
    int64_t thread;
    enum tare_origin origin;    /* The format's usual one. */
    char board[TARE_NAME_SIZE]; /* As a table has it, it may be no valid name. */
    char channel[TARE_NAME_SIZE];
    char version[TARE_NAME_SIZE]; /* Of the operating system. */
    struct tare_summary lateness; /* Over all requests, with adjust_ns added back. */
    int64_t adjust_ns;            /* What the file shows to have been in force. */
    int64_t baked_ns;             /* What the firmware had before the test cleared it. */
    int64_t request_ns;           /* If there was only one. */
    int64_t resolution_ns;
    int64_t overflows;          /* Samples past a histogram's last bin. */
    const char *rejection;      /* Static: why no constant may come from it, or NULL. */
    struct tare_tally tally;    /* Empty unless the file has the whole distribution. */
    struct tare_series samples; /* The first ones, where the file has them. */
};

struct tare_channel {
    char name[TARE_NAME_SIZE];
    int64_t rising, falling;
    int64_t pulses, shortest_ns, longest_ns; /* Whole ones: high, or low by the option. */
};

/** Owns all that it points to. */
struct tare_report {
    const char *format; /* Static. Of the first thing in the file. */
    struct tare_reading *readings;
    size_t reading_count;
    struct tare_channel *channels; /* Of a logic capture. */
    size_t channel_count;
    int64_t *widths_ns; /* With options->pairing: the chosen channel's pulses, in order. */
    size_t width_count;
    struct tare_warnings warnings;
    enum tare_need needs;
};

/** Detects the format and reads the whole source, in linear time and bounded memory. *report is
 *  overwritten, and must be freed whether or not this succeeds. A file of a known format that
 *  holds no measurement succeeds, with no readings and a warning that says why.
 *  Fails with TARE_ERR_INVALID (see report->needs), TARE_ERR_TOO_LARGE, TARE_ERR_SYSTEM or the
 *  source's status; with options->pairing, TARE_ERR_NO_DATA if the channel has no pulse. */
enum tare_status tare_import_read(const struct tare_source *source,
                                  const struct tare_import_options *options,
                                  struct tare_report *report, struct tare_error *err);

/** Adds to a zeroed *outcome the samples, the warnings and a result per board and clock, each
 *  unverified or rejected. Free the outcome whether or not this succeeds. Fails with
 *  TARE_ERR_INVALID (see report->needs), or TARE_ERR_NO_DATA if there is no reading. */
enum tare_status tare_import_outcome(struct tare_report *report,
                                     const struct tare_import_options *options,
                                     struct tare_outcome *outcome, struct tare_error *err);

void tare_report_free(struct tare_report *report);

#endif
