/* QEMU's mps2-an385. */
#include <stdint.h>

/** The FPGA's counter, at 25 MHz. */
#define BOARD_COUNT (*(volatile uint32_t *)0x40028018)
#define BOARD_COUNTS_PER_USEC 25

void board_init(void);
/** At a priority that the kernel never masks. 0 stops it. */
void board_interrupt_every(uint32_t counts, void (*handler)(void));
void board_print(const char *name, int32_t value);
void board_work(uint32_t usec);
/** Ends QEMU, if that has -no-reboot. */
void board_reset(void);
