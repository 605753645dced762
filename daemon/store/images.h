/* Uploaded firmware images. Each is a file in the state folder's images/, until its run ends.
 * These calls block. */
#ifndef TARE_IMAGES_H
#define TARE_IMAGES_H

#include "store.h"

/** Makes an empty file, whose entry is on disk, and gives its absolute path. Of `name`, only a
 *  known extension is used: flashing tools tell the format by it. The caller closes *file. */
enum tare_status tare_image_create(const char *folder, const char *name,
                                   char path[TARE_COMMAND_SIZE], int *file, struct tare_error *err);

/** For start-up: removes the files that no queued or running run needs. */
void tare_db_images_sweep(struct tare_db *db, const char *folder);

#endif
