/* What a table's header says: how rows are divided, and which column holds what. */
#ifndef TARE_HEADER_H
#define TARE_HEADER_H

#include "cells.h"

enum tare_role {
    TARE_COLUMN_REQUEST,
    TARE_COLUMN_ACTUAL,
    TARE_COLUMN_LATE,
    TARE_COLUMN_ACTUAL_MAX, /* If the two roles above hold minima. */
    TARE_COLUMN_LATE_MAX,
    TARE_COLUMN_TIME, /* Of a capture's row. */
    TARE_COLUMN_BOARD,
    TARE_COLUMN_METRIC,
    TARE_COLUMN_COUNT,
    TARE_ROLES
};

/** What a column of times holds, from the best to the worst. Only the first two can be read. */
enum tare_content {
    TARE_HOLDS_SAMPLES,
    TARE_HOLDS_MINIMA,
    TARE_HOLDS_NO_MINIMA, /* Means or maxima. */
    TARE_HOLDS_UNNAMED,   /* "min", but not of what. */
    TARE_HOLDS_NO_TIME    /* Ticks, cycles, bytes. */
};

struct tare_column {
    bool present;
    enum tare_content content;
    int rank;        /* Of its name: the lowest gets the role. */
    size_t index;    /* From 0. */
    size_t rival;    /* The index of a later column with as good a name, or 0. */
    int64_t unit_ns; /* 0 if not stated. */
    char name[40];
};

struct tare_layout {
    char separator; /* Of the data rows. */
    size_t column_count;
    bool is_our_own; /* The samples of a run, as the API gives them. */
    struct tare_column columns[TARE_ROLES];
    enum tare_role measured; /* What lateness comes from, once the layout is checked. */
};

/** False unless the line can head a table of times, or a capture. Leaves its cells in *cells. */
bool tare_layout_read(struct tare_span line, struct tare_cells *cells, struct tare_layout *layout);
/** The same for a line that is one column's name, with its unit. */
bool tare_layout_read_lone(struct tare_span line, struct tare_cells *cells,
                           struct tare_layout *layout);
/** Whether it has a column for the actual time or the lateness. */
bool tare_layout_has_times(const struct tare_layout *layout);
/** Takes the units from a row under the header; false if it is no such row. */
bool tare_layout_read_units(struct tare_layout *layout, const struct tare_cells *cells);
/** Chooses the columns to read. Fails with TARE_ERR_INVALID if that would be a guess. */
enum tare_status tare_layout_check(struct tare_layout *layout, bool request_given,
                                   struct tare_error *err);

/** Whether the line gives a time after its name, as "Actual: 317 us" does. */
bool tare_is_labelled_value(struct tare_span line);

#endif
