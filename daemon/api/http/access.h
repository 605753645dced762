/* Who may do what. */
#ifndef TARE_ACCESS_H
#define TARE_ACCESS_H

#include "api.h"
#include "digest.h"
#include "json.h"

/** Each includes those before it. */
enum tare_rights {
    TARE_MAY_READ,
    TARE_MAY_TRY, /* Start trials, and cancel its own. */
    TARE_MAY_WRITE,
    TARE_MAY_ADMINISTER /* Name commands, devices, hosts and files. */
};

#define TARE_ONLY_TRIALS "this token may only start trials (--trial) and cancel them"

struct tare_policy {
    const struct tare_api_options *options;
    uint8_t token_digest[SHA256_DIGEST_SIZE]; /* Of --token-file. */
    struct tare_tokens tokens;
    char machine[256], listen_host[256];
};

/** What a request says about itself. A header that it lacks is NULL. */
struct tare_caller {
    bool local;   /* It came by the Unix socket. */
    bool relayed; /* It has a proxy's headers. */
    bool secure;  /* It came by our own TLS. */
    bool writes;
    const char *host, *origin, *authorization;
};

/** What a caller was found to be. */
struct tare_grant {
    enum tare_rights rights;
    char name[TARE_CALLER_SIZE]; /* Empty unless it has a token. */
    int64_t added_after_run;     /* Runs up to this one that have its name were another token's. */
};

/** Whether it gets more than what tare_public_filter() leaves. */
static inline bool tare_grant_sees_all(const struct tare_grant *grant)
{
    return grant->rights >= TARE_MAY_WRITE;
}

/** Whether its token is the one that asked for a run. */
bool tare_grant_owns(const struct tare_grant *grant, int64_t run, const char *requested_by);

/** Borrows the options. */
void tare_policy_init(struct tare_policy *policy, const struct tare_api_options *options);

/** Returns 0 and sets *grant if the caller has the rights that are needed. Else returns the HTTP
 *  status, 401 or 403, and says why. */
unsigned tare_policy_check(const struct tare_policy *policy, const struct tare_caller *caller,
                           enum tare_rights needed, struct tare_grant *grant,
                           struct tare_error *err);

/* What a caller may see without a write token: figures, flags, and the texts that are listed as
 * public. Every reply and event in JSON goes through here, so a new text is withheld until then. */

/** Takes out of the tree all that the caller may not see. Returns the tree, which may be NULL. */
cJSON *tare_public_filter(cJSON *json, const struct tare_grant *grant);

#endif
