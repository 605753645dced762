/* On QEMU's RISC-V `virt`, with a shell that has the commands tare and waits. */
#include "standin.h"

#include <stdbool.h>

#define MTIME (*(volatile uint32_t *)0x0200BFF8) /* No test runs until it wraps. */
#define MTIMECMP (*(volatile uint64_t *)0x02004000)
#define UART ((volatile uint8_t *)0x10000000)
#define POWER_OFF() (*(volatile uint32_t *)0x100000 = 0x5555)
#define COUNTS_PER_TICK (10 * CONFIG_USEC_PER_TICK)
#define NS_PER_TICK (1000ULL * CONFIG_USEC_PER_TICK)
#define NS_PER_S 1000000000
#define SHELL_WORDS 7

/* Planted: before the handler reads the clock, before each callback, and to switch tasks. */
#define ENTRY_USEC 10
#define DISPATCH_USEC 12
#define SWITCH_USEC 20

int tare_main(int argc, char **argv), waits_main(int argc, char **argv);

clock_t g_wdexpired;
static struct wdog_s *first;
static bool in_handler;
static unsigned idle_interrupts; /* Those that found nothing due. */

/* Two instructions a turn, of 64 ns each. */
static void take(uint32_t usec)
{
    uint32_t turns = usec * 1000 / 128;
    __asm__ volatile("1: addi %0, %0, -1\n bnez %0, 1b" : "+r"(turns));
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

uint64_t clock_systime_nsec(void)
{
    return MTIME * 100ULL;
}

clock_t clock_systime_ticks(void)
{
    return MTIME / COUNTS_PER_TICK;
}

static void set_alarm(void)
{
    if (!in_handler)
        MTIMECMP = first ? (first->expired - CONFIG_TIMER_ADJUST_USEC / CONFIG_USEC_PER_TICK) *
                               COUNTS_PER_TICK
                         : UINT32_MAX;
}

__attribute__((interrupt("machine"), aligned(4))) static void on_alarm(void)
{
    take(ENTRY_USEC);
    g_wdexpired = clock_systime_ticks();
    idle_interrupts += first && first->expired > g_wdexpired;
    in_handler = true;
    take(DISPATCH_USEC);
    for (struct wdog_s *due; (due = first) && due->expired <= g_wdexpired;) {
        first = due->next;
        due->function(due->argument);
    }
    in_handler = false;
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

void wd_start_abstick(struct wdog_s *wdog, clock_t tick, void (*function)(wdparm_t),
                      wdparm_t argument)
{
    irqstate_t state = enter_critical_section();
    wd_cancel(wdog);
    struct wdog_s **link = &first;
    while (*link && (*link)->expired <= tick)
        link = &(*link)->next;
    *wdog = (struct wdog_s){*link, function, argument, tick};
    *link = wdog;
    set_alarm();
    leave_critical_section(state);
}

static void expire_hrtimer(wdparm_t argument)
{
    const hrtimer_t *timer = (const hrtimer_t *)argument;
    timer->function(timer, 0);
}

void hrtimer_start(hrtimer_t *timer, uint64_t (*function)(const hrtimer_t *, uint64_t), uint64_t ns,
                   int mode)
{
    ns += mode == HRTIMER_MODE_REL ? clock_systime_nsec() : 0;
    timer->function = function;
    wd_start_abstick(&timer->wdog, (clock_t)((ns + NS_PER_TICK - 1) / NS_PER_TICK), expire_hrtimer,
                     (wdparm_t)timer);
}

int nxsem_wait(sem_t *semaphore)
{
    while (!__atomic_load_n(&semaphore->count, __ATOMIC_SEQ_CST)) {
    }
    take(SWITCH_USEC);
    __atomic_fetch_sub(&semaphore->count, 1, __ATOMIC_SEQ_CST);
    return 0;
}

void nxsem_post(sem_t *semaphore)
{
    __atomic_fetch_add(&semaphore->count, 1, __ATOMIC_SEQ_CST);
}

static void wake(wdparm_t semaphore)
{
    nxsem_post((sem_t *)semaphore);
}

void nxsched_abstick_sleep(clock_t tick)
{
    static struct wdog_s wdog;
    static sem_t woken;
    wd_start_abstick(&wdog, tick, wake, (wdparm_t)&woken);
    nxsem_wait(&woken);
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
        (clock_t)((time->tv_sec * NS_PER_S + time->tv_nsec + NS_PER_TICK - 1) / NS_PER_TICK);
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
