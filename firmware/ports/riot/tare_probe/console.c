/* The probe on stdio: as a shell command, or else in place of main(). */
#include "clocks.h"

#include "auto_init_utils.h"
#include "stdio_base.h"

#ifdef MODULE_STDIO_UART
#include "stdio_uart.h"
#define TARE_BYTES_PER_S (STDIO_UART_BAUDRATE / 10)
#define TARE_SETTLE_BYTES 3 /* The end of a shell's echo. */
#else
#define TARE_BYTES_PER_S 100000UL
#define TARE_SETTLE_BYTES 300 /* A few frames of USB. */
#endif

#define TARE_AFTER_ALL_OTHERS 9999

static tare_port_clock pacer;
static uint32_t pacer_hz, first_put;
static uint16_t unsent;

static void wait_for_bytes(uint32_t since, uint32_t count)
{
    const uint32_t ticks = count * (pacer_hz * 16 / TARE_BYTES_PER_S + 1) / 16;
    while (tare_port_read(pacer) - since <= ticks) {
    }
}

/* The ESP32's USB Serial/JTAG driver silently drops what does not fit its ring of 64 bytes. So the
 * host gets time to empty it before each line, which may follow an echo, and each half ring. */
static void wait_for_room(char byte)
{
#ifdef MODULE_STDIO_USB_SERIAL_JTAG
    static uint8_t column;
    if (column % 32 == 0)
        wait_for_bytes(tare_port_read(pacer), TARE_SETTLE_BYTES);
    column = byte == '\n' ? 0 : column + 1;
#else
    (void)byte;
#endif
}

void tare_port_put(char byte)
{
    wait_for_room(byte);
    if (!unsent)
        first_put = tare_port_read(pacer);
    unsent += byte == '\n' ? 2 : 1; /* stdio may add a carriage return. */
    stdio_write(&byte, 1);
}

/* RIOT cannot say when a byte has left, so this waits for as long as the line needs. */
void tare_port_drain(void)
{
    if (unsent)
        wait_for_bytes(first_put, unsent);
    unsent = 0;
    wait_for_bytes(tare_port_read(pacer), TARE_SETTLE_BYTES);
}

#ifdef TARE_IN_SHELL
#include "shell.h"

static int command(int argc, char **argv)
{
    for (int i = 0; i < argc; i++) {
        for (const char *at = argv[i]; *at; at++)
            tare_probe_feed(*at);
        tare_probe_feed(i + 1 < argc ? ' ' : '\n');
    }
    return 0;
}

SHELL_COMMAND(tare, "timer probe, driven by tared", command);

static void serve(void)
{
}
#else
static void serve(void)
{
    for (char byte; stdio_read(&byte, 1) == 1;)
        tare_probe_feed(byte);
}
#endif

static void tare_probe_start(void)
{
    struct tare_probe_clock first;
    tare_clocks_start();
    tare_clocks_describe(0, &first);
    pacer = first.handle;
    pacer_hz = first.watch_hz;
    tare_probe_announce();
    serve();
}

AUTO_INIT(tare_probe_start, TARE_AFTER_ALL_OTHERS);
