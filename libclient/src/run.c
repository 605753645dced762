/* Runs and their samples. */
#include <inttypes.h>
#include <poll.h>
#include <string.h>

#include "client.h"

#define FIRST_PAUSE_MS 5
#define LONGEST_PAUSE_MS 100

enum tare_status tare_run_start(struct tare_client *client, const char *unit,
                                const struct tare_value *job, struct tare_value **run)
{
    struct tare__request request = {
        .method = "POST", .path = "/v1/units/{unit}/runs", .names = {unit}, .body = job};
    return tare__object(client, &request, run);
}

enum tare_status tare_run_get(struct tare_client *client, int64_t id, struct tare_value **run)
{
    struct tare__request request = {.method = "GET", .path = "/v1/runs/{id}", .id = id};
    return tare__object(client, &request, run);
}

enum tare_status tare_run_list(struct tare_client *client, const struct tare_value *filter,
                               struct tare_value **runs)
{
    struct tare__request request = {.method = "GET", .path = "/v1/runs", .query = filter};
    return tare__list(client, &request, runs);
}

enum tare_status tare_run_cancel(struct tare_client *client, int64_t id, struct tare_value **run)
{
    struct tare__request request = {.method = "POST", .path = "/v1/runs/{id}/cancel", .id = id};
    return tare__object(client, &request, run);
}

enum tare_status tare_run_retract(struct tare_client *client, int64_t id, bool retracted,
                                  struct tare_value **run)
{
    struct tare__request request = {
        .method = retracted ? "PUT" : "DELETE", .path = "/v1/runs/{id}/retraction", .id = id};
    return tare__object(client, &request, run);
}

enum tare_status tare_unit_retract(struct tare_client *client, const char *name, bool retracted,
                                   struct tare_value **reply)
{
    struct tare__request request = {.method = retracted ? "PUT" : "DELETE",
                                    .path = "/v1/units/{unit}/retraction",
                                    .names = {name}};
    return tare__object(client, &request, reply);
}

enum tare_status tare_run_gate(struct tare_client *client, int64_t id,
                               const struct tare_value *options, struct tare_value **report)
{
    struct tare__request request = {
        .method = "POST", .path = "/v1/runs/{id}/gate", .id = id, .body = options};
    return tare__object(client, &request, report);
}

bool tare_run_ended(const struct tare_value *run)
{
    const char *status = tare_value_text(run, "status", "");
    return strcmp(status, "queued") != 0 && strcmp(status, "running") != 0;
}

enum tare_status tare_run_wait(struct tare_client *client, int64_t id, uint32_t timeout_ms,
                               struct tare_value **run)
{
    int64_t deadline_ms = tare__now_ms() + timeout_ms;
    int pause_ms = FIRST_PAUSE_MS;

    if (run)
        *run = NULL;
    for (;;) {
        struct tare_value *latest = NULL;
        enum tare_status status = tare_run_get(client, id, &latest);
        bool ended = status == TARE_OK && tare_run_ended(latest);
        if (ended && run)
            *run = latest;
        else
            tare_value_free(latest);
        if (ended || status != TARE_OK)
            return status;
        if (tare__now_ms() >= deadline_ms)
            return tare__fail(client, TARE_ERR_TIMEOUT, "run %" PRId64 " has not ended yet", id);
        status = tare__monitor(client, 0, 0);
        if (status != TARE_OK)
            return status;
        poll(NULL, 0, pause_ms);
        pause_ms = 2 * pause_ms < LONGEST_PAUSE_MS ? 2 * pause_ms : LONGEST_PAUSE_MS;
    }
}

enum tare_status tare_run_samples(struct tare_client *client, int64_t id,
                                  struct tare_value **series)
{
    struct tare__request request = {.method = "GET", .path = "/v1/runs/{id}/samples", .id = id};
    return tare__list(client, &request, series);
}

enum tare_status tare_run_samples_csv(struct tare_client *client, int64_t id, tare_sink *sink,
                                      void *context)
{
    struct tare__request request = {.method = "GET",
                                    .path = "/v1/runs/{id}/samples?format=csv",
                                    .id = id,
                                    .sink = sink,
                                    .sink_context = context};
    return tare__exchange(client, &request, NULL);
}

enum tare_status tare_run_original(struct tare_client *client, int64_t id, tare_sink *sink,
                                   void *context)
{
    struct tare__request request = {.method = "GET",
                                    .path = "/v1/runs/{id}/original",
                                    .id = id,
                                    .sink = sink,
                                    .sink_context = context};
    return tare__exchange(client, &request, NULL);
}
