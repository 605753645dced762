/* Who else has a device open. These calls block, and never open the device. */
#ifndef TARE_HOLDER_H
#define TARE_HOLDER_H

#include <stdbool.h>
#include <stddef.h>

/** Names a process that holds a lock on the device, as "picocom (pid 412)". */
bool tare_holder_locking(const char *path, char *who, size_t size);

/** Names another process that has the device open, among those that we may look into. */
bool tare_holder_opening(const char *path, char *who, size_t size);

#endif
