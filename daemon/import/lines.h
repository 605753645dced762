/* The front end of every text reader: bytes in, and out the lines as the measuring program printed
 * them, without what terminals, mailers and editors have put around them. */
#ifndef TARE_LINES_H
#define TARE_LINES_H

#include <stdint.h>

#include "span.h"

/** A line of more bytes comes in pieces, split at a space or a comma if it has one. */
#define TARE_RAW_LINE_MAX 65536
/** Latin-1 in quoted-printable takes up to twice the room as UTF-8. */
#define TARE_LINE_MAX (2 * TARE_RAW_LINE_MAX)

/** Never blank. Lasts until the callback returns. */
struct tare_line {
    struct tare_span text;
    int64_t number; /* From 1, as an editor counts. */
    bool open;      /* No line end followed, so the last word may be cut. */
    bool spliced;   /* The next line continues this one's last word. */
    bool redraw;    /* The cursor went up first: this overwrites earlier lines. */
};

/** Starts zeroed but for the callback and its context. */
struct tare_lines {
    void (*on_line)(void *context, const struct tare_line *line);
    void *context;
    bool verbatim; /* A reader sets this if '*', '`' and '=' are data in its format. */

    bool after_return, quoted_printable, redraw, interrupted;
    int64_t count;
    size_t joined; /* How much of `text` came before a soft line break. */
    size_t length;
    char text[TARE_RAW_LINE_MAX], decoded[TARE_LINE_MAX];
};

/** Takes UTF-8, and passes other bytes on. The lines do not depend on how the bytes are divided
 * between calls. */
void tare_lines_feed(struct tare_lines *lines, const char *bytes, size_t count);
/** Delivers a last line that has no line end. */
void tare_lines_end(struct tare_lines *lines);

#endif
