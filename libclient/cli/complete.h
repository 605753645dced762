/* Completion, for the prompt and for the shells. */
#ifndef TARE_COMPLETE_H
#define TARE_COMPLETE_H

#include "cli.h"

struct cli_completion {
    const char *typed;        /* The last word. */
    size_t fixed;             /* How much of it is an option's name, as in "--clock=". */
    struct tare_value *words; /* What it could become. The caller frees this. */
    bool files;               /* Or else any file. */
};

/** Completes the last of the words after "tare", which may be empty. Asks the daemon for names,
 *  briefly, and says nothing if that fails. */
struct cli_completion cli_complete(const char *const *words, size_t count);

/** The same for a shell: a word on each line, or the line ":files". */
int cli_complete_for_shell(const char *const *words, size_t count);

#endif
