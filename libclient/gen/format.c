#include "format.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROW(name) {#name, &tare_format_##name},
static const struct {
    const char *name;
    const struct tare_format *format;
} formats[] = {TARE_FORMATS(ROW)};

void tare_identifier(char *to, const char *name, bool upper)
{
    for (; *name; name++) {
        const unsigned char c = (unsigned char)*name;

        *to++ = (char)(!isalnum(c) ? '_' : upper ? toupper(c) : tolower(c));
    }
    *to = '\0';
}

static const char *cover_of(const struct tare_request *request)
{
    return request->cover ? request->cover : TARE_DEFAULT_COVER;
}

/* What to know before relying on an entry's leads, to release with free(); NULL if nothing. */
static char *lead_caveats(const struct tare_request *request, const struct tare_entry *entry)
{
    const char *name = cover_of(request);
    const struct tare_cover *cover = tare_covers_find(&entry->covers, name);
    char *text = NULL;

    if (!tare_waits_known(&entry->constants.precise.lead))
        return entry->uncalibrated
                   ? NULL
                   : cli_format("no leads were measured, so they are 0 and precise waits are late");
    if (!cover && strcmp(name, TARE_DEFAULT_COVER) != 0)
        cli_join(&text, "; ", "there are no leads for %s, so these are for " TARE_DEFAULT_COVER,
                 name);
    if (cover && tare_covers_capped(&entry->covers, name))
        cli_join(&text, "; ", "the leads are capped, and cover only %.1f %% of waits",
                 floor(1000 * cover->share) / 10);
    if (entry->covers.untried)
        cli_join(&text, "; ", "the leads have not been tried on the board");
    return text;
}

static bool has_pad(const struct tare_request *request, const struct tare_entry *entry)
{
    return !request->leads_only && (entry->constants.pad.set > 0 || entry->constants.pad.sleep > 0);
}

static void note_caveats(const struct tare_request *request, const struct tare_entry *entry,
                         char **notes)
{
    char *caveats = request->leads_only || request->cover ? lead_caveats(request, entry) : NULL;

    if (caveats)
        cli_join(notes, "\n", "warning: %s %s: %s", entry->board, entry->clock, caveats);
    if (has_pad(request, entry))
        cli_join(notes, "\n", "warning: %s %s fires early by design: add its PAD to every request",
                 entry->board, entry->clock);
    for (size_t i = 0; i < entry->alert_count; i++)
        cli_join(notes, "\n", "warning: %s %s: %s", entry->board, entry->clock, entry->alerts[i]);
    free(caveats);
}

bool tare_generate(const char *name, const struct tare_request *request, struct tare_output *output,
                   struct cli_error *err)
{
    const struct {
        bool asked;
        unsigned trait;
        const char *option;
    } needs[] = {
        {request->count > 1, TARE_FORMAT_CLOCKS, "second --clock"},
        {request->lone, TARE_FORMAT_ADJUST, "--lone"},
        {request->leads_only, TARE_FORMAT_ADJUST, "--leads-only"},
        {request->cover != NULL, TARE_FORMAT_ADJUST, "--cover"},
        {request->entries->uncalibrated, TARE_FORMAT_ADJUST, "--uncalibrated"},
        {request->conv != TARE_CONV_NONE, TARE_FORMAT_CONV, "--conv"},
        {request->usec_per_tick != 0, TARE_FORMAT_TICK, "--usec-per-tick"},
    };
    const struct tare_format *format = NULL;

    for (size_t i = 0; i < CLI_COUNT(formats); i++)
        if (strcmp(formats[i].name, name) == 0)
            format = formats[i].format;
    if (!format)
        return CLI_ERROR(err, CLI_USAGE, "there is no format '%.40s'", name);
    for (size_t i = 0; i < CLI_COUNT(needs); i++)
        if (needs[i].asked && !(format->traits & needs[i].trait))
            return CLI_ERROR(err, CLI_USAGE, "the format %s takes no %s", name, needs[i].option);
    for (const struct tare_entry *entry = request->entries;
         entry < request->entries + request->count; entry++) {
        if (has_pad(request, entry) && !(format->traits & TARE_FORMAT_PAD))
            return CLI_ERROR(err, CLI_REFUSED,
                             "%s %s fires early unless a pad is added to each request, which the "
                             "format %s cannot do; --format c gives the pad to the application",
                             entry->board, entry->clock, name);
        note_caveats(request, entry, &output->notes);
    }
    return format->write(request, output, err);
}

bool tare_request_names(const struct tare_request *request, const struct tare_field *field)
{
    return field->macro && (!request->leads_only || field->kind == TARE_FIELD_LEAD ||
                            field->kind == TARE_FIELD_CLOCK);
}

bool tare_request_constants(const struct tare_request *request, const struct tare_entry *entry,
                            int64_t adjust_max, struct tare_constants *constants,
                            struct cli_error *err)
{
    const struct tare_cover *cover = tare_covers_find(&entry->covers, cover_of(request));

    *constants = entry->constants;
    if (cover)
        constants->precise.lead = cover->lead;
    if (request->lone)
        constants->adjust = *tare_constants_lone(constants);
    if (!request->leads_only && !tare_adjusts_known(&constants->adjust))
        return CLI_ERROR(
            err, CLI_REFUSED,
            "%s %s has no set or sleep constant, as no timer service was measured; "
            "the formats xenomai and evl take its overheads, and --leads-only its leads",
            entry->board, entry->clock);
    TARE_EACH_FIELD (field) {
        const int64_t value = tare_field_get(field, constants);
        const int64_t max = field->kind == TARE_FIELD_ADJUST ? adjust_max : UINT32_MAX;

        if (field->unit != TARE_IN_TICKS || !tare_request_names(request, field))
            continue;
        if (value == TARE_UNKNOWN)
            tare_field_set(field, constants, 0);
        else if (value < 0 || value > max)
            return CLI_ERROR(err, CLI_REFUSED,
                             "%s %s: the constant %s of %" PRId64 " would overflow its field, "
                             "which holds 0 to %" PRId64,
                             entry->board, entry->clock, field->path, value, max);
    }
    return true;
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

static void describe(const struct tare_request *request, const struct tare_entry *entry,
                     const char *prefix, FILE *out)
{
    fprintf(out, "%s\n%s Board %s, clock %s: ", prefix, prefix, entry->board, entry->clock);
    if (entry->uncalibrated) {
        fputs("UNCALIBRATED. Nothing is taken off, so timers are late.\n", out);
        return;
    }
    if (entry->other_build)
        fprintf(out, "NOT MEASURED for this build (sources: %s, origin %s).\n%s These are %s.\n",
                entry->status, entry->origin, prefix,
                request->leads_only ? TARE_OTHER_LEADS_WARNING : TARE_OTHER_BUILD_WARNING);
    else
        fprintf(out, "revision %" PRId64 ", build %s, %s, origin %s.\n", entry->revision,
                entry->build, entry->status, entry->origin);
    for (size_t i = 0; i < entry->facts.count; i++) {
        fprintf(out, "%s   %s: ", prefix, entry->facts.items[i].key);
        put_inert(entry->facts.items[i].value, out);
        fputc('\n', out);
    }
    if (strcmp(entry->origin, "simulator") == 0 || strcmp(entry->origin, "emulator") == 0)
        fprintf(out, "%s These figures are not from real hardware.\n", prefix);
    for (size_t i = 0; i < entry->alert_count; i++) {
        fprintf(out, "%s WARNING: ", prefix);
        put_inert(entry->alerts[i], out);
        fputc('\n', out);
    }
    if (tare_waits_known(&entry->constants.precise.lead)) {
        char *caveats = lead_caveats(request, entry);

        fprintf(out, "%s Leads for %s%s%s.\n", prefix, cover_of(request), caveats ? ": " : "",
                caveats ? caveats : "");
        free(caveats);
    }
}

void tare_request_describe(const struct tare_request *request, const char *prefix, FILE *out)
{
    fprintf(out, "%s Generated by tare gen. Do not edit.\n", prefix);
    for (size_t i = 0; i < request->count; i++)
        describe(request, &request->entries[i], prefix, out);
    if (request->lone)
        fprintf(out, "%s\n%s For a LONE timer: one that overlaps another may fire early.\n", prefix,
                prefix);
}
