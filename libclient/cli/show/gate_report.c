#include "gate_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "figures.h"

char *cli_gate_heading(const struct tare_value *clock)
{
    char *text = cli_format("%s %s", cli_text(clock, "board"), cli_text(clock, "clock"));

    if (cli_int(clock, "baseline_revision") > 0)
        cli_join(&text, ", ", "against revision %" PRId64, cli_int(clock, "baseline_revision"));
    if (tare_value_get(clock, "baseline_build") &&
        !cli_text_is(clock, "baseline_build", cli_text(clock, "build")))
        cli_join(&text, " ", "of another build");
    return text;
}

/* A numeric reference is plain text in XML and in Markdown alike. */
static void put_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            fputc(' ', out);
        else if (strchr("&<>\"\\`*_[]|~$@", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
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

static void put_test_case(FILE *out, const char *suite, const struct tare_value *check)
{
    fputs("    <testcase", out);
    put_attribute(out, "classname", suite);
    put_attribute(out, "name", cli_text(check, "name"));
    if (cli_text_is(check, "outcome", "passed")) {
        fputs("><system-out>", out);
        put_text(out, cli_text(check, "message"));
        fputs("</system-out></testcase>\n", out);
        return;
    }
    fputs(cli_text_is(check, "outcome", "skipped") ? "><skipped" : "><failure", out);
    put_attribute(out, "message", cli_text(check, "message"));
    fputs("/></testcase>\n", out);
}

static void put_junit(FILE *out, const struct tare_value *report)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tare gate\">\n", out);
    TARE_EACH (clock, report, "clocks") {
        char *suite = cli_format("%s.%s", cli_text(clock, "board"), cli_text(clock, "clock"));
        fputs("  <testsuite", out);
        put_attribute(out, "name", suite);
        fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
                tare_value_count(clock, "checks"), count_outcome(clock, "failed"),
                count_outcome(clock, "skipped"));
        TARE_EACH (check, clock, "checks")
            put_test_case(out, suite, check);
        fputs("  </testsuite>\n", out);
        free(suite);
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
        char *heading = cli_gate_heading(clock);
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
        free(heading);
    }
}

static char *render(void (*put)(FILE *, const struct tare_value *), const struct tare_value *report)
{
    char *text = NULL;
    size_t size;
    FILE *out = cli_need(open_memstream(&text, &size));

    put(out, report);
    return cli_need(fclose(out) == 0 ? text : NULL);
}

char *cli_gate_junit(const struct tare_value *report)
{
    return render(put_junit, report);
}

char *cli_gate_markdown(const struct tare_value *report)
{
    return render(put_markdown, report);
}
