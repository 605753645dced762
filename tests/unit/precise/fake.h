/* A counter and a system whose time passes only as the core runs, or as a test says. */
#ifndef FAKE_H
#define FAKE_H

#include "tare_precise.h"

#define US 1000LL
#define NS_PER_S 1000000000LL
#define READ_NS 400 /* The longest that a reading takes. */
#define COUNT_NS (NS_PER_S / TARE_PRECISE_HZ + 1)
#define WRAP_NS                                                                            \
    (TARE_PRECISE_BITS < 33 ? (1LL << TARE_PRECISE_BITS % 64) * NS_PER_S / TARE_PRECISE_HZ \
                            : 10 * NS_PER_S)

extern struct fake {
    int64_t now_ns;
    int64_t least_late_ns, most_late_ns; /* Of a wake. */
    int preempt_one_in;                  /* Of the readings outside a lock; 0 for none. */
    int64_t longest_preemption_ns;
    int step_back_one_in; /* Never two readings in a row. */
    int sleeps, wakes;
    int64_t outside_ns;      /* Time that fake_pass() had outside the interrupt. */
    void (*on_let_in)(void); /* Another interrupt. */
} fake;

int64_t fake_between(int64_t low, int64_t high);
/** Other work, during which wakes are served. */
void fake_pass(int64_t ns);
/** Keeps the next reading from stepping back: no wait can know that it started late. */
void fake_steady(void);

#endif
