/* What a bare-metal board supplies, besides the three tare_cpu_ functions of tare_timer.h. */
#ifndef TARE_BOARD_H
#define TARE_BOARD_H

#include "tare_timer.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Starts the clocks and the console, and enables interrupts. */
void tare_board_init(void);

/** The board's clocks and their names, `usec` first; NULL past the last. `name` may be NULL. */
struct tare_clock *tare_board_clock(uint8_t index, const char **name);

void tare_board_put(char byte);
/** Returns when the last bit has left. */
void tare_board_drain(void);
/** Idles until a byte arrives. */
char tare_board_get(void);

/* Only the probe needs these. */

/** Drives the marker pin. Returns false on a board that has none. */
bool tare_board_mark(bool high);
/** Starts or stops an interrupt that keeps the processor busy. May do nothing. */
void tare_board_load(bool on);
/** While on, the board resets after about a second. Returns false on a board that cannot. */
bool tare_board_watchdog(bool on);

#ifdef __cplusplus
}
#endif

#endif
