/* The front end of every text reader: bytes in, and out the lines as the measuring program printed
 * them, without what terminals, mailers and editors have put around them. */
#ifndef TARE_UNWRAP_H
#define TARE_UNWRAP_H

#include <stdint.h>

#include "span.h"

/** A longer line comes in pieces, split at a space or a comma if it has one. */
#define TARE_LINE_MAX 65536

/** Never blank. Lasts until the callback returns. */
struct tare_line {
    struct tare_span text;
    int64_t number; /* From 1, as an editor counts. */
    bool open;      /* No line end followed, so the last word may be cut. */
    bool spliced;   /* The next line continues this one's last word. */
    bool redraw;    /* The cursor went up first: this overwrites earlier lines. */
};

enum tare_encoding {
    TARE_ENCODING_UNKNOWN,
    TARE_BYTES,
    TARE_UTF16_LITTLE,
    TARE_UTF16_BIG
};

/** Starts zeroed but for the callback and its context. */
struct tare_unwrap {
    void (*on_line)(void *context, const struct tare_line *line);
    void *context;
    bool verbatim; /* A reader sets this if '*', '`' and '=' are data in its format. */

    enum tare_encoding encoding;
    unsigned char held[4]; /* Bytes that do not make a character yet. */
    size_t held_count;
    bool after_return, quoted_printable, redraw, interrupted;
    bool plain[256];
    int64_t lines;
    size_t joined; /* How much of `text` came before a soft line break. */
    size_t length;
    char text[TARE_LINE_MAX];
};

/** The same bytes give the same lines, however they are divided between calls. */
void tare_unwrap_feed(struct tare_unwrap *unwrap, const char *bytes, size_t count);
/** Delivers a last line that has no line end. */
void tare_unwrap_end(struct tare_unwrap *unwrap);

#endif
