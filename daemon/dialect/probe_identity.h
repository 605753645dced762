/* What a probe says of itself in answer to `hello`. */
#ifndef TARE_PROBE_IDENTITY_H
#define TARE_PROBE_IDENTITY_H

#include "job.h"
#include "wire.h"

#define PROBE_CLOCKS_MAX 16

struct probe_identity {
    char board[TARE_NAME_SIZE];
    struct tare_build build;
    size_t clock_count, unknown_lines;
    struct tare_study_clock clocks[PROBE_CLOCKS_MAX];
};

void probe_identity_init(struct probe_identity *identity);

/** Before the answer comes again. The board and the facts are kept, so that a long answer need not
 *  come whole at once. Clocks are known by their order, so they must. */
void probe_identity_restart(struct probe_identity *identity);
/** Whether it holds all of an answer of that many lines. */
bool probe_identity_is_complete(const struct probe_identity *identity, uint32_t lines);

/** Takes one line of the answer. Passes over a kind of line that it does not know. */
enum tare_status probe_identity_take(struct probe_identity *identity, struct tare_wire_line *line,
                                     struct tare_error *err);

/** Keeps only the clock of that name. With an empty name: `usec`, else the only one. */
enum tare_status probe_identity_select(struct probe_identity *identity, const char *name,
                                       struct tare_error *err);

#endif
