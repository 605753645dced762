/* Background load: a thread that spins. On Linux it shares the probe's processor, which then never
 * idles. That makes waking faster, so it is the case that a constant must be safe for. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "tare_probe.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static pthread_t spinner;
static atomic_bool spinning;

static void *spin(void *unused)
{
    while (atomic_load(&spinning)) {
    }
    return unused;
}

/* Where this is not allowed, the load is still a load. */
static void keep_to_one_processor(bool on)
{
#ifdef __linux__
    static cpu_set_t allowed;
    cpu_set_t here = {0};
    if (on && sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        CPU_SET(sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, on ? &here : &allowed);
#else
    (void)on;
#endif
}

void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    if (!(flags & TARE_PLAN_LOAD))
        return;
    /* With a real-time probe's own priority, it would never let the probe run again. */
    struct sched_param lowest = {.sched_priority = sched_get_priority_min(SCHED_OTHER)};
    pthread_attr_t attributes;
    tare_must(pthread_attr_init(&attributes), "cannot start the load");
    int policy;
    struct sched_param own;
    if (pthread_getschedparam(pthread_self(), &policy, &own) == 0 &&
        own.sched_priority > lowest.sched_priority) {
        pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
        pthread_attr_setschedpolicy(&attributes, SCHED_OTHER);
        pthread_attr_setschedparam(&attributes, &lowest);
    }
    keep_to_one_processor(true);
    atomic_store(&spinning, true);
    tare_must(pthread_create(&spinner, &attributes, spin, NULL), "cannot start the load");
    pthread_attr_destroy(&attributes);
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    if (!(flags & TARE_PLAN_LOAD))
        return;
    atomic_store(&spinning, false);
    pthread_join(spinner, NULL);
    keep_to_one_processor(false);
}
