/* The formats that give the TARE_<CLOCK>_* names: c, cmake, make and json. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "conv.h"
#include "emit.h"

#define NS_PER_S 1000000000
#define VALUE_MAX ((int64_t)UINT32_MAX)

struct names {
    size_t count;
    struct name {
        char text[TARE_WORD_SIZE + 32];
        int64_t value;
    } items[TARE_CLOCKS_MAX * 8];
};

static void add(struct names *names, const char *clock, const char *suffix, int64_t value)
{
    struct name *name = &names->items[names->count];

    if (value == TARE_UNKNOWN)
        return;
    snprintf(name->text, sizeof name->text, "TARE_%s_%s", clock, suffix);
    name->value = value;
    names->count++;
}

/* Rounded up: a floor must cover the worst case. */
static int64_t floor_units(int64_t ns, int64_t hz)
{
    if (ns == TARE_UNKNOWN || ns == 0)
        return ns;
    if (hz < 1 || hz > VALUE_MAX)
        return TARE_UNKNOWN;
    return ns / NS_PER_S * hz + (ns % NS_PER_S * hz + NS_PER_S - 1) / NS_PER_S;
}

static int64_t measured_cpu_hz(const struct tare_entry *entry)
{
    const char *text = tare_facts_get(&entry->facts, "cpu_hz");

    if (entry->other_build || !text || !*text || strlen(text) > 15 ||
        text[strspn(text, "0123456789")])
        return TARE_UNKNOWN;
    return strtoll(text, NULL, 10);
}

/* The rate of a clock "usec-cpu" and the CPU rate of "usec" would share a name. */
static bool check_distinct(const struct names *names, struct tare_why *why)
{
    for (size_t i = 0; i < names->count; i++)
        for (size_t j = 0; j < i; j++)
            if (strcmp(names->items[i].text, names->items[j].text) == 0)
                return TARE_FAIL(why, WRONG_CALL, "two of these clocks would both define %s",
                                 names->items[i].text);
    return true;
}

static bool collect(const struct tare_order *order, struct names *names, struct tare_why *why)
{
    names->count = 0;
    for (size_t i = 0; i < order->count; i++) {
        const struct tare_entry *entry = &order->entries[i];
        const size_t first = names->count;
        struct tare_constants adjust;
        char clock[TARE_WORD_SIZE];

        if (!tare_order_adjust(order, entry, VALUE_MAX, &adjust, why))
            return false;
        tare_identifier(clock, entry->clock, true);
        add(names, clock, "HZ", entry->clock_hz);
        add(names, clock, "ADJUST_SET", adjust.set);
        add(names, clock, "ADJUST_SLEEP", adjust.sleep);
        add(names, clock, "ADJUST_CLOCK_START", adjust.clock_start);
        add(names, clock, "FLOOR_SET", floor_units(entry->floor_ns.set, entry->clock_hz));
        add(names, clock, "FLOOR_SLEEP", floor_units(entry->floor_ns.sleep, entry->clock_hz));
        for (const struct name *n = names->items + first; n < names->items + names->count; n++)
            if (n->value < 0 || n->value > VALUE_MAX)
                return TARE_FAIL(why, REFUSED, "%s would overflow: %" PRId64 " is no uint32_t",
                                 n->text, n->value);
        add(names, clock, "CPU_HZ", measured_cpu_hz(entry));
        add(names, clock, "UNCALIBRATED", entry->uncalibrated ? 1 : TARE_UNKNOWN);
    }
    return check_distinct(names, why);
}

/* A name and its value on each line, among three pieces of the language's syntax. */
static FILE *put_names(const struct tare_order *order, bool c_comment, const char *const syntax[3],
                       struct tare_output *output, struct tare_why *why)
{
    const char *lead = c_comment ? " *" : "#";
    struct names names;
    FILE *out;

    if (!collect(order, &names, why) || !(out = tare_output_open(output, NULL, why)))
        return NULL;
    fputs(c_comment ? "/*\n" : "", out);
    tare_order_describe(order, lead, out);
    fprintf(out,
            "%s\n%s Values are in the clock's own units. A sleep takes off ADJUST_SLEEP on top of\n"
            "%s ADJUST_SET. A wait shorter than its FLOOR is late by more than usual: spin instead."
            "\n%s\n",
            lead, lead, lead, c_comment ? " */\n" : "");
    for (size_t i = 0; i < names.count; i++)
        fprintf(out, "%s%s%s%" PRId64 "%s\n", syntax[0], names.items[i].text, syntax[1],
                names.items[i].value, syntax[2]);
    return out;
}

/* A function's declaration is valid at any scope, may be repeated, and is never "unused". */
static void put_cpu_check(const struct tare_entry *entry, FILE *out)
{
    char clock[TARE_WORD_SIZE];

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
            "#if F_CPU != TARE_%s_CPU_HZ\n"
            "#error \"F_CPU is not the %" PRId64 " Hz at which these constants were measured\"\n"
            "#endif\n#endif\n",
            clock, clock, clock, measured_cpu_hz(entry));
}

static bool put_conversions(const struct tare_entry *entry, enum tare_conv_rate rate, FILE *out,
                            struct tare_why *why)
{
    char prefix[TARE_WORD_SIZE + 8] = "tare_";

    if (entry->clock_hz < 1)
        return TARE_FAIL(why, REFUSED, "the rate of %s %s is not known", entry->board,
                         entry->clock);
    if (rate == TARE_CONV_MEASURED && entry->rate_ppb == TARE_UNKNOWN && !entry->uncalibrated)
        return TARE_FAIL(why, REFUSED,
                         "the rate of %s %s was not measured: calibrate with --rate-seconds, or "
                         "take --conv nominal",
                         entry->board, entry->clock);
    tare_identifier(prefix + strlen(prefix), entry->clock, false);
    fputc('\n', out);
    const bool measured = rate == TARE_CONV_MEASURED && !entry->uncalibrated;
    return tare_conv_write(prefix, (uint32_t)entry->clock_hz, measured ? entry->rate_ppb : 0, out,
                           why);
}

/* No include guard: the same macros may be defined twice, and another board's then clash. */
static bool emit_c(const struct tare_order *order, struct tare_output *output, struct tare_why *why)
{
    FILE *out = put_names(order, true, (const char *[]){"#define ", " ", ""}, output, why);

    for (size_t i = 0; out && i < order->count; i++) {
        put_cpu_check(&order->entries[i], out);
        if (order->conv && !put_conversions(&order->entries[i], order->conv, out, why))
            return false;
    }
    return out;
}

static bool emit_cmake(const struct tare_order *order, struct tare_output *output,
                       struct tare_why *why)
{
    return put_names(order, false, (const char *[]){"set(", " ", ")"}, output, why);
}

static bool emit_make(const struct tare_order *order, struct tare_output *output,
                      struct tare_why *why)
{
    return put_names(order, false, (const char *[]){"", " := ", ""}, output, why);
}

static bool fill_json(const struct tare_order *order, const struct names *names,
                      struct tare_value *json)
{
    bool good =
        !tare_value_set_int(json, "schema", 1) && !tare_value_set_flag(json, "lone", order->lone);

    for (size_t i = 0; good && i < names->count; i++) {
        char path[sizeof names->items->text + 16];

        snprintf(path, sizeof path, "constants.%s", names->items[i].text);
        good = !tare_value_set_int(json, path, names->items[i].value);
    }
    for (size_t i = 0; good && i < order->count; i++) {
        good = tare_entry_append(&order->entries[i], json, "profiles");
        if (good && order->entries[i].other_build)
            good = !tare_value_set_text(json, "warning", TARE_OTHER_BUILD_WARNING);
    }
    return good;
}

static bool emit_json(const struct tare_order *order, struct tare_output *output,
                      struct tare_why *why)
{
    struct names names;
    FILE *out;

    if (!collect(order, &names, why) || !(out = tare_output_open(output, NULL, why)))
        return false;
    struct tare_value *json = tare_value_new();
    char *text = fill_json(order, &names, json) ? tare_value_json(json, true) : NULL;

    tare_value_free(json);
    if (!text)
        return TARE_FAIL(why, FAILED, "out of memory");
    fprintf(out, "%s\n", text);
    free(text);
    return true;
}

#define TRAITS (TARE_FORMAT_CLOCKS | TARE_FORMAT_ADJUST)
const struct tare_format tare_format_c = {"c", TRAITS | TARE_FORMAT_CONV, emit_c};
const struct tare_format tare_format_cmake = {"cmake", TRAITS, emit_cmake};
const struct tare_format tare_format_make = {"make", TRAITS, emit_make};
const struct tare_format tare_format_json = {"json", TRAITS, emit_json};
