/* Kconfig fragments for kernels that fire their timers early by a fixed overhead. Each knob
 * takes its own metric less the guard, rounded down. */
#include <inttypes.h>

#include "format.h"

bool tare_write_nuttx(const struct tare_bake *request, struct tare_output *output,
                      struct tare_error *err)
{
    const int64_t us = request->entries->constants.alarm_ns / 1000;
    const int64_t tick_us = tare_nuttx_usec_per_tick(request);
    FILE *out = tare_output_open(output, NULL);

    tare_bake_describe(request, "#", out);
    fprintf(
        out,
        "#\n# Works only with SCHED_TICKLESS and without HRTIMER. With USEC_PER_TICK at %" PRId64
        ",\n# NuttX takes off %" PRId64 " us of it.\n" TARE_NUTTX_KNOB "=%" PRId64 "\n",
        tick_us, us / tick_us * tick_us, us);
    return true;
}

static bool write_gravities(const struct tare_bake *request,
                            const char *const knobs[TARE_GRAVITIES], struct tare_output *output)
{
    const struct tare_constants *constants = &request->entries->constants;
    FILE *out = tare_output_open(output, NULL);

    tare_bake_describe(request, "#", out);
    if (constants->guard_ns > 0)
        fprintf(out, "# The profile's guard of %" PRId64 " ns is kept back.\n",
                constants->guard_ns);
    fputs("#\n# Each is a total in ns, not an increment.\n", out);
    for (int i = 0; i < TARE_GRAVITIES; i++) {
        if (tare_gravity_ns(constants, i) == TARE_UNKNOWN)
            fprintf(out, "# Left as it is, for want of overhead_ns.%s: %s\n",
                    tare_metric_names[TARE_METRIC_IRQ + i], knobs[i]);
        else
            fprintf(out, "%s=%" PRId64 "\n", knobs[i], tare_gravity_ns(constants, i));
    }
    if (constants->overhead_ns.kernel == TARE_UNKNOWN &&
        constants->overhead_ns.user != TARE_UNKNOWN)
        fputs("# Kernel threads were not measured. Theirs is a lower bound: at 0 they would get\n"
              "# the user's value, and wake early.\n",
              out);
    return true;
}

bool tare_write_xenomai(const struct tare_bake *request, struct tare_output *output,
                        struct tare_error *err)
{
    return write_gravities(request, tare_xenomai_knobs, output);
}

bool tare_write_evl(const struct tare_bake *request, struct tare_output *output,
                    struct tare_error *err)
{
    return write_gravities(request, tare_evl_knobs, output);
}
