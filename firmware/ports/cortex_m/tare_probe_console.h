/* For the probe, the application supplies a console that nothing else uses. */
#ifndef TARE_PROBE_CONSOLE_H
#define TARE_PROBE_CONSOLE_H

#ifdef __cplusplus
extern "C" {
#endif

/** Waits for a byte. */
char tare_port_get(void);
void tare_port_put(char byte);
/** Returns when the last bit has left. */
void tare_port_drain(void);

#ifdef __cplusplus
}
#endif

#endif
