/* When to send to a board that may still be starting. Opening a port resets many boards, and input
 * does harm then: it kills NuttX's console, and one byte keeps an Arduino Mega in its bootloader
 * until 9 s after the last. */
#ifndef TARE_STARTUP_H
#define TARE_STARTUP_H

#include <stdint.h>

/** Nothing is sent until the board says that it is ready, or has been quiet for this long.
 *  Optiboot, the slowest of Arduino's bootloaders, starts the firmware after 1.4 s. */
#define STARTUP_LISTEN_MS 1500
/** For a board that is never quiet. */
#define STARTUP_LISTEN_MAX_MS 5000

#define STARTUP_TRIES 4

/** The wait for an answer, after that many tries that got none. Bytes can reach a bootloader
 *  although we listened first, as when they wait in a pipe until the port opens. So one wait is
 *  long enough for it to time out. */
static inline uint32_t startup_wait_ms(unsigned unanswered)
{
    static const uint32_t waits_ms[STARTUP_TRIES] = {1000, 2000, 13000, 2000};
    return waits_ms[unanswered % STARTUP_TRIES];
}

#endif
