/* /metrics, in Prometheus's text format. Labels hold checked names alone, so need no escaping. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "routes.h"

/* A family's lines must stand together, so each profile family is gathered on its own. */
enum section {
    GENERAL,
    HEALTH,
    CREATED,
    ADJUST,
    SECTIONS
};

struct scrape {
    FILE *out[SECTIONS];
    char *text[SECTIONS];
    size_t size[SECTIONS];
};

static void clear_scrape(void *state)
{
    struct scrape *scrape = state;
    for (int section = 0; section < SECTIONS; section++) {
        if (scrape->out[section])
            fclose(scrape->out[section]);
        free(scrape->text[section]);
    }
}

static void family(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void single(FILE *out, const char *name, const char *type, const char *help, double value)
{
    family(out, name, type, help);
    fprintf(out, "%s %.15g\n", name, value);
}

static void put_adjust(FILE *out, const char *labels, const char *constant, int64_t value,
                       int64_t clock_hz)
{
    if (value != TARE_UNMEASURED && clock_hz > 0)
        fprintf(out, "tare_profile_adjust_seconds{%s,constant=\"%s\"} %.15g\n", labels, constant,
                (double)value / (double)clock_hz);
}

static enum tare_status put_profile(void *context, const struct tare_profile *profile,
                                    struct tare_error *err)
{
    (void)err;
    struct scrape *scrape = context;
    char labels[256];
    snprintf(labels, sizeof labels, "board=\"%s\",clock=\"%s\",build=\"%s\",origin=\"%s\"",
             profile->board, profile->clock, profile->build.id, tare_origin_name(profile->origin));
    for (enum tare_health health = TARE_HEALTH_OK; health <= TARE_UNSAFE; health++)
        fprintf(scrape->out[HEALTH], "tare_profile_health{%s,health=\"%s\"} %d\n", labels,
                tare_health_names[health], profile->health == health);
    fprintf(scrape->out[CREATED], "tare_profile_created_timestamp_seconds{%s} %lld\n", labels,
            (long long)profile->created_s);
    put_adjust(scrape->out[ADJUST], labels, "set", profile->adjust.set, profile->clock_hz);
    put_adjust(scrape->out[ADJUST], labels, "sleep", profile->adjust.sleep, profile->clock_hz);
    return TARE_OK;
}

static enum tare_status put_profiles(struct scrape *scrape, struct tare_db *db,
                                     struct tare_error *err)
{
    family(scrape->out[HEALTH], "tare_profile_health", "gauge",
           "1 for the health that a current profile has, 0 for the others.");
    family(scrape->out[CREATED], "tare_profile_created_timestamp_seconds", "gauge",
           "When a current profile was made.");
    family(scrape->out[ADJUST], "tare_profile_adjust_seconds", "gauge",
           "The constants of a current profile.");
    char board[TARE_NAME_SIZE] = "";
    const struct tare_profile_filter filter = {board, "", "", ""};
    while (tare_db_board_next(db, board)) {
        if (tare_db_profiles_visit(db, &filter, "", put_profile, scrape, err))
            return err->status;
    }
    return TARE_OK;
}

static void put_totals(FILE *out, struct tare_db *db)
{
    const struct tare_totals totals = tare_db_totals(db);
    single(out, "tare_units", "gauge", "Units.", (double)totals.units);
    single(out, "tare_database_bytes", "gauge", "Size of the database.", (double)totals.bytes);
    family(out, "tare_runs", "gauge", "Stored runs, by status.");
    for (enum tare_run_status status = 0; status < TARE_RUN_STATUSES; status++)
        fprintf(out, "tare_runs{status=\"%s\"} %lld\n", tare_run_status_names[status],
                (long long)tare_db_count_runs(db, status));
}

static void put_process(FILE *out)
{
    size_t resident;
    if (uv_resident_set_memory(&resident) == 0)
        single(out, "process_resident_memory_bytes", "gauge", "Resident memory.", (double)resident);
    uv_rusage_t usage;
    if (uv_getrusage(&usage) == 0)
        single(out, "process_cpu_seconds_total", "counter", "User and system CPU time.",
               (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    int open_files = -1; /* Less the one that lists them. */
    for (const struct dirent *entry; (entry = readdir(folder));)
        open_files += entry->d_name[0] != '.';
    closedir(folder);
    single(out, "process_open_fds", "gauge", "Open file descriptors.", open_files);
}

static enum tare_status finish(struct tare_request *request, struct tare_error *err)
{
    const struct tare_api *api = request->api;
    struct scrape *scrape = request->state;
    FILE *out = scrape->out[GENERAL];
    single(out, "tare_event_readers", "gauge", "Open event streams.", (double)api->events.count);
    single(out, "tare_event_readers_dropped_total", "counter",
           "Event readers that were cut off for falling behind.", (double)api->events.dropped);
    family(out, "tare_http_replies_total", "counter", "Replies, by class of status.");
    for (int digit = 2; digit <= 5; digit++)
        fprintf(out, "tare_http_replies_total{code=\"%dxx\"} %llu\n", digit,
                (unsigned long long)api->replies[digit]);
    for (int section = GENERAL + 1; section < SECTIONS; section++) {
        if (fflush(scrape->out[section]) != 0)
            return tare_fail_memory(err);
        fputs(scrape->text[section], out);
    }
    return tare_reply_text(request, "text/plain; version=0.0.4; charset=utf-8",
                           fflush(out) == 0 ? strdup(scrape->text[GENERAL]) : NULL, err);
}

enum tare_status tare_metrics_show(struct tare_request *request, struct tare_error *err)
{
    struct scrape *scrape = tare_request_state(request, sizeof *scrape, clear_scrape);
    if (!scrape)
        return tare_fail_memory(err);
    for (int section = 0; section < SECTIONS; section++) {
        scrape->out[section] = open_memstream(&scrape->text[section], &scrape->size[section]);
        if (!scrape->out[section])
            return tare_fail_memory(err);
    }
    FILE *out = scrape->out[GENERAL];
    family(out, "tare_build_info", "gauge", "The daemon's version.");
    fputs("tare_build_info{version=\"" TARE_VERSION "\"} 1\n", out);
    put_process(out);
    put_totals(out, request->db);
    tare_request_then(request, TARE_ON_LOOP, finish);
    return put_profiles(scrape, request->db, err);
}
