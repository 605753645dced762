/* What a generator makes, held in memory until all of it is known to be good. */
#ifndef TARE_EMITTED_H
#define TARE_EMITTED_H

#include <stddef.h>
#include <stdio.h>

#include "why.h"

#define TARE_FILES_MAX 8

struct tare_output {
    size_t count;
    struct tare_file {
        const char *name; /* A path within the folder; NULL for a format of one file. */
        char *text;
        size_t size;
        FILE *stream;
    } files[TARE_FILES_MAX];
    char notes[2048]; /* Lines for the person who asked. */
};

/** Starts a file; `name` is borrowed. The stream stays the output's. NULL if memory ran out. */
FILE *tare_output_open(struct tare_output *output, const char *name, struct tare_why *why);
/** Ends every file, which sets its text and size. */
bool tare_output_close(struct tare_output *output, struct tare_why *why);
void tare_output_note(struct tare_output *output, const char *format, ...) TARE_FORMATTED(2);
void tare_output_free(struct tare_output *output);

#endif
