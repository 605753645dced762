/* On QEMU's mps2-an385: TIMER0 counts down freely, and TIMER1 stands in for a compare. */
#include <stdint.h>

#ifndef BOARD_BITS
#define BOARD_BITS 32
#endif
#define BOARD_MASK (UINT32_MAX >> (32 - BOARD_BITS))

#define TARE_PRECISE_HZ 25000000
#define TARE_PRECISE_BITS BOARD_BITS
#define tare_precise_port_count() (~*(volatile uint32_t *)0x40000004 & BOARD_MASK)

#ifdef WITH_COMPARE
void board_arm(uint32_t count);
#define tare_precise_port_arm board_arm
#endif
