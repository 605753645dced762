/* Puts a batch's samples together from `data` lines, and says what to ask for again. */
#ifndef TARE_PROBE_CHUNKS_H
#define TARE_PROBE_CHUNKS_H

#include "plan.h"
#include "wire.h"

#define PROBE_CHUNKS_MAX (UINT16_MAX / TARE_PLAN_CHUNK + 1)

struct probe_chunks {
    struct tare_plan plan;
    int32_t *values; /* plan.count of them. */
    uint64_t spent;
    uint32_t count, missing;
    uint32_t first, asked; /* The chunks of the request under way. */
    bool executed;         /* The probe has run the whole plan once. */
    struct probe_chunk {
        enum {
            PROBE_CHUNK_MISSING,
            PROBE_CHUNK_RECEIVED, /* Its place is not certain until the reply ends. */
            PROBE_CHUNK_KEPT
        } state;
        uint32_t spent;
    } chunks[PROBE_CHUNKS_MAX];
};

/** Takes a struct that is zeroed or has been used. False if out of memory. */
bool probe_chunks_start(struct probe_chunks *chunks, const struct tare_plan *plan);
/** What to run now, while any are missing. Its reply has chunks->asked lines. */
struct tare_plan probe_chunks_next(struct probe_chunks *chunks);
/** Takes what follows the word `data`. position counts the reply's damaged lines too, from 0. */
void probe_chunks_take(struct probe_chunks *chunks, uint32_t position, struct tare_wire_line *line);
/** Ends a reply in which that many `data` lines began. Returns the number of chunks gained. */
uint32_t probe_chunks_end(struct probe_chunks *chunks, uint32_t data_lines, bool ok_came);
void probe_chunks_free(struct probe_chunks *chunks);

#endif
