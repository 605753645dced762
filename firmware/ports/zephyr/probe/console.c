/* The probe as the shell's command `tare`, or else as a thread on the console's UART. */
#include "tare_probe.h"

#include "wire.h"

/* Zephyr cannot say when a byte has left. This is enough for a FIFO of 32 at 115200 baud. */
void tare_port_drain(void)
{
    k_sleep(K_MSEC(4));
}

#ifdef CONFIG_SHELL
#include <zephyr/shell/shell.h>

static const struct shell *caller;

void tare_port_put(char byte)
{
    shell_fprintf(caller, SHELL_NORMAL, "%c", byte);
}

static void feed(const char *text)
{
    while (*text)
        tare_probe_feed(*text++);
}

static int command(const struct shell *shell, size_t count, char **words)
{
    if (count < 2) {
        shell_help(shell);
        return SHELL_CMD_HELP_PRINTED;
    }
    const int priority = k_thread_priority_get(k_current_get());
    k_thread_priority_set(k_current_get(), CONFIG_TARE_PROBE_PRIORITY);
    caller = shell;
    feed("tare ");
    feed(words[1]);
    feed("\n");
    k_thread_priority_set(k_current_get(), priority);
    return 0;
}

SHELL_CMD_ARG_REGISTER(tare, NULL, "Timer probe, driven by tared", command, 1, SHELL_OPT_ARG_RAW);
#else
#include <zephyr/drivers/uart.h>

#define TARE_UART DEVICE_DT_GET(DT_CHOSEN(zephyr_console))

K_MSGQ_DEFINE(tare_input, 1, TARE_WIRE_REQUEST_SIZE + 2, 1);

void tare_port_put(char byte)
{
    uart_poll_out(TARE_UART, (unsigned char)byte);
}

/* If a byte is dropped, the request's checksum shows it. */
static void receive(const struct device *uart, void *unused)
{
    (void)unused;
    (void)uart_irq_update(uart);
    for (uint8_t byte; uart_irq_rx_ready(uart) > 0 && uart_fifo_read(uart, &byte, 1) == 1;)
        (void)k_msgq_put(&tare_input, &byte, K_NO_WAIT);
}

static void serve(void *first, void *second, void *third)
{
    (void)first;
    (void)second;
    (void)third;
    const int error = uart_irq_callback_set(TARE_UART, receive);
    tare_zephyr_require(!error, "tare: the console has no interrupt (error %u): use a shell\n",
                        (uint32_t)-error);
    uart_irq_rx_enable(TARE_UART);
    tare_probe_announce();
    for (char byte; k_msgq_get(&tare_input, &byte, K_FOREVER) == 0;)
        tare_probe_feed(byte);
}

K_THREAD_DEFINE(tare_probe, 2048, serve, NULL, NULL, NULL, CONFIG_TARE_PROBE_PRIORITY, 0, 0);
#endif
