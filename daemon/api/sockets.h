/* The listening sockets. These calls block. */
#ifndef TARE_SOCKETS_H
#define TARE_SOCKETS_H

#include <stdbool.h>
#include <sys/un.h>

#include "status.h"

/** Fails if the folder's path is too long to have a socket in it. */
enum tare_status tare_socket_address(const char *folder, struct sockaddr_un *address,
                                     struct tare_error *err);

/** Listens on tared.sock, in place of any that a killed daemon left: so hold the folder's lock. */
enum tare_status tare_socket_listen_local(const struct sockaddr_un *address, int *fd,
                                          struct tare_error *err);

/** Splits HOST:PORT or [HOST]:PORT. False if the text is neither. */
bool tare_socket_split(const char *text, char host[256], char port[6]);
/** The scheme is for the log. */
enum tare_status tare_socket_listen_tcp(const char *text, const char *scheme, int *fd,
                                        struct tare_error *err);

#endif
