/* Puts an ELF image into a simulated chip. */
#ifndef SIM_IMAGE_H
#define SIM_IMAGE_H

#include <sim_avr.h>

/** Returns what is wrong with the image, or NULL. */
const char *image_load(avr_t *avr, const char *path);

#endif
