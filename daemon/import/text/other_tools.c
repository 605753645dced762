/* Tools whose output looks like that of a timer's benchmark, and is not read. */
#include "scanner.h"

enum tool {
    OSNOISE,
    NOISE_METER,
    SWITCH_TEST,
    RTAI
};

static const char *const reasons[] = {
    [OSNOISE] = "osnoise and hwnoise measure interruptions, and no timer: run rtla timerlat",
    [NOISE_METER] = "oslat and hwlatdetect measure interruptions, and no timer: run cyclictest",
    [SWITCH_TEST] = "switchtest and hectic count context switches, and measure no timer",
    [RTAI] = TARE_RTAI_UNREAD,
};

/* Takes no record, so that a run around it goes on. */
static bool note_tool(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)state;
    tare_parser_pass_over(parser, reasons[match->which]);
    return false;
}

static const struct tare_rule rules[] = {
    {"RTLA osnoise", note_tool, OSNOISE},
    {"Operating System Noise", note_tool, OSNOISE},
    {"Hardware-related Noise", note_tool, OSNOISE},
    {"Index CPU-", note_tool, OSNOISE},
    {"tracer: osnoise", note_tool, OSNOISE},
    {"tracer: hwlat", note_tool, NOISE_METER},
    {"hwlatdetect: test duration", note_tool, NOISE_METER},
    {"oslat V", note_tool, NOISE_METER},
    {"ctx switches|", note_tool, SWITCH_TEST},
    {"RTAI Testsuite", note_tool, RTAI},
    {0},
};

const struct tare_log_reader tare_reader_other_tools = {0, {rules}, NULL};
