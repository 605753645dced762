#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "commands.h"
#include "show.h"
#include "terminal.h"

#define RUNS_REMEMBERED 1024

struct watch {
    bool lines;
    struct tare_value *events; /* Gathered for --json; else NULL. */
    int64_t left;
    /* Progress comes several times a second, and only a new stage is worth a line. */
    char told[RUNS_REMEMBERED][96];
};

static void begin_line(void)
{
    time_t now = time(NULL);
    struct tm parts;
    char text[16] = "";

    if (localtime_r(&now, &parts))
        strftime(text, sizeof(text), "%H:%M:%S", &parts);
    cli_styled(CLI_DIM, "%s  ", text);
}

static bool show_run(struct watch *watch, const struct tare_value *run)
{
    int64_t id = tare_value_int(run, "id", 0);
    const char *status = cli_text(run, "status");
    const char *detail = cli_text(run, tare_run_ended(run) ? "error" : "progress.stage");
    char *told = watch->told[(uint64_t)id % RUNS_REMEMBERED], now[sizeof(watch->told[0])];

    snprintf(now, sizeof(now), "%" PRId64 " %.16s %.48s", id, status, detail);
    if (strcmp(now, told) == 0)
        return false;
    memcpy(told, now, sizeof(now));
    begin_line();
    cli_print("run %" PRId64 ", %s %s: ", id, cli_run_kind(run),
              tare_value_text(run, "unit", cli_text(run, "board")));
    cli_styled(cli_style_of(status), "%s", status);
    cli_print("%s%s\n", *detail ? ", " : "", detail);
    return true;
}

static void show_summary(const struct tare_value *summary, bool of_health)
{
    const char *word = cli_text(summary, of_health ? "health" : "status");
    const char *detail =
        of_health ? cli_text(summary, "health_reason") : cli_constants(summary, "adjust");

    begin_line();
    cli_styled(CLI_BOLD, "%s %s", cli_text(summary, "board"), cli_text(summary, "clock"));
    cli_print(", revision %" PRId64 "%s: %s", tare_value_int(summary, "revision", 0),
              tare_value_flag(summary, "pinned") ? " (pinned)" : "", of_health ? "health " : "");
    cli_styled(cli_style_of(word), "%s", word);
    cli_print("%s%s\n", *detail ? ", " : "", detail);
}

/* Returns whether it was worth a line. */
static bool show_event(struct watch *watch, const char *event, const struct tare_value *data)
{
    if (strcmp(event, "run") == 0)
        return show_run(watch, data);
    if (strcmp(event, "profile") == 0 || strcmp(event, "health") == 0) {
        show_summary(data, strcmp(event, "health") == 0);
        return true;
    }
    begin_line();
    cli_print("%s %s: %s\n", event, cli_text(data, "name"),
              tare_value_flag(data, "removed") ? "removed"
                                               : tare_value_text(data, "state", "changed"));
    return true;
}

static bool on_event(void *context, const char *event, const struct tare_value *data)
{
    struct watch *watch = context;
    const size_t mark = cli_pool_mark();
    const bool json = watch->lines || watch->events;

    if (json) {
        CLI_VALUE *item = cli_object();
        cli_must(tare_value_set_text(item, "event", event));
        cli_must(tare_value_set(item, "data", data));
        if (watch->lines)
            cli_print_json_line(item);
        else
            cli_must(tare_value_append(watch->events, NULL, item));
    }
    watch->left -= json || show_event(watch, event, data);
    cli_pool_release(mark);
    return fflush(stdout) == 0 && watch->left > 0;
}

static void run_watch(struct cli_call *call)
{
    struct watch *watch = cli_calloc(1, sizeof(*watch));

    watch->lines = cli_flag(call, "lines");
    watch->left = tare_value_int(call->settings, "count", INT64_MAX);
    if (!cli_check(call, tare_service_status(call->client, NULL)))
        return;
    call->reply = watch->events = call->json ? cli_list() : NULL;
    cli_note("Watching %s; Ctrl-C ends.", tare_client_url(call->client));
    const enum tare_status ending = tare_service_follow(call->client, on_event, watch);
    if (!cli_interrupted())
        cli_check(call, ending);
}

const struct cli_command cli_command_watch = {
    .name = "watch",
    .summary = "follow runs, new profiles and changes of health as they happen",
    .details = "With --json it gives one list of the events, when it ends.",
    .options = CLI_OPTIONS({"count", "N", "end after this many events", .key = "count", .least = 1,
                            .most = CLI_ID_MAX},
                           {"lines", NULL, "print each event at once, as JSON on a line of its own",
                            .excludes = "json"}),
    .examples = CLI_EXAMPLES({"tare watch", NULL},
                             {"tare watch --lines | jq 'select(.event == \"health\")'",
                              "only what drifts or turns unsafe"}),
    .run = run_watch,
};
