/* POST /v1/imports: spool the file, read it on the pool, then store it chunk by chunk. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "export.h"
#include "import_json.h"
#include "pairing.h"
#include "routes.h"

#define CHUNK_BYTES ((size_t)128 << 10) /* A download holds one in memory. */
#define CHUNKS_AT_ONCE 64 /* For each transaction, so that other writes get their turn. */

struct import {
    struct tare_api *api;
    struct tare_import_options options;
    struct tare_run_request job;
    bool dry_run;
    struct tare_spool *spool;
    struct tare_pairing pairing;
    struct tare_outcome outcome;
    char identity[TARE_HEX_DIGEST_SIZE];
    int64_t original;  /* Its row, once a transaction that made it has been committed. */
    int64_t attempted; /* The same, perhaps not committed. */
    uint64_t stored;
};

static void clear_import(void *state)
{
    struct import *import = state;
    tare_series_list_free(&import->pairing.series);
    tare_outcome_free(&import->outcome);
}

static enum tare_status read_options(struct tare_request *request, struct tare_error *err)
{
    struct import *import = tare_request_state(request, sizeof *import, clear_import);
    if (!import)
        return tare_fail_memory(err);
    import->api = request->api;
    import->spool = request->spool;
    struct tare_import_options *options = &import->options;
    const char *origin;
    if (tare_query_name(request, "board", &options->board, err) ||
        tare_query_name(request, "clock", &options->clock, err) ||
        tare_query_origin(request, &origin, err) ||
        tare_query_int(request, "request_ns", 1, INT64_MAX, &options->request_ns, err) ||
        tare_query_int(request, "run", 1, INT64_MAX, &import->job.paired_run, err) ||
        tare_query_flag(request, "active_low", &options->active_low, err) ||
        tare_query_flag(request, "dry_run", &import->dry_run, err))
        return err->status;
    options->origin_given = TARE_NAME_PARSE(tare_origin_names, origin, &options->origin);
    options->time_unit = tare_query_text(request, "time_unit");
    options->channel = tare_query_text(request, "channel");
    options->metric = tare_query_text(request, "metric");
    options->pairing = import->job.paired_run != 0;
    TARE_TEXT_SET(import->job.name, tare_query_text(request, "name"));
    TARE_TEXT_SET(import->job.clock, options->clock);
    return TARE_OK;
}

const struct tare_upload tare_imports_upload = {TARE_IMPORT_BYTES_MAX, "8 GiB", read_options,
                                                .takes_turns = true};

static enum tare_status read_at(void *context, uint64_t offset, void *to, size_t count,
                                struct tare_error *err)
{
    struct import *import = context;
    if (import->api->stopping)
        return tare_fail(err, TARE_ERR_CANCELLED, "the daemon is stopping");
    return tare_spool_read(import->spool, offset, to, count, err);
}

/* The same bytes, read the same way, for the same boards. The name of the file is no part of it. */
static void identify(struct import *import)
{
    struct sha256_ctx hash = tare_spool_hash(import->spool);
    char text[272];
    for (size_t i = 0; i < import->outcome.result_count; i++) {
        const struct tare_profile *result = &import->outcome.results[i];
        snprintf(text, sizeof text, "%s %s %s %lld", result->board, result->clock,
                 tare_origin_name(result->origin), (long long)import->job.paired_run);
        sha256_update(&hash, strlen(text) + 1, (const uint8_t *)text);
    }
    const struct tare_import_options *options = &import->options;
    snprintf(text, sizeof text, "%lld %.16s %.16s %.200s%s", (long long)options->request_ns,
             options->time_unit, options->metric, options->channel,
             options->active_low ? "\nlow" : "");
    sha256_update(&hash, strlen(text), (const uint8_t *)text);
    tare_digest_finish_hex(&hash, import->identity);
}

static enum tare_status send_run(struct tare_request *request, int64_t id, bool duplicate,
                                 struct tare_error *err)
{
    cJSON *run;
    if (tare_run_describe(request, id, &run, err))
        return err->status;
    if (!tare_json_add(request->json, "run", run) ||
        !cJSON_AddBoolToObject(request->json, "duplicate", duplicate))
        return tare_fail_memory(err);
    request->status = duplicate ? MHD_HTTP_OK : MHD_HTTP_CREATED;
    return TARE_OK;
}

static enum tare_status discard(struct tare_request *request, struct tare_error *err)
{
    (void)err;
    const struct import *import = request->state;
    if (import->original)
        tare_db_original_discard(request->db, import->original);
    return TARE_OK;
}

static enum tare_status store_chunks(struct import *import, struct tare_db *db,
                                     struct tare_error *err)
{
    char *chunk = malloc(CHUNK_BYTES);
    enum tare_status status = chunk ? TARE_OK : tare_fail_memory(err);
    uint64_t left = tare_spool_size(import->spool) - import->stored;
    for (int i = 0; status == TARE_OK && left && i < CHUNKS_AT_ONCE; i++) {
        const size_t count = left < CHUNK_BYTES ? left : CHUNK_BYTES;
        status = read_at(import, import->stored, chunk, count, err);
        if (status == TARE_OK)
            status = tare_db_original_append(db, &import->attempted, chunk, count, err);
        import->stored += count;
        left -= count;
    }
    free(chunk);
    tare_spool_release(import->spool, import->stored);
    return status;
}

/* Names are told apart by their case, which is seldom meant. */
static enum tare_status warn_of_twins(struct tare_request *request, struct tare_error *err)
{
    struct import *import = request->state;
    struct tare_warnings twins = {0};
    char board[TARE_NAME_SIZE] = "";
    while (tare_db_board_next(request->db, board)) {
        for (size_t i = 0; i < import->outcome.result_count; i++) {
            const char *new = import->outcome.results[i].board;
            if (strcmp(new, board) != 0 && strcasecmp(new, board) == 0)
                tare_warn(&twins,
                          "%s is stored apart from the board %s: if they are one, give "
                          "--board %s",
                          new, board, board);
        }
    }
    for (size_t i = 0; i < twins.count; i++) {
        tare_warn(&import->outcome.warnings, "%s", twins.items[i]);
        if (!tare_json_add(cJSON_GetObjectItem(request->json, "warnings"), NULL,
                           cJSON_CreateString(twins.items[i])))
            return tare_fail_memory(err);
    }
    return TARE_OK;
}

/* Runs until the file is in. It asks each time, for the same file may be arriving twice at once. */
static enum tare_status store(struct tare_request *request, struct tare_error *err)
{
    struct import *import = request->state;
    import->original = import->attempted;
    request->undo = discard;
    int64_t id = tare_db_import_find(request->db, import->identity);
    if (id)
        return discard(request, err) ? err->status : send_run(request, id, true, err);
    if (store_chunks(import, request->db, err))
        return err->status;
    if (import->stored < tare_spool_size(import->spool)) {
        tare_request_then(request, TARE_IN_WRITE, store);
        return TARE_OK;
    }
    if (warn_of_twins(request, err) ||
        tare_db_import_add(request->db, &import->job, &import->outcome, import->attempted,
                           import->identity, &id, err))
        return err->status;
    return send_run(request, id, false, err);
}

static bool is_export(const struct import *import)
{
    char ends[2 * TARE_EXPORT_END_BYTES];
    const uint64_t size = tare_spool_size(import->spool);
    const size_t count = MIN(TARE_EXPORT_END_BYTES, size);
    return !import->options.pairing && !tare_spool_read(import->spool, 0, ends, count, NULL) &&
           !tare_spool_read(import->spool, size - count, ends + count, count, NULL) &&
           tare_export_is_marked(ends, 2 * count);
}

static enum tare_status read_export(struct import *import, struct tare_report *report,
                                    struct tare_error *err)
{
    const struct tare_import_options *options = &import->options;
    const uint64_t size = tare_spool_size(import->spool);
    *report = (struct tare_report){.format = TARE_EXPORT_FORMAT};
    if (size > TARE_EXPORT_BYTES_MAX)
        return tare_fail(err, TARE_ERR_TOO_LARGE, "an export may have %d MiB at most",
                         TARE_EXPORT_BYTES_MAX >> 20);
    if (*options->board || *options->clock || options->origin_given)
        return tare_fail(err, TARE_ERR_INVALID,
                         "an export names its own board, clock and origin: give none of them");
    char *text = tare_spool_load(import->spool, err);
    const enum tare_status status =
        text ? tare_export_read(text, (size_t)size, &import->outcome, err) : err->status;
    free(text);
    return status;
}

static enum tare_status analyse(struct import *import, struct tare_report *report,
                                struct tare_error *err)
{
    const struct tare_source source = {tare_spool_size(import->spool), import, read_at};
    if (is_export(import))
        return read_export(import, report, err);
    if (tare_import_read(&source, &import->options, report, err))
        return err->status;
    if (import->options.pairing)
        return tare_pairing_apply(&import->pairing, report, &import->outcome, err);
    return import->dry_run ? TARE_OK
                           : tare_import_outcome(report, &import->options, &import->outcome, err);
}

static enum tare_status read_file(struct tare_request *request, struct tare_error *err)
{
    struct import *import = request->state;
    struct tare_report report;
    const enum tare_status status = analyse(import, &report, err);
    request->needs = tare_need_names[report.needs];
    request->json = status == TARE_OK ? tare_report_to_json(&report) : NULL;
    tare_report_free(&report);
    if (!request->json)
        return status == TARE_OK ? tare_fail_memory(err) : status;
    if (import->outcome.result_count && *import->outcome.results[0].source.lab &&
        !cJSON_AddNumberToObject(request->json, "profiles", (double)import->outcome.result_count))
        return tare_fail_memory(err);
    if (import->dry_run)
        return TARE_OK;
    if (!import->outcome.result_count)
        return tare_fail(err, TARE_ERR_NO_DATA, "the file holds no measurement");
    identify(import);
    TARE_TEXT_SET(import->job.by, tare_request_caller(request));
    tare_request_then(request, TARE_IN_WRITE, store);
    return TARE_OK;
}

enum tare_status tare_imports_add(struct tare_request *request, struct tare_error *err)
{
    struct import *import = request->state;
    tare_request_then(request, TARE_IN_POOL, read_file);
    if (!import->options.pairing)
        return TARE_OK;
    return tare_pairing_load(&import->pairing, request->db, import->job.paired_run,
                             &import->options, err);
}
