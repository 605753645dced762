/* The dialects that this daemon speaks. */
#ifndef TARE_DIALECTS_H
#define TARE_DIALECTS_H

#include "dialect.h"

/** NULL, with the cause in *err, if there is none of that name. */
const struct tare_dialect *tare_dialect_find(const char *name, struct tare_error *err);

#endif
