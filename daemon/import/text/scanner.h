/* Finds the records of all log formats in one pass, wherever on a line they start. */
#ifndef TARE_SCANNER_H
#define TARE_SCANNER_H

#include "match.h"
#include "parser.h"

/** A record that starts with `opening`, a pattern with no number in it. */
struct tare_rule {
    const char *opening;
    /** Reads on from the opening. Returns false, having changed nothing, if it is no such record
     *  after all or the match waits. */
    bool (*read)(struct tare_parser *parser, void *state, struct tare_match *match);
    int which; /* For a function that serves several rules: it goes to match->which. */
};

/** The opening of a rule that is tried wherever a number starts, and reads from its first digit. */
#define TARE_AT_NUMBER ""

/** RTAI is known by its banner, or by its rows, which start as Xenomai's do. */
#define TARE_RTAI_UNREAD "RTAI's tests, whose RTD rows are in whole nanoseconds, are not read"

struct tare_log_reader {
    size_t state_size;                /* The state starts zeroed. With none, there is no `close`. */
    const struct tare_rule *rules[2]; /* One or two tables, each ending with a zeroed rule. */
    /** Submits the open run, if any, and frees what it held. Called when another reader has taken
     *  a record, and at the end. */
    void (*close)(struct tare_parser *parser, void *state);
};

extern const struct tare_log_reader tare_reader_riot_boot, tare_reader_ztimer, tare_reader_usleep,
    tare_reader_ondemand, tare_reader_cyclictest, tare_reader_gravity, tare_reader_timerlat,
    tare_reader_latency, tare_reader_other_tools;

/** NULL if out of memory, which fails the pass. */
struct tare_scanner *tare_scanner_open(struct tare_parser *parser);
void tare_scanner_line(struct tare_scanner *scanner, const struct tare_line *line);
/** Submits what is open. More lines may follow. */
void tare_scanner_flush(struct tare_scanner *scanner);
/** Flushes and frees. Takes NULL. */
void tare_scanner_close(struct tare_scanner *scanner);

#endif
