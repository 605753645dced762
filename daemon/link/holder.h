/* Who else is using a serial port. */
#ifndef TARE_HOLDER_H
#define TARE_HOLDER_H

#include <stdbool.h>
#include <stddef.h>

#define TARE_HOLDER_SIZE 128

/** Names a process, as "picocom (pid 412)", that has a lock on the port or a UUCP lock file for
 *  it, or that has it open where we may look. Blocks, and never opens the port. */
bool tare_holder_find(const char *path, char who[TARE_HOLDER_SIZE]);

/** Takes a path without symbolic links. */
bool tare_is_pty(const char *device);
/** The first line of a file, such as one of /proc or /sys, without its end. */
bool tare_read_line(const char *path, char *line, size_t size);

#endif
