/* A CMake file with the lead of the Pico SDK's own sleeps. */
#include <inttypes.h>
#include <string.h>

#include "format.h"

#define KNOB "PICO_TIME_SLEEP_OVERHEAD_ADJUST_US"

/* Only the Pico port's precise sleep wakes as the SDK's does, so only its lead means the same. */
static bool has_sdk_lead(const struct tare_entry *entry)
{
    const char *os = tare_facts_get(&entry->facts, "os");

    return os && strcmp(os, "pico-sdk") == 0 && strcmp(entry->clock, "usec") == 0 &&
           entry->constants.precise.lead.sleep > 0 && !entry->covers.untried;
}

static bool write_pico(const struct tare_request *request, struct tare_output *output,
                       struct cli_error *err)
{
    const struct tare_entry *entry = request->entries;
    struct tare_constants constants;

    if (!has_sdk_lead(entry))
        return CLI_ERROR(err, CLI_REFUSED,
                         KNOB " is how long the SDK takes to wake from a sleep, and that was not "
                              "measured for %s %s: calibrate a probe that links Tare::port_pico",
                         entry->board, entry->clock);
    if (!tare_request_constants(request, entry, UINT32_MAX, &constants, err))
        return false;
    FILE *out = tare_output_open(output, NULL);

    tare_request_describe(request, "#", out);
    fputs("#\n# The SDK wakes this much before the end of a sleep, and then spins.\n", out);
    if (constants.pad.sleep > 0)
        fprintf(out,
                "# It counts from a microsecond that has begun, so a sleep can end early with any\n"
                "# lead. Where that matters, add %" PRId64 " us, or call tare_precise_sleep().\n",
                constants.pad.sleep);
    fprintf(out, "add_compile_definitions(" KNOB "=%" PRId64 ")\n", constants.precise.lead.sleep);
    return true;
}

const struct tare_format tare_format_pico = {TARE_FORMAT_ADJUST | TARE_FORMAT_PAD, write_pico};
