/* What a generator makes, held in memory until all of it is known to be good. */
#ifndef TARE_GENERATED_H
#define TARE_GENERATED_H

#include <stdio.h>

/** Zeroed, it is empty. */
struct tare_output {
    struct tare_file {
        const char *name; /* A path within the folder; NULL for a format of one file. */
        char *text;
        size_t size;
        FILE *stream;
        struct tare_file *next;
    } * files;
    const char *notes; /* Lines for the user, added by cli_join(); or NULL. */
};

/** Starts a file; `name` is borrowed. The stream stays the output's. */
FILE *tare_output_open(struct tare_output *output, const char *name);
/** Sets each file's text and size. */
void tare_output_flush(struct tare_output *output);
void tare_output_free(struct tare_output *output);

#endif
