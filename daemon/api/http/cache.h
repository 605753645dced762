/* Profile replies, ready to send. For the loop alone. */
#ifndef TARE_CACHE_H
#define TARE_CACHE_H

#include <microhttpd.h>

#include "digest.h"
#include "names.h"

#define TARE_CACHE_BUCKETS 1024

struct tare_cache_key {
    char board[TARE_NAME_SIZE], clock[TARE_NAME_SIZE], build[TARE_NAME_SIZE], origin[16];
    int64_t revision;
    bool whole; /* Else it is the public part. */
};

struct tare_cached {
    struct tare_cache_key key;
    char etag[TARE_ETAG_SIZE];
    struct MHD_Response *response;
    struct tare_cached *next;
};

/** Starts zeroed. */
struct tare_cache {
    struct tare_cached *buckets[TARE_CACHE_BUCKETS];
    size_t count;
    /* Counts the changes to a bucket's profiles. A reply read before the latest is stale. */
    uint32_t generations[TARE_CACHE_BUCKETS];
};

const struct tare_cached *tare_cache_find(const struct tare_cache *cache,
                                          const struct tare_cache_key *key);
uint32_t tare_cache_generation(const struct tare_cache *cache, const struct tare_cache_key *key);
/** Takes the entry's response, and keeps it if the key's generation is still `generation`. */
void tare_cache_put(struct tare_cache *cache, const struct tare_cached *entry, uint32_t generation);
void tare_cache_invalidate(struct tare_cache *cache, const char *board, const char *clock);
void tare_cache_clear(struct tare_cache *cache);

#endif
