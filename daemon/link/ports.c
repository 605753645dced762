#include "ports.h"

#include <dirent.h>
#include <errno.h>
#include <libserialport.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CLASS "/sys/class/tty"

/* -1 if the port has no such attribute. */
static int read_attribute(const char *port, const char *attribute, int base)
{
    char path[512], digits[16];
    snprintf(path, sizeof(path), CLASS "/%s/%s", port, attribute);
    return tare_read_line(path, digits, sizeof(digits)) ? (int)strtol(digits, NULL, base) : -1;
}

/* An ACM port's device is the interface itself; that of a usb-serial port lies one level below. */
static int read_interface(const char *port)
{
    int interface = read_attribute(port, "device/bInterfaceNumber", 16);
    return interface >= 0 ? interface : read_attribute(port, "device/../bInterfaceNumber", 16);
}

/* Virtual terminals have no device, and an absent UART has the type 0. */
static bool has_hardware(const char *port)
{
    char path[512];
    struct stat link;
    snprintf(path, sizeof(path), CLASS "/%s/device", port);
    return lstat(path, &link) == 0 && read_attribute(port, "type", 10) != 0;
}

static bool describe(const char *name, struct tare_port *port)
{
    struct sp_port *found;
    snprintf(port->path, sizeof(port->path), "/dev/%.200s", name);
    if (!has_hardware(name) || sp_get_port_by_name(port->path, &found) != SP_OK)
        return false;
    const char *description = sp_get_port_description(found);
    TARE_TEXT_SET(port->description, description ? description : "");
    int vendor, product;
    port->is_usb = sp_get_port_usb_vid_pid(found, &vendor, &product) == SP_OK;
    if (port->is_usb) {
        const char *serial = sp_get_port_usb_serial(found);
        port->usb = (struct tare_usb_id){vendor, product, .interface = read_interface(name)};
        TARE_TEXT_SET(port->usb.serial, serial ? serial : "");
    }
    sp_free_port(found);
    return true;
}

/* Not sp_list_ports: that opens each built-in UART, and so pulses the DTR of whatever is on it.
 * Returns NULL on failure. */
static struct tare_port *scan(size_t *count, struct tare_error *err)
{
    struct dirent **names;
    int total = scandir(CLASS, &names, NULL, versionsort);
    if (total < 0) {
        tare_fail(err, TARE_ERR_SYSTEM, "cannot list " CLASS ": %s", strerror(errno));
        return NULL;
    }
    struct tare_port *ports = calloc((size_t)total + 1, sizeof(*ports));
    *count = 0;
    for (int i = 0; i < total; i++) {
        if (ports && describe(names[i]->d_name, &ports[*count]))
            ++*count;
        free(names[i]);
    }
    free(names);
    if (!ports)
        tare_fail_memory(err);
    return ports;
}

static bool matches(const struct tare_port *port, const struct tare_usb_id *id)
{
    return port->is_usb && port->usb.vendor == id->vendor && port->usb.product == id->product &&
           (!id->serial[0] || strcmp(port->usb.serial, id->serial) == 0) &&
           (id->interface < 0 || port->usb.interface == id->interface);
}

static size_t count_matches(const struct tare_port *ports, size_t count,
                            const struct tare_usb_id *id)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += matches(&ports[i], id);
    return found;
}

static void write_usb_link(const struct tare_usb_id *id, char *link, size_t size)
{
    int used = snprintf(link, size, "usb:%04x:%04x", id->vendor, id->product);
    if (id->interface >= 0)
        snprintf(link + used, size - used, ":%s:%d", id->serial, id->interface);
    else if (id->serial[0])
        snprintf(link + used, size - used, ":%s%s", id->serial, strchr(id->serial, ':') ? ":" : "");
}

static void choose_link(struct tare_port *port, const struct tare_port *ports, size_t count)
{
    struct tare_usb_id id = port->usb;
    id.interface = -1;
    if (count_matches(ports, count, &id) > 1)
        id = port->usb;
    if (port->is_usb && count_matches(ports, count, &id) == 1)
        write_usb_link(&id, port->link, sizeof(port->link));
    else
        stpcpy(stpcpy(port->link, "serial:"), port->path);
}

enum tare_status tare_ports_list(struct tare_port **ports, size_t *count, struct tare_error *err)
{
    *ports = scan(count, err);
    if (!*ports)
        return TARE_ERR_SYSTEM;
    for (struct tare_port *port = *ports; port < *ports + *count; port++) {
        choose_link(port, *ports, *count);
        tare_holder_find(port->path, port->busy_by);
    }
    return TARE_OK;
}

enum tare_status tare_ports_find(const struct tare_usb_id *id, struct tare_port *port,
                                 struct tare_error *err)
{
    size_t count;
    struct tare_port *ports = scan(&count, err);
    if (!ports)
        return TARE_ERR_SYSTEM;
    size_t found = count_matches(ports, count, id);
    for (size_t i = 0; i < count; i++)
        if (matches(&ports[i], id))
            *port = ports[i];
    free(ports);

    char link[sizeof(port->link)];
    write_usb_link(id, link, sizeof(link));
    if (found == 0)
        return tare_fail(err, TARE_ERR_LINK, "no device %s is plugged in; see `tare ports`", link);
    if (found > 1)
        return tare_fail(err, TARE_ERR_CONFLICT,
                         "%s matches %zu ports: add the serial number or the interface, as `tare "
                         "ports` shows them",
                         link, found);
    return TARE_OK;
}
