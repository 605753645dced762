#include "show.h"

#include <inttypes.h>
#include <string.h>
#include <unistr.h>

#include "figures.h"

#define REPLACEMENT_CHARACTER 0xFFFD /* Also what u8_mbtouc() makes of a stray byte. */

const char *cli_gate_heading(const struct tare_value *clock)
{
    const char *text = cli_format("%s %s", cli_text(clock, "board"), cli_text(clock, "clock"));

    if (cli_int(clock, "baseline_revision") > 0)
        cli_join(&text, ", ", "against revision %" PRId64, cli_int(clock, "baseline_revision"));
    if (tare_value_get(clock, "baseline_build") &&
        !cli_text_is(clock, "baseline_build", cli_text(clock, "build")))
        cli_join(&text, " ", "of another build");
    return text;
}

/* A numeric reference is plain text in XML and in Markdown alike. XML has no way to write a control
 * character, U+FFFE or U+FFFF, or bytes that are not UTF-8. */
static void put_text(FILE *out, const char *text)
{
    for (const uint8_t *at = (const uint8_t *)text, *end = at + strlen(text); at < end;) {
        ucs4_t character;
        const int length = u8_mbtouc(&character, at, (size_t)(end - at));
        if (character < ' ')
            fputc(' ', out);
        else if (character >= REPLACEMENT_CHARACTER && character <= 0xFFFF)
            fputs("\uFFFD", out);
        else if (length == 1 && strchr("&<>\"\\`*_[]|~$@", *at))
            fprintf(out, "&#%d;", *at);
        else
            fwrite(at, 1, (size_t)length, out);
        at += length;
    }
}

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    put_text(out, value);
    fputc('"', out);
}

static size_t count_outcome(const struct tare_value *clock, const char *outcome)
{
    size_t count = 0;
    TARE_EACH (check, clock, "checks")
        count += cli_text_is(check, "outcome", outcome);
    return count;
}

static void put_time(FILE *out, int64_t ms)
{
    fprintf(out, " time=\"%" PRId64 ".%03" PRId64 "\"", ms / 1000, ms % 1000);
}

/* Some reporters show an element's message, and others its body. */
static void put_test_case(FILE *out, const char *suite, const struct tare_value *check, int64_t ms)
{
    const bool passed = cli_text_is(check, "outcome", "passed");
    const char *element = passed                                     ? "system-out"
                          : cli_text_is(check, "outcome", "skipped") ? "skipped"
                                                                     : "failure";
    fputs("    <testcase", out);
    put_attribute(out, "classname", suite);
    put_attribute(out, "name", cli_text(check, "name"));
    put_time(out, ms);
    fprintf(out, "><%s", element);
    if (!passed)
        put_attribute(out, "message", cli_text(check, "message"));
    fputc('>', out);
    put_text(out, cli_text(check, "message"));
    fprintf(out, "</%s></testcase>\n", element);
}

/* The checks are of one run, so they share its time evenly. */
static void put_junit(FILE *out, const struct tare_value *report)
{
    int64_t checks = 0;
    TARE_EACH (clock, report, "clocks")
        checks += (int64_t)tare_value_count(clock, "checks");
    const int64_t check_ms = checks ? tare_value_int(report, "duration_s", 0) * 1000 / checks : 0;

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tare gate\"", out);
    put_time(out, checks * check_ms);
    fputs(">\n", out);
    TARE_EACH (clock, report, "clocks") {
        const char *suite = cli_format("%s.%s", cli_text(clock, "board"), cli_text(clock, "clock"));
        const size_t count = tare_value_count(clock, "checks");
        fputs("  <testsuite", out);
        put_attribute(out, "name", suite);
        put_time(out, (int64_t)count * check_ms);
        fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n", count,
                count_outcome(clock, "failed"), count_outcome(clock, "skipped"));
        TARE_EACH (check, clock, "checks")
            put_test_case(out, suite, check, check_ms);
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
}

static void put_markdown(FILE *out, const struct tare_value *report)
{
    fputs("### Timer gate: ", out);
    put_text(out, cli_text(report, "outcome"));
    fprintf(out, "\n\nRun %" PRId64 "%s", cli_int(report, "run"),
            tare_value_get(report, "unit") ? " on " : "");
    put_text(out, cli_text(report, "unit"));
    fputs(". Origin of the figures: ", out);
    put_text(out, cli_text(report, "origin"));
    fputs(".\n", out);
    TARE_EACH (clock, report, "clocks") {
        const char *heading = cli_gate_heading(clock);
        fputs("\n#### ", out);
        put_text(out, heading);
        fputs("\n\n| Check | Outcome | Finding |\n|---|---|---|\n", out);
        TARE_EACH (check, clock, "checks") {
            const char *bold = cli_text_is(check, "outcome", "failed") ? "**" : "";
            fputs("| ", out);
            put_text(out, cli_text(check, "name"));
            fprintf(out, " | %s", bold);
            put_text(out, cli_text(check, "outcome"));
            fprintf(out, "%s | ", bold);
            put_text(out, cli_text(check, "message"));
            fputs(" |\n", out);
        }
    }
}

static const char *render(void (*put)(FILE *, const struct tare_value *),
                          const struct tare_value *report)
{
    char *text = NULL;
    size_t size;
    FILE *out = cli_need(open_memstream(&text, &size));

    put(out, report);
    return cli_keep(fclose(out) == 0 ? text : NULL);
}

const char *cli_gate_junit(const struct tare_value *report)
{
    return render(put_junit, report);
}

const char *cli_gate_markdown(const struct tare_value *report)
{
    return render(put_markdown, report);
}
