/* What a firmware image says that it is, so that a run can check that the board runs it. */
#ifndef TARE_IMAGE_LABEL_H
#define TARE_IMAGE_LABEL_H

#include "facts.h"
#include "status.h"

/** Starts zeroed, as the label of an image that says nothing. */
struct tare_image_label {
    struct tare_build build; /* The facts that are compiled into a probe. */
    char riot_banner[128];   /* From "This is RIOT!" to the end of its line. */
};

/** Takes Intel HEX, or any format that holds the firmware's bytes as they are: ELF, a binary.
 *  Changes the bytes, and needs a NUL after them. */
void tare_image_label_read(struct tare_image_label *label, char *bytes, size_t size);

/** Each fails with TARE_ERR_BOARD if the board says other than the image. */
enum tare_status tare_image_check_build(const struct tare_image_label *label,
                                        const struct tare_build *build, struct tare_error *err);
enum tare_status tare_image_check_console(const struct tare_image_label *label, const char *console,
                                          size_t size, struct tare_error *err);

#endif
