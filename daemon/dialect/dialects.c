#include "dialect.h"

#include <string.h>

const struct tare_dialect *tare_dialect_find(const char *name, struct tare_error *err)
{
    static const struct tare_dialect *const dialects[] = {&tare_dialect_tare, &tare_dialect_riot};
    for (size_t i = 0; i < TARE_COUNT(dialects); i++)
        if (strcmp(dialects[i]->name, name) == 0)
            return dialects[i];
    tare_fail(err, TARE_ERR_INVALID, "\"%.80s\" is not a dialect: use tare or riot", name);
    return NULL;
}
