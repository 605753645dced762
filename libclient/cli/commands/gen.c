#include <string.h>
#include <unistd.h>

#include "figures.h"
#include "format.h"
#include "gen_files.h"
#include "gen_source.h"

#define CHOICE(name, ...) "|" #name
#define FORMATS (&TARE_FORMATS(CHOICE)[1])

struct job {
    const char *format;
    struct tare_build facts;
    struct tare_query query;
    struct gen_source source;
    struct tare_entry entries[TARE_CLOCKS_MAX];
    struct tare_bake request;
    struct tare_output output;
    struct gen_batch batch;
};

static bool read_facts(const struct cli_call *call, struct tare_build *facts,
                       struct tare_error *err)
{
    const char *path = cli_value(call, "facts"), *fact;
    const char *text = path ? gen_read(path, err) : "";

    if (!text)
        return false;
    if (!tare_build_parse(facts, text, err)) {
        tare_error_prefix(err, "%s", path);
        return false;
    }
    for (size_t i = 0; (fact = cli_value_at(call, "fact", i)); i++)
        if (!tare_build_parse_one(facts, fact, strlen(fact), err))
            return false;
    return true;
}

static bool read_query(const struct cli_call *call, struct job *job, struct tare_error *err)
{
    const char *word;

    job->query = (struct tare_query){.board = call->args[0],
                                     .build = cli_value(call, "build"),
                                     .facts = &job->facts,
                                     .leads_only = cli_flag(call, "leads-only")};
    for (size_t i = 0; (word = cli_value_at(call, "allow", i)); i++)
        if (!tare_allow_parse(word, &job->query.allow, err))
            return false;
    for (size_t i = 0; (word = cli_value_at(call, "clock", i)); i++) {
        if (i == TARE_CLOCKS_MAX)
            return TARE_FALSE(err, CLI_USAGE, "one file takes at most %d clocks", TARE_CLOCKS_MAX);
        if (tare_name_check("clock", word, err))
            return false;
    }
    return !tare_name_check("board", job->query.board, err) && read_facts(call, &job->facts, err);
}

static bool read_lock(struct cli_call *call, struct gen_source *source, struct tare_error *err)
{
    *source = (struct gen_source){.call = call,
                                  .lock_path = cli_value(call, "lock"),
                                  .offline = cli_flag(call, "offline"),
                                  .update = cli_flag(call, "update")};
    if (cli_flag(call, "prune") && !source->update)
        return TARE_FALSE(err, CLI_USAGE, "--prune changes the lock file, so it needs --update");
    if (!source->lock_path)
        return !(source->offline || source->update) ||
               TARE_FALSE(err, CLI_USAGE, "--offline and --update need --lock FILE");
    if (!*source->lock_path)
        return TARE_FALSE(err, CLI_USAGE, "--lock is empty");
    if (cli_flag(call, "uncalibrated"))
        return true;
    return gen_read_lock(source->lock_path, &source->lock, err) ||
           (err->status == CLI_NOT_FOUND && (!source->offline || cli_flag(call, "leads-only")));
}

static bool read_request(struct cli_call *call, struct job *job)
{
    const char *format = cli_value(call, "format"), *conv = cli_value(call, "conv");
    struct tare_error err;

    job->request =
        (struct tare_bake){.entries = job->entries,
                           .lone = cli_flag(call, "lone"),
                           .leads_only = cli_flag(call, "leads-only"),
                           .cover = cli_value(call, "cover"),
                           .usec_per_tick = tare_value_int(call->settings, "usec_per_tick", 0)};
    const char *masked = cli_value(call, "max-masked");
    if (masked && (!cli_parse_duration(masked, 0, &job->request.max_masked_ns) ||
                   job->request.max_masked_ns < 1))
        return cli_fail(CLI_USAGE, "--max-masked takes a time such as 40us; not \"%s\"", masked);
    if (conv)
        job->request.conv = strcmp(conv, "measured") == 0 ? TARE_CONV_MEASURED : TARE_CONV_NOMINAL;
    job->format = format ? format : "c";
    return (read_query(call, job, &err) && read_lock(call, &job->source, &err)) ||
           cli_fail_with(&err);
}

/* A file of facts describes a whole build, apart from what a probe learns only as it runs. */
static void warn_of_unstated(const struct tare_build *given, const struct tare_entry *entry)
{
    static const char *const at_run_time[] = {"os",       "kernel",         "policy",
                                              "priority", "timer_slack_ns", "emulation"};

    TARE_EACH_FACT (fact, &entry->build) {
        if (tare_fact_counts(fact) && !tare_build_get(given, fact->key) &&
            !tare_build_get(given, cli_format("info_%s", fact->key)) &&
            TARE_NAME_INDEX(at_run_time, fact->key) < 0)
            cli_warn("%s %s was measured with %s='%s', which this build does not state",
                     entry->board, entry->clock, fact->key, fact->value);
    }
}

/* Where the build does not state its code, one with no `os` is most likely on our own service. */
static void warn_of_unknown_code(const struct tare_build *given, const struct tare_entry *entry)
{
    const struct tare_build *measured = &entry->build;

    if (tare_build_get(measured, TARE_TIMER_CODE) || !tare_constants_have_adjust(&entry->constants))
        return;
    if (tare_build_get(given, TARE_TIMER_CODE))
        cli_warn("%s %s was measured with no " TARE_TIMER_CODE
                 ", so a change to the timer's code goes unseen until it is calibrated again",
                 entry->board, entry->clock);
    else if (tare_build_get(measured, "compiler") && !tare_build_get(measured, "os"))
        cli_warn("%s %s was measured with no " TARE_TIMER_CODE
                 ": if it is for an earlier release of tare's timer service, calibrate again, or "
                 "timers may fire early",
                 entry->board, entry->clock);
}

static bool find_entries(struct cli_call *call, struct job *job)
{
    job->query.clock = cli_value_at(call, "clock", 0);
    do {
        struct tare_entry *entry = &job->entries[job->request.count++];

        if (cli_flag(call, "uncalibrated")) {
            tare_entry_uncalibrated(entry, job->query.board,
                                    job->query.clock ? job->query.clock : TARE_DEFAULT_CLOCK);
            cli_warn("%s %s is uncalibrated: its adjusts are 0, and its leads are learnt",
                     entry->board, entry->clock);
        } else if (!gen_source_find(&job->source, &job->query, entry)) {
            return false;
        }
        if (cli_flag(call, "facts"))
            warn_of_unstated(&job->facts, entry);
        if (!job->query.leads_only)
            warn_of_unknown_code(&job->facts, entry);
        job->query.clock = cli_value_at(call, "clock", job->request.count);
    } while (job->query.clock);
    return true;
}

/* Reads the lock again: a parallel build may have added to it since. */
static bool stage_lock(struct job *job, enum tare_pinning pinning)
{
    struct gen_source *source = &job->source;
    const char *text;
    struct tare_error err;

    tare_lock_free(&source->lock);
    if ((!gen_read_lock(source->lock_path, &source->lock, &err) && err.status != CLI_NOT_FOUND) ||
        !tare_lock_pin(&source->lock, job->entries, job->request.count, pinning, &text, &err))
        return cli_fail_with(&err);
    if (text && strlen(text) > GEN_READ_MAX)
        return cli_fail(CLI_FAILED, "%s would be over %d MiB: " TARE_LOCK_PRUNE, source->lock_path,
                        GEN_READ_MIB_MAX);
    return !text || gen_batch_stage(&job->batch, source->lock_path, text, strlen(text));
}

static bool write_files(const struct cli_call *call, struct job *job)
{
    const char *path = cli_value(call, "output"), *lock_path = job->source.lock_path;
    const enum tare_pinning pinning = cli_flag(call, "prune") ? TARE_PIN_ONLY
                                      : job->source.update    ? TARE_PIN_REPLACE
                                                              : TARE_PIN_ADD;

    if (path && lock_path && gen_same_file(path, lock_path))
        return cli_fail(CLI_USAGE, "the output would replace the lock file %s", lock_path);
    if (!gen_batch_stage_output(&job->batch, path, &job->output))
        return false;
    if (!lock_path || !job->source.fresh)
        return gen_batch_commit(&job->batch);

    const int folder = gen_lock_folder(lock_path);
    if (folder < 0)
        return false;
    const bool good = stage_lock(job, pinning) && gen_batch_commit(&job->batch);
    close(folder);
    return good;
}

static void generate(struct cli_call *call, struct job *job)
{
    struct tare_error err;

    if (!(tare_generate(job->format, &job->request, &job->output, &err) || cli_fail_with(&err)) ||
        !write_files(call, job))
        return;
    struct tare_value *report = cli_object();

    cli_must(tare_value_set_text(report, "format", job->format));
    for (size_t i = 0; i < job->request.count; i++)
        tare_entry_append(&job->entries[i], report, "profiles");
    gen_report(call, &job->batch, &job->output, report);
}

static void run(struct cli_call *call)
{
    struct job *job = cli_calloc(1, sizeof *job);

    if (read_request(call, job) && find_entries(call, job))
        generate(call, job);
    gen_batch_free(&job->batch);
    tare_output_free(&job->output);
    gen_source_free(&job->source);
}

const struct cli_command cli_command_gen = {
    .name = "gen",
    .arguments = "BOARD",
    .summary = "write a board's constants for a build",
    .details = "The same profile gives the same bytes, and a file that would not change is left "
               "untouched. A profile of another build, of a simulator or an emulator, or one that "
               "is unverified, is refused unless allowed; an unsafe one always is. An entry in the "
               "lock file is used without asking the daemon. A missing one is added.",
    .options = CLI_OPTIONS(
        {"format", FORMATS, "what to write (default: c)"},
        {"output", "PATH", "where to write it (default: standard output)", .letter = 'o'},
        {"clock", "CLOCK", "default: usec, else the only one; may be repeated", .repeats = true},
        {"fact", "KEY=VALUE", "a fact of the build; may be repeated", .repeats = true},
        {"facts", "FILE", "facts of the build, one on each line"},
        {"build", "BUILD", "the build, by its id"},
        {"allow", "LIST", "any of simulator,emulator,unverified,other-build", .repeats = true},
        {"lock", "FILE", "the lock file that pins the values"},
        {"offline", NULL, "use the lock file alone"},
        {"update", NULL, "replace the pinned entry with the daemon's", .excludes = "offline"},
        {"prune", NULL, "with --update, drop the clock's other builds"},
        {"lone", NULL, "take the constants that are safe only for a lone timer",
         .excludes = "leads-only"},
        {"leads-only", NULL,
         "only the leads of precise waits; other facts, a missing profile or a missing daemon "
         "then give a warning, as a wait can only be late"},
        {"cover", "p50|p90|p99|max",
         "how much of the measured lateness the leads cover, in the worst condition (default: p99, "
         "within a budget for spinning)"},
        {"max-masked", "TIME", "cap the lead of callbacks, which may spin with interrupts masked"},
        {"uncalibrated", NULL, "for a board with no profile yet: adjusts of 0, and learnt leads"},
        {"conv", "nominal|measured", "add tick conversions at that rate (format c)"},
        {"usec-per-tick", "N", "NuttX's CONFIG_USEC_PER_TICK (default: as measured)",
         .key = "usec_per_tick", .least = 1, .most = 1000000}),
    .examples = CLI_EXAMPLES(
        {"tare gen atmega2560 --format c -o tare_constants.h", "a header for the only build"},
        {"tare gen atmega2560 --fact opt=-Os --lock tare.lock -o tare_constants.h",
         "for one build, pinned from now on"},
        {"tare gen atmega2560 --leads-only --cover max -o tare_constants.h",
         "for a build that has only precise waits"}),
    .offline = true,
    .run = run,
};
