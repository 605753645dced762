/* Finding, opening and locking a serial port. These calls block. */
#ifndef TARE_TTY_H
#define TARE_TTY_H

#include <limits.h>

#include "address.h"

/** Finds the device that a serial: or usb: link means at this moment, without opening it. Fails
 *  with TARE_ERR_LINK if it is absent, and with TARE_ERR_BUSY, naming the holder, if it is taken.
 *  `path` is empty unless the device was found. */
enum tare_status tare_tty_find(const struct tare_address *address, char path[PATH_MAX],
                               struct tare_error *err);

/** Opens and locks the device, and sets it to raw 8N1 without flow control. Closing drops DTR. */
enum tare_status tare_tty_open(const char *path, uint32_t baud, int *fd, struct tare_error *err);

/** Unlocks and closes it, dropping what was not sent. */
void tare_tty_close(int fd);

#endif
