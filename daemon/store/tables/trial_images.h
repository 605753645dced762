/* The images that trials have left on boards. Failures stick to the connection. */
#ifndef TARE_TRIAL_IMAGES_H
#define TARE_TRIAL_IMAGES_H

#include "sql.h"

/** Call it before a trial may flash its image, which could be any until it is described. */
void tare_trial_image_add(struct tare_db *db, int64_t run, const struct tare_unit *unit);

#endif
