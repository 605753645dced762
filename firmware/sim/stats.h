/* What the firmware costs the rest of an application. */
#ifndef SIM_STATS_H
#define SIM_STATS_H

#include <sim_avr.h>
#include <stdbool.h>

struct stats {
    bool started;                /* Interrupts have been on since the reset. */
    avr_cycle_count_t let_in_at; /* When an interrupt could last have been taken. */
    avr_cycle_count_t longest_masked_cycles, asleep_cycles;
};

/** Runs one step of the chip, as avr_run() does. */
int stats_run(struct stats *stats, avr_t *avr);
/** Counts a stretch with interrupts off that has not ended. */
void stats_finish(struct stats *stats, const avr_t *avr);

#endif
