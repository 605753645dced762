/* QEMU's mps2-an385. */
#include <stdint.h>

/** The FPGA's counter, at 25 MHz. */
#define BOARD_COUNT (*(volatile uint32_t *)0x40028018)

void board_init(void);
/** Ends QEMU, if that has -no-reboot. */
void board_reset(void);
