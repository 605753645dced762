#include <inttypes.h>
#include <string.h>

#include "await.h"
#include "commands.h"
#include "findings.h"

#define RESULT_WIDTH 9

struct doctor {
    struct cli_call *call;
    const char *socket_path; /* NULL when the daemon may be on another machine. */
    struct tare_value *findings, *ports;
};

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void examine_silence(struct doctor *doctor, enum tare_status status)
{
    const char *advice =
        status == TARE_ERR_TIMEOUT       ? "it is stopped or stuck: read its log, and restart it"
        : status == TARE_ERR_UNREACHABLE ? "tared takes TCP only when started with --listen; check "
                                           "the host, the port and any proxy"
                                         : "check --url and TARE_URL";

    if (status == TARE_ERR_UNREACHABLE && doctor->socket_path)
        cli_examine_socket(doctor->findings, doctor->socket_path);
    else
        cli_find(doctor->findings, "daemon", CLI_PROBLEM, tare_client_error(doctor->call->client),
                 advice);
}

static bool examine_daemon(struct doctor *doctor)
{
    CLI_VALUE *state = NULL;
    enum tare_status status = tare_service_status(doctor->call->client, &state);

    if (status != TARE_OK) {
        examine_silence(doctor, status);
        cli_record_failure((struct cli_failure){cli_exit_for(status)});
        return false;
    }
    cli_find(doctor->findings, "daemon", CLI_FINE,
             cli_format("tared %s answers at %s", cli_text(state, "version"),
                        tare_client_url(doctor->call->client)),
             NULL);
    if (!cli_text_is(state, "version", tare_version()))
        cli_find(doctor->findings, "daemon", CLI_WARNING,
                 cli_format("this client is of version %s", tare_version()),
                 "they work together, but an upgraded daemon needs a restart");
    if (!tare_value_flag(state, "writable") && !cli_text_is(state, "role", "trial"))
        cli_find(doctor->findings, "daemon", CLI_WARNING, "you may only read",
                 "to start runs, give its token with --token-file or TARE_TOKEN. Another "
                 "host gets it only over https://, or with --allow-plain-http");
    return true;
}

static bool examine_link(struct doctor *doctor, const struct tare_value *unit)
{
    const char *name = cli_text(unit, "name"), *link = cli_text(unit, "link");
    const char *path = after(link, "serial:");

    /* During a run the daemon holds the port, and a hook may be what brings it up. */
    if (!doctor->socket_path || !cli_text_is(unit, "state", "idle") ||
        tare_value_get(unit, "hooks.acquire"))
        return false;
    TARE_EACH (port, doctor->ports, NULL) {
        bool ours = path ? cli_text_is(port, "path", path) : cli_text_is(port, "link", link);
        if (ours && *cli_text(port, "busy_by")) {
            cli_find(doctor->findings, name, CLI_PROBLEM,
                     cli_format("%s is busy: %s holds it", cli_text(port, "path"),
                                cli_text(port, "busy_by")),
                     "close that program before the next run");
            return true;
        }
        if (ours)
            path = cli_text(port, "path");
    }
    return path && cli_examine_port(doctor->findings, name, path, doctor->socket_path);
}

static void examine_unit(struct doctor *doctor, const struct tare_value *unit)
{
    const char *name = cli_text(unit, "name");
    CLI_VALUE *run = NULL;

    if (examine_link(doctor, unit))
        return;
    if (cli_int(unit, "last_run") > 0)
        tare_run_get(doctor->call->client, cli_int(unit, "last_run"), &run);
    if (!run)
        cli_find(doctor->findings, name, CLI_WARNING, "it has had no run yet",
                 cli_format("\"tare calibrate %s --quick\" shows whether the board answers", name));
    else if (cli_text_is(run, "status", "failed") || cli_text_is(run, "status", "rejected"))
        cli_find(
            doctor->findings, name, CLI_PROBLEM,
            cli_format("its last run (%" PRId64 ", %s) did not succeed: %s", cli_int(run, "id"),
                       cli_age_at(run, "created_at"), cli_cause(run)),
            tare_value_text(run, "hint",
                            cli_format("once that is mended, run \"tare calibrate %s\"", name)));
    else
        cli_find(doctor->findings, name, CLI_FINE,
                 cli_format("its last run (%" PRId64 ", %s) is %s", cli_int(run, "id"),
                            cli_age_at(run, "created_at"), cli_text(run, "status")),
                 NULL);
}

static const char *advise_on_health(const struct tare_value *summary)
{
    if (cli_text_is(summary, "health", "drifted"))
        return cli_format("find out what has changed and calibrate again; if it is intended, "
                          "\"tare accept %s %s --build %s\"",
                          cli_text(summary, "board"), cli_text(summary, "clock"),
                          cli_text(summary, "build.id"));
    return cli_format("%s again, and rebuild what has these constants baked in",
                      tare_value_flag(summary, "pinned") ? "unpin it, calibrate" : "calibrate");
}

static void examine_health(struct doctor *doctor, const struct tare_value *summary)
{
    TARE_EACH (alert, summary, "alerts")
        cli_find(doctor->findings, cli_text(summary, "board"), CLI_WARNING,
                 cli_format("%s: %s", cli_text(summary, "clock"), cli_text(alert, NULL)), NULL);
    if (cli_text_is(summary, "health", "ok"))
        return;
    cli_find(doctor->findings, cli_text(summary, "board"),
             cli_text_is(summary, "health", "drifted") ? CLI_WARNING : CLI_PROBLEM,
             cli_format("revision %" PRId64 " of %s is %s: %s", cli_int(summary, "revision"),
                        cli_text(summary, "clock"), cli_text(summary, "health"),
                        cli_text(summary, "health_reason")),
             advise_on_health(summary));
}

static void examine_lab(struct doctor *doctor)
{
    struct cli_call *call = doctor->call;
    CLI_VALUE *units = NULL, *boards = NULL;

    if (cli_check(call, tare_unit_list(call->client, &units)) &&
        cli_check(call, tare_board_list(call->client, &boards)) &&
        tare_value_count(units, NULL) == 0)
        cli_find(doctor->findings, "units", CLI_WARNING, "there are none yet",
                 "\"tare ports\" lists candidates, and \"tare unit add\" adds one");
    TARE_EACH (unit, units, NULL)
        examine_unit(doctor, unit);
    TARE_EACH (board, boards, NULL)
        TARE_EACH (clock, board, "clocks")
            TARE_EACH (summary, clock, "profiles")
                examine_health(doctor, summary);
}

static void examine(struct doctor *doctor)
{
    struct cli_call *call = doctor->call;
    const char *name = call->args[0];
    CLI_VALUE *unit = NULL;

    if (doctor->socket_path)
        tare_port_list(call->client, &doctor->ports); /* Without it there is only less to say. */
    if (!name)
        examine_lab(doctor);
    else if (cli_check_unit(call, tare_unit_get(call->client, name, &unit), name))
        examine_unit(doctor, unit);
}

static void show_findings(const struct tare_value *findings)
{
    TARE_EACH (item, findings, NULL) {
        const char *text =
            cli_format("%s: %s", cli_text(item, "subject"), cli_text(item, "finding"));
        cli_styled(cli_style_of(cli_text(item, "result")), "%-*s", RESULT_WIDTH,
                   cli_text(item, "result"));
        cli_wrap(stdout, CLI_PLAIN, RESULT_WIDTH, text);
        if (*cli_text(item, "advice")) {
            cli_print("%*s", RESULT_WIDTH + 3, "-> ");
            cli_wrap(stdout, CLI_BOLD, RESULT_WIDTH + 3, cli_text(item, "advice"));
        }
    }
}

static void run_doctor(struct cli_call *call)
{
    struct doctor doctor = {.call = call,
                            .socket_path = after(tare_client_url(call->client), "unix:"),
                            .findings = cli_list()};

    if (examine_daemon(&doctor))
        examine(&doctor);
    TARE_EACH (item, doctor.findings, NULL)
        if (cli_text_is(item, "result", "problem"))
            cli_record_failure((struct cli_failure){CLI_FAILED});
    call->reply = doctor.findings;
    tare_value_free(doctor.ports);
}

const struct cli_command cli_command_doctor = {
    .name = "doctor",
    .arguments = "[UNIT]",
    .summary = "find out why something does not work, and what to do",
    .details = "Looks at the daemon, your rights, each unit's port and last run, and the health of "
               "the profiles. It opens no port and starts no run. Exits 1 if it finds a problem, "
               "and 5 if no daemon answers.",
    .examples = CLI_EXAMPLES({"tare doctor", NULL}, {"tare doctor mega", "only one unit"}),
    .starts_no_daemon = true,
    .run = run_doctor,
    .show = show_findings,
};
