/* The host's end of a probe's console: makes requests, finds lines, and says why none came. */
#ifndef TARE_PROBE_CONSOLE_H
#define TARE_PROBE_CONSOLE_H

#include <stddef.h>

#include "status.h"
#include "wire.h"

struct probe_console {
    struct tare_wire_writer writer;
    char request[TARE_WIRE_REQUEST_SIZE + 1];
    size_t request_length;

    char line[2048];
    size_t length;
    bool line_ended;

    char data_mark[16];  /* The sequence number and the verb of the `data` lines being counted. */
    uint32_t data_lines; /* Those that have come, damaged or whole. */

    /* What was heard besides replies. */
    size_t bytes, unprintable, damaged_lines, other_replies, echoes;
    char last_text[72];
    bool looks_like_riot;
};

void probe_console_init(struct probe_console *console, uint32_t seed);

/** Leaves a request, with a new sequence number, in console->request. */
void probe_console_compose(struct probe_console *console, const char *verb,
                           const uint32_t *arguments, size_t count);

/** Takes one byte. Gives TARE_WIRE_NOISE unless it ends a line of ours; then *line lasts until the
 *  next call. */
enum tare_wire_result probe_console_take(struct probe_console *console, char byte,
                                         struct tare_wire_line *line);

/** Starts to count the `data` lines that answer the last request. */
void probe_console_count_data(struct probe_console *console);

/** Names the likely cause of no answer to `hello`. baud is 0 if the link has none. */
enum tare_status probe_console_diagnose(struct probe_console *console, uint32_t baud,
                                        struct tare_error *err);

#endif
