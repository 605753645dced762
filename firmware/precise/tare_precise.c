#include "tare_precise.h"

#include <limits.h>
#include <stddef.h>

#ifndef TARE_PRECISE_STEP_USEC
#define TARE_PRECISE_STEP_USEC 1
#endif
#ifndef TARE_PRECISE_SHARED
#define TARE_PRECISE_SHARED
#endif

/* What precedes the first reading or follows the last is lateness. So the public calls keep no
 * registers to save or restore, and the work is done in functions APART from them. */
#define APART __attribute__((noinline))
#define WITHIN inline __attribute__((always_inline))

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define HZ ((uint64_t)(TARE_PRECISE_HZ))
#define MASK ((tare_precise_count)(UINT64_MAX >> (64 - TARE_PRECISE_BITS)))

/* Time is kept in the largest unit that divides both a count and a microsecond, so it is exact. */
#define COMMON_TWOS LESSER(HZ & -HZ, 64)
#define FIVE_IF_DIVIDES(power) (HZ % (power) == 0 ? 5 : 1)
#define COMMON_FIVES                                                                          \
    (FIVE_IF_DIVIDES(5) * FIVE_IF_DIVIDES(25) * FIVE_IF_DIVIDES(125) * FIVE_IF_DIVIDES(625) * \
     FIVE_IF_DIVIDES(3125) * FIVE_IF_DIVIDES(15625))
#define PER_USEC (HZ / COMMON_TWOS / COMMON_FIVES)
#define PER_COUNT (1000000 / COMMON_TWOS / COMMON_FIVES)

/* A long wait goes in hops of half a wrap, so that no wrap of the counter passes unseen. A hop
 * fits an `unsigned`, which is all that an 8-bit core is quick with. */
#define HALF_WRAP_USEC (LESSER(MASK / 2, UINT64_MAX / 1000000) * PER_COUNT / PER_USEC)
#define HOP_USEC ((unsigned)LESSER(HALF_WRAP_USEC, UINT_MAX / 2))
#define LEAD_MAX_USEC LESSER(HOP_USEC / 2, 16000U)

_Static_assert(TARE_PRECISE_BITS >= 16 && TARE_PRECISE_BITS <= 64, "16 to 64 bits");
_Static_assert(TARE_PRECISE_STEP_USEC <= HOP_USEC / 2, "the counter wraps too soon");
_Static_assert(PER_USEC <= UINT_MAX, "the counter's rate is too odd");

/* Up to a wrap, in that unit. */
typedef __typeof__(__builtin_choose_expr(MASK <= INT32_MAX / PER_COUNT, UINT32_MAX,
                                         UINT64_MAX)) exact;

struct spin {
    tare_precise_count from, counts;
};

static TARE_PRECISE_SHARED unsigned lead_set_usec, lead_sleep_usec;
static TARE_PRECISE_SHARED tare_precise_count spun;

static WITHIN tare_precise_count counts_between(tare_precise_count from, tare_precise_count to)
{
    return (tare_precise_count)(to - from) & MASK;
}

/* Rounds up, and adds the count that was under way at the first reading. */
static WITHIN struct spin spin_for(tare_precise_count mark, unsigned usec, unsigned fraction)
{
    if (PER_COUNT == 1)
        return (struct spin){mark, usec * (tare_precise_count)PER_USEC - fraction + 1};
    exact time = usec * (exact)PER_USEC - fraction + (exact)PER_COUNT - 1;
    return (struct spin){mark, (tare_precise_count)(time / (exact)PER_COUNT) + 1};
}

static WITHIN void spin(struct spin until)
{
    spun = until.counts;
    while (counts_between(until.from, tare_precise_port_count()) < until.counts) {
    }
}

static WITHIN void begin(struct tare_precise_deadline *deadline, tare_precise_count mark,
                         uint32_t usec)
{
    deadline->left_usec = usec;
    deadline->mark = mark;
    deadline->fraction = 0;
}

static APART unsigned up_to_a_hop(uint32_t usec)
{
    return usec < HOP_USEC ? (unsigned)usec : HOP_USEC;
}

/* Returns the microseconds that are left, up to a hop. */
static WITHIN unsigned count_down(struct tare_precise_deadline *deadline, exact counts)
{
    exact time = counts * (exact)PER_COUNT + deadline->fraction;
    exact passed_usec = time / (exact)PER_USEC;
    deadline->fraction = (unsigned)(time % (exact)PER_USEC);
    uint32_t left_usec = deadline->left_usec;
    deadline->left_usec -= (uint32_t)passed_usec;
    return passed_usec >= left_usec ? 0 : up_to_a_hop(deadline->left_usec);
}

/* Only counts that were seen are taken off, so a wrap that is missed makes a wait late. */
static APART unsigned look(struct tare_precise_deadline *deadline)
{
    tare_precise_count last = deadline->mark;
    deadline->mark = tare_precise_port_count();
    return count_down(deadline, counts_between(last, deadline->mark));
}

static WITHIN bool is_near(unsigned left_usec, unsigned lead_usec)
{
    return left_usec < lead_usec + (unsigned)TARE_PRECISE_STEP_USEC;
}

static APART struct spin rest_of(const struct tare_precise_deadline *deadline, unsigned left_usec)
{
    return spin_for(deadline->mark, left_usec, left_usec ? deadline->fraction : 0);
}

/* A wait that ends too soon, by a signal, a tick or an adjustment, goes round again. */
static APART struct spin sleep_until_near(struct tare_precise_deadline *deadline)
{
    unsigned left_usec = up_to_a_hop(deadline->left_usec), lead_usec = lead_sleep_usec;
    for (; !is_near(left_usec, lead_usec); left_usec = look(deadline))
        tare_precise_port_sleep(left_usec - lead_usec);
    return rest_of(deadline, left_usec);
}

static APART struct spin sleep_most_of(uint32_t usec, tare_precise_count mark)
{
    struct tare_precise_deadline deadline;
    begin(&deadline, mark, usec);
    return sleep_until_near(&deadline);
}

static WITHIN unsigned lead_of(uint32_t usec)
{
    return usec < LEAD_MAX_USEC ? (unsigned)usec : LEAD_MAX_USEC;
}

void tare_precise_init(uint32_t lead_set, uint32_t lead_sleep)
{
    lead_set_usec = lead_of(lead_set);
    lead_sleep_usec = lead_of(lead_sleep);
    tare_precise_port_init();
}

APART void tare_precise_sleep(uint32_t usec)
{
    tare_precise_count mark = tare_precise_port_count();
    struct spin rest = spin_for(mark, (unsigned)usec, 0);
    if (usec > LEAD_MAX_USEC || (unsigned)usec > lead_sleep_usec)
        rest = sleep_most_of(usec, mark);
    spin(rest);
}

void tare_precise_start(struct tare_precise_schedule *schedule)
{
    begin(&schedule->deadline, tare_precise_port_count(), 0);
#ifdef TARE_PRECISE_SERVICE_USEC
    schedule->due_usec = TARE_PRECISE_SERVICE_USEC();
#endif
}

static APART uint32_t move_to_next(struct tare_precise_schedule *schedule, uint32_t period_usec)
{
    struct tare_precise_deadline *deadline = &schedule->deadline;
#ifdef TARE_PRECISE_SERVICE_USEC
    /* The caller may have worked for longer than a wrap. The service's clock tells how many. */
    uint32_t service_usec = TARE_PRECISE_SERVICE_USEC() - schedule->due_usec;
    look(deadline);
    int32_t unseen_usec = (int32_t)(service_usec + deadline->left_usec);
    if (unseen_usec > 0)
        count_down(deadline, ((exact)unseen_usec * (exact)PER_USEC / (exact)PER_COUNT + MASK / 2) &
                                 ~(exact)MASK);
#else
    look(deadline);
#endif
    uint32_t since_usec = -deadline->left_usec;
    deadline->left_usec = period_usec - since_usec % period_usec;
#ifdef TARE_PRECISE_SERVICE_USEC
    schedule->due_usec = TARE_PRECISE_SERVICE_USEC() + deadline->left_usec;
#endif
    return since_usec / period_usec;
}

uint32_t tare_precise_next(struct tare_precise_schedule *schedule, uint32_t period_usec)
{
    if (period_usec == 0)
        return 0;
    uint32_t missed = move_to_next(schedule, period_usec);
    spin(sleep_until_near(&schedule->deadline));
    return missed;
}

void tare_precise_leads(uint32_t *lead_set, uint32_t *lead_sleep)
{
    *lead_set = lead_set_usec;
    *lead_sleep = lead_sleep_usec;
}

tare_precise_count tare_precise_spun(void)
{
    return spun;
}

#if TARE_PRECISE_TIMERS
static void on_wake(void *argument);

static APART void arm(struct tare_precise_timer *timer)
{
    unsigned left_usec = up_to_a_hop(timer->deadline.left_usec);
    unsigned usec = is_near(left_usec, lead_set_usec) ? 0 : left_usec - lead_set_usec;
    tare_precise_port_set(&timer->wake, usec, on_wake, timer);
}

static void on_wake(void *argument)
{
    struct tare_precise_timer *timer = argument;
    unsigned key = tare_precise_port_lock();
    void (*callback)(void *) = timer->callback;
    unsigned left_usec = look(&timer->deadline);
    if (callback && is_near(left_usec, lead_set_usec)) {
        /* From here on the timer is its owner's again, who may run before the spin ends. */
        timer->callback = NULL;
        argument = timer->argument;
        struct spin rest = rest_of(&timer->deadline, left_usec);
        tare_precise_port_unlock(key);
        spin(rest);
        callback(argument);
        __asm__ volatile(""); /* As a tail call, it would come after this function's epilogue. */
        return;
    }
    if (callback)
        arm(timer);
    tare_precise_port_unlock(key);
}

void tare_precise_set(struct tare_precise_timer *timer, uint32_t usec, void (*callback)(void *),
                      void *argument)
{
    tare_precise_count mark = tare_precise_port_count();
    unsigned key = tare_precise_port_lock();
    timer->callback = callback;
    timer->argument = argument;
    begin(&timer->deadline, mark, usec);
    arm(timer);
    tare_precise_port_unlock(key);
}

bool tare_precise_cancel(struct tare_precise_timer *timer)
{
    unsigned key = tare_precise_port_lock();
    bool was_set = timer->callback != NULL;
    timer->callback = NULL;
    tare_precise_port_cancel(&timer->wake);
    tare_precise_port_unlock(key);
    return was_set;
}
#endif
