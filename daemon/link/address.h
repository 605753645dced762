/* The text of a link, such as "usb:2341:0042", taken apart. Pure. */
#ifndef TARE_ADDRESS_H
#define TARE_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>

#include "status.h"

/** Room for the text of a link, with its terminator. */
#define TARE_ADDRESS_SIZE 4096

enum tare_scheme {
    TARE_SCHEME_SERIAL,
    TARE_SCHEME_USB,
    TARE_SCHEME_TCP,
    TARE_SCHEME_RFC2217,
    TARE_SCHEME_EXEC
};

struct tare_usb_id {
    uint16_t vendor, product;
    char serial[256]; /* Empty for any. */
    int interface;    /* -1 for any. */
};

struct tare_address {
    enum tare_scheme scheme;
    char target[TARE_ADDRESS_SIZE]; /* The path, the host or the command. */
    uint16_t port;
    struct tare_usb_id usb;
};

/** Checks the form alone: the device need not be there. Fails with TARE_ERR_INVALID. */
enum tare_status tare_address_parse(const char *text, struct tare_address *address,
                                    struct tare_error *err);

/** Whether the text starts as a link does, whatever follows. */
bool tare_address_has_scheme(const char *text);

/** Whether the daemon sets the line's rate on such a link. */
bool tare_scheme_has_baud(enum tare_scheme scheme);

#endif
