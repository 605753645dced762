#include "dialects.h"

#include <string.h>

static const struct tare_dialect *const dialects[] = {
#ifdef TARE_HAS_PROBE
    &tare_dialect_tare,
#endif
#ifdef TARE_HAS_RIOT
    &tare_dialect_riot,
#endif
    NULL,
};

const struct tare_dialect *tare_dialect_find(const char *name, struct tare_error *err)
{
    for (size_t i = 0; dialects[i]; i++)
        if (strcmp(dialects[i]->name, name) == 0)
            return dialects[i];
    tare_fail(err, TARE_ERR_INVALID, "\"%.80s\" is not a dialect: use tare or riot", name);
    return NULL;
}
