#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compare.h"
#include "figures.h"
#include "gen_files.h"
#include "gen_source.h"

static void print_row(const char *key, const struct tare_value *owner, const char *const paths[2])
{
    cli_print("  %-24s", key);
    for (size_t i = 0; i < 2; i++) {
        if (tare_value_get(owner, paths[i]))
            cli_print(" %10" PRId64, cli_int(owner, paths[i]));
        else
            cli_print(" %10s", "-");
    }
    cli_print("\n");
}

static void print_entry(const struct tare_value *entry)
{
    const char *grade = cli_text(entry, "verdict"), *reason = cli_text(entry, "reason");

    cli_print("%s %s, build %s: ", cli_text(entry, "board"), cli_text(entry, "clock"),
              cli_text(entry, "build"));
    cli_styled(cli_style_of(grade), "%s", grade);
    cli_print("%s%s\n", *reason ? ": " : "", reason);
    if (!tare_value_count(entry, "changes"))
        return;
    cli_styled(CLI_DIM, "  %-24s %10s %10s\n", "", "pinned", "now");
    print_row("revision", entry, (const char *[]){"pinned_revision", "current_revision"});
    TARE_EACH (change, entry, "changes")
        print_row(cli_text(change, "key"), change, (const char *[]){"pinned", "current"});
}

/* With a NULL build, all of them. A board that the daemon lacks has no profiles. */
static bool fetch(struct cli_call *call, const char *board, const char *build,
                  struct tare_entries *lab)
{
    CLI_VALUE *filter = cli_object(), *reply = NULL;
    struct tare_error err;

    cli_must(tare_value_set_text(filter, "build", build));
    const enum tare_status status = tare_board_find(call->client, board, filter, &reply);

    free(lab->items);
    *lab = (struct tare_entries){0};
    if (status != TARE_OK)
        return status == TARE_ERR_NOT_FOUND || cli_check(call, status);
    return gen_read_board(reply, lab, &err) || cli_fail_with(&err);
}

/* A board may have thousands of builds. All are fetched only for an entry that its id does not
 * find, and then kept for the board's other entries. */
struct lab {
    struct tare_entries build, board;
    const char *board_name;
};

static bool compare(struct cli_call *call, const struct tare_entry *entry, struct lab *lab,
                    struct tare_value *list, enum tare_grade *worst)
{
    struct tare_verdict verdict;
    struct tare_entry current;

    if (!entry->other_build && !fetch(call, entry->board, entry->build.id, &lab->build))
        return false;
    bool found = !entry->other_build && tare_find_current(entry, &lab->build, &current) &&
                 tare_build_same(&entry->build, &current.build);
    if (!found) {
        if (strcmp(lab->board_name, entry->board) != 0 &&
            !fetch(call, entry->board, NULL, &lab->board))
            return false;
        lab->board_name = entry->board;
        found = tare_find_current(entry, &lab->board, &current);
    }
    if (!cli_ask_verdict(call, entry, found ? &current : NULL, &lab->board, &verdict))
        return false;
    struct tare_value *report = cli_object();
    const enum tare_grade grade =
        tare_compare_pinned(entry, found ? &current : NULL, &verdict, report);

    if (!call->json)
        print_entry(report);
    cli_append_owned(list, NULL, report);
    *worst = grade > *worst ? grade : *worst;
    return true;
}

static void conclude(struct cli_call *call, const char *path, const struct tare_value *list,
                     enum tare_grade worst)
{
    call->reply = cli_object();
    cli_must(tare_value_set_text(call->reply, "verdict", tare_grade_names[worst]));
    cli_must(tare_value_set(call->reply, "entries", list));
    if (worst == TARE_GRADE_UNKNOWN)
        cli_fail(CLI_NOT_FOUND, "%s pins what this daemon has not measured", path);
    else if (worst != TARE_GRADE_OK)
        cli_fail(CLI_REFUSED,
                 "%s is %s: take the lab's values with `tare gen --update`. First calibrate if "
                 "its profile is unsafe, or `tare accept` an intended drift",
                 path, tare_grade_names[worst]);
}

static void run(struct cli_call *call)
{
    const char *path = cli_flag(call, "lock") ? cli_value(call, "lock") : "tare.lock";
    CLI_VALUE *list = cli_list();
    enum tare_grade worst = TARE_GRADE_OK;
    struct tare_lock lock = {0};
    struct lab lab = {.board_name = ""};
    struct tare_error err;
    bool good = gen_read_lock(path, &lock, &err) || cli_fail_with(&err);

    for (size_t i = 0; good && i < lock.entries.count; i++)
        good = compare(call, &lock.entries.items[i], &lab, list, &worst);
    if (good)
        conclude(call, path, list, worst);
    free(lab.build.items);
    free(lab.board.items);
    tare_lock_free(&lock);
}

const struct cli_command cli_command_check = {
    .name = "check",
    .arguments = "",
    .summary = "see whether a lock file's values are still right",
    .details =
        "Has the daemon judge each entry by all that it has measured, and shows what differs. "
        "Exits 4 if one is unsafe or stale, and 3 if the lab does not know one. Changes nothing.",
    .options = CLI_OPTIONS({"lock", "FILE", "the lock file (default: tare.lock)"}),
    .examples = CLI_EXAMPLES(
        {"tare check --lock firmware/tare.lock", "fail a CI job when the lab knows better"}),
    .run = run,
};
