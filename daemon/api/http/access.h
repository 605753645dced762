/* Who may do what. */
#ifndef TARE_ACCESS_H
#define TARE_ACCESS_H

#include "api.h"
#include "digest.h"

/** Each includes those before it. */
enum tare_rights {
    TARE_MAY_READ,
    TARE_MAY_WRITE,
    TARE_MAY_ADMINISTER /* Name commands, devices, hosts and files. */
};

struct tare_policy {
    bool has_token;
    uint8_t token_digest[SHA256_DIGEST_SIZE];
    char machine[256], listen_host[256];
    const char *const *hosts;
    size_t host_count;
};

/** What a request says about itself. A header that it lacks is NULL. */
struct tare_caller {
    bool local;   /* It came by the Unix socket. */
    bool relayed; /* It has a proxy's headers. */
    bool writes;
    const char *host, *origin, *authorization;
};

/** Borrows the options' hosts. */
void tare_policy_init(struct tare_policy *policy, const struct tare_api_options *options);

/** Returns 0 and sets *rights if the caller has those that are needed. Else returns the HTTP
 *  status, 401 or 403, and says why. */
unsigned tare_policy_check(const struct tare_policy *policy, const struct tare_caller *caller,
                           enum tare_rights needed, enum tare_rights *rights,
                           struct tare_error *err);

#endif
