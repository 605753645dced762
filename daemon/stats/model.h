/* How a timer's lateness depends on the request, as a few figures. */
#ifndef TARE_MODEL_H
#define TARE_MODEL_H

#include "series.h"

/** A part that the samples do not show is TARE_UNMEASURED. */
struct tare_model {
    bool fitted;               /* False: no model at all. */
    bool good;                 /* False: it explains the samples badly. */
    int64_t fixed_ns;          /* Best-case overhead of a long wait. */
    int64_t floor_ns;          /* The shortest wait really delivered, if short ones were tried. */
    int64_t granularity_ns;    /* Requests are rounded to a multiple of this. */
    int64_t proportional_ppm;  /* A share of the request comes on top... */
    int64_t cap_ns;            /* ...up to this much. */
    int64_t spin_threshold_ns; /* Shorter requests take another path... */
    int64_t spin_fixed_ns;     /* ...with this overhead. */
    int64_t residual_ns;       /* Typical distance of the samples from the model. */
};

#define TARE_NO_MODEL                                                                        \
    ((struct tare_model){false, false, TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED,    \
                         TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED, \
                         TARE_UNMEASURED})

/** Fits samples taken with no adjustment. noise_ns is the resolution they were read with.
 *  Fails with TARE_ERR_NO_DATA when they cover too few requests. */
enum tare_status tare_model_fit(const struct tare_sample *samples, size_t count, int64_t noise_ns,
                                struct tare_model *model);

#endif
