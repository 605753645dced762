#include <stdlib.h>
#include <string.h>

#include "advice.h"
#include "routes.h"

/* A look-up that missed the cache. */
struct miss {
    struct tare_cached entry;
    uint32_t generation;
    char *text;
};

static void clear_miss(void *state)
{
    struct miss *miss = state;
    free(miss->text);
}

enum tare_status tare_profile_load(struct tare_db *db, const struct tare_profile_filter *filter,
                                   int64_t revision, struct tare_profile *profile,
                                   struct tare_error *err)
{
    if (!revision)
        return tare_db_profile_best(db, filter, profile, err);
    if (tare_db_profile_next(db, filter, revision + 1, profile, err))
        return err->status;
    if (profile->revision == revision)
        return TARE_OK;
    return tare_fail(err, TARE_ERR_NOT_FOUND, "board %s has no revision %lld for clock %s%s",
                     filter->board, (long long)revision, filter->clock,
                     *filter->build || *filter->origin ? " with that build and origin" : "");
}

static struct MHD_Response *make_response(const struct miss *miss)
{
    return tare_response_add_headers(
        MHD_create_response_from_buffer(strlen(miss->text), miss->text, MHD_RESPMEM_MUST_COPY),
        "application/json", miss->entry.etag);
}

static enum tare_status keep_and_send(struct tare_request *request, struct tare_error *err)
{
    struct miss *miss = request->state;
    miss->entry.response = make_response(miss);
    if (miss->entry.response)
        tare_cache_put(&request->api->cache, &miss->entry, miss->generation);
    tare_reply_check_etag(request, miss->entry.etag);
    request->response = make_response(miss); /* The cache's may be gone before it is queued. */
    request->response_bytes = strlen(miss->text);
    return request->response ? TARE_OK : tare_fail_memory(err);
}

static enum tare_status load_profile(struct tare_request *request, struct tare_error *err)
{
    struct miss *miss = request->state;
    const struct tare_cache_key *key = &miss->entry.key;
    const struct tare_profile_filter filter = {key->board, key->clock, key->build, key->origin};
    struct tare_profile profile;
    if (tare_profile_load(request->db, &filter, key->revision, &profile, err))
        return err->status;
    miss->text =
        tare_json_print(tare_public_filter(tare_advised_to_json(&profile), &request->grant));
    if (!miss->text)
        return tare_fail_memory(err);
    tare_digest_etag(miss->text, strlen(miss->text), miss->entry.etag);
    tare_request_then(request, TARE_ON_LOOP, keep_and_send);
    return TARE_OK;
}

enum tare_status tare_profiles_show(struct tare_request *request, struct tare_error *err)
{
    struct tare_profile_filter filter;
    struct tare_cache_key key = {0};
    if (tare_query_filter(request, &filter, err) ||
        tare_query_int(request, "revision", 1, INT64_MAX, &key.revision, err))
        return err->status;
    memcpy(key.board, request->board, sizeof key.board);
    memcpy(key.clock, request->clock, sizeof key.clock);
    TARE_TEXT_SET(key.build, filter.build);
    TARE_TEXT_SET(key.origin, filter.origin);
    key.whole = tare_grant_sees_all(&request->grant);

    struct tare_api *api = request->api;
    const struct tare_cached *entry = tare_cache_find(&api->cache, &key);
    if (entry && tare_store_settled(api->store)) {
        tare_reply_check_etag(request, entry->etag);
        request->response = entry->response;
        request->shared = true;
        return TARE_OK;
    }
    struct miss *miss = tare_request_state(request, sizeof *miss, clear_miss);
    if (!miss)
        return tare_fail_memory(err);
    miss->entry.key = key;
    miss->generation = tare_cache_generation(&api->cache, &key);
    tare_request_then(request, TARE_IN_READ, load_profile);
    return TARE_OK;
}

static enum tare_status next_revision(struct tare_request *request, const void *filter,
                                      struct tare_page_cursor *cursor, cJSON **item,
                                      struct tare_error *err)
{
    struct tare_profile profile;
    if (tare_db_profile_next(request->db, filter, cursor->number, &profile, err))
        return err->status;
    cursor->number = profile.revision;
    *item = tare_profile_summary_to_json(&profile);
    return TARE_OK;
}

enum tare_status tare_profiles_list(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_list list = {
        .start = INT64_MAX, .limit_max = 200, .next = next_revision};
    struct tare_profile_filter filter;
    struct tare_profile newest; /* There must be one. */
    if (tare_query_filter(request, &filter, err) ||
        tare_db_profile_next(request->db, &filter, INT64_MAX, &newest, err))
        return err->status;
    return tare_reply_page(request, &list, &filter, err);
}

enum tare_status tare_profiles_pin(struct tare_request *request, struct tare_error *err)
{
    static const char *const keys[] = {"revision", NULL};
    struct tare_profile_filter filter;
    struct tare_profile profile;
    int64_t revision = 0;
    if (tare_query_filter(request, &filter, err) ||
        tare_json_check_keys(request->body, keys, err) ||
        tare_json_require(request->body, "revision", err) ||
        tare_json_get_int(request->body, "revision", 1, INT64_MAX - 1, &revision, err) ||
        tare_db_profile_pin(request->db, request->board, request->clock, revision,
                            tare_request_caller(request), err) ||
        tare_profile_load(request->db, &filter, revision, &profile, err))
        return err->status;
    return tare_reply_json(request, tare_advised_to_json(&profile), err);
}

enum tare_status tare_profiles_unpin(struct tare_request *request, struct tare_error *err)
{
    struct tare_profile_filter filter;
    struct tare_profile profile;
    if (tare_query_filter(request, &filter, err) ||
        tare_db_profile_unpin(request->db, &filter, err) ||
        tare_db_profile_best(request->db, &filter, &profile, err))
        return err->status;
    return tare_reply_json(request, tare_advised_to_json(&profile), err);
}
