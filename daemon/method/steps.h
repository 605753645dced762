/* The steps of the method. Each reads what the batches before it found, and queues more. */
#ifndef TARE_STEPS_H
#define TARE_STEPS_H

#include "study.h"

#define NS_PER_MS 1000000LL
#define PROBE_EMPTY_PERIOD_NS (10 * NS_PER_MS)
#define PROBE_NO_ADJUST ((struct tare_adjust){0, 0, 0})

/* probe_scout.c: the lie of the land. */
void probe_time_the_tools(struct probe_study *study);
void probe_try_short_requests(struct probe_study *study);
void probe_find_shortest_safe(struct probe_study *study);
void probe_choose_requests(struct probe_study *study);
void probe_survey(struct probe_study *study);

/* probe_derive.c: the constants. */
void probe_measure_set(struct probe_study *study);
void probe_measure_sleep(struct probe_study *study);
void probe_try_cold_periods(struct probe_study *study);
void probe_derive_constants(struct probe_study *study);

/* probe_verify.c: the proof. */
void probe_take_constants(struct probe_study *study);
void probe_verify(struct probe_study *study);
void probe_back_off(struct probe_study *study);
void probe_pulse_marker(struct probe_study *study);
void probe_give_verdict(struct probe_study *study);

/* probe_report.c */
void probe_report(struct probe_study *study);

/* Shared by the steps. */

/** Queues a wait in one condition, over the requests that probe_choose_requests() chose. */
void probe_queue_wait(struct probe_study *study, const char *stage, enum probe_wait wait,
                      uint32_t flags, uint32_t count, struct tare_adjust adjust);
/** Queues both waits at falling requests from top_ns to just above bottom_ns. */
void probe_queue_ladder(struct probe_study *study, const char *stage, int64_t top_ns,
                        int64_t bottom_ns, uint32_t repeats, struct tare_adjust adjust);
/** Queues 50 periods of 20 ms, re-armed each way. */
void probe_queue_periods(struct probe_study *study, const char *stage, struct tare_adjust adjust);
/** Whether a periodic timer's periods came in a rush. */
bool probe_ran_away(const struct tare_series *periods);
/** How many samples sweep the gap to an overlapping timer once. */
uint32_t probe_gap_count(const struct probe_study *study);
/** Whether a lone timer's overhead may be larger than that of overlapping ones. */
bool probe_lone_differs(const struct probe_study *study);

/** Set, or sleep on a clock that has no callbacks. */
enum probe_wait probe_first_wait(const struct probe_study *study);
bool probe_same_adjust(struct tare_adjust a, struct tare_adjust b);

/** The constants that the "derive" stage allows a timer that no other comes near. */
struct tare_adjust probe_lone_constants(struct probe_study *study);
/** The best case of a wait in one condition, or with NULL in all that bear on the constants. */
struct tare_best_case probe_best_case(struct probe_study *study, const char *stage,
                                      enum probe_wait wait, const char *condition);

#endif
