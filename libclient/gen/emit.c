#include "emit.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const struct tare_format *const formats[] = {
    &tare_format_c,    &tare_format_cmake, &tare_format_make,    &tare_format_json,
    &tare_format_riot, &tare_format_nuttx, &tare_format_xenomai, &tare_format_evl,
};

const struct tare_format *tare_format_find(const char *name, struct tare_why *why)
{
    tare_why_set(why, TARE_WHY_WRONG_CALL, "there is no format '%.40s'; there are:", name);
    for (size_t i = 0; i < TARE_LENGTH(formats); i++) {
        if (strcmp(formats[i]->name, name) == 0)
            return formats[i];
        tare_why_add(why, " %s", formats[i]->name);
    }
    return NULL;
}

void tare_identifier(char *to, const char *name, bool upper)
{
    for (; *name; name++) {
        const unsigned char c = (unsigned char)*name;

        *to++ = (char)(!isalnum(c) ? '_' : upper ? toupper(c) : tolower(c));
    }
    *to = '\0';
}

static bool check_names(const struct tare_order *order, struct tare_why *why)
{
    char names[TARE_CLOCKS_MAX][TARE_WORD_SIZE];

    for (size_t i = 0; i < order->count; i++) {
        tare_identifier(names[i], order->entries[i].clock, true);
        for (size_t j = 0; j < i; j++)
            if (strcmp(names[i], names[j]) == 0)
                return TARE_FAIL(why, WRONG_CALL, "the clocks %s and %s would both be TARE_%s_*",
                                 order->entries[j].clock, order->entries[i].clock, names[i]);
    }
    return true;
}

bool tare_emit(const struct tare_format *format, const struct tare_order *order,
               struct tare_output *output, struct tare_why *why)
{
    const struct {
        bool asked;
        unsigned trait;
        const char *what;
    } wishes[] = {
        {order->count > 1, TARE_FORMAT_CLOCKS, "second --clock"},
        {order->lone, TARE_FORMAT_ADJUST, "--lone"},
        {order->entries->uncalibrated, TARE_FORMAT_ADJUST, "--uncalibrated"},
        {order->conv != TARE_CONV_NONE, TARE_FORMAT_CONV, "--conv"},
        {order->usec_per_tick != 0, TARE_FORMAT_TICK, "--usec-per-tick"},
    };

    for (size_t i = 0; i < TARE_LENGTH(wishes); i++)
        if (wishes[i].asked && !(format->traits & wishes[i].trait))
            return TARE_FAIL(why, WRONG_CALL, "the format %s takes no %s", format->name,
                             wishes[i].what);
    return check_names(order, why) && format->emit(order, output, why) &&
           tare_output_close(output, why);
}

bool tare_order_adjust(const struct tare_order *order, const struct tare_entry *entry, int64_t max,
                       struct tare_constants *adjust, struct tare_why *why)
{
    static const char *const names[] = {"set", "sleep", "clock_start"};
    int64_t *const values[] = {&adjust->set, &adjust->sleep, &adjust->clock_start};

    *adjust = *(order->lone ? tare_entry_lone(entry) : &entry->adjust);
    if (!tare_constants_known(adjust))
        return TARE_FAIL(why, REFUSED,
                         "%s %s has no set or sleep constant, as no timer service was measured; "
                         "the formats nuttx, xenomai and evl take its overheads",
                         entry->board, entry->clock);
    for (size_t i = 0; i < TARE_LENGTH(values); i++) {
        if (*values[i] == TARE_UNKNOWN)
            *values[i] = 0;
        if (*values[i] < 0 || *values[i] > max)
            return TARE_FAIL(why, REFUSED,
                             "%s %s: the %s constant %" PRId64 " would overflow its field, "
                             "which holds 0 to %" PRId64,
                             entry->board, entry->clock, names[i], *values[i], max);
    }
    return true;
}

/* Escapes what could end a comment, join the next line to it, or be a trigraph. */
static void put_inert(const char *text, FILE *out)
{
    for (; *text; text++) {
        const unsigned char c = (unsigned char)*text;

        if (c < ' ' || c > '~' || strchr("\\*?", c))
            fprintf(out, "\\x%02x", c);
        else
            fputc(c, out);
    }
}

static void describe(const struct tare_entry *entry, const char *lead, FILE *out)
{
    fprintf(out, "%s\n%s Board %s, clock %s: ", lead, lead, entry->board, entry->clock);
    if (entry->uncalibrated) {
        fputs("UNCALIBRATED. Nothing is taken off, so timers are late.\n", out);
        return;
    }
    if (entry->other_build)
        fprintf(out, "NOT MEASURED for this build (sources: %s, origin %s).\n%s These are %s.\n",
                entry->status, entry->origin, lead, TARE_OTHER_BUILD_WARNING);
    else
        fprintf(out, "revision %" PRId64 ", build %s, %s, origin %s.\n", entry->revision,
                entry->build, entry->status, entry->origin);
    for (size_t i = 0; i < entry->facts.count; i++) {
        fprintf(out, "%s   %s: ", lead, entry->facts.items[i].key);
        put_inert(entry->facts.items[i].value, out);
        fputc('\n', out);
    }
    if (strcmp(entry->origin, "simulator") == 0 || strcmp(entry->origin, "emulator") == 0)
        fprintf(out, "%s These figures are not from real hardware.\n", lead);
}

void tare_order_describe(const struct tare_order *order, const char *lead, FILE *out)
{
    fprintf(out, "%s Generated by tare gen. Do not edit.\n", lead);
    for (size_t i = 0; i < order->count; i++)
        describe(&order->entries[i], lead, out);
    if (order->lone)
        fprintf(out, "%s\n%s For a LONE timer: one that overlaps another may fire early.\n", lead,
                lead);
}
