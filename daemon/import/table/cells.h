/* A row of a table, divided into cells. */
#ifndef TARE_CELLS_H
#define TARE_CELLS_H

#include "parser.h"

/** A capture's channels and its time. Further cells are left in the last. */
#define TARE_CELLS_MAX (TARE_IMPORT_CHANNELS_MAX + 2)

#define TARE_SEPARATORS "\t;|,"
/** Separators besides those that stand for themselves. */
#define TARE_BY_SPACE ' '  /* White space. A unit stays with what it follows. */
#define TARE_BY_GAP '\x01' /* A tab, or two spaces or more. */

struct tare_cells {
    size_t count;                           /* Without empty ones at the end. */
    bool open_quote;                        /* The row goes on in the next line. */
    struct tare_span items[TARE_CELLS_MAX]; /* Trimmed, and without their quotes. */
};

void tare_cells_split(struct tare_span row, char separator, struct tare_cells *cells);

/** Empty past the last. */
static inline struct tare_span tare_cell(const struct tare_cells *cells, size_t index)
{
    return index < cells->count ? cells->items[index] : tare_span_of("");
}

/** Takes the next word off a column's name, such as "actual" and "Us" off "actualUs". */
struct tare_span tare_cell_word(struct tare_span *rest);
/** Whether the name has one of the words: see tare_span_among(). */
bool tare_cell_has(struct tare_span name, const char *words);
/** The unit that a column's name states; 0 if none. */
int64_t tare_cell_unit_ns(struct tare_span name);

#endif
