/* The formats that `tare gen` writes, and whether a profile fits each. The client asks before it
 * writes one, and the daemon before it gives a recipe for one. */
#ifndef TARE_FORMATS_H
#define TARE_FORMATS_H

#include "entry.h"

#define TARE_CLOCKS_MAX 8
/** TARE_LEAD_LEARN of tare_precise.h: the firmware finds the lead as it runs. */
#define TARE_LEARNT_LEAD 0xFFFFFFFF

enum tare_conv_rate {
    TARE_CONV_NONE,
    TARE_CONV_NOMINAL,
    TARE_CONV_MEASURED
};

struct tare_bake {
    const struct tare_entry *entries; /* One for each clock, all of one board. */
    size_t count;
    bool lone;             /* Take adjust_lone: see tare_bake_constants(). */
    bool leads_only;       /* Leave out whatever could make a wait early. */
    const char *cover;     /* Which leads, by one of tare_cover_names; NULL for the usual ones. */
    int64_t max_masked_ns; /* Caps the lead of callbacks; 0 if not given. */
    enum tare_conv_rate conv;
    int64_t usec_per_tick; /* NuttX's CONFIG_USEC_PER_TICK; 0 if not given. */
};

/** What a format can do. */
enum tare_format_trait {
    TARE_FORMAT_CLOCKS = 1 << 0, /* Several clocks at once. */
    TARE_FORMAT_ADJUST = 1 << 1, /* Has adjusts and leads, and the options for them. */
    TARE_FORMAT_CONV = 1 << 2,
    TARE_FORMAT_TICK = 1 << 3, /* Reads usec_per_tick. */
    TARE_FORMAT_PAD = 1 << 4,  /* Has pads. Any other format refuses a profile that needs one. */
    TARE_FORMAT_NAMES = TARE_FORMAT_CLOCKS | TARE_FORMAT_ADJUST | TARE_FORMAT_PAD
};

/* X(name, traits, the function of formats.c that says whether a profile fits) */
// clang-format off
#define TARE_FORMATS(X) \
    X(c,       TARE_FORMAT_NAMES | TARE_FORMAT_CONV, fits_names) \
    X(cmake,   TARE_FORMAT_NAMES,                    fits_names) \
    X(make,    TARE_FORMAT_NAMES,                    fits_names) \
    X(json,    TARE_FORMAT_NAMES,                    fits_names) \
    X(riot,    TARE_FORMAT_ADJUST,                   fits_riot) \
    X(nuttx,   TARE_FORMAT_TICK,                     fits_nuttx) \
    X(xenomai, 0,                                    fits_xenomai) \
    X(evl,     0,                                    fits_evl) \
    X(pico,    TARE_FORMAT_ADJUST | TARE_FORMAT_PAD, fits_pico)
// clang-format on

/** Fails with TARE_BAD_INPUT for no such format, or an option that it lacks; else with TARE_UNFIT.
 */
bool tare_format_fits(const char *name, const struct tare_bake *request, struct tare_error *err);

/** The cover that the request names, if the entry has it; else the usual one. */
enum tare_cover tare_bake_cover(const struct tare_bake *request, const struct tare_entry *entry);
/** The constants that the request asks for. A lead that was not measured is to be learnt; any other
 *  is 0, which changes no wait. */
struct tare_constants tare_bake_constants(const struct tare_bake *request,
                                          const struct tare_entry *entry);
/** Whether the request wants a name for that constant. */
bool tare_bake_names(const struct tare_bake *request, const struct tare_constant *row);
/** Whether the application must add a pad to its requests. */
bool tare_bake_has_pad(const struct tare_bake *request, const struct tare_entry *entry);

#define TARE_NUTTX_KNOB "CONFIG_TIMER_ADJUST_USEC"
#define TARE_PICO_KNOB "PICO_TIME_SLEEP_OVERHEAD_ADJUST_US"
int64_t tare_nuttx_usec_per_tick(const struct tare_bake *request);

/** Xenomai and EVL have a "gravity" for each place where a timer lands: a total, in ns. */
enum {
    TARE_GRAVITY_IRQ,
    TARE_GRAVITY_KERNEL,
    TARE_GRAVITY_USER,
    TARE_GRAVITIES
};
extern const char *const tare_xenomai_knobs[TARE_GRAVITIES], *const tare_evl_knobs[TARE_GRAVITIES];
/** The wait whose adjusts and ceiling bound a gravity. */
enum tare_metric tare_gravity_wait(const struct tare_constants *constants, int which);
/** That overhead less the guard, within the adjusts. May be TARE_UNMEASURED. */
int64_t tare_gravity_ns(const struct tare_constants *constants, int which);

#endif
