/* The counter of precise waits on RISC-V: the low word of mtime, as on QEMU's `virt`. */
#ifndef TARE_PRECISE_COUNTER_H
#define TARE_PRECISE_COUNTER_H

#include <stdint.h>

#define TARE_PRECISE_BITS 32
#define TARE_PRECISE_HZ 10000000
#define tare_precise_port_init() ((void)0)
#define tare_precise_port_count() (*(volatile uint32_t *)0x0200BFF8)

#endif
