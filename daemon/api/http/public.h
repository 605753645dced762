/* What a caller may see without a write token: figures, flags, and the texts that are listed as
 * public. Every reply and event in JSON goes through here, so a new text is withheld until then. */
#ifndef TARE_PUBLIC_H
#define TARE_PUBLIC_H

#include "access.h"
#include "json.h"

/** Takes out of the tree all that the caller may not see. Returns the tree, which may be NULL. */
cJSON *tare_public_filter(cJSON *json, const struct tare_grant *grant);

#endif
