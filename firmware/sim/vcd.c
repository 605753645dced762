#include "vcd.h"

#include <inttypes.h>

#define STEP_NS 10

static char identifier(unsigned pin)
{
    return (char)('!' + pin);
}

bool vcd_open(struct vcd *vcd, const char *path)
{
    vcd->file = fopen(path, "we");
    if (!vcd->file)
        return false;
    fprintf(vcd->file, "$version tare-sim $end\n$timescale %dns $end\n$scope module board $end\n",
            STEP_NS);
    for (unsigned pin = 0; pin < VCD_PINS; pin++)
        fprintf(vcd->file, "$var wire 1 %c PB%u $end\n", identifier(pin), pin);
    fputs("$upscope $end\n$enddefinitions $end\n#0\n", vcd->file);
    for (unsigned pin = 0; pin < VCD_PINS; pin++)
        fprintf(vcd->file, "0%c\n", identifier(pin));
    return fflush(vcd->file) == 0;
}

static void write_stamp(struct vcd *vcd, uint64_t at_ns)
{
    uint64_t stamp = (at_ns + STEP_NS / 2) / STEP_NS;
    if (stamp > vcd->last_stamp)
        fprintf(vcd->file, "#%" PRIu64 "\n", stamp);
    vcd->last_stamp = stamp;
}

bool vcd_change(struct vcd *vcd, unsigned pin, bool high, uint64_t at_ns)
{
    if (((vcd->levels >> pin) & 1U) == high)
        return false;
    vcd->levels ^= 1U << pin;
    if (vcd->file) {
        write_stamp(vcd, at_ns);
        fprintf(vcd->file, "%d%c\n", high, identifier(pin));
    }
    return true;
}

void vcd_flush(struct vcd *vcd, uint64_t at_ns)
{
    if (!vcd->file)
        return;
    write_stamp(vcd, at_ns); /* Some readers take an edge only once time has moved past it. */
    fflush(vcd->file);
}

bool vcd_close(struct vcd *vcd, uint64_t at_ns)
{
    if (!vcd->file)
        return true;
    vcd_flush(vcd, at_ns);
    bool whole = !ferror(vcd->file);
    whole &= fclose(vcd->file) == 0;
    vcd->file = NULL;
    return whole;
}
