/* The steps of the method. Each reads what the batches before it found, and queues more. */
#ifndef TARE_STEPS_H
#define TARE_STEPS_H

#include "study.h"

#define TARE_EMPTY_PERIOD_NS (10 * TARE_NS_PER_MS)
/** A service may split a longer wait than this with a timer of its own. */
#define TARE_SHORT_WAIT_NS (100 * TARE_NS_PER_MS)
/** Every verification has a wait that is this long. */
#define TARE_LONG_WAIT_NS (1000 * TARE_NS_PER_MS)

/* scout.c: what measuring costs, and which requests are safe. */
void tare_step_time_stopwatch(struct tare_study *study);
void tare_step_try_short_requests(struct tare_study *study);
void tare_step_find_shortest_safe(struct tare_study *study);
void tare_step_choose_requests(struct tare_study *study);
void tare_step_survey(struct tare_study *study);

/* derive.c: the constants. */
void tare_step_measure_set(struct tare_study *study);
void tare_step_measure_sleep(struct tare_study *study);
void tare_step_try_cold_periods(struct tare_study *study);
void tare_step_derive_constants(struct tare_study *study);

/* verify.c: the constants in force. */
void tare_step_take_constants(struct tare_study *study);
void tare_step_verify(struct tare_study *study);
void tare_step_back_off(struct tare_study *study);
void tare_step_try_baked(struct tare_study *study);

/* precise.c: the leads. */
void tare_step_measure_leads(struct tare_study *study);
void tare_step_try_leads(struct tare_study *study);
void tare_step_check_leads(struct tare_study *study);

/* load.c: what periodic work costs. */
void tare_step_find_shortest_periods(struct tare_study *study);
void tare_step_measure_load(struct tare_study *study);
/** Takes the values of a batch of TARE_STAGE_LOAD. */
void tare_study_record_load(struct tare_study *study, const struct tare_plan *plan,
                            const int32_t *values, int64_t spent_ns);

/* marker.c */
void tare_step_pulse_marker(struct tare_study *study);

/* conclude.c */
void tare_step_conclude(struct tare_study *study);

/* report.c */
void tare_step_report(struct tare_study *study);

/* batches.c: asking for samples. */

/** How the method treats one condition of a wait. */
struct tare_setup {
    enum tare_condition condition;
    uint16_t flag;           /* Asks the probe for it. */
    uint16_t quick, full;    /* Samples to derive from. */
    uint16_t verify_eighths; /* Its share of a verification. */
    uint16_t pulses;         /* Of the marker. */
    bool disturbed;          /* Most samples are lengthened, so only the least one counts. */
};
/** A new condition is a row here. TARE_LONE is the last. */
extern const struct tare_setup tare_setups[];
#define TARE_SETUPS (TARE_CONDITIONS - 1) /* Periodic timers have batches of their own. */

/** Queues a batch if the clock is able to run it. Fills in the seed and the phase, and the pad or
 *  the leads where the stage has them in force. */
void tare_study_queue(struct tare_study *study, enum tare_stage stage, struct tare_plan plan,
                      struct tare_adjusts adjust);

/** A wait in one condition, over the requests that tare_step_choose_requests() chose. */
struct tare_plan tare_study_wait_plan(const struct tare_study *study, enum tare_metric wait,
                                      uint32_t flags, uint32_t count, struct tare_adjusts adjust);
void tare_study_queue_wait(struct tare_study *study, enum tare_stage stage, enum tare_metric wait,
                           uint32_t flags, uint32_t count, struct tare_adjusts adjust);
/** Queues both waits at falling requests from top_ns to just above bottom_ns. */
void tare_study_queue_ladder(struct tare_study *study, enum tare_stage stage, int64_t top_ns,
                             int64_t bottom_ns, uint32_t repeats, struct tare_adjusts adjust);
/** Queues 50 periods of 20 ms, re-armed each way. */
void tare_study_queue_periods(struct tare_study *study, enum tare_stage stage,
                              struct tare_adjusts adjust);
/** Queues periods of 10 ms with a callback that does nothing. */
void tare_study_queue_empty_periods(struct tare_study *study, enum tare_stage stage,
                                    struct tare_adjusts adjust);
/** A precise wait's request is longer by its lead. In precise.c. */
void tare_study_queue_precise(struct tare_study *study, enum tare_stage stage,
                              enum tare_metric wait, uint32_t flags, uint32_t count);
/** How many samples sweep the gap to an overlapping timer once. */
uint32_t tare_study_gap_count(const struct tare_study *study);

/* samples.c: reading them. */

/** The next of this clock's series that matches, after `series`; NULL starts and ends. */
struct tare_series *tare_study_find(const struct tare_study *study, struct tare_filter filter,
                                    const struct tare_series *series);
#define TARE_EACH_SERIES(series, study, ...) \
    for (struct tare_series *series = NULL;  \
         (series = tare_study_find(study, (struct tare_filter){__VA_ARGS__}, series));)
/** Appends the matching samples to *into, whose samples the caller frees. With `unadjusted`, gives
 *  them as if the shortened request had been made with no constants. */
void tare_study_gather(struct tare_study *study, struct tare_filter filter, bool unadjusted,
                       struct tare_series *into);
int64_t tare_study_typical_ns(struct tare_study *study, enum tare_stage stage,
                              enum tare_metric metric, int condition);
struct tare_summary tare_study_summary(struct tare_study *study, struct tare_filter filter,
                                       bool unadjusted);
void tare_study_relabel(struct tare_study *study, enum tare_stage stage, enum tare_stage new_stage);
/** Whether a periodic timer's periods came in a rush. */
bool tare_periods_ran_away(const struct tare_series *periods);

/* check.c and conclude.c: judging them. */

struct tare_findings {
    struct tare_check check;
    unsigned conditions;
    int64_t longest_ns, latest_ns;
    int64_t unproven;         /* Waits that the stopwatch is too coarse to call late. */
    int64_t periods_ahead_ns; /* Of a periodic timer that did not run away. */
};

/** Of one wait's lateness, with what was taken off added back. */
struct tare_extremes {
    int64_t short_least_ns, long_least_ns, long_most_ns;
};

/** Takes any kind but TARE_CHECK_BACKED_OFF. */
struct tare_findings tare_study_inspect(struct tare_study *study, enum tare_check_of of);
struct tare_extremes tare_study_extremes(const struct tare_study *study, enum tare_metric wait);
/** Whether the service has a fault that no constant can mend. Then the result has its reason. */
bool tare_study_finds_service_fault(struct tare_study *study, const struct tare_findings *findings);

/* study.c */

/** Takes the values of a batch of any stage but TARE_STAGE_LOAD. */
void tare_study_record_samples(struct tare_study *study, const struct tare_batch *batch,
                               const int32_t *values, int64_t spent_ns);
/** The lateness of the period at `index`, in a batch that stamps the periods of a pace. */
struct tare_sample tare_study_period(const struct tare_study *study, const struct tare_plan *plan,
                                     uint32_t index, int32_t value);
/** Records a failure of the statistics, which can only be a lack of memory. */
void tare_study_note_status(struct tare_study *study, enum tare_status status);
bool tare_study_can(const struct tare_study *study, enum tare_ability ability);
int64_t tare_study_units(const struct tare_study *study, int64_t ns);
int64_t tare_study_ns(const struct tare_study *study, int64_t units);
/** Whether a lone timer's overhead may be larger than that of overlapping ones. */
bool tare_study_lone_differs(const struct tare_study *study);

/** Whether its shortest waits take milliseconds, so that fewer samples must do. */
bool tare_study_is_coarse(const struct tare_study *study);
/** Whether the probe keeps these periods by a schedule, and not by one wait after another. */
bool tare_study_has_schedule(const struct tare_study *study, enum tare_metric periods);
/** The wait that the probe makes these periods of. */
enum tare_metric tare_study_period_wait(const struct tare_study *study, enum tare_metric periods);
/** Set, or sleep on a clock that has no callbacks. */
enum tare_metric tare_study_first_wait(const struct tare_study *study);

/* derive.c */

/** The pad that covers a wait which was this early. */
int64_t tare_study_pad_for(const struct tare_study *study, int64_t early_ns);
/** The constants that the derive stage allows a timer that no other comes near. */
struct tare_adjusts tare_study_lone_constants(struct tare_study *study);
/** The best case of a wait in one condition, or with TARE_ANY in all that bear on the constants. */
struct tare_best_case tare_study_best_case(struct tare_study *study, enum tare_stage stage,
                                           enum tare_metric wait, int condition);

#endif
