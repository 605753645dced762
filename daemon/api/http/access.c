#include "access.h"

#include <arpa/inet.h>
#include <nettle/memops.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HOST_SIZE 256

void tare_policy_init(struct tare_policy *policy, const struct tare_api_options *options)
{
    *policy = (struct tare_policy){.options = options};
    if (options->token)
        tare_digest(options->token, strlen(options->token), policy->token_digest);
    gethostname(policy->machine, sizeof policy->machine - 1);
    char port[6];
    if (options->listen)
        tare_socket_split(options->listen, policy->listen_host, port);
}

/* Digests are compared, so the time taken shows neither a token's length nor its prefix. */
static struct tare_grant identify(const struct tare_policy *policy, const char *authorization)
{
    static const char scheme[] = "Bearer ";
    struct tare_grant grant = {.rights = TARE_MAY_READ};
    if (!authorization || strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return grant;
    const char *secret = authorization + strlen(scheme);
    secret += strspn(secret, " ");
    uint8_t digest[SHA256_DIGEST_SIZE];
    tare_digest(secret, strlen(secret), digest);
    if (policy->options->token && memeql_sec(digest, policy->token_digest, sizeof digest))
        return (struct tare_grant){.rights = TARE_MAY_WRITE, .name = "token-file"};
    for (size_t i = 0; i < policy->tokens.count; i++) {
        const struct tare_token *token = &policy->tokens.items[i];
        if (memeql_sec(digest, token->sha256, sizeof digest)) {
            grant.rights = token->role == TARE_ROLE_WRITE ? TARE_MAY_WRITE : TARE_MAY_TRY;
            snprintf(grant.name, sizeof grant.name, "token:%s", token->name);
            grant.added_after_run = token->added_after_run;
        }
    }
    return grant;
}

bool tare_grant_owns(const struct tare_grant *grant, int64_t run, const char *requested_by)
{
    return *grant->name && strcmp(grant->name, requested_by) == 0 && run > grant->added_after_run;
}

/* "name:80" gives "name", and "[::1]:80" gives "::1". Empty if it does not fit. */
static void strip_port(const char *authority, char host[HOST_SIZE])
{
    const bool bracketed = *authority == '[';
    size_t length = strcspn(authority + bracketed, bracketed ? "]" : ":");
    if (length >= HOST_SIZE)
        length = 0;
    memcpy(host, authority + bracketed, length);
    host[length] = '\0';
}

static bool is_listed(const struct tare_policy *policy, const char *host)
{
    for (size_t i = 0; i < policy->options->host_count; i++) {
        if (strcasecmp(host, policy->options->hosts[i]) == 0)
            return true;
    }
    return false;
}

/* A page that rebinds its own name to our address still sends that name. Over TLS the browser
 * has checked the name itself, against our certificate. */
static bool is_our_host(const struct tare_policy *policy, const struct tare_caller *caller)
{
    if (!caller->host || caller->secure)
        return true;
    char host[HOST_SIZE];
    struct in6_addr address;
    strip_port(caller->host, host);
    return *host && (inet_pton(AF_INET, host, &address) || inet_pton(AF_INET6, host, &address) ||
                     strcasecmp(host, "localhost") == 0 || strcasecmp(host, policy->machine) == 0 ||
                     strcasecmp(host, policy->listen_host) == 0 || is_listed(policy, host));
}

static bool is_our_page(const struct tare_policy *policy, const struct tare_caller *caller)
{
    const char *separator = strstr(caller->origin, "://");
    if (!separator)
        return false;
    const char *authority = separator + strlen("://");
    char host[HOST_SIZE];
    strip_port(authority, host);
    return (caller->host && strcasecmp(authority, caller->host) == 0) || is_listed(policy, host);
}

static unsigned refuse(unsigned http_status, struct tare_error *err, const char *why)
{
    tare_fail(err, TARE_ERR_REFUSED, "%s", why);
    return http_status;
}

static unsigned refuse_write(const struct tare_policy *policy, const struct tare_caller *caller,
                             struct tare_error *err)
{
    if (!policy->options->token && !policy->tokens.count)
        return refuse(401, err,
                      "this address is read-only: tared has no --token-file, and `tare token add` "
                      "has made no token");
    return refuse(401, err,
                  caller->authorization ? "the token is wrong, or was revoked"
                                        : "this needs a token: send \"Authorization: Bearer\"");
}

unsigned tare_policy_check(const struct tare_policy *policy, const struct tare_caller *caller,
                           enum tare_rights needed, struct tare_grant *grant,
                           struct tare_error *err)
{
    /* A browser or a proxy at the Unix socket acts for someone else. */
    if (caller->local && !caller->origin && !caller->relayed) {
        *grant = (struct tare_grant){.rights = TARE_MAY_ADMINISTER};
        return 0;
    }
    *grant = identify(policy, caller->authorization);
    if (grant->rights == TARE_MAY_READ && !is_our_host(policy, caller)) {
        tare_fail(err, TARE_ERR_REFUSED,
                  "\"%.100s\" is not a known name of this service: start tared with --allow-host",
                  caller->host);
        return 403;
    }
    if (caller->writes && caller->origin && !is_our_page(policy, caller))
        return refuse(403, err, "a page from another site may not write");
    if (grant->rights >= needed)
        return 0;
    if (grant->rights == TARE_MAY_READ)
        return refuse_write(policy, caller, err);
    return refuse(403, err,
                  needed == TARE_MAY_WRITE ? TARE_ONLY_TRIALS
                                           : "this is accepted on the Unix socket alone");
}
