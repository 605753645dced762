/* The ways to wait, side by side, and which of them to take. */
#include "show.h"

static const char *const waits[] = {"set", "sleep"};

/* The greater of the waits' medians in an object such as lateness_ns. */
static int64_t median_ns(const struct tare_value *owner, const char *path)
{
    return cli_larger_of_waits(owner, path, "p50");
}

/* A verification only glances at some of the choices, and has no figures for them. */
static const struct tare_value *find_check(const struct tare_value *profile, const char *of)
{
    TARE_EACH (check, profile, "checks")
        if (cli_text_is(check, "of", of) &&
            (tare_value_count(check, "lateness_ns") > 0 || cli_int(check, "early") > 0))
            return check;
    return NULL;
}

/* `counts` holds samples and early. */
static void add_row(struct cli_table *table, const char *name, const struct tare_value *choice,
                    const struct tare_value *counts)
{
    const int64_t early = cli_int(counts, "early"), samples = cli_int(counts, "samples");
    const int64_t spin_ns = median_ns(choice, "spin_ns");

    if (!choice)
        return;
    cli_cell(table, CLI_BOLD, "%s", name);
    for (size_t i = 0; i < TARE_COUNT(waits); i++) {
        const struct tare_value *late =
            tare_value_get(tare_value_get(choice, "lateness_ns"), waits[i]);

        cli_cell_text(table, cli_duration_at(late, "p50"));
        cli_cell_text(table, cli_duration_at(late, "p99"));
    }
    if (samples <= 0)
        cli_cell(table, CLI_DOUBTFUL, "not tried");
    else if (tare_value_flag(counts, "runaway"))
        cli_cell(table, CLI_BAD, "runaway");
    else
        cli_cell(table, early > 0 ? CLI_BAD : CLI_PLAIN, "%s of %s", cli_count(early),
                 cli_count(samples));
    cli_cell_text(table, tare_value_get(choice, "lead") ? cli_duration(spin_ns) : "none");
}

static bool has_constants(const struct tare_value *profile)
{
    return tare_value_get(profile, "pad") || cli_int(profile, "adjust.set") > 0 ||
           cli_int(profile, "adjust.sleep") > 0;
}

static const char *advise(const struct tare_value *profile, const struct tare_value *adjust,
                          const struct tare_value *precise)
{
    const bool padded = tare_value_get(profile, "pad");
    const char *fixed = padded ? "pad" : "adjust";
    const int64_t fixed_ns = median_ns(adjust, "lateness_ns");
    const int64_t precise_ns = median_ns(precise, "lateness_ns");
    const bool fixed_is_safe =
        cli_text_is(profile, "status", "verified") && !cli_text_is(profile, "health", "unsafe");
    const char *text = NULL;

    if (precise && cli_int(precise, "verification.samples") <= 0)
        text = "Precise waits cannot be early, but these leads have not been tried.";
    else if (precise && cli_int(precise, "verification.early") == 0 &&
             (!fixed_is_safe || precise_ns < fixed_ns / 2))
        text =
            cli_format("Take precise to be on time: it costs up to %s of spinning at the median.",
                       cli_duration(median_ns(precise, "spin_ns")));
    if (fixed_is_safe && has_constants(profile))
        cli_join(&text, " ",
                 text ? "Take %s where no CPU time can be spared."
                      : "Take %s: it is never early, and costs no CPU time.",
                 fixed);
    else if (fixed_is_safe)
        cli_join(&text, " ", "An adjust gains nothing here.");
    return text;
}

void cli_show_choices(const struct tare_value *profile)
{
    const struct tare_value *none = find_check(profile, "none"),
                            *baked = find_check(profile, "baked");
    const struct tare_value *adjust = find_check(profile, "adjust");
    const struct tare_value *precise = tare_value_get(profile, "precise");

    if (!baked && !tare_value_get(precise, "lateness_ns") && !(none && has_constants(profile)))
        return; /* There is nothing to compare. */
    struct cli_table *table = cli_table_new("|>SET P50|>P99|>SLEEP P50|>P99|>EARLY|>SPINS");

    cli_heading("Lateness, by how you wait");
    add_row(table, "no constants", none, none);
    add_row(table, "as baked in", baked, baked);
    add_row(table, tare_value_get(profile, "pad") ? "pad" : "adjust", adjust, adjust);
    add_row(table, "precise", precise, tare_value_get(precise, "verification"));
    cli_table_finish(table, 2);

    const char *advice = advise(profile, adjust, precise);
    if (advice)
        cli_say_indented(CLI_PLAIN, advice);
}
