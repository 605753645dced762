#include "figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "figure.h"

#define SECOND_NS INT64_C(1000000000)

const char *cli_count(int64_t count)
{
    return cli_copy(tare_count(count).text);
}

const char *cli_duration(int64_t ns)
{
    return cli_copy(tare_duration(ns).text);
}

const char *cli_frequency(int64_t hz)
{
    return cli_copy(tare_scaled(hz, (const char *const[]){"Hz", "kHz", "MHz", "GHz"}, 10).text);
}

const char *cli_size(int64_t bytes)
{
    return cli_copy(tare_scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB"}, 3).text);
}

const char *cli_span(int64_t seconds)
{
    static const struct {
        int64_t seconds;
        const char *name;
    } units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}};

    if (seconds == TARE_UNKNOWN)
        return "";
    for (size_t i = 0; i + 1 < TARE_COUNT(units); i++) {
        int64_t whole = seconds / units[i].seconds;
        int64_t rest = seconds % units[i].seconds / units[i + 1].seconds;
        if (whole > 0 && rest > 0)
            return cli_format("%" PRId64 " %s %" PRId64 " %s", whole, units[i].name, rest,
                              units[i + 1].name);
        if (whole > 0)
            return cli_format("%" PRId64 " %s", whole, units[i].name);
    }
    return cli_format("%" PRId64 " s", seconds);
}

const char *cli_ticks(int64_t ticks, int64_t clock_hz)
{
    if (ticks == TARE_UNKNOWN)
        return "";
    return cli_format("%" PRId64 " %s", ticks,
                      clock_hz == SECOND_NS ? "ns"
                      : clock_hz == 1000000 ? "µs"
                      : clock_hz == 1000    ? "ms"
                      : ticks == 1          ? "tick"
                                            : "ticks");
}

int64_t cli_parse_time(const char *rfc3339)
{
    struct tm parts = {0};
    return strptime(rfc3339, "%Y-%m-%dT%H:%M:%S", &parts) ? timegm(&parts) : TARE_UNKNOWN;
}

const char *cli_age(const char *rfc3339, int64_t now_s)
{
    int64_t then_s = cli_parse_time(rfc3339);
    if (then_s == TARE_UNKNOWN)
        return "";
    int64_t age_s = now_s - then_s;
    if (age_s < 60)
        return "just now";
    int64_t step_s = age_s >= 86400 ? 86400 : age_s >= 3600 ? 3600 : 60;
    return cli_format("%s ago", cli_span(age_s - age_s % step_s));
}

bool cli_parse_duration(const char *text, int64_t bare_ns, int64_t *ns)
{
    const struct {
        const char *name;
        int64_t ns;
    } units[] = {{"", bare_ns},
                 {"ns", 1},
                 {"us", 1000},
                 {"µs", 1000},
                 {"ms", 1000000},
                 {"s", SECOND_NS},
                 {"m", 60 * SECOND_NS},
                 {"min", 60 * SECOND_NS},
                 {"h", 3600 * SECOND_NS},
                 {"d", 86400 * SECOND_NS}};
    char *end = NULL;
    double number = strtod(text, &end);

    if (end == text || end != text + strspn(text, "0123456789."))
        return false;
    end += strspn(end, " ");
    for (size_t i = 0; i < TARE_COUNT(units); i++) {
        double total = number * (double)units[i].ns;
        if (strcmp(end, units[i].name) == 0 && (units[i].ns > 0 || number == 0) && total < 9e18) {
            *ns = llround(total);
            return true;
        }
    }
    return false;
}

int64_t cli_int(const struct tare_value *value, const char *path)
{
    return tare_value_int(value, path, TARE_UNKNOWN);
}

const char *cli_text(const struct tare_value *value, const char *path)
{
    return tare_value_text(value, path, "");
}

bool cli_text_is(const struct tare_value *value, const char *path, const char *text)
{
    return strcmp(cli_text(value, path), text) == 0;
}

const char *cli_duration_at(const struct tare_value *value, const char *path)
{
    return cli_duration(cli_int(value, path));
}

const char *cli_age_at(const struct tare_value *value, const char *path)
{
    return cli_age(cli_text(value, path), time(NULL));
}

const char *cli_texts_at(const struct tare_value *value, const char *path)
{
    const char *joined = NULL;
    TARE_EACH (member, value, path)
        cli_join(&joined, ", ", "%s", cli_text(member, NULL));
    return joined ? joined : "";
}

enum cli_style cli_style_of(const char *word)
{
    static const struct {
        const char *word;
        enum cli_style style;
    } styles[] = {
        {"verified", CLI_GOOD},       {"ok", CLI_GOOD},           {"done", CLI_GOOD},
        {"unverified", CLI_DOUBTFUL}, {"drifted", CLI_DOUBTFUL},  {"cancelled", CLI_DOUBTFUL},
        {"simulator", CLI_DOUBTFUL},  {"emulator", CLI_DOUBTFUL}, {"rejected", CLI_BAD},
        {"unsafe", CLI_BAD},          {"failed", CLI_BAD},        {"running", CLI_BOLD},
        {"warning", CLI_DOUBTFUL},    {"problem", CLI_BAD},       {"stale", CLI_DOUBTFUL},
        {"unknown", CLI_DOUBTFUL},    {"passed", CLI_GOOD},       {"skipped", CLI_DOUBTFUL},
    };
    for (size_t i = 0; i < TARE_COUNT(styles); i++)
        if (strcmp(word, styles[i].word) == 0)
            return styles[i].style;
    return CLI_PLAIN;
}

const char *cli_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
