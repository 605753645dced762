/* On QEMU's mps2-an385: TIMER0 counts down freely, and TIMER1 stands in for a compare. */
#include <stdint.h>

#define TARE_PRECISE_HZ 25000000
#define TARE_PRECISE_BITS 32
#define tare_precise_port_count() (~*(volatile uint32_t *)0x40000004)

#ifdef WITH_COMPARE
void board_arm(uint32_t count);
#define tare_precise_port_arm board_arm
#endif
