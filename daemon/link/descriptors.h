/* Shares out the limit on open files, so that connections and runs cannot starve each other. */
#ifndef TARE_DESCRIPTORS_H
#define TARE_DESCRIPTORS_H

#include <stdbool.h>

/** Raises the limit as far as is useful and allowed. */
void tare_descriptors_raise_limit(unsigned max_connections);

/** How many connections each listener may have, and how many runs may be under way. */
unsigned tare_descriptors_for_connections(void);
unsigned tare_descriptors_for_runs(void);

/** Whether a link or a hook could be opened now. The shares do not promise that: the limit may
 *  have been lowered since, or the whole machine may be short. */
bool tare_descriptors_available(void);

#endif
