#include "stats.h"

void stats_finish(struct stats *stats, const avr_t *avr)
{
    if (stats->started && avr->cycle - stats->let_in_at > stats->longest_masked_cycles)
        stats->longest_masked_cycles = avr->cycle - stats->let_in_at;
}

int stats_run(struct stats *stats, avr_t *avr)
{
    const avr_cycle_count_t from = avr->cycle;
    const bool was_open = avr->sreg[S_I], was_asleep = avr->state == cpu_Sleeping;
    const int state = avr_run(avr);
    if (was_asleep || state == cpu_Sleeping)
        stats->asleep_cycles += avr->cycle - from;
    if (was_open) {
        stats->started = true;
        stats->let_in_at = avr->cycle;
    } else if (avr->sreg[S_I]) {
        stats_finish(stats, avr);
    }
    return state;
}
