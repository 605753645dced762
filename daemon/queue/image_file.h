/* Reads the label of the image that a run flashes. */
#ifndef TARE_IMAGE_FILE_H
#define TARE_IMAGE_FILE_H

#include "image_label.h"

/** Blocks. Leaves the label alone if the path is no regular file that can be read, which is for
 *  the flash hook to judge. */
void tare_image_file_read(const char *path, struct tare_image_label *label);

#endif
