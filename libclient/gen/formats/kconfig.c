/* Kconfig fragments for kernels that fire their timers early by a fixed overhead. Each knob
 * takes its own metric less the guard, rounded down. */
#include <inttypes.h>
#include <stdlib.h>

#include "format.h"

#define KNOB_MAX ((int64_t)INT32_MAX) /* Kconfig's int. */
#define NUTTX_USEC_PER_TICK 100       /* Its default in a tickless build. */

static bool check_range(const char *knob, int64_t value, struct cli_error *err)
{
    if (value > KNOB_MAX)
        return CLI_ERROR(err, CLI_REFUSED,
                         "%s=%" PRId64 " would overflow: it holds at most %" PRId64, knob, value,
                         KNOB_MAX);
    return true;
}

static int64_t guarded(const struct tare_entry *entry, int64_t ns)
{
    return ns == TARE_UNKNOWN || entry->constants.guard_ns <= 0 ? ns
                                                                : ns - entry->constants.guard_ns;
}

static int64_t nuttx_usec_per_tick(const struct tare_request *request)
{
    const char *fact = tare_facts_get(&request->entries->facts, "usec_per_tick");
    const int64_t stated = fact ? strtoll(fact, NULL, 10) : 0;

    if (request->usec_per_tick)
        return request->usec_per_tick;
    return stated > 0 ? stated : NUTTX_USEC_PER_TICK;
}

/* The knob moves only the hardware's alarm. The handler reads the clock again, and if that is too
 * soon it takes a second interrupt: so any larger overhead makes timers later, not sooner. */
static bool write_nuttx(const struct tare_request *request, struct tare_output *output,
                        struct cli_error *err)
{
    static const char knob[] = "CONFIG_TIMER_ADJUST_USEC";
    const struct tare_entry *entry = request->entries;
    const int64_t tick_us = nuttx_usec_per_tick(request);

    if (entry->constants.alarm_ns == TARE_UNKNOWN)
        return CLI_ERROR(err, CLI_REFUSED,
                         "%s means the time from the alarm to the handler's reading of the clock, "
                         "and %s %s has no alarm_ns; a timer's whole overhead is larger, and would "
                         "cost a second interrupt. tare's NuttX probe measures it in a build with "
                         "SCHED_TICKLESS_ALARM, without HRTIMER, and with TIMER_ADJUST_USEC at 0",
                         knob, entry->board, entry->clock);
    const int64_t us = entry->constants.alarm_ns / 1000;
    if (us < tick_us)
        return CLI_ERROR(err, CLI_REFUSED,
                         "%s=%" PRId64 " would do nothing: NuttX takes off whole ticks of %" PRId64
                         " us, so it needs a smaller CONFIG_USEC_PER_TICK (--usec-per-tick)",
                         knob, us, tick_us);
    if (!check_range(knob, us, err))
        return false;
    FILE *out = tare_output_open(output, NULL);

    tare_request_describe(request, "#", out);
    fprintf(
        out,
        "#\n# Works only with SCHED_TICKLESS and without HRTIMER. With USEC_PER_TICK at %" PRId64
        ",\n# NuttX takes off %" PRId64 " us of it.\n%s=%" PRId64 "\n",
        tick_us, us / tick_us * tick_us, knob, us);
    return true;
}

enum landing {
    IRQ,
    KERNEL,
    USER,
    LANDINGS
};

/* Xenomai and EVL have a "gravity" for each place where a timer lands: a total, in ns. */
static bool write_gravity(const struct tare_request *request, const char *const knobs[LANDINGS],
                          struct tare_output *output, struct cli_error *err)
{
    static const char *const metrics[LANDINGS] = {"irq", "kernel", "user"};
    const struct tare_entry *entry = request->entries;
    const int64_t ns[LANDINGS] = {guarded(entry, entry->constants.overhead_ns.irq),
                                  guarded(entry, entry->constants.overhead_ns.kernel),
                                  guarded(entry, entry->constants.overhead_ns.user)};
    FILE *out = tare_output_open(output, NULL);

    if (ns[IRQ] == TARE_UNKNOWN && ns[KERNEL] == TARE_UNKNOWN && ns[USER] == TARE_UNKNOWN)
        return CLI_ERROR(err, CLI_REFUSED, "%s %s has no overhead_ns, which is what %s means",
                         entry->board, entry->clock, knobs[USER]);
    tare_request_describe(request, "#", out);
    if (entry->constants.guard_ns > 0)
        fprintf(out, "# The profile's guard of %" PRId64 " ns is kept back.\n",
                entry->constants.guard_ns);
    fputs("#\n# Each is a total in ns, not an increment.\n", out);
    for (int i = 0; i < LANDINGS; i++) {
        if (ns[i] == TARE_UNKNOWN) {
            fprintf(out, "# Left as it is, for want of overhead_ns.%s: %s\n", metrics[i], knobs[i]);
            continue;
        }
        if (ns[i] < 1)
            return CLI_ERROR(err, CLI_REFUSED,
                             "%s=%" PRId64 " would do nothing: it must be above 0, which selects "
                             "the kernel's default",
                             knobs[i], ns[i]);
        if (!check_range(knobs[i], ns[i], err))
            return false;
        fprintf(out, "%s=%" PRId64 "\n", knobs[i], ns[i]);
    }
    if (ns[KERNEL] == TARE_UNKNOWN && ns[USER] != TARE_UNKNOWN) {
        static const char risk[] = "is 0, kernel threads get the user's value, and may wake early";

        fprintf(out, "# While %s %s.\n", knobs[KERNEL], risk);
        cli_join(&output->notes, "\n", "warning: while %s %s", knobs[KERNEL], risk);
    }
    return true;
}

static bool write_xenomai(const struct tare_request *request, struct tare_output *output,
                          struct cli_error *err)
{
    static const char *const knobs[] = {"CONFIG_XENO_OPT_TIMING_IRQLAT",
                                        "CONFIG_XENO_OPT_TIMING_KSCHEDLAT",
                                        "CONFIG_XENO_OPT_TIMING_SCHEDLAT"};

    return write_gravity(request, knobs, output, err);
}

static bool write_evl(const struct tare_request *request, struct tare_output *output,
                      struct cli_error *err)
{
    static const char *const knobs[] = {"CONFIG_EVL_LATENCY_IRQ", "CONFIG_EVL_LATENCY_KERNEL",
                                        "CONFIG_EVL_LATENCY_USER"};

    return write_gravity(request, knobs, output, err);
}

const struct tare_format tare_format_nuttx = {TARE_FORMAT_TICK, write_nuttx};
const struct tare_format tare_format_xenomai = {0, write_xenomai};
const struct tare_format tare_format_evl = {0, write_evl};
