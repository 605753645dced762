/* Port B as a value change dump. */
#ifndef SIM_VCD_H
#define SIM_VCD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define VCD_PINS 8

struct vcd {
    FILE *file; /* NULL: every call does nothing. */
    uint8_t levels;
    uint64_t last_stamp;
};

/* These two fail with errno set. */
bool vcd_open(struct vcd *vcd, const char *path);
bool vcd_close(struct vcd *vcd, uint64_t at_ns);

/** Returns whether the level is new. */
bool vcd_change(struct vcd *vcd, unsigned pin, bool high, uint64_t at_ns);
/** Leaves a file that can be read while the simulation goes on. */
void vcd_flush(struct vcd *vcd, uint64_t at_ns);

#endif
