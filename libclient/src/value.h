/* A struct tare_value is a cJSON node under another name, so users need no JSON library. */
#ifndef TARE_VALUE_H
#define TARE_VALUE_H

#include <cJSON.h>

#include "tare.h"

static inline cJSON *node_of(const struct tare_value *value)
{
    return (cJSON *)value;
}

static inline struct tare_value *value_of(cJSON *node)
{
    return (struct tare_value *)node;
}

/** The member that the first `length` bytes of `step` name, by key or index; else NULL. */
cJSON *tare__node_step(const cJSON *node, const char *step, size_t length);

#endif
