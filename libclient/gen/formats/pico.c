/* A CMake file with the lead of the Pico SDK's own sleeps. */
#include <inttypes.h>

#include "format.h"

bool tare_write_pico(const struct tare_bake *request, struct tare_output *output,
                     struct tare_error *err)
{
    const struct tare_constants constants = tare_bake_constants(request, request->entries);
    FILE *out = tare_output_open(output, NULL);

    tare_bake_describe(request, "#", out);
    fputs("#\n# The SDK wakes this much before the end of a sleep, and then spins.\n", out);
    if (constants.pad[TARE_SLEEP] > 0)
        fprintf(out,
                "# It counts from a microsecond that has begun, so a sleep can end early with any\n"
                "# lead. Where that matters, add %" PRId64 " us, or call tare_precise_sleep().\n",
                constants.pad[TARE_SLEEP]);
    fprintf(out, "add_compile_definitions(" TARE_PICO_KNOB "=%" PRId64 ")\n",
            constants.TARE_LEAD(TARE_SLEEP));
    return true;
}
