#include "await.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <string.h>

#include "progress.h"
#include "terminal.h"

#define FIRST_PAUSE_MS 10
#define LONGEST_PAUSE_MS 100
#define RESTART_GRACE_MS 5000 /* The queue is durable, so a run outlives a restart. */
#define LOG_LINES 8

struct waiter {
    struct cli_call *call;
    struct tare_value **runs;
    size_t count;
    struct cli_progress progress;
};

/* On the socket the daemon is told the image's path, unless it cannot read the file there. */
enum tare_status cli_start(struct cli_call *call, const struct tare_value *unit,
                           struct tare_value **run)
{
    const char *name = cli_text(unit, "name"), *image = cli_value(call, "flash");
    bool upload = image && (tare_value_flag(unit, "allow_upload") ||
                            strncmp(tare_client_url(call->client), "unix:", strlen("unix:")) != 0);
    enum tare_status status = TARE_OK;

    tare_client_set_monitor(call->client, NULL, NULL);
    if (!upload) {
        CLI_VALUE *job = tare_value_copy(call->settings);
        cli_must(tare_value_set_text(job, "flash", image ? cli_absolute_path(image) : NULL));
        status = tare_run_start(call->client, name, job, run);
        upload = image && cli_text_is(tare_client_problem(call->client), "needs", "upload");
    }
    if (upload)
        status = tare_run_upload(call->client, name, image, call->settings, run);
    tare_client_set_monitor(call->client, cli_go_on, NULL);
    return status;
}

static const char *stage_of(const struct tare_value *run)
{
    return tare_value_text(run, "progress.stage", cli_text(run, "status"));
}

static enum tare_status refresh(struct waiter *waiter)
{
    for (struct tare_value **run = waiter->runs; run < waiter->runs + waiter->count; run++) {
        struct tare_value *later = NULL;
        if (tare_run_ended(*run))
            continue;
        enum tare_status status = tare_run_get(waiter->call->client, cli_int(*run, "id"), &later);
        if (status != TARE_OK)
            return status;
        if (!cli_is_terminal(stderr) && !tare_run_ended(later) &&
            strcmp(stage_of(later), stage_of(*run)) != 0)
            cli_note("%s: %s", cli_text(later, "unit"), stage_of(later));
        tare_value_free(*run);
        *run = later;
    }
    return TARE_OK;
}

/* Returns how many runs have not ended. */
static size_t draw(struct waiter *waiter)
{
    const size_t mark = cli_pool_mark();
    struct cli_bar *bars = cli_calloc(waiter->count + 1, sizeof(*bars));
    size_t open = 0;

    for (struct tare_value **run = waiter->runs; run < waiter->runs + waiter->count; run++)
        if (!tare_run_ended(*run))
            bars[open++] = (struct cli_bar){
                .name = tare_value_text(*run, "unit", "import"),
                .stage = stage_of(*run),
                .fraction = tare_value_number(*run, "progress.fraction", 0),
                .left_s = tare_value_number(*run, "progress.eta_s", NAN),
            };
    cli_progress_draw(&waiter->progress, bars, open);
    cli_pool_release(mark);
    return open;
}

static enum tare_status cancel_all(struct waiter *waiter)
{
    cli_progress_clear(&waiter->progress);
    cli_note("Cancelling; Ctrl-C again leaves without waiting.");
    for (struct tare_value **run = waiter->runs; run < waiter->runs + waiter->count; run++) {
        enum tare_status status =
            tare_run_ended(*run) ? TARE_OK
                                 : tare_run_cancel(waiter->call->client, cli_int(*run, "id"), NULL);
        if (status != TARE_OK && status != TARE_ERR_CONFLICT) /* It has just ended. */
            return status;
    }
    return TARE_OK;
}

static enum tare_status wait_for_runs(struct waiter *waiter)
{
    int64_t heard_ms = cli_now_ms();
    int pause_ms = FIRST_PAUSE_MS;
    bool cancelled = false;

    while (draw(waiter) > 0) {
        if (!cli_interrupted())
            poll(NULL, 0, pause_ms + (int)waiter->count);
        pause_ms = 2 * pause_ms < LONGEST_PAUSE_MS ? 2 * pause_ms : LONGEST_PAUSE_MS;
        if (cli_interrupted() && cancelled)
            return TARE_ERR_STOPPED;
        if (cli_interrupted()) {
            cli_forget_interrupt();
            cancelled = true;
            enum tare_status status = cancel_all(waiter);
            if (status != TARE_OK)
                return status;
        }
        enum tare_status status = refresh(waiter);
        if (status == TARE_OK || status == TARE_ERR_STOPPED)
            heard_ms = cli_now_ms();
        else if (status != TARE_ERR_UNREACHABLE || cli_now_ms() - heard_ms > RESTART_GRACE_MS)
            return status;
    }
    return TARE_OK;
}

bool cli_await(struct cli_call *call, struct tare_value **runs, size_t count)
{
    struct waiter waiter = {.call = call, .runs = runs, .count = count};
    enum tare_status status = wait_for_runs(&waiter);

    cli_progress_clear(&waiter.progress);
    if (status == TARE_OK)
        return true;
    if (status == TARE_ERR_STOPPED)
        cli_fail(CLI_FAILED, "interrupted");
    else
        cli_check(call, status);
    cli_hint("\"tare runs\" shows what became of the run%s", cli_plural((int64_t)count));
    return false;
}

bool cli_found_early(const struct tare_value *result)
{
    TARE_EACH (check, result, "periodic")
        if (tare_value_flag(check, "adjusted") && tare_value_flag(check, "runaway"))
            return true;
    TARE_EACH (check, result, "checks")
        if (cli_text_is(result, "status", "rejected") &&
            (cli_int(check, "early") > 0 || tare_value_flag(check, "runaway")))
            return true;
    return cli_int(result, "verification.early") > 0 ||
           cli_int(result, "precise.verification.early") > 0;
}

bool cli_has_results(const struct tare_value *run)
{
    return cli_text_is(run, "status", "done") ||
           (cli_text_is(run, "status", "rejected") && tare_value_count(run, "results") > 0);
}

const char *cli_cause(const struct tare_value *run)
{
    TARE_EACH (result, run, "results")
        if (cli_text_is(result, "status", "rejected"))
            return tare_value_text(run, "error", cli_text(result, "reason"));
    return cli_text(run, "error");
}

static void tell_log_end(const char *log)
{
    size_t end = strlen(log), start = 0;
    while (end > 0 && log[end - 1] == '\n')
        end--;
    for (size_t i = end, lines = 0; i > 0 && start == 0; i--)
        if (log[i - 1] == '\n' && ++lines == LOG_LINES)
            start = i;
    for (int length; start < end; start += (size_t)length + 1) {
        length = (int)strcspn(log + start, "\n");
        cli_note("  | %.*s", length, log + start);
    }
}

/* A verification is "done" even if it found early timers. */
static bool judge_results(const struct tare_value *run)
{
    bool good = true;

    TARE_EACH (result, run, "results")
        if (cli_found_early(result) || cli_text_is(result, "status", "rejected"))
            good = cli_fail(CLI_REFUSED, "%s %s: %s", cli_text(result, "board"),
                            cli_text(result, "clock"),
                            tare_value_text(result, "reason", "timers fired early"));
    return good;
}

bool cli_judge_run(const struct tare_value *run)
{
    const char *subject = tare_value_text(run, "unit", "import"), *state = cli_text(run, "status");
    const char *reason = cli_cause(run);
    bool failed = strcmp(state, "failed") == 0, early = false;

    if (strcmp(state, "done") == 0)
        return cli_text_is(run, "kind", "import") || judge_results(run);
    if (strcmp(state, "cancelled") == 0)
        reason = "";
    TARE_EACH (result, run, "results")
        early |= cli_found_early(result);
    cli_fail(early ? CLI_REFUSED : CLI_FAILED, "%s: run %" PRId64 " %s%s%s%s", subject,
             cli_int(run, "id"), failed ? "" : "was ", state, *reason ? ": " : "", reason);
    if (failed)
        tell_log_end(cli_text(run, "log"));
    if (*cli_text(run, "hint"))
        cli_hint("%s", cli_text(run, "hint"));
    return false;
}

static void tell_once(struct tare_value *told, const char *subject, const struct tare_value *owner)
{
    TARE_EACH (alert, owner, "alerts")
        cli_must(tare_value_append(told, NULL, cli_is_terminal(stdout) ? alert : NULL));
    TARE_EACH (warning, owner, "warnings") {
        bool known = false;
        TARE_EACH (earlier, told, NULL)
            known |= cli_text_is(earlier, NULL, cli_text(warning, NULL));
        if (!known)
            cli_warn("%s%s%s", subject ? subject : "", subject ? ": " : "",
                     cli_text(warning, NULL));
        cli_must(tare_value_append(told, NULL, known ? NULL : warning));
    }
}

void cli_tell_warnings(const char *subject, const struct tare_value *owner)
{
    CLI_VALUE *told = cli_list();
    const struct tare_value *run = tare_value_get(owner, "run"); /* In a profile, a number. */

    tell_once(told, subject, owner);
    tell_once(told, subject, run);
    TARE_EACH (result, run ? run : owner, "results")
        tell_once(told, subject, result);
}
