/* The host's end of the board's UART: standard input and output, or a pty. */
#ifndef SIM_CONSOLE_H
#define SIM_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct console {
    int input, output;
    const char *link; /* NULL on stdio. */
    int opens;        /* An inotify descriptor that reports each open of the pty, or -1. */
    bool opened;      /* Set at each such open; the caller clears it. */
    bool closed;      /* No program has the watched pty open. */
    bool input_ended, output_ended;
    bool unread;         /* Nobody takes the pty's output, so it is dropped, as on a wire. */
    int64_t received_ns; /* When the bytes in `in` arrived. */
    unsigned char in[256], out[1024];
    size_t in_next, in_count, out_count;
};

/** CLOCK_MONOTONIC_RAW, which NTP does not steer. */
int64_t console_now_ns(void);

/** With a link, makes a pty and points the link to it. A watched pty acts as a USB serial port
 *  does: opens are reported, and output is lost while it is closed. Fails with errno set. */
bool console_open(struct console *console, const char *link, bool watched);
void console_close(struct console *console);

/** Takes input, once the last has been used up, and waits for some until the deadline. */
void console_wait(struct console *console, int64_t deadline_ns);
void console_put(struct console *console, unsigned char byte);
void console_flush(struct console *console);

#endif
