/* The leads: how long before its deadline a wait wakes. */
#include "tare_precise_core.h"

#define TARE_AT_MOST(usec, counts) \
    ((unsigned)TARE_MIN(TARE_COUNTS(usec), TARE_MIN(counts, UINT_MAX / 4)))
#define TARE_MOST_SLEEP TARE_AT_MOST(16000, TARE_MAX(TARE_MASK, 0xFFFF) / 4)
#define TARE_MOST_LEARNT TARE_AT_MOST(TARE_PRECISE_MOST_LEARNT_USEC, TARE_MOST_SLEEP)
/* A callback's spin keeps other work waiting. */
#define TARE_MOST_SET TARE_AT_MOST(TARE_PRECISE_MOST_LEAD_SET_USEC, TARE_SIXTEENTH / 2)
#define TARE_FIRST_LEAD TARE_AT_MOST(TARE_PRECISE_FIRST_LEAD_USEC, TARE_MOST_SLEEP)

struct tare_lead tare_lead_set;
TARE_PRECISE_SHARED unsigned tare_spun_counts;

/* A late wake adds an eighth, and every few dozen punctual ones take off a 64th, so about one wake
 * in a hundred is late. One that the cap would not have covered is other work's time, and teaches
 * nothing. */
void tare_learn(struct tare_lead *lead, tare_span spare)
{
    const unsigned most = lead->most_counts;
    unsigned counts = lead->counts;
    if (!most || spare < (int)(counts - most))
        return;
    if (spare <= -(tare_span)TARE_COUNTS(TARE_PRECISE_TOLERANCE_USEC)) {
        counts += counts / 8 + 1;
    } else {
        const unsigned wakes = lead->punctual_wakes + 1;
        lead->punctual_wakes = wakes;
        if (wakes % TARE_PRECISE_WAKES_PER_CUT == 0)
            counts -= (counts + 63) / 64;
    }
    lead->counts = TARE_MIN(counts, most);
}

static TARE_NOINLINE void set_lead(struct tare_lead *lead, uint32_t usec, unsigned most_counts)
{
    unsigned counts = TARE_FIRST_LEAD;
    lead->most_counts = 0;
    if (usec == TARE_LEAD_LEARN) {
        if (lead != &tare_lead_set)
            most_counts = TARE_MOST_LEARNT;
        lead->most_counts = most_counts;
    } else {
        counts = usec < TARE_USEC(TARE_MOST_SLEEP) ? tare_counts_of((unsigned)usec) : UINT_MAX;
    }
    lead->counts = TARE_MIN(counts, most_counts);
}

#ifdef TARE_PRECISE_PER_THREAD
static _Atomic uint32_t given_usec = TARE_LEAD_LEARN;

/* Each thread has its own policy and processor, and a host's wakes drift within seconds. So a lead
 * that is given is only where a thread starts to learn, unless it is 0 or above the cap. */
struct tare_lead *tare_lead_of_thread(void)
{
    static _Thread_local struct tare_lead lead;
    static _Thread_local uint32_t from_usec;
    const uint32_t usec = given_usec;
    if (usec != from_usec) {
        from_usec = usec;
        set_lead(&lead, usec, TARE_MOST_SLEEP);
        if (usec && usec <= TARE_PRECISE_MOST_LEARNT_USEC)
            lead.most_counts = TARE_MOST_LEARNT;
    }
    return &lead;
}

static void set_sleep_lead(uint32_t usec)
{
    given_usec = usec;
}
#else
struct tare_lead tare_lead_sleep;

TARE_INLINE void set_sleep_lead(uint32_t usec)
{
    set_lead(&tare_lead_sleep, usec, TARE_MOST_SLEEP);
}
#endif

void tare_precise_init(uint32_t lead_set, uint32_t lead_sleep)
{
    set_lead(&tare_lead_set, lead_set, TARE_MOST_SET);
    set_sleep_lead(lead_sleep);
    tare_time_init();
#if TARE_PRECISE_TIMERS && TARE_WIDENS
    tare_timers_init();
#endif
}

void tare_precise_leads(uint32_t *lead_set, uint32_t *lead_sleep)
{
    *lead_set = tare_usec_of(tare_lead_set.counts);
    *lead_sleep = tare_usec_of(tare_lead_sleep.counts);
}

tare_precise_count tare_precise_spun(void)
{
    return (tare_precise_count)tare_spun_counts;
}
