
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <libserialport.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "kinds.h"
#include "ports.h"

static enum tare_status fail_busy(const char *path, const char *who, struct tare_error *err)
{
    return tare_fail_as(err, TARE_KIND_PORT_BUSY, TARE_ERR_BUSY, "%s is busy: %s holds it", path,
                        who);
}

/* The group is not always dialout: OpenOCD's udev rules give debug probes to plugdev. */
static void describe_denial(const char *path, char *hint, size_t size)
{
    const mode_t group_rw = S_IRGRP | S_IWGRP;
    struct stat device;
    struct group entry, *group = NULL;
    char members[16384];
    if (stat(path, &device) != 0)
        return;
    getgrgid_r(device.st_gid, &entry, members, sizeof(members), &group);
    if ((device.st_mode & group_rw) != group_rw)
        snprintf(hint, size, " (its mode is %04o: open it to a group)", device.st_mode & 0777);
    else if (group)
        snprintf(hint, size, " (is the daemon's user in the group %s?)", group->gr_name);
    else
        snprintf(hint, size, " (is the daemon's user in the group %u?)", device.st_gid);
}

/* All of these are worth a retry: a new port is refused until udev has set its permissions. */
static enum tare_status fail_open(const char *path, int error, struct tare_error *err)
{
    char who[TARE_HOLDER_SIZE];
    if (error == EBUSY || error == EWOULDBLOCK)
        return fail_busy(path, tare_holder_find(path, who) ? who : "another process", err);
    char hint[96] = "";
    if (error == ENOENT)
        strcpy(hint, " (is it plugged in?)");
    else if (error == EACCES)
        describe_denial(path, hint, sizeof(hint));
    return tare_fail_as(err, error == EACCES ? TARE_KIND_PORT_DENIED : TARE_KIND_PORT,
                        TARE_ERR_LINK, "cannot open %s: %s%s", path, strerror(error), hint);
}

static enum tare_status fail_not_a_port(const char *path, struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_INVALID, "%s is not a serial port", path);
}

enum tare_status tare_tty_find(const struct tare_address *address, char path[PATH_MAX],
                               struct tare_error *err)
{
    path[0] = '\0';
    const char *name = address->target;
    struct tare_port port;
    if (address->scheme == TARE_SCHEME_USB) {
        enum tare_status status = tare_ports_find(&address->usb, &port, err);
        if (status != TARE_OK)
            return status;
        name = port.path;
    }
    char device[PATH_MAX], who[TARE_HOLDER_SIZE];
    struct stat file;
    if (!realpath(name, device) || stat(device, &file) != 0)
        return fail_open(name, errno, err);
    if (!S_ISCHR(file.st_mode))
        return fail_not_a_port(name, err);
    memcpy(path, device, sizeof(device));
    /* Check before opening, since an open can reset a board that someone else is using. */
    return tare_holder_find(path, who) ? fail_busy(path, who, err) : TARE_OK;
}

static bool set_8n1(struct sp_port *port, uint32_t baud)
{
    return sp_set_baudrate(port, (int)baud) == SP_OK && sp_set_bits(port, 8) == SP_OK &&
           sp_set_parity(port, SP_PARITY_NONE) == SP_OK && sp_set_stopbits(port, 1) == SP_OK &&
           sp_set_flowcontrol(port, SP_FLOWCONTROL_NONE) == SP_OK;
}

/* Newer versions of libserialport take the lock themselves, so ours moves to their descriptor. */
static enum tare_status set_up_port(struct sp_port *port, const char *path, uint32_t baud, int fd,
                                    struct tare_error *err)
{
    flock(fd, LOCK_UN);
    if (sp_open(port, SP_MODE_READ_WRITE) != SP_OK)
        return fail_open(path, errno, err);
    enum tare_status status = TARE_OK;
    int handle;
    if (sp_get_port_handle(port, &handle) != SP_OK || flock(handle, LOCK_EX | LOCK_NB) != 0 ||
        dup3(handle, fd, O_CLOEXEC) < 0)
        status = fail_open(path, errno, err);
    else if (!set_8n1(port, baud))
        status = tare_fail(err, TARE_ERR_LINK, "cannot set %s to %u baud, 8N1", path, baud);
    sp_close(port);
    return status;
}

/* For what libserialport will not open: ptys, and ports in a container without their sysfs. */
static enum tare_status set_up_terminal(const char *path, uint32_t baud, int fd,
                                        struct tare_error *err)
{
    struct termios modes;
    if (tcgetattr(fd, &modes) != 0)
        return fail_open(path, errno, err);
    cfmakeraw(&modes);
    modes.c_iflag &= ~(IXOFF | IXANY);
    modes.c_cflag = (modes.c_cflag & ~CSTOPB) | CLOCAL | CREAD;
    if (cfsetspeed(&modes, baud) != 0 && !tare_is_pty(path))
        return tare_fail(err, TARE_ERR_INVALID, "cannot set %s to %u baud", path, baud);
    return tcsetattr(fd, TCSANOW, &modes) == 0 ? TARE_OK : fail_open(path, errno, err);
}

/* The modes that we depend on, and that differ between versions of libserialport. */
static bool set_own_modes(int fd)
{
    struct termios modes;
    if (tcgetattr(fd, &modes) != 0)
        return false;
    modes.c_cflag &= ~CRTSCTS;
    modes.c_cflag |= HUPCL; /* DTR drops at the close, so the next open resets an Arduino. */
    modes.c_cc[VMIN] = 1;   /* With 0, a read gives 0 both for "nothing yet" and for a hang-up. */
    modes.c_cc[VTIME] = 0;
    ioctl(fd, TIOCNXCL); /* `flock PORT COMMAND` has to open the port to wait for it. */
    return tcsetattr(fd, TCSANOW, &modes) == 0;
}

static enum tare_status set_up(const char *path, uint32_t baud, int fd, struct tare_error *err)
{
    if (!isatty(fd) && errno != EIO)
        return fail_not_a_port(path, err);
    if (flock(fd, LOCK_EX | LOCK_NB) != 0)
        return fail_open(path, errno, err);
    struct sp_port *port;
    enum tare_status status;
    if (sp_get_port_by_name(path, &port) == SP_OK) {
        status = set_up_port(port, path, baud, fd, err);
        sp_free_port(port);
    } else {
        status = set_up_terminal(path, baud, fd, err);
    }
    if (status == TARE_OK && !set_own_modes(fd))
        return fail_open(path, errno, err);
    return status;
}

enum tare_status tare_tty_open(const char *path, uint32_t baud, int *fd, struct tare_error *err)
{
    *fd = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (*fd < 0)
        return fail_open(path, errno, err);
    enum tare_status status = set_up(path, baud, *fd, err);
    if (status != TARE_OK) {
        close(*fd);
        *fd = -1;
    }
    return status;
}

void tare_tty_close(int fd)
{
    tcflush(fd, TCOFLUSH); /* Or close() waits up to 30 s for a board that does not read. */
    flock(fd, LOCK_UN);    /* A child that is between fork and exec shares the lock. */
    close(fd);
}
