#include "format.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#define NAME(name, ...) #name,
#define WRITER(name, ...) tare_write_##name,
static const char *const names[] = {TARE_FORMATS(NAME)};
static tare_format_writer *const writers[] = {TARE_FORMATS(WRITER)};

void tare_identifier(char *to, const char *name, bool upper)
{
    for (; *name; name++) {
        const unsigned char c = (unsigned char)*name;

        *to++ = (char)(!isalnum(c) ? '_' : upper ? toupper(c) : tolower(c));
    }
    *to = '\0';
}

/* What to know before relying on an entry's leads; NULL if nothing. */
static const char *lead_caveats(const struct tare_bake *request, const struct tare_entry *entry)
{
    const struct tare_constants *constants = &entry->constants;
    const enum tare_cover cover = tare_bake_cover(request, entry);
    const char *text = NULL;

    if (!tare_constants_have_leads(constants))
        return entry->uncalibrated
                   ? NULL
                   : "no leads were measured, so precise waits learn theirs as they run";
    if (request->cover && strcmp(request->cover, tare_cover_names[cover]) != 0)
        cli_join(&text, "; ", "there are no leads for %s, so these are for %s", request->cover,
                 tare_cover_names[cover]);
    else if (tare_leads_capped(constants, cover))
        cli_join(&text, "; ", "the leads are capped, and cover only %.1f %% of waits",
                 floor(1000 * constants->covers[cover].share) / 10);
    if (tare_bake_constants(request, entry).TARE_LEAD(TARE_SET) <
        constants->covers[cover].lead[TARE_SET])
        cli_join(&text, "; ",
                 "--max-masked cuts the lead of callbacks from %" PRId64
                 " us, so they can be late by the difference",
                 constants->covers[cover].lead[TARE_SET]);
    if (!constants->leads_tried)
        cli_join(&text, "; ", "the leads have not been tried on the board");
    return text;
}

static void note_caveats(const struct tare_bake *request, const struct tare_entry *entry,
                         const char **notes)
{
    const char *caveats = request->leads_only || request->cover || request->max_masked_ns
                              ? lead_caveats(request, entry)
                              : NULL;

    if (caveats)
        cli_join(notes, "\n", "warning: %s %s: %s", entry->board, entry->clock, caveats);
    if (tare_bake_has_pad(request, entry))
        cli_join(notes, "\n",
                 "warning: %s %s fires early by design: add its PAD to every request, "
                 "after rounding that up%s",
                 entry->board, entry->clock,
                 tare_build_runs_on(&entry->build, "freertos") ? ", as TARE_MS_TO_TICKS() does"
                                                               : "");
    for (size_t i = 0; i < entry->alerts.count; i++)
        cli_join(notes, "\n", "warning: %s %s: %s", entry->board, entry->clock,
                 entry->alerts.items[i]);
}

bool tare_generate(const char *name, const struct tare_bake *request, struct tare_output *output,
                   struct tare_error *err)
{
    if (!tare_format_fits(name, request, err))
        return false;
    for (size_t i = 0; i < request->count; i++)
        note_caveats(request, &request->entries[i], &output->notes);
    return writers[TARE_NAME_INDEX(names, name)](request, output, err);
}

/* Escapes what could end a comment, join the next line to it, or be a trigraph. */
static void put_inert(const char *text, FILE *out)
{
    for (; *text; text++) {
        const unsigned char c = (unsigned char)*text;

        if (strncmp(text, "µs", strlen("µs")) == 0) { /* Generated files are ASCII. */
            fputc('u', out);
            text++;
        } else if (c < ' ' || c > '~' || strchr("\\*?", c)) {
            fprintf(out, "\\x%02x", c);
        } else {
            fputc(c, out);
        }
    }
}

static void describe(const struct tare_bake *request, const struct tare_entry *entry,
                     const char *prefix, FILE *out)
{
    fprintf(out, "%s\n%s Board %s, clock %s: ", prefix, prefix, entry->board, entry->clock);
    if (entry->uncalibrated) {
        fputs("UNCALIBRATED. Nothing is taken off, so timers are late. Leads are learnt.\n", out);
        return;
    }
    if (entry->other_build)
        fprintf(out, "NOT MEASURED for this build (sources: %s, origin %s).\n%s These are %s.\n",
                entry->status, entry->origin, prefix,
                request->leads_only ? TARE_OTHER_LEADS_WARNING : TARE_OTHER_BUILD_WARNING);
    else
        fprintf(out, "revision %" PRId64 ", build %s, %s, origin %s.\n", entry->revision,
                entry->build.id, entry->status, entry->origin);
    TARE_EACH_FACT (fact, &entry->build) {
        fprintf(out, "%s   %s: ", prefix, fact->key);
        put_inert(fact->value, out);
        fputc('\n', out);
    }
    if (tare_allow_needed(entry) & TARE_ALLOW_STAND_IN)
        fprintf(out, "%s These figures are not from real hardware.\n", prefix);
    for (size_t i = 0; i < entry->alerts.count; i++) {
        fprintf(out, "%s WARNING: ", prefix);
        put_inert(entry->alerts.items[i], out);
        fputc('\n', out);
    }
    if (tare_constants_have_leads(&entry->constants)) {
        const char *caveats = lead_caveats(request, entry);
        const enum tare_cover cover = tare_bake_cover(request, entry);

        fprintf(out, "%s Leads for %s%s%s.\n", prefix,
                cover == TARE_COVER_BUDGET ? "p99 of lone waits, and others within a budget"
                                           : tare_cover_names[cover],
                caveats ? ": " : "", caveats ? caveats : "");
    }
}

void tare_bake_describe(const struct tare_bake *request, const char *prefix, FILE *out)
{
    fprintf(out, "%s Generated by tare gen. Do not edit.\n", prefix);
    for (size_t i = 0; i < request->count; i++)
        describe(request, &request->entries[i], prefix, out);
    if (request->lone)
        fprintf(out, "%s\n%s For a LONE timer: one that overlaps another may fire early.\n", prefix,
                prefix);
}
