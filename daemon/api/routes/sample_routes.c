/* A run's raw data: its samples, and the file that it was imported from. */
#include <stdio.h>
#include <string.h>

#include "profile_json.h"
#include "routes.h"

/* cJSON prints a number as a double and parses it back, which is slow for 262,144 of them. */
static cJSON *figure_to_json(int64_t value)
{
    if (value == TARE_UNMEASURED)
        return cJSON_CreateNull();
    if (value < INT32_MIN || value > INT32_MAX)
        return tare_json_int(value);
    char digits[16];
    snprintf(digits, sizeof digits, "%d", (int)value);
    return cJSON_CreateRaw(digits);
}

static cJSON *series_to_json(const struct tare_series *series,
                             const struct tare_label_texts *labels)
{
    cJSON *json = cJSON_CreateObject();
    bool complete = tare_json_add_text(json, "clock", series->clock) &&
                    tare_json_add_text(json, "stage", labels->stage) &&
                    tare_json_add_text(json, "metric", labels->metric) &&
                    tare_json_add_text(json, "condition", labels->condition) &&
                    tare_json_add(json, "adjust", tare_adjust_to_json(&series->adjust));
    cJSON *requests = cJSON_AddArrayToObject(json, "request_ns");
    cJSON *lates = cJSON_AddArrayToObject(json, "late_ns");
    for (size_t i = 0; complete && i < series->count; i++)
        complete = tare_json_add(requests, NULL, figure_to_json(series->samples[i].request_ns)) &&
                   tare_json_add(lates, NULL, figure_to_json(series->samples[i].late_ns));
    return tare_json_finish(json, complete);
}

static enum tare_status next_piece(struct tare_request *request, const void *filter,
                                   struct tare_page_cursor *cursor, cJSON **item,
                                   struct tare_error *err)
{
    (void)filter;
    struct tare_series_list list = {0};
    struct tare_label_texts labels;
    const enum tare_status status =
        tare_db_samples_piece(request->db, request->run, ++cursor->number, &labels, &list, err);
    if (status == TARE_OK)
        *item = series_to_json(list.items, &labels);
    tare_series_list_free(&list);
    return status;
}

/* A label may come from a user's file, and a spreadsheet must not take it for a formula. */
static void put_label(FILE *csv, const char *text)
{
    const bool quoted = strpbrk(text, "\",;\t\r\n");
    fputs(quoted ? "\"" : "", csv);
    fputs(*text && strchr("=+-@ \t\r", *text) ? "'" : "", csv);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', csv);
        fputc(*text, csv);
    }
    fputs(quoted ? "\"," : ",", csv);
}

static void put_figure(FILE *csv, int64_t value, const char *end)
{
    if (value != TARE_UNMEASURED)
        fprintf(csv, "%lld", (long long)value);
    fputs(end, csv);
}

static void put_rows(FILE *csv, const struct tare_series *series,
                     const struct tare_label_texts *labels)
{
    for (size_t i = 0; i < series->count; i++) {
        put_label(csv, series->clock);
        put_label(csv, labels->stage);
        put_label(csv, labels->metric);
        put_label(csv, labels->condition);
        for (size_t part = 0; part < TARE_ADJUST_PARTS; part++)
            put_figure(csv, series->adjust.parts[part], ",");
        put_figure(csv, series->samples[i].request_ns, ",");
        put_figure(csv, series->samples[i].late_ns, "\n");
    }
}

static enum tare_status check_kept(struct tare_db *db, int64_t id, struct tare_error *err)
{
    struct tare_run run;
    if (tare_db_run_get(db, id, &run, err))
        return err->status;
    if (run.samples_pruned)
        return tare_fail(err, TARE_ERR_NOT_FOUND,
                         "the samples of run %lld were dropped for their age (--keep-samples)",
                         (long long)id);
    return TARE_OK;
}

static enum tare_status fetch_csv(struct tare_request *request, FILE *csv, struct tare_error *err)
{
    struct tare_download *download = request->state;
    if (check_kept(request->db, request->run, err))
        return err->status;
    if (download->parts == 0)
        fputs("clock,stage,metric,condition,adjust_set,adjust_sleep,adjust_clock_start,"
              "request_ns,late_ns\n",
              csv);
    struct tare_series_list list = {0};
    struct tare_label_texts labels;
    const enum tare_status status =
        tare_db_samples_piece(request->db, request->run, download->parts, &labels, &list, err);
    if (status == TARE_OK)
        put_rows(csv, list.items, &labels);
    tare_series_list_free(&list);
    download->ended = status == TARE_ERR_NOT_FOUND;
    return download->ended ? TARE_OK : status;
}

enum tare_status tare_samples_show(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_list list = {.start = -1, .limit_max = 32, .next = next_piece};
    const char *format = tare_query_text(request, "format");
    if (check_kept(request->db, request->run, err))
        return err->status;
    if (strcmp(format, "csv") == 0)
        return tare_reply_download(request, "text/csv; charset=utf-8", "csv", MHD_SIZE_UNKNOWN,
                                   fetch_csv, err);
    if (*format && strcmp(format, "json") != 0)
        return tare_reply_malformed(request, err, "format must be json or csv");
    return tare_reply_page(request, &list, NULL, err);
}

static enum tare_status fetch_chunk(struct tare_request *request, FILE *out, struct tare_error *err)
{
    const struct tare_download *download = request->state;
    return tare_db_original_read(request->db, request->run, download->offset, out, err);
}

enum tare_status tare_original_show(struct tare_request *request, struct tare_error *err)
{
    struct tare_run run;
    int64_t size;
    if (tare_db_run_get(request->db, request->run, &run, err) ||
        tare_db_original_size(request->db, request->run, &size, err))
        return err->status;
    return tare_reply_download(request, "application/octet-stream", "original", (uint64_t)size,
                               fetch_chunk, err);
}
