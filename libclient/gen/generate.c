/* Hands a request to its format. */
#include "format.h"

#define NAME(name, ...) #name,
#define WRITER(name, ...) tare_write_##name,
static const char *const names[] = {TARE_FORMATS(NAME)};
static tare_format_writer *const writers[] = {TARE_FORMATS(WRITER)};

static void note_caveats(const struct tare_bake *request, const struct tare_entry *entry,
                         const char **notes)
{
    const char *caveats = request->leads_only || request->cover || request->max_masked_ns
                              ? tare_lead_caveats(request, entry)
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
