/* tare in an application of the Raspberry Pi Pico's SDK: precise waits, and the probe. */
#ifndef TARE_PICO_H
#define TARE_PICO_H

#include "tare_precise.h"

#ifdef __cplusplus
extern "C" {
#endif

/** In a probe's build, which defines TARE_PROBE: answers tare on stdio, for ever. It takes this
 *  core's SysTick as its stopwatch. The marker is a GPIO from 0 to 31, or -1 for none. */
__attribute__((noreturn)) void tare_pico_probe(int marker_gpio);

#ifdef __cplusplus
}
#endif

#endif
