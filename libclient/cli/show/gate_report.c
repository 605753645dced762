#include "show.h"

#include <inttypes.h>
#include <string.h>
#include <unistr.h>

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
static const char *escape(const char *text)
{
    const size_t size = strlen(text);
    char *escaped = cli_calloc(size + 1, sizeof "&#126;"), *to = escaped;

    for (const uint8_t *at = (const uint8_t *)text, *end = at + size; at < end;) {
        ucs4_t character;
        const int length = u8_mbtouc(&character, at, (size_t)(end - at));

        if (character < ' ')
            *to++ = ' ';
        else if (character >= REPLACEMENT_CHARACTER && character <= 0xFFFF)
            to = stpcpy(to, "\uFFFD");
        else if (length == 1 && strchr("&<>\"\\`*_[]|~$@", *at))
            to += sprintf(to, "&#%d;", *at);
        else
            to = mempcpy(to, at, (size_t)length);
        at += length;
    }
    return escaped;
}

static const char *escape_at(const struct tare_value *value, const char *path)
{
    return escape(cli_text(value, path));
}

static const char *seconds(int64_t ms)
{
    return cli_format("%" PRId64 ".%03" PRId64, ms / 1000, ms % 1000);
}

static size_t count_outcome(const struct tare_value *clock, const char *outcome)
{
    size_t count = 0;
    TARE_EACH (check, clock, "checks")
        count += cli_text_is(check, "outcome", outcome);
    return count;
}

/* Some reporters show an element's message, and others its body. */
static const char *test_case(const char *suite, const struct tare_value *check, int64_t ms)
{
    const bool passed = cli_text_is(check, "outcome", "passed");
    const char *element = passed                                     ? "system-out"
                          : cli_text_is(check, "outcome", "skipped") ? "skipped"
                                                                     : "failure";
    const char *message = escape_at(check, "message");

    return cli_format(
        "    <testcase classname=\"%s\" name=\"%s\" time=\"%s\"><%s%s>%s</%s></testcase>", suite,
        escape_at(check, "name"), seconds(ms), element,
        passed ? "" : cli_format(" message=\"%s\"", message), message, element);
}

/* The checks are of one run, so they share its time evenly. */
const char *cli_gate_junit(const struct tare_value *report)
{
    int64_t checks = 0;

    TARE_EACH (clock, report, "clocks")
        checks += (int64_t)tare_value_count(clock, "checks");
    const int64_t check_ms = checks ? tare_value_int(report, "duration_s", 0) * 1000 / checks : 0;
    const char *xml = cli_format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                 "<testsuites name=\"tare gate\" time=\"%s\">",
                                 seconds(checks * check_ms));

    TARE_EACH (clock, report, "clocks") {
        const char *suite =
            cli_format("%s.%s", escape_at(clock, "board"), escape_at(clock, "clock"));
        const size_t count = tare_value_count(clock, "checks");

        cli_join(&xml, "\n",
                 "  <testsuite name=\"%s\" time=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
                 "skipped=\"%zu\">",
                 suite, seconds((int64_t)count * check_ms), count, count_outcome(clock, "failed"),
                 count_outcome(clock, "skipped"));
        TARE_EACH (check, clock, "checks")
            cli_join(&xml, "\n", "%s", test_case(suite, check, check_ms));
        cli_join(&xml, "\n", "  </testsuite>");
    }
    return cli_format("%s\n</testsuites>\n", xml);
}

const char *cli_gate_markdown(const struct tare_value *report)
{
    const char *text =
        cli_format("### Timer gate: %s\n\nRun %" PRId64 "%s%s. Origin of the figures: %s.\n",
                   escape_at(report, "outcome"), cli_int(report, "run"),
                   tare_value_get(report, "unit") ? " on " : "", escape_at(report, "unit"),
                   escape_at(report, "origin"));

    TARE_EACH (clock, report, "clocks") {
        cli_join(&text, "\n", "#### %s\n\n| Check | Outcome | Finding |\n|---|---|---|\n",
                 escape(cli_gate_heading(clock)));
        TARE_EACH (check, clock, "checks") {
            const char *bold = cli_text_is(check, "outcome", "failed") ? "**" : "";
            cli_join(&text, "", "| %s | %s%s%s | %s |\n", escape_at(check, "name"), bold,
                     escape_at(check, "outcome"), bold, escape_at(check, "message"));
        }
    }
    return text;
}
