#include "ports.h"

#include <libserialport.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "holder.h"
#include "text.h"

/* libserialport does not tell the interface. An ACM port's device is the interface itself; that of
 * a usb-serial port lies one level below it. */
static int read_interface(const char *path)
{
    static const char *const levels[] = {"device", "device/.."};
    for (size_t i = 0; i < TARE_COUNT(levels); i++) {
        char name[512], digits[8];
        snprintf(name, sizeof(name), "/sys/class/tty/%s/%s/bInterfaceNumber", basename(path),
                 levels[i]);
        FILE *file = fopen(name, "re");
        if (!file)
            continue;
        bool read = fgets(digits, sizeof(digits), file);
        fclose(file);
        if (read)
            return (int)strtol(digits, NULL, 16);
    }
    return -1;
}

static void describe(const struct sp_port *from, struct tare_port *port)
{
    const char *description = sp_get_port_description(from);
    TARE_TEXT_SET(port->path, sp_get_port_name(from));
    TARE_TEXT_SET(port->description, description ? description : "");
    int vendor, product;
    if (sp_get_port_usb_vid_pid(from, &vendor, &product) != SP_OK)
        return;
    const char *serial = sp_get_port_usb_serial(from);
    port->is_usb = true;
    port->usb = (struct tare_usb_id){vendor, product, .interface = read_interface(port->path)};
    TARE_TEXT_SET(port->usb.serial, serial ? serial : "");
}

static int by_path(const void *left, const void *right)
{
    return strverscmp(((const struct tare_port *)left)->path,
                      ((const struct tare_port *)right)->path);
}

/* Returns NULL on failure. */
static struct tare_port *scan(size_t *count, struct tare_error *err)
{
    struct sp_port **found;
    if (sp_list_ports(&found) != SP_OK) {
        tare_fail(err, TARE_ERR_SYSTEM, "cannot list the serial ports in /sys/class/tty");
        return NULL;
    }
    for (*count = 0; found[*count];)
        ++*count;
    struct tare_port *ports = calloc(*count + 1, sizeof(*ports));
    if (ports) {
        for (size_t i = 0; i < *count; i++)
            describe(found[i], &ports[i]);
        qsort(ports, *count, sizeof(*ports), by_path);
    } else {
        tare_fail_memory(err);
    }
    sp_free_port_list(found);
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
        if (!tare_holder_locking(port->path, port->busy_by, sizeof(port->busy_by)))
            tare_holder_opening(port->path, port->busy_by, sizeof(port->busy_by));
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
