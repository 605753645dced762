/* A stand-in for the calls of NuttX that tare uses, with one task. It keeps what matters to timing:
 * requests round up and gain a tick, a sleep of 0 only yields, and CONFIG_TIMER_ADJUST_USEC moves
 * the alarm but not the handler's test of what is due. On a periodic tick, the time moves on and
 * hrtimers are served only in the tick's interrupt. */
#ifndef STANDIN_H
#define STANDIN_H

#include <nuttx/config.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STDIN_FILENO,
    STDOUT_FILENO
};
enum {
    CLOCK_MONOTONIC = 1,
    TIMER_ABSTIME = 1,
    EINTR = 4,
    errno = 0
};
enum {
    HRTIMER_MODE_ABS,
    HRTIMER_MODE_REL
};

typedef int64_t clock_t;
typedef uintptr_t wdparm_t, irqstate_t;
typedef struct {
    int count;
} sem_t;

struct timespec {
    int64_t tv_sec;
    long tv_nsec;
};

struct wdog_s {
    struct wdog_s *next;
    void (*function)(wdparm_t);
    wdparm_t argument;
    clock_t expired;
    uint64_t due_counts;
};

typedef struct hrtimer_s hrtimer_t;
typedef uint64_t (*hrtimer_entry_t)(const hrtimer_t *, uint64_t);

struct hrtimer_s {
    struct wdog_s wdog;
    hrtimer_entry_t function;
};

#define SEM_INITIALIZER(count) {count}
#define USEC2TICK(usec) (((usec) + CONFIG_USEC_PER_TICK - 1) / CONFIG_USEC_PER_TICK)
#define wd_start(wdog, ticks, function, argument) \
    wd_start_abstick(wdog, clock_systime_ticks() + (ticks) + 1, function, argument)
#define hrtimer_cancel(timer) wd_cancel(&(timer)->wdog)
#define NSEC_PER_TICK (1000ULL * CONFIG_USEC_PER_TICK)
#define nxsem_get_value(semaphore, value) (*(value) = (semaphore)->count)
#define up_irq_save enter_critical_section
#define up_irq_restore leave_critical_section
#define OSINIT_MM_READY() standin_has_booted
#define sched_idletask() standin_is_idle
#define tcdrain(file) ((void)(file))

extern bool standin_has_booted, standin_is_idle;
/** An application may define it. It runs before the kernel has a clock. */
void standin_early_boot(void) __attribute__((weak));
/** Runs a task, and deletes it after a time. False if a timer is left on its stack. */
bool standin_run_and_delete(void (*task)(void), uint32_t usec);
/** As nxsched_abstick_sleep(), but QEMU skips the time. */
void standin_skip_to(clock_t tick);

bool up_interrupt_context(void);
void up_udelay(uint32_t usec);
irqstate_t enter_critical_section(void);
void leave_critical_section(irqstate_t state);
uint64_t clock_systime_nsec(void);
clock_t clock_systime_ticks(void);
void clock_gettime(int clock, struct timespec *now);
void clock_timespec_add(const struct timespec *a, const struct timespec *b, struct timespec *sum);
void clock_nanosleep(int clock, int flags, const struct timespec *time, struct timespec *left);
void nxsched_abstick_sleep(clock_t tick);
void wd_start_abstick(struct wdog_s *wdog, clock_t tick, void (*function)(wdparm_t),
                      wdparm_t argument);
void wd_cancel(struct wdog_s *wdog);
void hrtimer_start(hrtimer_t *timer, hrtimer_entry_t function, uint64_t ns, int mode);
int nxsem_wait(sem_t *semaphore);
void nxsem_post(sem_t *semaphore);
int read(int file, void *bytes, size_t size);
int write(int file, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
