#include "standin.h"

#define LOCKED for (unsigned key = irq_lock(), once = 1; once; once = 0, irq_unlock(key))
#define WAKE_USEC 8 /* Planted: what entering an interrupt takes. */

void application(void *first, void *second, void *third);
extern int (*const standin_init)(void);
extern struct k_thread tare_probe __attribute__((weak)), tare_load __attribute__((weak)),
    shell_thread __attribute__((weak));

static struct k_thread idle = {.priority = 99}, *threads[16] = {&idle};
struct k_thread *volatile standin_current = &idle;
static struct k_timer *timers;
static bool in_interrupt;

int64_t k_uptime_ticks(void)
{
    return standin_cycles() / TICK_CYCLES;
}

/* A relative timeout gets a tick more. An absolute one that has come waits for the next. */
static int64_t tick_of(k_timeout_t timeout)
{
    const int64_t now = k_uptime_ticks();
    return timeout == K_FOREVER ? NEVER
                                : now + 1 + MAX(timeout < 0 ? -3 - timeout - now : timeout, 0);
}

__attribute__((noinline)) static void swap(uint32_t **from, const uint32_t *to)
{
    __asm__ volatile("addi sp, sp, -16\n la ra, 1f\n sw ra, (sp)\n sw sp, (%0)\n"
                     "lw ra, (%1)\n addi sp, %1, 16\n ret\n 1:" ::"r"(from),
                     "r"(to)
                     : "memory", "ra", "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9",
                       "s10", "s11");
}

/* With the lock held. */
static void reschedule(void)
{
    struct k_thread *from = standin_current, *to = &idle;
    int64_t soonest = NEVER;
    for (struct k_thread **each = threads; *each; each++)
        if ((*each)->wake_tick)
            soonest = MIN(soonest, (*each)->wake_tick);
        else if ((*each)->priority < to->priority)
            to = *each;
    for (const struct k_timer *timer = timers; timer; timer = timer->next)
        soonest = MIN(soonest, timer->tick);
    standin_wake_at(soonest);
    if (in_interrupt || to == from || (from->locks && !from->wake_tick))
        return;
    standin_current = to;
    swap(&from->stack_pointer, to->stack_pointer);
}

static void enter_thread(void)
{
    irq_unlock(8);
    standin_current->entry(NULL, NULL, NULL);
    k_sleep(K_FOREVER);
}

void standin_start(struct k_thread *thread)
{
    struct k_thread **slot = threads;
    while (*slot && *slot != thread)
        slot++;
    thread->wake_tick = thread->locks = 0;
    thread->stack_pointer = thread->stack + ARRAY_SIZE(thread->stack) - 4;
    *thread->stack_pointer = (uintptr_t)enter_thread;
    *slot = thread;
}

bool k_can_yield(void)
{
    return !in_interrupt && standin_current != &idle;
}

void k_sched_unlock(void)
{
    standin_current->locks--;
    LOCKED reschedule();
}

static void block(struct k_sem *semaphore, k_timeout_t timeout, unsigned key)
{
    if (!key || !k_can_yield()) {
        printk("it blocked where it may not\n", 0);
        k_panic();
    }
    standin_current->awaits = semaphore;
    standin_current->wake_tick = tick_of(timeout);
    reschedule();
    standin_current->awaits = NULL;
}

int32_t k_sleep(k_timeout_t timeout)
{
    LOCKED block(NULL, timeout, key);
    return 0;
}

void k_busy_wait(uint32_t usec)
{
    const uint32_t end = MTIME + k_us_to_cyc_floor32(usec);
    for (int32_t left; (left = (int32_t)(end - MTIME)) >= 0;)
        for (; left > 20; left -= 2) /* QEMU is slow to read the timer. */
            __asm__ volatile("");
}

int k_sem_take(struct k_sem *semaphore, k_timeout_t timeout)
{
    LOCKED
    {
        if (!semaphore->given && timeout != K_NO_WAIT)
            block(semaphore, timeout, key);
        else
            semaphore->given = false;
    }
    return 0;
}

void k_sem_give(struct k_sem *semaphore)
{
    LOCKED
    {
        struct k_thread **each = threads;
        while (*each && ((*each)->awaits != semaphore || !(*each)->wake_tick))
            each++;
        if (*each)
            (*each)->wake_tick = 0;
        else
            semaphore->given = true;
        reschedule();
    }
}

void k_timer_stop(struct k_timer *timer)
{
    LOCKED for (struct k_timer **link = &timers; *link; link = &(*link)->next) if (*link == timer)
    {
        *link = timer->next;
        break;
    }
}

/* It takes that tick off again. */
void k_timer_start(struct k_timer *timer, k_timeout_t duration, k_timeout_t period)
{
    LOCKED
    {
        k_timer_stop(timer);
        *timer = (struct k_timer){timer->expire, timers, tick_of(MAX(duration - 1, 0)), period};
        timers = timer;
        reschedule();
    }
}

static void announce(int64_t tick)
{
    for (struct k_timer *timer = timers; timer;) {
        if (timer->tick > tick) {
            timer = timer->next;
            continue;
        }
        timer->tick += timer->period;
        if (!timer->period)
            k_timer_stop(timer);
        timer->expire(timer);
        timer = timers;
    }
    for (struct k_thread **each = threads; *each; each++)
        if ((*each)->wake_tick <= tick)
            (*each)->wake_tick = 0;
}

__attribute__((interrupt, aligned(4))) static void on_interrupt(void)
{
    uint32_t counter, status;
    __asm__ volatile("csrr %0, mepc\n csrr %1, mstatus" : "=r"(counter), "=r"(status));
    in_interrupt = true;
    k_busy_wait(WAKE_USEC);
    standin_serve_drivers();
    announce(k_uptime_ticks());
    in_interrupt = false;
    reschedule();
    __asm__ volatile("csrw mepc, %0\n csrw mstatus, %1" ::"r"(counter), "r"(status));
}

int main(void)
{
    static K_THREAD_DEFINE(main_thread, 0, application, 0, 0, 0, 0, 0, 0);
    struct k_thread *const at_boot[] = {&main_thread, &tare_probe, &tare_load, &shell_thread};
    __asm__ volatile("csrw mtvec, %0\n csrs mie, %1" ::"r"(on_interrupt), "r"(0x80));
    standin_init();
    for (size_t i = 0; i < sizeof at_boot / sizeof(void *); i++)
        if (at_boot[i])
            standin_start(at_boot[i]);
    reschedule();
    for (irq_unlock(8);;)
        __asm__ volatile("wfi");
}
