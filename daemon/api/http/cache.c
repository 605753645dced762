#include "cache.h"

#include <stdlib.h>
#include <string.h>

#define ENTRIES_MAX 512 /* About 10 MB. */

/* FNV-1a. All that one change can outdate lies in one bucket. */
static size_t bucket_of(const char *board, const char *clock)
{
    uint32_t hash = 2166136261U;
    for (const char *at = board; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 16777619U;
    for (const char *at = clock; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 16777619U;
    return hash % TARE_CACHE_BUCKETS;
}

static bool same_key(const struct tare_cache_key *a, const struct tare_cache_key *b)
{
    return a->revision == b->revision && a->whole == b->whole && !strcmp(a->board, b->board) &&
           !strcmp(a->clock, b->clock) && !strcmp(a->build, b->build) &&
           !strcmp(a->origin, b->origin);
}

const struct tare_cached *tare_cache_find(const struct tare_cache *cache,
                                          const struct tare_cache_key *key)
{
    const struct tare_cached *entry = cache->buckets[bucket_of(key->board, key->clock)];
    while (entry && !same_key(&entry->key, key))
        entry = entry->next;
    return entry;
}

uint32_t tare_cache_generation(const struct tare_cache *cache, const struct tare_cache_key *key)
{
    return cache->generations[bucket_of(key->board, key->clock)];
}

static void empty_bucket(struct tare_cache *cache, size_t bucket)
{
    while (cache->buckets[bucket]) {
        struct tare_cached *entry = cache->buckets[bucket];
        cache->buckets[bucket] = entry->next;
        cache->count--;
        MHD_destroy_response(entry->response); /* It lives on for those who are being sent it. */
        free(entry);
    }
}

void tare_cache_put(struct tare_cache *cache, const struct tare_cached *entry, uint32_t generation)
{
    const size_t bucket = bucket_of(entry->key.board, entry->key.clock);
    const bool wanted =
        generation == cache->generations[bucket] && !tare_cache_find(cache, &entry->key);
    struct tare_cached *kept = wanted ? malloc(sizeof *kept) : NULL;
    if (!kept) {
        MHD_destroy_response(entry->response);
        return;
    }
    for (size_t i = 1; cache->count >= ENTRIES_MAX; i++)
        empty_bucket(cache, (bucket + i) % TARE_CACHE_BUCKETS);
    *kept = *entry;
    kept->next = cache->buckets[bucket];
    cache->buckets[bucket] = kept;
    cache->count++;
}

void tare_cache_invalidate(struct tare_cache *cache, const char *board, const char *clock)
{
    const size_t bucket = bucket_of(board, clock);
    cache->generations[bucket]++;
    empty_bucket(cache, bucket);
}

void tare_cache_clear(struct tare_cache *cache)
{
    for (size_t bucket = 0; bucket < TARE_CACHE_BUCKETS; bucket++)
        empty_bucket(cache, bucket);
}
