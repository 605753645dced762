#include "formats.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define KNOB_MAX ((int64_t)INT32_MAX) /* Kconfig's int. */
#define NUTTX_USEC_PER_TICK 100       /* Its default in a tickless build. */

const char *const tare_xenomai_knobs[] = {"CONFIG_XENO_OPT_TIMING_IRQLAT",
                                          "CONFIG_XENO_OPT_TIMING_KSCHEDLAT",
                                          "CONFIG_XENO_OPT_TIMING_SCHEDLAT"};
const char *const tare_evl_knobs[] = {"CONFIG_EVL_LATENCY_IRQ", "CONFIG_EVL_LATENCY_KERNEL",
                                      "CONFIG_EVL_LATENCY_USER"};

enum tare_cover tare_bake_cover(const struct tare_bake *request, const struct tare_entry *entry)
{
    const int cover = request->cover ? TARE_NAME_INDEX(tare_cover_names, request->cover) : -1;
    return cover < 0 || !tare_waits_known(entry->constants.covers[cover].lead)
               ? tare_usual_cover(&entry->constants)
               : (enum tare_cover)cover;
}

bool tare_bake_names(const struct tare_bake *request, const struct tare_constant *row)
{
    return row->macro &&
           (!request->leads_only || row->kind == TARE_KIND_LEAD || row->kind == TARE_KIND_CLOCK);
}

bool tare_bake_has_pad(const struct tare_bake *request, const struct tare_entry *entry)
{
    return !request->leads_only && tare_constants_have_pad(&entry->constants);
}

struct tare_constants tare_bake_constants(const struct tare_bake *request,
                                          const struct tare_entry *entry)
{
    struct tare_constants constants = entry->constants;
    const struct tare_leads leads = constants.covers[tare_bake_cover(request, entry)];
    if (tare_waits_known(leads.lead))
        constants.covers[TARE_USUAL_COVER] = leads;
    if (request->lone)
        constants.adjust = tare_constants_lone(&constants);
    TARE_EACH_CONSTANT (row)
        if (row->unit == TARE_IN_TICKS && tare_constant_get(row, &constants) == TARE_UNMEASURED)
            tare_constant_set(row, &constants, row->kind == TARE_KIND_LEAD ? TARE_LEARNT_LEAD : 0);
    if (request->max_masked_ns) /* Callbacks' leads are of precise waits, so in µs. */
        constants.TARE_LEAD(TARE_SET) =
            tare_lesser(constants.TARE_LEAD(TARE_SET), request->max_masked_ns / 1000);
    return constants;
}

/* Refuses a profile that has no constants, and any too large. */
static bool fits_fields(const struct tare_bake *request, const struct tare_entry *entry,
                        int64_t adjust_max, struct tare_error *err)
{
    const struct tare_constants constants = tare_bake_constants(request, entry);
    if (!request->leads_only &&
        !tare_adjusts_known(request->lone ? tare_constants_lone(&entry->constants)
                                          : entry->constants.adjust))
        return TARE_FALSE(
            err, TARE_UNFIT,
            "%s %s has no set or sleep constant, as no timer service was measured; "
            "the formats xenomai and evl take its overheads, and --leads-only its leads",
            entry->board, entry->clock);
    TARE_EACH_CONSTANT (row) {
        const int64_t value = tare_constant_get(row, &constants);
        const int64_t max = row->kind == TARE_KIND_ADJUST ? adjust_max : UINT32_MAX;
        if (row->unit == TARE_IN_TICKS && tare_bake_names(request, row) &&
            (value < 0 || value > max))
            return TARE_FALSE(err, TARE_UNFIT,
                              "%s %s: the constant %s of %" PRId64 " would overflow its field, "
                              "which holds 0 to %" PRId64,
                              entry->board, entry->clock, row->path, value, max);
    }
    return true;
}

static bool fits_names(const struct tare_bake *request, const struct tare_entry *entry,
                       struct tare_error *err)
{
    return fits_fields(request, entry, UINT32_MAX, err);
}

static bool fits_riot(const struct tare_bake *request, const struct tare_entry *entry,
                      struct tare_error *err)
{
    if (strcmp(entry->clock, "usec") != 0)
        return TARE_FALSE(err, TARE_UNFIT,
                          "RIOT takes constants for the clock usec alone, not for %s; --format c "
                          "gives them to the application, to take off itself",
                          entry->clock);
    if (entry->constants.clock_hz != TARE_UNMEASURED && entry->constants.clock_hz != 1000000)
        return TARE_FALSE(err, TARE_UNFIT,
                          "%s usec counts at %" PRId64 " Hz, so it is not ZTIMER_USEC",
                          entry->board, entry->constants.clock_hz);
    return fits_fields(request, entry, UINT16_MAX, err);
}

/* Only the Pico port's precise sleep wakes as the SDK's does, so only its lead means the same. */
static bool fits_pico(const struct tare_bake *request, const struct tare_entry *entry,
                      struct tare_error *err)
{
    if (!tare_build_runs_on(&entry->build, "pico-sdk") || strcmp(entry->clock, "usec") != 0 ||
        entry->constants.TARE_LEAD(TARE_SLEEP) <= 0 || !entry->constants.leads_tried)
        return TARE_FALSE(err, TARE_UNFIT,
                          "%s is how long the SDK takes to wake from a sleep, and that was not "
                          "measured for %s %s: calibrate a probe that links Tare::port_pico",
                          TARE_PICO_KNOB, entry->board, entry->clock);
    return fits_names(request, entry, err);
}

static bool fits_knob(const char *knob, int64_t value, struct tare_error *err)
{
    return value <= KNOB_MAX ||
           TARE_FALSE(err, TARE_UNFIT, "%s=%" PRId64 " would overflow: it holds at most %" PRId64,
                      knob, value, KNOB_MAX);
}

int64_t tare_nuttx_usec_per_tick(const struct tare_bake *request)
{
    const char *fact = tare_build_get(&request->entries->build, "usec_per_tick");
    const int64_t stated = fact ? strtoll(fact, NULL, 10) : 0;
    if (request->usec_per_tick)
        return request->usec_per_tick;
    return stated > 0 ? stated : NUTTX_USEC_PER_TICK;
}

/* The knob moves only the hardware's alarm. The handler reads the clock again, and if that is too
 * soon it takes a second interrupt: so any larger overhead makes timers later, not sooner. */
static bool fits_nuttx(const struct tare_bake *request, const struct tare_entry *entry,
                       struct tare_error *err)
{
    const int64_t us = entry->constants.alarm_ns / 1000,
                  tick_us = tare_nuttx_usec_per_tick(request);
    if (entry->constants.alarm_ns == TARE_UNMEASURED)
        return TARE_FALSE(
            err, TARE_UNFIT,
            "%s means the time from the alarm to the handler's reading of the clock, "
            "and %s %s has no alarm_ns; a timer's whole overhead is larger, and would "
            "cost a second interrupt. tare's NuttX probe measures it in a build with "
            "SCHED_TICKLESS_ALARM, without HRTIMER, and with TIMER_ADJUST_USEC at 0",
            TARE_NUTTX_KNOB, entry->board, entry->clock);
    if (us < tick_us)
        return TARE_FALSE(err, TARE_UNFIT,
                          "%s=%" PRId64 " would do nothing: NuttX takes off whole ticks of %" PRId64
                          " us, so it needs a smaller CONFIG_USEC_PER_TICK (--usec-per-tick)",
                          TARE_NUTTX_KNOB, us, tick_us);
    return fits_knob(TARE_NUTTX_KNOB, us, err);
}

/* A profile without an overhead for interrupts ran its callbacks in a kernel thread. */
enum tare_metric tare_gravity_wait(const struct tare_constants *constants, int which)
{
    const bool has_irq = constants->overhead_ns.irq != TARE_UNMEASURED;
    return which == TARE_GRAVITY_USER || (which == TARE_GRAVITY_KERNEL && has_irq) ? TARE_SLEEP
                                                                                   : TARE_SET;
}

/* An overhead less the guard is finer than the adjusts, which are whole units of the clock. If it
 * is a unit or more above them, then they were lowered for a reason, and it follows them. */
static int64_t guarded_ns(const struct tare_constants *constants, int which)
{
    const int64_t overheads_ns[TARE_GRAVITIES] = {
        constants->overhead_ns.irq, constants->overhead_ns.kernel, constants->overhead_ns.user};
    if (overheads_ns[which] == TARE_UNMEASURED)
        return TARE_UNMEASURED;
    const int64_t ns = overheads_ns[which] - tare_greater(constants->guard_ns, 0);
    const enum tare_metric wait = tare_gravity_wait(constants, which);
    if (constants->adjust.parts[wait] == TARE_UNMEASURED || constants->clock_hz <= 0)
        return ns;
    const double units = (double)tare_adjust_total(constants->adjust, wait, false);
    const double hz = (double)constants->clock_hz;
    return (double)ns < (units + 1) * 1e9 / hz ? ns : (int64_t)fmax(0, units * 1e9 / hz);
}

int64_t tare_gravity_ns(const struct tare_constants *constants, int which)
{
    /* A kernel whose threads have no gravity gives them the user's, which would wake them early.
     * No thread runs sooner than an interrupt does, and 1 ns is the least that is not "none". */
    if (which == TARE_GRAVITY_KERNEL && constants->overhead_ns.kernel == TARE_UNMEASURED &&
        constants->overhead_ns.user != TARE_UNMEASURED)
        return tare_greater(1, guarded_ns(constants, TARE_GRAVITY_IRQ));
    return guarded_ns(constants, which);
}

static bool fits_gravities(const struct tare_entry *entry, const char *const knobs[TARE_GRAVITIES],
                           struct tare_error *err)
{
    bool any = false;
    for (int i = 0; i < TARE_GRAVITIES; i++) {
        const int64_t ns = tare_gravity_ns(&entry->constants, i);
        if (ns == TARE_UNMEASURED)
            continue;
        if (ns < 1)
            return TARE_FALSE(err, TARE_UNFIT,
                              "%s=%" PRId64 " would do nothing: it must be above 0, which selects "
                              "the kernel's default",
                              knobs[i], ns);
        if (!fits_knob(knobs[i], ns, err))
            return false;
        any = true;
    }
    return any || TARE_FALSE(err, TARE_UNFIT, "%s %s has no overhead_ns, which is what %s means",
                             entry->board, entry->clock, knobs[TARE_GRAVITY_USER]);
}

static bool fits_xenomai(const struct tare_bake *request, const struct tare_entry *entry,
                         struct tare_error *err)
{
    return fits_gravities(entry, tare_xenomai_knobs, err);
}

static bool fits_evl(const struct tare_bake *request, const struct tare_entry *entry,
                     struct tare_error *err)
{
    return fits_gravities(entry, tare_evl_knobs, err);
}

#define ROW(name, traits, fits) {#name, traits, fits},
static const struct format {
    const char *name;
    unsigned traits;
    bool (*fits)(const struct tare_bake *request, const struct tare_entry *entry,
                 struct tare_error *err);
} formats[] = {TARE_FORMATS(ROW){0}};

bool tare_format_fits(const char *name, const struct tare_bake *request, struct tare_error *err)
{
    const struct {
        bool asked;
        unsigned trait;
        const char *option;
    } needs[] = {
        {request->count > 1, TARE_FORMAT_CLOCKS, "second --clock"},
        {request->lone, TARE_FORMAT_ADJUST, "--lone"},
        {request->leads_only, TARE_FORMAT_ADJUST, "--leads-only"},
        {request->cover != NULL, TARE_FORMAT_ADJUST, "--cover"},
        {request->max_masked_ns != 0, TARE_FORMAT_ADJUST, "--max-masked"},
        {request->entries->uncalibrated, TARE_FORMAT_ADJUST, "--uncalibrated"},
        {request->conv != TARE_CONV_NONE, TARE_FORMAT_CONV, "--conv"},
        {request->usec_per_tick != 0, TARE_FORMAT_TICK, "--usec-per-tick"},
    };
    const struct format *format = formats;
    while (format->name && strcmp(format->name, name) != 0)
        format++;
    if (!format->name)
        return TARE_FALSE(err, TARE_BAD_INPUT, "there is no format '%.40s'", name);
    for (size_t i = 0; i < TARE_COUNT(needs); i++)
        if (needs[i].asked && !(format->traits & needs[i].trait))
            return TARE_FALSE(err, TARE_BAD_INPUT, "the format %s takes no %s", name,
                              needs[i].option);
    for (const struct tare_entry *entry = request->entries;
         entry < request->entries + request->count; entry++) {
        if (tare_bake_has_pad(request, entry) && !(format->traits & TARE_FORMAT_PAD))
            return TARE_FALSE(err, TARE_UNFIT,
                              "%s %s fires early unless a pad is added to each request, which the "
                              "format %s cannot do; --format c gives the pad to the application",
                              entry->board, entry->clock, name);
        if (!format->fits(request, entry, err))
            return false;
    }
    return true;
}
