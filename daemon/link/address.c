#include "address.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HOST_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"

/* Each parser returns NULL, or what is wrong. */
typedef const char *parser(const char *text, struct tare_address *address);

static bool parse_number(const char *text, size_t length, int base, long most, long *value)
{
    if (length == 0 || length > 5 ||
        strspn(text, base == 16 ? DIGITS "abcdefABCDEF" : DIGITS) != length)
        return false;
    *value = strtol(text, NULL, base);
    return *value <= most;
}

static const char *parse_serial(const char *text, struct tare_address *address)
{
    if (text[0] != '/')
        return "the path must be absolute, as in serial:/dev/ttyACM0";
    TARE_TEXT_SET(address->target, text);
    return NULL;
}

static const char *parse_usb(const char *text, struct tare_address *address)
{
    static const char form[] = "write usb:VID:PID[:SERIAL[:INTERFACE]], with the ids in hex";
    long vendor, product, interface = -1;
    size_t length = strcspn(text, ":");
    if (!parse_number(text, length, 16, UINT16_MAX, &vendor) || !text[length])
        return form;
    text += length + 1;
    length = strcspn(text, ":");
    if (!parse_number(text, length, 16, UINT16_MAX, &product))
        return form;
    text += length + (text[length] != '\0');

    /* A serial number may hold colons (an ESP32's is its MAC address), so the last one splits. */
    const char *colon = strrchr(text, ':');
    length = colon ? (size_t)(colon - text) : strlen(text);
    if (colon && colon[1] && !parse_number(colon + 1, strlen(colon + 1), 10, 255, &interface))
        return "the interface is a number up to 255; end with ':' if the serial number has colons";
    if (length >= sizeof(address->usb.serial))
        return "the serial number is too long";
    address->usb = (struct tare_usb_id){vendor, product, .interface = interface};
    memcpy(address->usb.serial, text, length);
    return NULL;
}

static const char *parse_network(const char *text, struct tare_address *address)
{
    const char *colon = strrchr(text, ':');
    long port;
    if (!colon || !parse_number(colon + 1, strlen(colon + 1), 10, UINT16_MAX, &port) || port == 0)
        return "it must end in HOST:PORT, with a port from 1 to 65535";
    size_t length = colon - text;
    bool bracketed = text[0] == '[' && colon[-1] == ']';
    if (bracketed) {
        text++;
        length -= 2;
    }
    if (length == 0 || length > 255 ||
        strspn(text, bracketed ? HOST_CHARACTERS ":%" : HOST_CHARACTERS) != length)
        return "the host must be a name, an IPv4 address, or an IPv6 address in brackets";
    memcpy(address->target, text, length);
    address->port = port;
    return NULL;
}

static const char *parse_exec(const char *text, struct tare_address *address)
{
    if (text[strspn(text, " ")] == '\0')
        return "the command is missing";
    TARE_TEXT_SET(address->target, text);
    return NULL;
}

static const struct {
    const char *prefix;
    parser *parse;
} schemes[] = {
    [TARE_SCHEME_SERIAL] = {"serial:", parse_serial},
    [TARE_SCHEME_USB] = {"usb:", parse_usb},
    [TARE_SCHEME_TCP] = {"tcp:", parse_network},
    [TARE_SCHEME_RFC2217] = {"rfc2217:", parse_network},
    [TARE_SCHEME_EXEC] = {"exec:", parse_exec},
};

static int find_scheme(const char *text)
{
    for (size_t i = 0; i < TARE_COUNT(schemes); i++)
        if (strncmp(text, schemes[i].prefix, strlen(schemes[i].prefix)) == 0)
            return (int)i;
    return -1;
}

bool tare_address_has_scheme(const char *text)
{
    return find_scheme(text) >= 0;
}

static const char *parse(const char *text, struct tare_address *address)
{
    char clean[TARE_ADDRESS_SIZE];
    if (!TARE_TEXT_SET(clean, text))
        return "it is too long";
    if (strcmp(clean, text) != 0)
        return "it must be one line of UTF-8, without control characters";
    int scheme = find_scheme(text);
    if (scheme >= 0) {
        *address = (struct tare_address){.scheme = scheme};
        return schemes[scheme].parse(text + strlen(schemes[scheme].prefix), address);
    }
    if (text[0] == '/')
        return "put serial: before the path";
    return "use serial:PATH, usb:VID:PID[:SERIAL[:INTERFACE]], tcp:HOST:PORT, rfc2217:HOST:PORT "
           "or exec:COMMAND";
}

enum tare_status tare_address_parse(const char *text, struct tare_address *address,
                                    struct tare_error *err)
{
    const char *problem = parse(text, address);
    if (problem)
        return tare_fail(err, TARE_ERR_INVALID, "\"%.120s\" is not a link: %s", text, problem);
    return TARE_OK;
}

bool tare_scheme_has_baud(enum tare_scheme scheme)
{
    return scheme != TARE_SCHEME_TCP && scheme != TARE_SCHEME_EXEC;
}
