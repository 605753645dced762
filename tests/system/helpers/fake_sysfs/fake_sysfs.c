/* A preload that makes ptys pass for USB serial ports, so that the real libserialport opens them.
 * The machine's own ports are hidden: their names all lead into the folder $FAKE_SYSFS. */
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <libserialport.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))
#define MOVED(path) move(path, (char[PATH_MAX]){0})

static const char *move(const char *path, char *moved)
{
    static const char *const prefixes[] = {"/sys/class/tty", "/dev/ttyA", "/dev/ttyS", "/dev/ttyU",
                                           "/run/lock/"};
    for (size_t i = 0; i < sizeof(prefixes) / sizeof(*prefixes); i++) {
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0) {
            snprintf(moved, PATH_MAX, "%s%s", getenv("FAKE_SYSFS"), path);
            return moved;
        }
    }
    return path;
}

FILE *fopen(const char *path, const char *mode)
{
    return REAL(fopen)(MOVED(path), mode);
}

int lstat(const char *path, struct stat *status)
{
    return REAL(lstat)(MOVED(path), status);
}

/* What lstat was called before glibc 2.33. */
int __lxstat(int version, const char *path, struct stat *status);
int __lxstat(int version, const char *path, struct stat *status)
{
    (void)version;
    return lstat(path, status);
}

ssize_t readlink(const char *path, char *target, size_t size)
{
    return REAL(readlink)(MOVED(path), target, size);
}

char *realpath(const char *path, char *resolved)
{
    return REAL(realpath)(MOVED(path), resolved);
}

/* What realpath is called in a library that was built with _FORTIFY_SOURCE. */
char *__realpath_chk(const char *path, char *resolved, size_t size);
char *__realpath_chk(const char *path, char *resolved, size_t size)
{
    (void)size;
    return realpath(path, resolved);
}

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return REAL(open)(MOVED(path), flags, mode);
}

int __open_2(const char *path, int flags);
int __open_2(const char *path, int flags)
{
    return open(path, flags);
}

int scandir(const char *path, struct dirent ***names, int (*keep)(const struct dirent *),
            int (*order)(const struct dirent **, const struct dirent **))
{
    return REAL(scandir)(MOVED(path), names, keep, order);
}

/* Whichever version is installed, it clears HUPCL and sets TIOCEXCL, as 0.1.2 does. */
enum sp_return sp_open(struct sp_port *port, enum sp_mode mode)
{
    const enum sp_return result = REAL(sp_open)(port, mode);
    struct termios modes;
    int fd;
    if (result == SP_OK && REAL(sp_get_port_handle)(port, &fd) == SP_OK &&
        tcgetattr(fd, &modes) == 0) {
        modes.c_cflag &= ~HUPCL;
        tcsetattr(fd, TCSANOW, &modes);
        ioctl(fd, TIOCEXCL, NULL);
    }
    return result;
}

/* A pty has no modem lines. */
int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (request == TIOCMGET)
        *(int *)argument = 0;
    if (request == TIOCMGET || request == TIOCMBIS || request == TIOCMBIC)
        return 0;
    return REAL(ioctl)(fd, request, argument);
}
