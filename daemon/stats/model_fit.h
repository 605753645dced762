/* The search behind a model: the simplest formula that explains a sweep. Times are in ns. */
#ifndef TARE_MODEL_FIT_H
#define TARE_MODEL_FIT_H

#include <stdbool.h>
#include <stddef.h>

/** The samples of one request, less their outliers. */
struct tare_knot {
    double request, least, late; /* `late` is their mean. */
    double scatter;              /* Of one sample. */
    double error;                /* Of `late`. */
    bool spaced;                 /* Not a close neighbour of the last spaced one. */
};

struct tare_sweep {
    struct tare_knot *knots; /* By rising request. */
    size_t count;
    double resolution;
};

/** A request r is delivered after the greater of `floor` and
 *      r + spin_fixed                              if r < threshold, else
 *      R + fixed + min(share * (R - grain), cap)   where R is r, rounded to a multiple of `grain`.
 *  The share of the first grain is in `fixed`, so that each can be fitted without moving the other.
 *  A part that the fit lacks is 0. */
struct tare_fit {
    double fixed, floor, share, cap, threshold, spin_fixed;
    double grain;
    double cut; /* 0: rounds up. Else it truncates by up to this, which is counted into `fixed`. */
};

enum tare_path {
    TARE_ON_FLOOR,
    TARE_SPINNING,
    TARE_BELOW_CAP, /* Or there is none. */
    TARE_CAPPED
};

/** The typical lateness of a request, and the part of the fit that decides it. */
double tare_fit_late(const struct tare_fit *fit, double request, enum tare_path *path);

struct tare_fit tare_fit_find(const struct tare_sweep *sweep);

#endif
