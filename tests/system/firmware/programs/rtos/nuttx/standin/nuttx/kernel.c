/* On QEMU's RISC-V `virt`, with a shell that has the commands tare and waits. */
#include "standin.h"

#define MTIME ((volatile uint32_t *)0x0200BFF8)
#define MTIMECMP (*(volatile uint64_t *)0x02004000)
#define UART ((volatile uint8_t *)0x10000000)
#define POWER_OFF() (*(volatile uint32_t *)0x100000 = 0x5555)
#define COUNTS_PER_TICK (10 * CONFIG_USEC_PER_TICK)
#define NS_PER_S 1000000000
#define SHELL_WORDS 7
#define TASK_STACK_BYTES 1024

/* Planted: before the handler reads the clock, before each callback, to switch tasks, and to set
 * the alarm for a timer that is left. */
#define ENTRY_USEC 10
#define DISPATCH_USEC 12
#define SWITCH_USEC 20
#define REARM_USEC 25

int tare_main(int argc, char **argv), waits_main(int argc, char **argv);

clock_t g_wdexpired;
bool standin_has_booted, standin_is_idle = true;
static struct wdog_s *first, waitdog;
static sem_t *volatile awaited;
static bool in_handler;
static unsigned idle_interrupts; /* Those that found nothing due. */

/* Two instructions a turn, of 64 ns each. */
void up_udelay(uint32_t usec)
{
    uint32_t turns = (usec * 1000 + 127) / 128;
    __asm__ volatile("1: addi %0, %0, -1\n bnez %0, 1b" : "+r"(turns));
}

bool up_interrupt_context(void)
{
    return in_handler;
}

irqstate_t enter_critical_section(void)
{
    irqstate_t status;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(status)::"memory");
    return status & 8;
}

void leave_critical_section(irqstate_t state)
{
    __asm__ volatile("csrs mstatus, %0" ::"r"(state) : "memory");
}

static uint64_t mtime(void)
{
    uint32_t high, low;
    do {
        high = MTIME[1];
        low = MTIME[0];
    } while (high != MTIME[1]);
    return (uint64_t)high << 32 | low;
}

#ifdef CONFIG_SCHED_TICKLESS
#define ADJUST_COUNTS (CONFIG_TIMER_ADJUST_USEC / CONFIG_USEC_PER_TICK * COUNTS_PER_TICK)
#define kernel_counts mtime
#define count_tick() ((void)0)

static void set_alarm(void)
{
    if (!in_handler)
        MTIMECMP = first ? first->due_counts - ADJUST_COUNTS : mtime() + UINT32_MAX;
}
#else
static volatile uint32_t ticks_counted;
#define kernel_counts() ((uint64_t)ticks_counted * COUNTS_PER_TICK)
#define count_tick() (ticks_counted++, MTIMECMP = (mtime() / COUNTS_PER_TICK + 1) * COUNTS_PER_TICK)
#define set_alarm() ((void)0)
#endif

uint64_t clock_systime_nsec(void)
{
    return kernel_counts() * 100;
}

clock_t clock_systime_ticks(void)
{
    const uint64_t counts = kernel_counts();
    return counts >> 32 ? (clock_t)(counts / COUNTS_PER_TICK) : (uint32_t)counts / COUNTS_PER_TICK;
}

__attribute__((interrupt("machine"), aligned(4))) static void on_alarm(void)
{
    count_tick();
    up_udelay(ENTRY_USEC);
    g_wdexpired = clock_systime_ticks();
    const uint64_t now = kernel_counts();
    idle_interrupts += first && first->due_counts > now;
    in_handler = true;
    up_udelay(DISPATCH_USEC);
    for (struct wdog_s *due; (due = first) && due->due_counts <= now;) {
        first = due->next;
        due->function(due->argument);
    }
    in_handler = false;
#ifdef CONFIG_SCHED_TICKLESS
    if (first)
        up_udelay(REARM_USEC);
#endif
    set_alarm();
}

void wd_cancel(struct wdog_s *wdog)
{
    irqstate_t state = enter_critical_section();
    for (struct wdog_s **link = &first; *link; link = &(*link)->next) {
        if (*link == wdog) {
            *link = wdog->next;
            set_alarm();
            break;
        }
    }
    leave_critical_section(state);
}

static void start(struct wdog_s *wdog, uint64_t due_counts, void (*function)(wdparm_t),
                  wdparm_t argument)
{
    irqstate_t state = enter_critical_section();
    if (!standin_has_booted)
        POWER_OFF();
    wd_cancel(wdog);
    struct wdog_s **link = &first;
    while (*link && (*link)->due_counts <= due_counts)
        link = &(*link)->next;
    *wdog = (struct wdog_s){*link, function, argument, wdog->expired, due_counts};
    *link = wdog;
    set_alarm();
    leave_critical_section(state);
}

void wd_start_abstick(struct wdog_s *wdog, clock_t tick, void (*function)(wdparm_t),
                      wdparm_t argument)
{
    wdog->expired = tick;
    start(wdog, (uint64_t)tick * COUNTS_PER_TICK, function, argument);
}

static void expire_hrtimer(wdparm_t argument)
{
    const hrtimer_t *timer = (const hrtimer_t *)argument;
    timer->function(timer, 0);
}

void hrtimer_start(hrtimer_t *timer, hrtimer_entry_t function, uint64_t ns, int mode)
{
    ns += mode == HRTIMER_MODE_REL ? clock_systime_nsec() : 0;
    timer->function = function;
    start(&timer->wdog, (ns + 99) / 100, expire_hrtimer, (wdparm_t)timer);
}

/* Interrupts come while a task is blocked, even if it was in a critical section. */
int nxsem_wait(sem_t *semaphore)
{
    if (in_handler || standin_is_idle)
        POWER_OFF();
    irqstate_t state = enter_critical_section();
    awaited = semaphore->count-- > 0 ? NULL : semaphore;
    leave_critical_section(8);
    while (awaited) {
    }
    up_udelay(SWITCH_USEC);
    enter_critical_section();
    leave_critical_section(state);
    return 0;
}

void nxsem_post(sem_t *semaphore)
{
    irqstate_t state = enter_critical_section();
    if (semaphore->count++ < 0)
        awaited = NULL;
    leave_critical_section(state);
}

static void wake(wdparm_t semaphore)
{
    nxsem_post((sem_t *)semaphore);
}

void nxsched_abstick_sleep(clock_t tick)
{
    static sem_t woken;
    woken.count = 0;
    wd_start_abstick(&waitdog, tick, wake, (wdparm_t)&woken);
    nxsem_wait(&woken);
}

void standin_skip_to(clock_t tick)
{
    static sem_t woken;
    woken.count = 0;
    irqstate_t state = enter_critical_section();
    wd_start_abstick(&waitdog, tick, wake, (wdparm_t)&woken);
    for (; !__atomic_load_n(&woken.count, __ATOMIC_SEQ_CST); enter_critical_section()) {
        __asm__ volatile("wfi");
        leave_critical_section(state);
    }
    leave_critical_section(state);
}

/* Lets interrupts in and calls the task over and over. It returns when an interrupt returns to
 * after_deletion. Meanwhile mscratch keeps the stack pointer. */
__attribute__((noinline)) static void run_until_deleted(void (*task)(void))
{
    register void (*argument)(void) __asm__("a0") = task;
    __asm__ volatile("csrw mscratch, sp\n mv s1, a0\n csrsi mstatus, 8\n"
                     "1: jalr s1\n j 1b\n"
                     "after_deletion: csrr sp, mscratch"
                     : "+r"(argument)::"memory", "ra", "s0", "s1", "s2", "s3", "s4", "s5", "s6",
                       "s7", "s8", "s9", "s10", "s11", "a1", "a2", "a3", "a4", "a5", "a6", "a7",
                       "t0", "t1", "t2", "t3", "t4", "t5", "t6");
}

/* The kernel stops only the task's own watchdog, and takes it off the semaphore. */
static void delete_task(wdparm_t unused)
{
    (void)unused;
    wd_cancel(&waitdog);
    if (awaited)
        nxsem_post(awaited);
    __asm__ volatile("la t0, after_deletion\n csrw mepc, t0" ::: "t0");
}

bool standin_run_and_delete(void (*task)(void), uint32_t usec)
{
    static struct wdog_s deleter;
    enter_critical_section();
    start(&deleter, kernel_counts() + usec * 10ULL, delete_task, 0);
    run_until_deleted(task);
    for (const struct wdog_s *timer = first; timer; timer = timer->next)
        if ((uintptr_t)__builtin_frame_address(0) - (uintptr_t)timer < TASK_STACK_BYTES)
            return false;
    return true;
}

void clock_gettime(int clock, struct timespec *now)
{
    (void)clock;
    uint64_t ns = clock_systime_nsec();
    *now = (struct timespec){(int64_t)(ns / NS_PER_S), (long)(ns % NS_PER_S)};
}

void clock_timespec_add(const struct timespec *a, const struct timespec *b, struct timespec *sum)
{
    long ns = a->tv_nsec + b->tv_nsec;
    *sum = (struct timespec){a->tv_sec + b->tv_sec + ns / NS_PER_S, ns % NS_PER_S};
}

void clock_nanosleep(int clock, int flags, const struct timespec *time, struct timespec *left)
{
    (void)clock;
    (void)left;
    clock_t ticks =
        (clock_t)((time->tv_sec * NS_PER_S + time->tv_nsec + NSEC_PER_TICK - 1) / NSEC_PER_TICK);
    if (ticks)
        nxsched_abstick_sleep(flags == TIMER_ABSTIME ? ticks : clock_systime_ticks() + ticks + 1);
}

int read(int file, void *bytes, size_t size)
{
    while (!(UART[5] & 1)) {
    }
    *(char *)bytes = (char)UART[0];
    return file == STDIN_FILENO && size == 1;
}

int write(int file, const void *bytes, size_t size)
{
    while (!(UART[5] & 0x20)) {
    }
    UART[0] = *(const uint8_t *)bytes;
    return file == STDOUT_FILENO && size == 1;
}

/* Returns the number of words. */
static int read_command(char **words)
{
    static char line[80];
    int count = 0;
    for (char *at = line; at < line + sizeof line - 1; at++) {
        read(STDIN_FILENO, at, 1);
        bool last = *at == '\n' || *at == '\r';
        if (last || *at == ' ')
            *at = '\0';
        else if ((at == line || !at[-1]) && count++ < SHELL_WORDS)
            words[count - 1] = at;
        if (last)
            break;
    }
    return count;
}

int main(void)
{
    if (standin_early_boot)
        standin_early_boot();
    standin_has_booted = true;
    standin_is_idle = false;
    set_alarm();
    __asm__ volatile("csrw mtvec, %0\n csrw mie, %1\n csrsi mstatus, 8" ::"r"(on_alarm), "r"(128));
    for (char *words[SHELL_WORDS];;) {
        int count = read_command(words);
        if (count == 0 || count > SHELL_WORDS)
            continue;
        if (words[0][0] == 't') {
            tare_main(count, words);
        } else {
            waits_main(count, words);
            for (const char *at = idle_interrupts ? "second interrupts\n" : ""; *at; at++)
                write(STDOUT_FILENO, at, 1);
            POWER_OFF();
        }
    }
}
