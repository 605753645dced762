#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "gen_files.h"
#include "gen_source.h"
#include "verdict.h"

static void set_figure(struct tare_value *json, const char *path, int64_t figure)
{
    if (figure != TARE_UNKNOWN)
        cli_must(tare_value_set_int(json, path, figure));
}

static void add_verdict(struct tare_value *list, const struct tare_entry *entry,
                        const struct tare_verdict *verdict)
{
    struct tare_value *item = tare_value_new(), *changes = cli_need(tare_value_new_list());

    cli_must(tare_value_set_text(item, "board", entry->board));
    cli_must(tare_value_set_text(item, "clock", entry->clock));
    cli_must(tare_value_set_text(item, "build", entry->build));
    cli_must(tare_value_set_text(item, "verdict", tare_grade_name(verdict->grade)));
    cli_must(tare_value_set_text(item, "reason", *verdict->reason ? verdict->reason : NULL));
    set_figure(item, "pinned_revision", entry->revision);
    set_figure(item, "current_revision", verdict->revision);
    for (size_t i = 0; i < verdict->change_count; i++) {
        struct tare_value *change = tare_value_new();

        cli_must(tare_value_set_text(change, "key", verdict->changes[i].path));
        set_figure(change, "pinned", verdict->changes[i].pinned);
        set_figure(change, "current", verdict->changes[i].current);
        cli_must(tare_value_append(changes, NULL, change));
        tare_value_free(change);
    }
    cli_must(tare_value_set(item, "changes", changes));
    cli_must(tare_value_append(list, NULL, item));
    tare_value_free(changes);
    tare_value_free(item);
}

static void print_figure(int64_t figure)
{
    if (figure == TARE_UNKNOWN)
        cli_print(" %10s", "-");
    else
        cli_print(" %10" PRId64, figure);
}

static void print_change(const struct tare_change *change)
{
    cli_print("  %-24s", change->path);
    print_figure(change->pinned);
    print_figure(change->current);
    cli_print("\n");
}

static void print_verdict(const struct tare_entry *entry, const struct tare_verdict *verdict)
{
    static const enum cli_style styles[] = {CLI_GOOD, CLI_DOUBTFUL, CLI_DOUBTFUL, CLI_BAD};

    cli_print("%s %s, build %s: ", entry->board, entry->clock, entry->build);
    cli_styled(styles[verdict->grade], "%s", tare_grade_name(verdict->grade));
    cli_print("%s%s\n", *verdict->reason ? ": " : "", verdict->reason);
    if (!verdict->change_count)
        return;
    cli_styled(CLI_DIM, "  %-24s %10s %10s\n", "", "pinned", "now");
    print_change(&(struct tare_change){"revision", entry->revision, verdict->revision});
    for (size_t i = 0; i < verdict->change_count; i++)
        print_change(&verdict->changes[i]);
}

/* A board that the daemon lacks has no profiles. */
static enum cli_exit fetch_board(struct cli_call *call, const char *board, struct tare_entries *lab)
{
    struct tare_value *reply;
    struct tare_why why;
    const enum tare_status status = tare_board_get(call->client, board, &reply);

    free(lab->items);
    *lab = (struct tare_entries){0};
    if (status != TARE_OK)
        return status == TARE_ERR_NOT_FOUND ? CLI_DONE : cli_check(call, status);
    const bool good = gen_read_board(reply, lab, &why);
    tare_value_free(reply);
    return good ? CLI_DONE : gen_fail(&why);
}

static enum cli_exit judge_all(struct cli_call *call, const struct tare_entries *pinned,
                               struct tare_value *list, enum tare_grade *worst)
{
    enum cli_exit outcome = cli_connect(call);
    struct tare_entries lab = {0};

    for (size_t i = 0; outcome == CLI_DONE && i < pinned->count; i++) {
        const struct tare_entry *entry = &pinned->items[i];
        struct tare_verdict verdict;

        if (i == 0 || strcmp(entry->board, entry[-1].board) != 0)
            outcome = fetch_board(call, entry->board, &lab);
        if (outcome != CLI_DONE)
            break;
        tare_judge(entry, &lab, &verdict);
        if (call->json)
            add_verdict(list, entry, &verdict);
        else
            print_verdict(entry, &verdict);
        if (verdict.grade > *worst)
            *worst = verdict.grade;
    }
    free(lab.items);
    return outcome;
}

static enum cli_exit conclude(const struct cli_call *call, const char *path,
                              const struct tare_value *list, enum tare_grade worst)
{
    if (call->json) {
        struct tare_value *report = tare_value_new();

        cli_must(tare_value_set_text(report, "verdict", tare_grade_name(worst)));
        cli_must(tare_value_set(report, "entries", list));
        cli_print_json(report);
        tare_value_free(report);
    }
    if (worst == TARE_GRADE_OK)
        return CLI_DONE;
    if (worst == TARE_GRADE_UNKNOWN)
        return cli_fail(CLI_NOT_FOUND, "%s pins what this daemon has not measured", path);
    return cli_fail(CLI_REFUSED,
                    "%s is %s: take the lab's values with `tare gen --update`; calibrate first if "
                    "its profile is unsafe or has drifted",
                    path, tare_grade_name(worst));
}

static enum cli_exit run(struct cli_call *call)
{
    const char *path = cli_flag(call, "lock") ? cli_value(call, "lock") : "tare.lock";
    struct tare_value *list = cli_need(tare_value_new_list());
    enum tare_grade worst = TARE_GRADE_OK;
    struct tare_lock lock = {0};
    struct tare_why why;
    enum cli_exit outcome = gen_read_lock(path, &lock, &why)
                                ? judge_all(call, &lock.entries, list, &worst)
                                : gen_fail(&why);

    if (outcome == CLI_DONE)
        outcome = conclude(call, path, list, worst);
    tare_lock_free(&lock);
    tare_value_free(list);
    return outcome;
}

const struct cli_command cli_command_check = {
    .name = "check",
    .arguments = "",
    .summary = "see whether a lock file's values are still right",
    .details = "Compares each entry with what the lab would give today, and shows the difference. "
               "Exits 4 if one is unsafe or stale, and 3 if the lab does not know one. Changes "
               "nothing.",
    .options =
        (const struct cli_option[]){
            {"lock", "FILE", "the lock file (default: tare.lock)", 0, false},
            {0},
        },
    .examples =
        (const struct cli_example[]){
            {"tare check --lock firmware/tare.lock", "fail a CI job when the lab knows better"},
            {0},
        },
    .run = run,
};
