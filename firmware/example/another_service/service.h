/* What you have already: a timer service, a counter and a console. These are for QEMU's `virt`. */
#ifndef SERVICE_H
#define SERVICE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNTER (*(volatile uint32_t *)0x0200BFF8)
#define COUNTER_HZ 10000000

struct alarm {
    void (*callback)(void *argument); /* Runs in the interrupt. */
    void *argument;
    struct alarm *next;
    uint64_t due;
};

void service_init(void);
void alarm_start(struct alarm *alarm, uint32_t usec);
void alarm_stop(struct alarm *alarm);
void delay(uint32_t usec);

unsigned interrupts_off(void);
void interrupts_restore(unsigned key);

char console_get(void);
void console_put(char byte);
void console_flush(void);

#ifdef __cplusplus
}
#endif

#endif
