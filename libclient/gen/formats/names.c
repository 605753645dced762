/* The formats that give the TARE_<CLOCK>_* names: c, cmake, make and json. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "format.h"

#define NS_PER_S 1000000000
#define VALUE_MAX ((int64_t)UINT32_MAX)

/* Rounded up: a floor must cover the worst case. */
static int64_t ticks_up(int64_t ns, int64_t hz)
{
    if (ns == TARE_UNKNOWN || ns == 0)
        return ns;
    if (hz < 1 || hz > VALUE_MAX)
        return TARE_UNKNOWN;
    return ns / NS_PER_S * hz + (ns % NS_PER_S * hz + NS_PER_S - 1) / NS_PER_S;
}

static int64_t measured_cpu_hz(const struct tare_entry *entry)
{
    const char *text = tare_build_get(&entry->build, "cpu_hz");

    if (entry->other_build || !text || !*text || strlen(text) > 15 ||
        text[strspn(text, "0123456789")])
        return TARE_UNKNOWN;
    return strtoll(text, NULL, 10);
}

/* Clocks "m-sec" and "m.sec" share all names, and "usec-cpu" shares one with "usec". */
static bool add_name(struct tare_value *names, const struct tare_entry *entry, const char *macro,
                     int64_t value, struct tare_error *err)
{
    char clock[TARE_NAME_SIZE], name[2 * TARE_NAME_SIZE];

    tare_identifier(clock, entry->clock, true);
    snprintf(name, sizeof name, "TARE_%s_%s", clock, macro);
    if (value != TARE_UNKNOWN && tare_value_get(names, name))
        return TARE_FALSE(err, CLI_USAGE, "values of two of these clocks would both be %s", name);
    cli_set_known(names, name, value);
    return true;
}

static bool add_clock(const struct tare_bake *request, const struct tare_entry *entry,
                      struct tare_value *names, struct tare_error *err)
{
    const struct tare_constants constants = tare_bake_constants(request, entry);

    TARE_EACH_CONSTANT (row) {
        int64_t value =
            tare_bake_names(request, row) ? tare_constant_get(row, &constants) : TARE_UNKNOWN;

        if (row->unit == TARE_IN_NS)
            value = ticks_up(value, constants.clock_hz);
        if (value == TARE_UNKNOWN)
            continue;
        if (value < 0 || value > VALUE_MAX)
            return TARE_FALSE(err, CLI_REFUSED,
                              "%s of %s would overflow: %" PRId64 " is no uint32_t", row->macro,
                              entry->clock, value);
        if (!add_name(names, entry, row->macro, value, err))
            return false;
    }
    return add_name(names, entry, "CPU_HZ",
                    request->leads_only ? TARE_UNKNOWN : measured_cpu_hz(entry), err) &&
           add_name(names, entry, "UNCALIBRATED", entry->uncalibrated ? 1 : TARE_UNKNOWN, err);
}

/* Fills an object with every name and its value. */
static bool collect(const struct tare_bake *request, struct tare_value *names,
                    struct tare_error *err)
{
    for (size_t i = 0; i < request->count; i++)
        if (!add_clock(request, &request->entries[i], names, err))
            return false;
    return true;
}

/* A name and its value on each line, among three pieces of the language's syntax. */
static FILE *put_names(const struct tare_bake *request, bool c_comment, const char *const syntax[3],
                       struct tare_output *output, struct tare_error *err)
{
    const char *prefix = c_comment ? " *" : "#";
    CLI_VALUE *names = cli_object();

    if (!collect(request, names, err))
        return NULL;
    FILE *out = tare_output_open(output, NULL);

    fputs(c_comment ? "/*\n" : "", out);
    tare_bake_describe(request, prefix, out);
    fprintf(out,
            "%s\n%s Values are in the clock's own units. The LEADs are for tare_precise_init().\n",
            prefix, prefix);
    if (!request->leads_only)
        fprintf(out,
                "%s Otherwise take ADJUST off each request (for a sleep, on top of ADJUST_SET), "
                "and add PAD.\n"
                "%s Round a request up to the clock's units first.\n"
                "%s A wait shorter than its FLOOR is late by more than usual: spin instead.\n"
                "%s One shorter than its SHORTEST_SAFE hangs the board, or was not tried.\n",
                prefix, prefix, prefix, prefix);
    fputs(c_comment ? " */\n\n" : "\n", out);
    TARE_EACH (name, names, NULL)
        fprintf(out, "%s%s%s%" PRId64 "%s\n", syntax[0], tare_value_key(name), syntax[1],
                tare_value_int(name, NULL, 0), syntax[2]);
    return out;
}

/* A function's declaration is valid at any scope, may be repeated, and is never "unused". */
static void put_cpu_check(const struct tare_entry *entry, FILE *out)
{
    char clock[TARE_NAME_SIZE];

    tare_identifier(clock, entry->clock, true);
    if (measured_cpu_hz(entry) == TARE_UNKNOWN) {
        fprintf(out,
                "\n/* No CPU rate was measured for this build, so any will do. */\n"
                "#define TARE_%s_ASSERT_CPU_HZ(hz) extern void tare_any_cpu_rate(char[1])\n",
                clock);
        return;
    }
    fprintf(out,
            "\n/* A declaration that compiles only if `hz` is the CPU rate that was measured. */\n"
            "#define TARE_%s_ASSERT_CPU_HZ(hz) \\\n"
            "    extern void tare_cpu_rate(char differs_from_measured[(hz) == TARE_%s_CPU_HZ ? 1 : "
            "-1])\n"
            "#if defined(F_CPU) && !defined(TARE_IGNORE_F_CPU)\n"
            "#if F_CPU && F_CPU != TARE_%s_CPU_HZ /* A variable counts as 0. */\n"
            "#error \"F_CPU is not the %" PRId64 " Hz at which these constants were measured\"\n"
            "#endif\n#endif\n",
            clock, clock, clock, measured_cpu_hz(entry));
}

static bool put_conversions(const struct tare_entry *entry, enum tare_conv_rate rate, FILE *out,
                            struct tare_error *err)
{
    char prefix[TARE_NAME_SIZE + 8] = "tare_";

    if (entry->constants.clock_hz < 1)
        return TARE_FALSE(err, CLI_REFUSED, "the rate of %s %s is not known", entry->board,
                          entry->clock);
    if (rate == TARE_CONV_MEASURED && entry->rate_ppb == TARE_UNKNOWN && !entry->uncalibrated)
        return TARE_FALSE(err, CLI_REFUSED,
                          "the rate of %s %s was not measured: calibrate with --rate-seconds, or "
                          "take --conv nominal",
                          entry->board, entry->clock);
    tare_identifier(prefix + strlen(prefix), entry->clock, false);
    fputc('\n', out);
    const bool measured = rate == TARE_CONV_MEASURED && !entry->uncalibrated;
    return tare_conv_write(prefix, (uint32_t)entry->constants.clock_hz,
                           measured ? entry->rate_ppb : 0, out, err);
}

/* No include guard: the same macros may be defined twice, and another board's then clash. */
bool tare_write_c(const struct tare_bake *request, struct tare_output *output,
                  struct tare_error *err)
{
    FILE *out = put_names(request, true, (const char *[]){"#define ", " ", ""}, output, err);

    for (size_t i = 0; out && i < request->count; i++) {
        if (!request->leads_only)
            put_cpu_check(&request->entries[i], out);
        if (request->conv && !put_conversions(&request->entries[i], request->conv, out, err))
            return false;
    }
    return out;
}

bool tare_write_cmake(const struct tare_bake *request, struct tare_output *output,
                      struct tare_error *err)
{
    return put_names(request, false, (const char *[]){"set(", " ", ")"}, output, err);
}

bool tare_write_make(const struct tare_bake *request, struct tare_output *output,
                     struct tare_error *err)
{
    return put_names(request, false, (const char *[]){"", " := ", ""}, output, err);
}

bool tare_write_json(const struct tare_bake *request, struct tare_output *output,
                     struct tare_error *err)
{
    CLI_VALUE *names = cli_object();

    if (!collect(request, names, err))
        return false;
    CLI_VALUE *json = cli_object();

    cli_must(tare_value_set_int(json, "schema", 1));
    cli_must(tare_value_set_flag(json, "lone", request->lone));
    cli_must(tare_value_set(json, "constants", names));
    for (size_t i = 0; i < request->count; i++) {
        tare_entry_append(&request->entries[i], json, "profiles");
        if (request->entries[i].other_build)
            cli_must(tare_value_set_text(json, "warning",
                                         request->leads_only ? TARE_OTHER_LEADS_WARNING
                                                             : TARE_OTHER_BUILD_WARNING));
    }
    fprintf(tare_output_open(output, NULL), "%s\n", (char *)cli_keep(tare_value_json(json, true)));
    return true;
}
