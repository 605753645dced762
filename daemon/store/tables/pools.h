/* The latest calibration of each unit, and the profile that they make together. Failures stick to
 * the connection. */
#ifndef TARE_POOLS_H
#define TARE_POOLS_H

#include "sql.h"

/** Makes result number `id` its unit's part of the pool. False if the unit has a later one. */
bool tare_pool_join(struct tare_db *db, int64_t id, const struct tare_profile *result);
/** Replaces *line by the pool of its status, and with `lower` keeps that under the ceiling. False
 *  if the pool is empty. */
bool tare_pool_load(struct tare_db *db, struct tare_profile *line, bool lower);

#endif
