#include "request.h"

#include <pwd.h>
#include <stdlib.h>
#include <sys/socket.h>

void tare_request_then(struct tare_request *request, enum tare_place place, tare_step *step)
{
    request->place = place;
    request->next = step;
}

void *tare_request_state(struct tare_request *request, size_t size, void (*clear)(void *state))
{
    request->free_state = clear;
    return request->state = calloc(1, size);
}

const char *tare_request_caller(struct tare_request *request)
{
    struct tare_grant *grant = &request->grant;
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (*grant->name || getsockopt(request->client->socket, SOL_SOCKET, SO_PEERCRED, &peer, &size))
        return grant->name;
    struct passwd entry, *found;
    char texts[4096];
    if (getpwuid_r(peer.uid, &entry, texts, sizeof texts, &found) == 0 && found)
        tare_text_format(grant->name, sizeof grant->name, "user:%s", found->pw_name);
    else
        tare_text_format(grant->name, sizeof grant->name, "user:%u", peer.uid);
    return grant->name;
}

void tare_request_suspend(struct tare_request *request)
{
    if (request->suspended)
        return;
    request->suspended = true;
    request->client->deadline_ms = 0;
    tare_client_hold(request->client, 0);
    MHD_suspend_connection(request->connection);
}

void tare_request_resume(struct tare_request *request)
{
    if (!request->suspended)
        return;
    request->suspended = false;
    if (!request->received)
        tare_client_expect(request->client);
    MHD_resume_connection(request->connection);
    tare_listener_wake(request->client->listener);
}
