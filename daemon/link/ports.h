/* The serial ports of this machine. These calls block. Only tare_tty_open() opens one. */
#ifndef TARE_PORTS_H
#define TARE_PORTS_H

#include <limits.h>
#include <stddef.h>

#include "address.h"

#define TARE_HOLDER_SIZE 128

struct tare_port {
    char path[256];
    char link[320]; /* usb: if that matches this port alone, else serial:. */
    char description[256];
    char busy_by[TARE_HOLDER_SIZE]; /* Empty if no holder can be seen. */
    bool is_usb;
    struct tare_usb_id usb;
};

/** Lists the ports by path. The caller frees *ports. */
enum tare_status tare_ports_list(struct tare_port **ports, size_t *count, struct tare_error *err);

/** Finds the one port with this id. Fails with TARE_ERR_LINK if there is none, and with
 *  TARE_ERR_CONFLICT if there are several. */
enum tare_status tare_ports_find(const struct tare_usb_id *id, struct tare_port *port,
                                 struct tare_error *err);

/* Who else is using a serial port. */

/** Names a process, as "picocom (pid 412)", that has a lock on the port or a UUCP lock file for
 *  it, or that has it open where we may look. Blocks, and never opens the port. */
bool tare_holder_find(const char *path, char who[TARE_HOLDER_SIZE]);

/** Takes a path without symbolic links. */
bool tare_is_pty(const char *device);
/** The first line of a file, such as one of /proc or /sys, without its end. */
bool tare_read_line(const char *path, char *line, size_t size);

/* Finding, opening and locking a serial port. These calls block. */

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
