#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "emit.h"
#include "gen_files.h"
#include "gen_source.h"
#include "terminal.h"

struct job {
    const struct tare_format *format;
    struct tare_facts facts;
    struct tare_wish wish;
    struct gen_source source;
    struct tare_entry entries[TARE_CLOCKS_MAX];
    struct tare_order order;
    struct tare_output output;
    struct gen_batch batch;
};

/* Facts go into JSON, which has no other encoding. */
static bool check_utf8(const struct tare_facts *facts, struct tare_why *why)
{
    for (size_t i = 0; i < facts->count; i++)
        for (const char *text = facts->items[i].value; *text;)
            if (cli_next_character(&text) == CLI_NOT_UTF8)
                return TARE_FAIL(why, WRONG_CALL, "the fact %s is not UTF-8", facts->items[i].key);
    return true;
}

static bool read_facts(const struct cli_call *call, struct tare_facts *facts, struct tare_why *why)
{
    const char *path = cli_value(call, "facts"), *fact;

    if (path) {
        size_t size;
        char *text = gen_read(path, &size, why);

        if (!text)
            return false;
        const bool good = tare_facts_parse(facts, text, size, why);
        free(text);
        if (!good) {
            tare_why_within(why, "%s", path);
            return false;
        }
    }
    for (size_t i = 0; (fact = cli_value_at(call, "fact", i)); i++)
        if (!tare_facts_parse_one(facts, fact, strlen(fact), why))
            return false;
    return check_utf8(facts, why);
}

static bool read_wish(const struct cli_call *call, struct job *job, struct tare_why *why)
{
    const char *word;

    job->wish = (struct tare_wish){
        .board = call->args[0], .build = cli_value(call, "build"), .facts = &job->facts};
    for (size_t i = 0; (word = cli_value_at(call, "allow", i)); i++)
        if (!tare_allow_parse(word, &job->wish.allow, why))
            return false;
    for (size_t i = 0; (word = cli_value_at(call, "clock", i)); i++) {
        if (i == TARE_CLOCKS_MAX)
            return TARE_FAIL(why, WRONG_CALL, "one file takes at most %d clocks", TARE_CLOCKS_MAX);
        if (!tare_word_check("clock", word, why))
            return false;
    }
    return tare_word_check("board", job->wish.board, why) && read_facts(call, &job->facts, why);
}

static bool read_lock(struct cli_call *call, struct gen_source *source, struct tare_why *why)
{
    *source = (struct gen_source){.call = call,
                                  .lock_path = cli_value(call, "lock"),
                                  .offline = cli_flag(call, "offline"),
                                  .update = cli_flag(call, "update")};
    if (source->offline && source->update)
        return TARE_FAIL(why, WRONG_CALL, "--update asks the daemon, so it cannot be --offline");
    if (cli_flag(call, "prune") && !source->update)
        return TARE_FAIL(why, WRONG_CALL, "--prune changes the lock file, so it needs --update");
    if (!source->lock_path)
        return !(source->offline || source->update) ||
               TARE_FAIL(why, WRONG_CALL, "--offline and --update need --lock FILE");
    if (!*source->lock_path)
        return TARE_FAIL(why, WRONG_CALL, "--lock is empty");
    if (cli_flag(call, "uncalibrated"))
        return true;
    return gen_read_lock(source->lock_path, &source->lock, why) ||
           (why->kind == TARE_WHY_NOT_FOUND && !source->offline);
}

static enum cli_exit read_order(struct cli_call *call, struct job *job)
{
    const char *format = cli_value(call, "format"), *conv = cli_value(call, "conv");
    const char *tick = cli_value(call, "usec-per-tick");
    struct tare_why why;

    job->order = (struct tare_order){.entries = job->entries, .lone = cli_flag(call, "lone")};
    if (conv)
        job->order.conv = strcmp(conv, "measured") == 0 ? TARE_CONV_MEASURED : TARE_CONV_NOMINAL;
    job->format = tare_format_find(format ? format : "c", &why);
    if (!job->format || !read_wish(call, job, &why) || !read_lock(call, &job->source, &why))
        return gen_fail(&why);
    return tick ? cli_parse_int("--usec-per-tick", tick, 1, 1000000, &job->order.usec_per_tick)
                : CLI_DONE;
}

static enum cli_exit find_entries(struct cli_call *call, struct job *job)
{
    enum cli_exit outcome = CLI_DONE;

    job->wish.clock = cli_value_at(call, "clock", 0);
    do {
        struct tare_entry *entry = &job->entries[job->order.count++];

        if (cli_flag(call, "uncalibrated")) {
            tare_entry_uncalibrated(entry, job->wish.board,
                                    job->wish.clock ? job->wish.clock : "usec");
            cli_warn("%s %s is uncalibrated: its constants are 0", entry->board, entry->clock);
        } else {
            outcome = gen_source_find(&job->source, &job->wish, entry);
        }
        job->wish.clock = cli_value_at(call, "clock", job->order.count);
    } while (outcome == CLI_DONE && job->wish.clock);
    return outcome;
}

/* Reads the lock again: a parallel build may have added to it since. */
static bool stage_lock(struct job *job, enum tare_pinning pinning, struct tare_why *why)
{
    struct gen_source *source = &job->source;
    char *text;

    tare_lock_free(&source->lock);
    if (!gen_read_lock(source->lock_path, &source->lock, why) && why->kind != TARE_WHY_NOT_FOUND)
        return false;
    if (!tare_lock_pin(&source->lock, job->entries, job->order.count, pinning, &text, why))
        return false;
    const bool good =
        !text || gen_batch_stage(&job->batch, source->lock_path, text, strlen(text), why);

    free(text);
    return good;
}

static bool write_files(const struct cli_call *call, struct job *job, struct tare_why *why)
{
    const char *path = cli_value(call, "output"), *lock_path = job->source.lock_path;
    const enum tare_pinning pinning = cli_flag(call, "prune") ? TARE_PIN_ONLY
                                      : job->source.update    ? TARE_PIN_REPLACE
                                                              : TARE_PIN_ADD;

    if (path && lock_path && gen_same_file(path, lock_path))
        return TARE_FAIL(why, WRONG_CALL, "the output would replace the lock file %s", lock_path);
    if (!gen_batch_stage_output(&job->batch, path, &job->output, why))
        return false;
    if (!lock_path || !job->source.fresh)
        return gen_batch_commit(&job->batch, why);

    const int hold = gen_hold_folder(lock_path, why);
    if (hold < 0)
        return false;
    const bool good = stage_lock(job, pinning, why) && gen_batch_commit(&job->batch, why);
    close(hold);
    return good;
}

static enum cli_exit generate(struct cli_call *call, struct job *job)
{
    struct tare_why why;

    if (!tare_emit(job->format, &job->order, &job->output, &why) || !write_files(call, job, &why))
        return gen_fail(&why);
    struct tare_value *report = tare_value_new();

    cli_must(tare_value_set_text(report, "format", job->format->name));
    for (size_t i = 0; i < job->order.count; i++)
        cli_must(tare_entry_append(&job->entries[i], report, "profiles") ? TARE_OK
                                                                         : TARE_ERR_SYSTEM);
    const enum cli_exit outcome = gen_report(call, &job->batch, &job->output, report);
    tare_value_free(report);
    return outcome;
}

static enum cli_exit run(struct cli_call *call)
{
    struct job *job = cli_need(calloc(1, sizeof *job));
    enum cli_exit outcome = read_order(call, job);

    if (outcome == CLI_DONE)
        outcome = find_entries(call, job);
    if (outcome == CLI_DONE)
        outcome = generate(call, job);
    gen_batch_free(&job->batch);
    tare_output_free(&job->output);
    gen_source_free(&job->source);
    free(job);
    return outcome;
}

const struct cli_command cli_command_gen = {
    .name = "gen",
    .arguments = "BOARD",
    .summary = "write a board's constants for a build",
    .details = "The same profile gives the same bytes, and a file that would not change is left "
               "untouched. A profile of another build, of a simulator or an emulator, or one that "
               "is unverified, is refused unless allowed; an unsafe one always is. An entry in the "
               "lock file is used without asking the daemon. A missing one is added.",
    .options =
        (const struct cli_option[]){
            {"format", "c|cmake|make|json|riot|nuttx|xenomai|evl", "what to write (default: c)", 0,
             false},
            {"output", "PATH", "where to write it (default: standard output)", 'o', false},
            {"clock", "CLOCK", "default: usec, else the only one; may be repeated", 0, true},
            {"fact", "KEY=VALUE", "a fact of the build; may be repeated", 0, true},
            {"facts", "FILE", "facts of the build, one on each line", 0, false},
            {"build", "BUILD", "the build, by its id", 0, false},
            {"allow", "LIST", "any of simulator,emulator,unverified,other-build", 0, true},
            {"lock", "FILE", "the lock file that pins the values", 0, false},
            {"offline", NULL, "use the lock file alone", 0, false},
            {"update", NULL, "replace the pinned entry with the daemon's", 0, false},
            {"prune", NULL, "with --update, drop the clock's other builds", 0, false},
            {"lone", NULL, "take the constants that are safe only for a lone timer", 0, false},
            {"uncalibrated", NULL, "write zeros, for a board with no profile yet", 0, false},
            {"conv", "nominal|measured", "add tick conversions at that rate (format c)", 0, false},
            {"usec-per-tick", "N", "NuttX's CONFIG_USEC_PER_TICK (default: 100)", 0, false},
            {0},
        },
    .examples =
        (const struct cli_example[]){
            {"tare gen atmega2560 --format c -o tare_constants.h", "a header for the only build"},
            {"tare gen atmega2560 --fact opt=-Os --lock tare.lock -o tare_constants.h",
             "for one build, pinned from now on"},
            {0},
        },
    .run = run,
};
