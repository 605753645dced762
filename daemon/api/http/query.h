/* A request's query, checked. An empty value counts as absent. Failures are a 400. */
#ifndef TARE_QUERY_H
#define TARE_QUERY_H

#include "request.h"

/** Empty if absent. */
const char *tare_query_text(const struct tare_request *request, const char *key);
/** Empty if absent. */
enum tare_status tare_query_name(struct tare_request *request, const char *key, const char **name,
                                 struct tare_error *err);
/** Leaves *value as it is if absent. */
enum tare_status tare_query_int(struct tare_request *request, const char *key, int64_t min,
                                int64_t max, int64_t *value, struct tare_error *err);
enum tare_status tare_query_flag(struct tare_request *request, const char *key, bool *value,
                                 struct tare_error *err);
/** Checks `origin`, and sets *name to it. */
enum tare_status tare_query_origin(struct tare_request *request, const char **name,
                                   struct tare_error *err);

/** The profiles of the path's board and clock, by `build` and `origin`. */
enum tare_status tare_query_filter(struct tare_request *request, struct tare_profile_filter *filter,
                                   struct tare_error *err);

/** Fails for a key that the route does not list: a mistyped dry_run must not store a file. */
enum tare_status tare_query_check_keys(struct tare_request *request, struct tare_error *err);

/** Decimal digits alone. */
bool tare_digits_parse(const char *text, int64_t *value);

#endif
