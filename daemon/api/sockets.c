#include "sockets.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log.h"

static enum tare_status listen_at(const struct sockaddr *address, socklen_t length,
                                  const char *name, int *fd, struct tare_error *err)
{
    const int on = 1;
    *fd = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    /* Linux gives a socket's file this mode less the umask, so it is never open to others. */
    if (*fd >= 0 && fchmod(*fd, 0660) == 0 &&
        setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(*fd, address, length) == 0 && listen(*fd, SOMAXCONN) == 0)
        return TARE_OK;
    tare_fail_errno(err, errno, "cannot listen on %s", name);
    if (*fd >= 0)
        close(*fd);
    return TARE_ERR_SYSTEM;
}

enum tare_status tare_socket_address(const char *folder, struct sockaddr_un *address,
                                     struct tare_error *err)
{
    const size_t size = sizeof address->sun_path;
    address->sun_family = AF_UNIX;
    if ((size_t)snprintf(address->sun_path, size, "%s/tared.sock", folder) < size)
        return TARE_OK;
    return tare_fail(
        err, TARE_ERR_INVALID,
        "the socket's path would be over %zu bytes long: give --state a shorter path than %s",
        size - 1, folder);
}

enum tare_status tare_socket_listen_local(const struct sockaddr_un *address, int *fd,
                                          struct tare_error *err)
{
    unlink(address->sun_path);
    if (listen_at((const struct sockaddr *)address, sizeof *address, address->sun_path, fd, err))
        return err->status;
    chmod(address->sun_path, 0660); /* The group may connect, whatever the umask. */
    tare_log(TARE_LOG_INFO, "listening on unix:%s", address->sun_path);
    return TARE_OK;
}

bool tare_socket_split(const char *text, char host[256], char port[6])
{
    int end = 0;
    const int count = *text == '[' ? sscanf(text, "[%255[^]]]:%5[0-9]%n", host, port, &end)
                                   : sscanf(text, "%255[^:]:%5[0-9]%n", host, port, &end);
    return count == 2 && !text[end] && strtol(port, NULL, 10) <= 65535;
}

/* Asks the socket, since port 0 means any. */
static void log_address(int fd, const char *scheme)
{
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    char host[NI_MAXHOST], port[NI_MAXSERV];
    if (getsockname(fd, (struct sockaddr *)&address, &length) != 0 ||
        getnameinfo((struct sockaddr *)&address, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return;
    const bool v6 = address.ss_family == AF_INET6;
    tare_log(TARE_LOG_INFO, "listening on %s://%s%s%s:%s/", scheme, v6 ? "[" : "", host,
             v6 ? "]" : "", port);
}

enum tare_status tare_socket_listen_tcp(const char *text, const char *scheme, int *fd,
                                        struct tare_error *err)
{
    char host[256], port[6];
    if (!tare_socket_split(text, host, port))
        return tare_fail(err, TARE_ERR_INVALID, "\"%s\" is not HOST:PORT", text);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    const int code = getaddrinfo(host, port, &hints, &found);
    if (code != 0)
        return tare_fail(err, TARE_ERR_INVALID, "cannot listen on %s: %s", text,
                         gai_strerror(code));
    const enum tare_status status = listen_at(found->ai_addr, found->ai_addrlen, text, fd, err);
    freeaddrinfo(found);
    if (status == TARE_OK)
        log_address(*fd, scheme);
    return status;
}
