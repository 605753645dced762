/* Whole copies of the database. These calls block. */
#ifndef TARE_BACKUP_H
#define TARE_BACKUP_H

#include <stdint.h>

#include "status.h"

/** Copies the database of a state folder, in use or not, to a new file. The file appears whole or
 *  not at all. Fails with TARE_ERR_CONFLICT if it exists. A damaged profile is not copied. */
enum tare_status tare_backup_make(const char *folder, const char *path, int64_t *size,
                                  struct tare_error *err);

/** Checks a backup and makes it the database of a state folder. The database before it is kept
 *  beside it, under another name. Fails with TARE_ERR_BUSY if a daemon is using the folder. */
enum tare_status tare_backup_restore(const char *folder, const char *path, struct tare_error *err);

/** Removes the partial copies that a killed backup or restore has left. Hold the folder's lock. */
void tare_backup_sweep(const char *folder);

#endif
