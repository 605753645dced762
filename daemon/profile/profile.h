/* What is known about one clock of one build of one board. Plain data: copy it by assignment.
 * A run's result for a clock has the same shape, without the fields that the store fills in. */
#ifndef TARE_PROFILE_H
#define TARE_PROFILE_H

#include "constants.h"
#include "facts.h"
#include "model.h"
#include "rate.h"
#include "stats.h"

#define TARE_PERIODICS_MAX 6
#define TARE_CHECKS_MAX 12

enum tare_reference {
    TARE_OWN_CLOCK,
    TARE_PIN
};

/** One way to wait: set (a callback) or sleep. In JSON the field comes first: `model.set`. */
struct tare_wait {
    struct tare_summary lateness;    /* With the constants, above the floor. */
    struct tare_histogram histogram; /* Of the same samples. */
    struct tare_curve before, after; /* Without and with the constants. */
    struct tare_model model;         /* Without. */
};

struct tare_verification {
    int64_t samples; /* 0: there was none. */
    int64_t early;
    double early_rate_bound; /* Upper bound on the share of early firings, at 95 %. */
    enum tare_reference reference;
    int64_t resolution_ns;
    unsigned conditions;       /* A bit for each enum tare_condition. */
    int64_t own_clock_bias_ns; /* With a pin: the board's own figure minus the pin's. */
    int64_t longest_ns;        /* The longest request. */
    int64_t latest_ns;         /* The greatest lateness in any condition, above the floor. */
    bool service_fault;        /* The run found a fault that no constant can mend. */
};

/** Early firings are kept apart by wait, and by these, since other constants apply to each. */
enum {
    TARE_CASE_ALONE,
    TARE_CASE_COLD,
    TARE_CASE_OVERLAPPING,
    TARE_CASES_PER_WAIT,
    TARE_CASES = TARE_WAITS * TARE_CASES_PER_WAIT
};

extern const char *const tare_case_names[TARE_CASES];

/** For each case, the least that is known to be too much to take off; see ceiling.h. */
struct tare_ceiling {
    int64_t ns[TARE_CASES];
};

#define TARE_NO_CEILING                                                                         \
    ((struct tare_ceiling){{TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED, \
                            TARE_UNMEASURED, TARE_UNMEASURED}})

enum tare_check_of {
    TARE_CHECK_NONE,
    TARE_CHECK_BAKED,
    TARE_CHECK_ADJUST,
    TARE_CHECK_LONE,
    TARE_CHECK_BACKED_OFF
};

/** One set of constants that a run put in force, and what came of it. */
struct tare_check {
    enum tare_check_of of;
    struct tare_adjusts adjust;
    int64_t pad[TARE_WAITS];
    int64_t samples, early;
    int64_t resolution_ns;
    int64_t early_ns;                /* The worst of these: */
    int64_t early_by_ns[TARE_CASES]; /* Unmeasured where nothing was early. */
    bool runaway;
    struct tare_summary lateness[TARE_WAITS]; /* Of a lone timer. */
};

/** Of the real precise calls, where the leads were tried. */
struct tare_precise {
    int64_t counter_hz;
    int64_t samples, early;
    struct tare_summary lateness[TARE_WAITS], spin[TARE_WAITS];
};

/** Whose calls a wait is made with. */
enum tare_calls {
    TARE_STOCK,
    TARE_PRECISE,
    TARE_CALLS
};

/** What periodic work that does nothing costs. Any figure may be unmeasured, or NAN. */
struct tare_load {
    double cpu_share[TARE_WAITS];  /* With a period of TARE_LOAD_PERIOD_NS. */
    int64_t masked_ns[TARE_WAITS]; /* The longest that it keeps other interrupts waiting. */
    int64_t shortest_period_ns[TARE_WAITS];
};

#define TARE_LOAD_PERIOD_NS TARE_NS_PER_MS

enum tare_rearm {
    TARE_REARM_RELATIVE, /* From now. */
    TARE_REARM_ABSOLUTE, /* From the last deadline. */
};

struct tare_periodic {
    enum tare_rearm mode;
    bool adjusted; /* With the constants in force. */
    bool runaway;  /* The periods came in a rush. */
    int64_t periods, period_ns, elapsed_ns;
    int64_t drift_ns;  /* Per period. */
    int64_t jitter_ns; /* Longest period minus shortest. */
};

struct tare_profile {
    char board[TARE_NAME_SIZE], clock[TARE_NAME_SIZE];
    struct tare_build build;
    enum tare_origin origin;
    enum tare_standing status;
    char reason[TARE_NOTE_SIZE]; /* Why it is rejected, or why its constants are 0. */
    union {
        struct tare_constants constants;
        struct {
            TARE_CONSTANT_MEMBERS;
        };
    };

    /* Filled in by the store. */
    int64_t revision;  /* Counts per board and clock, over all builds and origins. */
    int64_t run;       /* The latest run behind it. */
    int64_t created_s; /* Unix time; `created_at` in JSON. */
    enum tare_health health;
    char health_reason[TARE_NOTE_SIZE];
    struct tare_ceiling ceiling; /* Of its board, clock, build and origin. */
    bool fault;                  /* Their service has one that no calibration has ended. */
    bool retracted;              /* A run behind it has been. */
    bool pinned;
    char pinned_by[TARE_NAME_SIZE];
    char accepted_by[TARE_NAME_SIZE]; /* Who last accepted a drift of its line, and when. */
    int64_t accepted_s;
    struct {
        int64_t units, set_min, set_max, total_min, total_max;
    } spread;
    struct { /* If it was measured in another lab: that lab's host, and what it was there. */
        char lab[TARE_NAME_SIZE];
        int64_t revision, created_s;
    } source;

    struct tare_adjusts baked; /* What the firmware had in force before the run. */
    int64_t noise_ns;          /* How far an overhead moves between two runs of one image. */
    struct tare_precise precise;
    struct tare_load load[TARE_CALLS];
    size_t check_count;
    struct tare_check checks[TARE_CHECKS_MAX];
    union {
        struct {
            struct tare_wait set, sleep;
        };
        struct tare_wait waits[TARE_WAITS];
    };
    struct tare_verification verification;
    struct tare_rate rate;

    struct {
        int64_t arm, entry, wake;
    } breakdown_ns;
    struct {
        int64_t read, set, cancel, expiry;
    } cost_ns;
    int64_t condition_ns[TARE_CONDITIONS];  /* Best-case overhead of set, or else of sleep. */
    struct tare_summary absolute, relative; /* Sleeping until and for, without constants. */
    size_t periodic_count;
    struct tare_periodic periodic[TARE_PERIODICS_MAX];
    struct {
        int64_t derive, verify, precise, load;
    } board_time_ms;
    struct tare_warnings warnings;
    struct tare_warnings alerts; /* The warnings that belong in a headline. */
};

/** Marks everything as not measured, of the unknown build, and unverified. */
void tare_profile_init(struct tare_profile *profile);

/** Clears what the store fills in, so that a profile can be the start of a new result. */
void tare_profile_make_result(struct tare_profile *profile);

/** All that the profile takes off a wait, less its pad, in ns. */
int64_t tare_net_ns(const struct tare_profile *profile, struct tare_adjusts adjust,
                    enum tare_metric wait, bool cold);

/** An index below TARE_CASES. */
unsigned tare_case_of(enum tare_metric wait, enum tare_condition condition);
/** With no samples yet. */
struct tare_check tare_check_start(enum tare_check_of of, struct tare_adjusts adjust,
                                   const int64_t pad[TARE_WAITS], int64_t resolution_ns);
/** Counts a sample, as early if it is so by more than the tolerance. */
void tare_check_count(struct tare_check *check, enum tare_metric wait,
                      enum tare_condition condition, int64_t late_ns, int64_t tolerance_ns);
/** Passes over one that has no samples. */
void tare_profile_add_check(struct tare_profile *profile, const struct tare_check *check);

/** Adds a warning that is also an alert. */
void tare_alert(struct tare_profile *profile, const char *format, ...) TARE_PRINTF(2);

/** One line on the profile's health, for the log and for events. */
void tare_health_describe(const struct tare_profile *profile, char *to, size_t size);

/** The upper bound at 95 % on the share of early firings, given `early` of `samples`. */
double tare_early_rate_bound(int64_t early, int64_t samples);

#endif
