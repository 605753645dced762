/* Runs the auto-init entry, then a shell that echoes and prompts, or else the application. */
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <string.h>

#include "standin.h"

extern void (*const standin_auto_init)(void) __attribute__((weak));
extern int (*const standin_tare)(int, char **) __attribute__((weak));
int application_main(void);

volatile struct standin standin;

void standin_print(const char *text)
{
    while (*text)
        tare_board_put(*text++);
    tare_board_drain();
}

void standin_halt(const char *last_words)
{
    standin_print(last_words);
    cli();
    for (;;)
        sleep_mode();
}

/* The ESP32's console drops what overflows its ring. This one is emptied by a pause of 1 ms. */
void stdio_write(const char *byte, size_t one)
{
    (void)one;
#ifdef MODULE_STDIO_USB_SERIAL_JTAG
    static uint32_t last_us, in_ring;
    const uint32_t now_us = ztimer_now(ZTIMER_USEC);
    in_ring = now_us - last_us >= 1000 ? 1 : in_ring + 1;
    last_us = now_us;
    if (in_ring > 64)
        return;
#endif
    tare_board_put(*byte);
}

static void obey_one_line(void)
{
    char line[128], *words[20];
    size_t length = 0;
    int count = 0;

    tare_board_put('>');
    for (char byte; length < sizeof line - 1 && (byte = tare_board_get()) != '\n';)
        line[length++] = byte;
    line[length] = '\0';
    for (const char *at = line; *at; at++)
        tare_board_put(*at);
    tare_board_put('\n');
    for (char *word = strtok(line, " \r"); word && count < 20; word = strtok(NULL, " \r"))
        words[count++] = word;
    if (count && strcmp(words[0], "tare") == 0)
        standin_tare(count, words);
}

int main(void)
{
    TCNT1 = 0;
    tare_board_init();
    standin.has_threads = true;
    ztimer_init();
    if (&standin_auto_init)
        standin_auto_init();
    while (&standin_tare)
        obey_one_line();
    application_main();
    standin_halt("");
}
