#include "probe_chunks.h"

#include <stdlib.h>
#include <sys/param.h>

bool probe_chunks_start(struct probe_chunks *chunks, const struct tare_plan *plan)
{
    uint32_t count = (plan->count + TARE_PLAN_CHUNK - 1U) / TARE_PLAN_CHUNK;
    free(chunks->values);
    *chunks = (struct probe_chunks){.plan = *plan, .count = count, .missing = count};
    chunks->values = calloc(plan->count, sizeof *chunks->values);
    return chunks->values != NULL;
}

/* The samples in the chunks from `first` up to `end`. */
static uint16_t samples_in(const struct probe_chunks *chunks, uint32_t first, uint32_t end)
{
    return (uint16_t)(MIN(end * TARE_PLAN_CHUNK, chunks->plan.count) - first * TARE_PLAN_CHUNK);
}

/* `run` takes no offset, but its seed sets where the requests and the gaps start. This finds a
 * seed that starts both where the cursor is, if there is one. The search begins at random, because
 * the seed also sets the phases. */
static bool find_seed(const struct tare_plan_cursor *cursor, uint16_t *seed)
{
    const struct tare_walk *requests = &cursor->requests, *gaps = &cursor->gaps;
    uint32_t choices = (UINT16_MAX - requests->at) / requests->span + 1U;
    for (uint32_t i = 0; i < choices; i++) {
        uint32_t choice = requests->at + (cursor->random + i) % choices * requests->span;
        if (choice % gaps->span == gaps->at) {
            *seed = (uint16_t)choice;
            return true;
        }
    }
    return false;
}

/* The last chunk, up to `wanted`, at which a run can start. *seed is changed to start there. */
static uint32_t find_start(const struct tare_plan *plan, uint32_t wanted, uint16_t *seed)
{
    uint32_t start = 0;
    struct tare_plan_cursor cursor;
    tare_plan_start(plan, &cursor);
    for (uint32_t chunk = 1; chunk <= wanted && !(plan->flags & TARE_PLAN_LADDER); chunk++) {
        for (int i = 0; i < TARE_PLAN_CHUNK; i++)
            tare_plan_next(plan, &cursor);
        if (find_seed(&cursor, seed))
            start = chunk;
    }
    return start;
}

struct tare_plan probe_chunks_next(struct probe_chunks *chunks)
{
    struct tare_plan plan = chunks->plan;
    uint32_t wanted = 0, end = chunks->count;
    while (chunks->chunks[wanted].state == PROBE_CHUNK_KEPT)
        wanted++;
    while (chunks->chunks[end - 1].state == PROBE_CHUNK_KEPT)
        end--;
    chunks->first = find_start(&chunks->plan, wanted, &plan.seed);
    if (chunks->executed) {
        /* More pulses would not match the run's samples in a capture. Empty ones measure the pin's
         * own cost, and do no harm: they come first, and a capture may start with any pulses. */
        if (plan.op != TARE_OP_READ)
            plan.flags &= ~TARE_PLAN_MARK;
        if (chunks->first == wanted)
            end = wanted + 1;
    }
    chunks->asked = end - chunks->first;
    plan.count = samples_in(chunks, chunks->first, end);
    return plan;
}

void probe_chunks_take(struct probe_chunks *chunks, uint32_t position, struct tare_wire_line *line)
{
    if (position >= chunks->asked)
        return;
    uint32_t index = chunks->first + position;
    struct probe_chunk *chunk = &chunks->chunks[index];
    if (chunk->state != PROBE_CHUNK_MISSING || !tare_wire_take_number(line, &chunk->spent))
        return;
    int32_t *values = chunks->values + (size_t)index * TARE_PLAN_CHUNK;
    for (uint16_t left = samples_in(chunks, index, index + 1); left > 0; left--)
        if (!tare_wire_take_signed(line, values++))
            return;
    chunk->state = PROBE_CHUNK_RECEIVED;
}

uint32_t probe_chunks_end(struct probe_chunks *chunks, uint32_t data_lines, bool ok_came)
{
    /* Lines carry no index. If one left no trace, any of the others may be out of place. */
    bool in_place = data_lines == chunks->asked;
    uint32_t gained = 0;
    for (uint32_t i = 0; i < chunks->asked; i++) {
        struct probe_chunk *chunk = &chunks->chunks[chunks->first + i];
        if (chunk->state != PROBE_CHUNK_RECEIVED)
            continue;
        chunk->state = in_place ? PROBE_CHUNK_KEPT : PROBE_CHUNK_MISSING;
        chunks->spent += in_place ? chunk->spent : 0;
        gained += in_place;
    }
    chunks->missing -= gained;
    chunks->executed |= data_lines > 0 || ok_came;
    return gained;
}

void probe_chunks_free(struct probe_chunks *chunks)
{
    free(chunks->values);
    chunks->values = NULL;
}
