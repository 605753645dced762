/* Puts firmware into a simulated chip. */
#ifndef SIM_IMAGE_H
#define SIM_IMAGE_H

#include <sim_avr.h>

/** Returns what is wrong with the image, or NULL. */
const char *image_load(avr_t *avr, const char *path);
/** Loads an Intel HEX file, and makes the chip start at its first address after every reset, as
 *  the BOOTRST fuse does. Returns what is wrong with the file, or NULL. */
const char *image_load_bootloader(avr_t *avr, const char *path);

#endif
