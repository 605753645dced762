#include "figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli.h"

#define SECOND_NS INT64_C(1000000000)

static struct cli_figure figure(const char *format, ...) TARE_PRINTF(1);
static struct cli_figure figure(const char *format, ...)
{
    struct cli_figure result;
    va_list args;
    va_start(args, format);
    vsnprintf(result.text, sizeof(result.text), format, args);
    va_end(args);
    return result;
}

static struct cli_figure scaled(int64_t amount, const char *const units[4], int digits)
{
    double number = (double)amount;
    size_t unit = 0;

    if (amount == TARE_UNKNOWN)
        return (struct cli_figure){""};
    for (; unit < 3 && fabs(number) >= 1000 - 500 / pow(10, digits); unit++)
        number /= 1000;
    if (fabs(number) >= 1000)
        return figure("%.0f %s", number, units[unit]);
    return figure("%.*g %s", digits, number, units[unit]);
}

struct cli_figure cli_count(int64_t count)
{
    struct cli_figure digits = figure("%" PRId64, count), grouped = {""};
    size_t length = count == TARE_UNKNOWN ? 0 : strlen(digits.text), used = 0;

    for (size_t i = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0)
            grouped.text[used++] = ',';
        grouped.text[used++] = digits.text[i];
    }
    return grouped;
}

struct cli_figure cli_duration(int64_t ns)
{
    return scaled(ns, (const char *const[]){"ns", "µs", "ms", "s"}, 4);
}

struct cli_figure cli_duration_up(int64_t ns)
{
    int64_t step = 1;
    while (ns / step >= 100)
        step *= 10;
    return cli_duration(ns > 0 && ns % step ? ns - ns % step + step : ns);
}

struct cli_figure cli_frequency(int64_t hz)
{
    return scaled(hz, (const char *const[]){"Hz", "kHz", "MHz", "GHz"}, 10);
}

struct cli_figure cli_size(int64_t bytes)
{
    return scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB"}, 3);
}

struct cli_figure cli_span(int64_t seconds)
{
    static const struct {
        int64_t seconds;
        const char *name;
    } units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}};

    if (seconds == TARE_UNKNOWN)
        return (struct cli_figure){""};
    for (size_t i = 0; i + 1 < TARE_COUNT(units); i++) {
        int64_t whole = seconds / units[i].seconds;
        int64_t rest = seconds % units[i].seconds / units[i + 1].seconds;
        if (whole > 0 && rest > 0)
            return figure("%" PRId64 " %s %" PRId64 " %s", whole, units[i].name, rest,
                          units[i + 1].name);
        if (whole > 0)
            return figure("%" PRId64 " %s", whole, units[i].name);
    }
    return figure("%" PRId64 " s", seconds);
}

struct cli_figure cli_ticks(int64_t ticks, int64_t clock_hz)
{
    if (ticks == TARE_UNKNOWN)
        return (struct cli_figure){""};
    return figure("%" PRId64 " %s", ticks,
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

struct cli_figure cli_age(const char *rfc3339, int64_t now_s)
{
    int64_t then_s = cli_parse_time(rfc3339);
    if (then_s == TARE_UNKNOWN)
        return (struct cli_figure){""};
    int64_t age_s = now_s - then_s;
    if (age_s < 60)
        return figure("just now");
    int64_t step_s = age_s >= 86400 ? 86400 : age_s >= 3600 ? 3600 : 60;
    return figure("%s ago", cli_span(age_s - age_s % step_s).text);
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

struct cli_figure cli_duration_at(const struct tare_value *value, const char *path)
{
    return cli_duration(cli_int(value, path));
}

struct cli_figure cli_age_at(const struct tare_value *value, const char *path)
{
    return cli_age(cli_text(value, path), time(NULL));
}

char *cli_texts_at(const struct tare_value *value, const char *path)
{
    char *joined = NULL;
    TARE_EACH (member, value, path)
        cli_join(&joined, ", ", "%s", cli_text(member, NULL));
    return joined ? joined : cli_format("%s", "");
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
