/* A logic capture, held against the marker-mode run that it recorded. */
#ifndef TARE_PAIRING_H
#define TARE_PAIRING_H

#include "catalog.h"
#include "import.h"

/** Starts zeroed. Its owner frees the series. */
struct tare_pairing {
    struct tare_profile result; /* The marker run's. */
    struct tare_profile stored; /* What that run checked. */
    bool has_stored;
    struct tare_series_list series;
};

/** Fails unless the run is a marker-mode run that fits the options, and still has its samples. */
enum tare_status tare_pairing_load(struct tare_pairing *pairing, struct tare_db *db, int64_t run,
                                   const struct tare_import_options *options,
                                   struct tare_error *err);
enum tare_status tare_pairing_apply(const struct tare_pairing *pairing,
                                    const struct tare_report *report, struct tare_outcome *outcome,
                                    struct tare_error *err);

#endif
