/* A logic capture, from any format, as levels over time: counts each channel's edges, and turns the
 * pulses of one channel into a reading. Times are ticks, of any length. */
#ifndef TARE_EDGES_H
#define TARE_EDGES_H

#include "parser.h"

enum tare_level {
    TARE_LEVEL_UNKNOWN,
    TARE_LOW,
    TARE_HIGH
};

/** Starts zeroed but for the first two fields. The channels go to the parser's report. */
struct tare_edges {
    struct tare_parser *parser;
    const char *format;
    /* `ticks` of them last `ns` nanoseconds. If that is not known, both are 0. */
    int64_t ticks, ns;
    int64_t resolution_ns; /* 0 if not known. */

    struct tare_trace {
        enum tare_level level;
        bool from_edge; /* The level's start was seen. */
        int64_t since, shortest, longest;
        int64_t gaps, shortest_gap; /* Whole periods between pulses. */
    } *traces;
    bool measuring, chosen;
    size_t choice;
    struct tare_reading reading;
};

/** Adds a channel, numbered from 0. False on failure. */
bool tare_edges_channel(struct tare_edges *edges, struct tare_span name);
/** After the channels and the tick, before the levels. */
void tare_edges_start(struct tare_edges *edges);
/** Times do not fall. A level after an unknown one is no edge. */
void tare_edges_level(struct tare_edges *edges, size_t channel, int64_t time,
                      enum tare_level level);
/** Submits the reading, and frees. Safe without a start. */
void tare_edges_end(struct tare_edges *edges);

#endif
