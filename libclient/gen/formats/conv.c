/* Works out the constants for the arithmetic in conv_kernel.h, which also says why it is exact. */
#include "format.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define BILLION UINT64_C(1000000000)
#define PREFIX_SIZE 80

extern const char tare_conv_kernel[];

struct ratio {
    uint64_t num, den;
};

struct conversion {
    const char *from, *to;
    struct ratio ratio; /* In lowest terms, each below 2^32. */
    bool up;
};

struct prefix {
    char lower[PREFIX_SIZE], upper[PREFIX_SIZE];
};

/* The last convergent of the continued fraction whose terms fit 32 bits. For a whole rate that is
 * the ratio itself, in lowest terms; otherwise it is off by less than one part in 2^32. */
static struct ratio reduce(uint64_t num, uint64_t den)
{
    struct ratio before = {0, 1}, best = {1, 0};

    while (den) {
        const uint64_t term = num / den, rest = num % den;

        if (term > UINT32_MAX)
            break;
        const struct ratio next = {term * best.num + before.num, term * best.den + before.den};
        if (next.num > UINT32_MAX || next.den > UINT32_MAX)
            break;
        before = best;
        best = next;
        num = den;
        den = rest;
    }
    return best;
}

/* The largest x whose result is at most `most`: floor((most * den + slack) / num), capped. */
static uint64_t largest_input(const struct conversion *conv, uint64_t most)
{
    const uint64_t num = conv->ratio.num, den = conv->ratio.den, slack = conv->up ? 0 : den - 1;

    if (num <= den)
        return UINT64_MAX;
    return most / num * den + (most % num * den + slack) / num;
}

static bool is_power_of_two(uint64_t value)
{
    return (value & (value - 1)) == 0;
}

/* Ends a function whose ratio is a power of two. False, and nothing written, for any other. */
static bool put_shift(const struct conversion *conv, FILE *out)
{
    const uint64_t num = conv->ratio.num, den = conv->ratio.den;

    if (!is_power_of_two(num) || !is_power_of_two(den))
        return false;
    if (den == 1)
        fprintf(out, "    return %s << %d;\n}\n", conv->from, __builtin_ctzll(num));
    else if (conv->up)
        fprintf(out, "    return (%s >> %d) + ((%s & %" PRIu64 "u) != 0);\n}\n", conv->from,
                __builtin_ctzll(den), conv->from, den - 1);
    else
        fprintf(out, "    return %s >> %d;\n}\n", conv->from, __builtin_ctzll(den));
    return true;
}

static void put_exact(const struct prefix *prefix, const struct conversion *conv, FILE *out)
{
    assert(conv->ratio.den); /* Any rate is within a factor of 2^32 of either unit. */
    const uint64_t num = conv->ratio.num, den = conv->ratio.den, part = num % den;
    const uint64_t high = (part << 32) / den, low = (((part << 32) % den) << 32) / den;
    const uint64_t limit = largest_input(conv, UINT64_MAX);

    fprintf(out,
            "\n/* %s * %" PRIu64 " / %" PRIu64 ", rounded %s. */\n"
            "static inline uint64_t %s_%s_to_%s(uint64_t %s)\n{\n",
            conv->from, num, den, conv->up ? "up" : "down", prefix->lower, conv->from, conv->to,
            conv->from);
    if (limit != UINT64_MAX)
        fprintf(out, "    if (%s > %" PRIu64 "u)\n        return ~(uint64_t)0;\n", conv->from,
                limit);
    if (put_shift(conv, out))
        return;
    if (is_power_of_two(den)) {
        fprintf(out, "    return tare_conv1_shifted(%s, %" PRIu64 "u, %" PRIu64 "u, %d);\n}\n",
                conv->from, num, conv->up ? den - 1 : 0, __builtin_ctzll(den));
        return;
    }
    fprintf(out,
            "    return tare_conv1_exact(%s, %" PRIu64 "u, %" PRIu64 "u, %" PRIu64 "u, 0x%08" PRIx64
            "u, 0x%08" PRIx64 "u, %d);\n}\n",
            conv->from, num / den, part, den, high, low, conv->up);
}

static void put_macro(const struct prefix *prefix, const struct conversion *conv, const char *name,
                      uint64_t value, FILE *out)
{
    char text[48];

    snprintf(text, sizeof text, "%s_to_%s_short_%s", conv->from, conv->to, name);
    for (char *c = text; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    fprintf(out, "#define %s_%s %" PRIu64 "u\n", prefix->upper, text, value);
}

/* The multiplier is rounded the same way as the result. Its error, times an input below 2^32,
 * stays below one. The bias turns the shift's rounding down into rounding up. */
static void put_short(const struct prefix *prefix, const struct conversion *conv, FILE *out)
{
    const uint64_t den = conv->ratio.den, part = conv->ratio.num % den;
    const uint64_t round = conv->up ? den - 1 : 0;
    const uint64_t multiplier = ((part << 32) + round) / den, bias = ((round << 32) + round) / den;
    const bool inexact = !is_power_of_two(den);
    uint64_t limit = largest_input(conv, UINT32_MAX - (inexact && conv->up));

    if (limit > UINT32_MAX)
        limit = UINT32_MAX;
    fprintf(out, "\n/* The same for up to %" PRIu64 " %s; %s. */\n", limit, conv->from,
            !inexact   ? "exact"
            : conv->up ? "at worst 1 too high, never too low"
                       : "at worst 1 too low, never too high");
    put_macro(prefix, conv, "max", limit, out);
    put_macro(prefix, conv, "error", inexact, out);
    fprintf(out, "static inline uint32_t %s_%s_to_%s_short(uint32_t %s)\n{\n", prefix->lower,
            conv->from, conv->to, conv->from);
    if (limit != UINT32_MAX)
        fprintf(out, "    if (%s > %" PRIu64 "u)\n        return ~(uint32_t)0;\n", conv->from,
                limit);
    if (put_shift(conv, out))
        return;
    fprintf(out,
            "    return tare_conv1_short(%s, %" PRIu64 "u, 0x%08" PRIx64 "u, 0x%08" PRIx64
            "u);\n}\n",
            conv->from, conv->ratio.num / den, multiplier, bias);
}

static bool read_prefix(const char *text, struct prefix *prefix, struct tare_error *err)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    if (!isalpha((unsigned char)*text) || text[length] || length >= PREFIX_SIZE)
        return TARE_FALSE(err, CLI_USAGE,
                          "the prefix must be 1 to %d of letters, digits and '_', starting with a "
                          "letter",
                          PREFIX_SIZE - 1);
    length -= text[length - 1] == '_';
    memset(prefix, 0, sizeof *prefix);
    for (size_t i = 0; i < length; i++) {
        prefix->lower[i] = text[i];
        prefix->upper[i] = (char)toupper((unsigned char)text[i]);
    }
    return true;
}

static void put_preamble(const struct prefix *prefix, uint32_t hz, int64_t fast_ppb, FILE *out)
{
    const int64_t size_ppb = fast_ppb < 0 ? -fast_ppb : fast_ppb;

    fprintf(out, "/*\n * Generated by tare: conversions for a clock of %" PRIu32 " Hz", hz);
    if (fast_ppb)
        fprintf(out, " that is %" PRId64 ".%03" PRId64 " ppm %s", size_ppb / 1000, size_ppb % 1000,
                fast_ppb < 0 ? "slow" : "fast");
    /* The guard names the rate, so two rates under one prefix clash instead of hiding. */
    char guard[PREFIX_SIZE + 48];
    snprintf(guard, sizeof guard, "%s_CONV_%" PRIu32 "_%c%" PRId64, prefix->upper, hz,
             fast_ppb < 0 ? 'S' : 'F', size_ppb);
    fprintf(out,
            ".\n *\n * Time rounds down and ticks round up, so a timer is never early. What does "
            "not fit saturates.\n * Define TARE_CONV_DIVIDE where the divide instruction is faster."
            "\n */\n#ifndef %s\n#define %s\n\n%s",
            guard, guard, tare_conv_kernel);
}

bool tare_conv_write(const char *prefix_text, uint32_t hz, int64_t fast_ppb, FILE *out,
                     struct tare_error *err)
{
    static const struct {
        const char *name;
        uint64_t per_s;
    } units[] = {{"ns", BILLION}, {"us", BILLION / 1000}};
    const uint64_t nanohertz = hz * (BILLION + (uint64_t)fast_ppb);
    struct prefix prefix;

    if (!read_prefix(prefix_text, &prefix, err))
        return false;
    put_preamble(&prefix, hz, fast_ppb, out);
    for (size_t i = 0; i < TARE_COUNT(units); i++) {
        const struct ratio tick = reduce(units[i].per_s * BILLION, nanohertz);
        const struct conversion both[] = {{"ticks", units[i].name, tick, false},
                                          {units[i].name, "ticks", {tick.den, tick.num}, true}};

        for (size_t j = 0; j < TARE_COUNT(both); j++) {
            put_exact(&prefix, &both[j], out);
            put_short(&prefix, &both[j], out);
        }
    }
    fputs("\n#endif\n", out);
    return true;
}
