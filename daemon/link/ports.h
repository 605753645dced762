/* The serial ports of this machine. Nothing here opens one. These calls block. */
#ifndef TARE_PORTS_H
#define TARE_PORTS_H

#include <stddef.h>

#include "address.h"
#include "holder.h"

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

#endif
