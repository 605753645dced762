/* What cyclictest's text and JSON have in common. */
#ifndef TARE_CYCLIC_H
#define TARE_CYCLIC_H

#include "parser.h"

#define TARE_CYCLIC_THREADS_MAX 1024

/** What a command line says about the output. Zeroed: nothing. */
struct tare_cyclic_command {
    bool seen, relative, nanoseconds;
    bool reduced; /* -v prints only each group's maximum. */
};

static inline enum tare_condition tare_cyclic_mode(const struct tare_cyclic_command *command)
{
    return !command->seen ? TARE_UNSTATED : command->relative ? TARE_RELATIVE : TARE_ABSOLUTE;
}

/** Reads the options that follow the program's name. Returns true if they went on to the end of
 *  the text, so that more may be on the next line. */
bool tare_cyclic_command_read(struct tare_span options, struct tare_cyclic_command *command);

/** One thread's figures as printed, in the run's unit. Each may be TARE_UNMEASURED. */
struct tare_cyclic_figures {
    int64_t count, min, max, overflows;
    double mean; /* NAN if not known. */
};

/** Submits the reading with these figures, unless they are no measurement. Its resolution_ns is
 *  their unit; its tally, which may be empty, holds the samples that are not overflows. */
void tare_cyclic_submit(struct tare_parser *parser, struct tare_reading *reading,
                        struct tare_cyclic_figures figures);

#endif
