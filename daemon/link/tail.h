/* The end of some program's output, kept to be shown to a person. Pure. */
#ifndef TARE_TAIL_H
#define TARE_TAIL_H

#include <stdbool.h>
#include <stddef.h>

#define TARE_TAIL_SIZE 8192

/** Starts zeroed. */
struct tare_tail {
    char bytes[TARE_TAIL_SIZE];
    size_t count;
    bool cut; /* There was more before. */
};

void tare_tail_add(struct tare_tail *tail, const char *bytes, size_t count);

/** Copies the next line that is not blank, from *offset on, as clean text. False at the end. */
bool tare_tail_line(const struct tare_tail *tail, size_t *offset, char *line, size_t size);

/** Copies the last such line; empty if there is none. */
void tare_tail_last_line(const struct tare_tail *tail, char *line, size_t size);

#endif
