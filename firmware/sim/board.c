#include "board.h"

#include <avr_ioport.h>
#include <avr_uart.h>
#include <stddef.h>

#include "errata.h"

#define SLICE_CYCLES (BOARD_HZ / 1000)
#define IDLE_CYCLES (3ULL * BOARD_HZ)   /* After this long in silence, stop racing ahead. */
#define FINAL_CYCLES (60ULL * BOARD_HZ) /* And after this long with no input left, exit. */
#define IDLE_STRIDE_NS 20000000
#define UCSR0A 0xC0
#define UCSR0B 0xC1
#define UDRE0 (1U << 5)
#define TXEN0 (1U << 3)

static int64_t to_ns(const struct board *board, avr_cycle_count_t cycles)
{
    return (int64_t)((long double)cycles * 1e9L / (BOARD_HZ * (1 + board->ppm / 1e6L)));
}

uint64_t board_time_ns(const struct board *board)
{
    return (uint64_t)to_ns(board, board->avr->cycle);
}

static void on_uart_output(avr_irq_t *irq, uint32_t byte, void *context)
{
    (void)irq;
    struct board *board = context;
    board->stirred = board->avr->cycle;
    console_put(&board->console, (unsigned char)byte);
}

static void on_uart_flow(avr_irq_t *irq, uint32_t level, void *context)
{
    struct board *board = context;
    board->uart_full = irq == board->uart + UART_IRQ_OUT_XOFF && level;
}

/* On silicon an idle transmitter's buffer is empty. simavr clears that flag for good when the
 * transmitter is turned off, as RIOT does after a bootloader has left it on. */
static void on_uart_control(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq;
    struct board *board = context;
    if (!(value & TXEN0))
        board->avr->data[UCSR0A] |= UDRE0;
}

static void on_pin(avr_irq_t *irq, uint32_t level, void *context)
{
    struct board *board = context;
    if (vcd_change(&board->vcd, irq->irq, level & 1U, board_time_ns(board))) {
        board->stirred = board->avr->cycle;
        board->pins_changed = true;
    }
}

static avr_cycle_count_t feed_uart(avr_t *avr, avr_cycle_count_t when, void *context)
{
    (void)when;
    struct board *board = context;
    struct console *console = &board->console;
    while (console->in_next < console->in_count && !board->uart_full && !board->keeps_stats) {
        board->stirred = avr->cycle;
        avr_raise_irq(board->uart + UART_IRQ_INPUT, console->in[console->in_next++]);
    }
    return 0;
}

/* A slice is simulated only once the wall has passed its end, and input enters at the cycle at
 * which it arrived. So the board never answers early, however the host schedules us. */
static void keep_real_time(struct board *board, avr_cycle_count_t now)
{
    struct console *console = &board->console;
    int64_t end_ns = board->start_ns + to_ns(board, now + SLICE_CYCLES);
    do
        console_wait(console, end_ns);
    while (console_now_ns() < end_ns && !board->stop);

    int64_t ahead_ns = console->received_ns - board->start_ns - to_ns(board, board->avr->cycle);
    if (console->in_next < console->in_count && console->received_ns < end_ns)
        avr_cycle_timer_register(board->avr, ahead_ns > 0 ? ahead_ns * BOARD_HZ / 1000000000 : 1,
                                 feed_uart, board);
}

/* Forgets how far the board is ahead of the wall or behind it, unless it must keep real time. */
static void align_with_wall(struct board *board)
{
    if (!board->realtime)
        board->start_ns = console_now_ns() - to_ns(board, board->avr->cycle);
}

/* Races while the board is doing something, and idles at about the wall's pace. */
static void keep_up(struct board *board, avr_cycle_count_t now)
{
    struct console *console = &board->console;
    avr_cycle_count_t quiet = now > board->stirred ? now - board->stirred : 0;
    bool idle = quiet > IDLE_CYCLES && !console->input_ended && board->limit_s == 0;
    bool stride = now / SLICE_CYCLES % (IDLE_STRIDE_NS / 1000000) == 0;
    if (!idle || stride)
        console_wait(console, idle ? console_now_ns() + IDLE_STRIDE_NS : 0);
    if (!console->opened) /* Else the input is for after the reset. */
        feed_uart(board->avr, now, board);
}

static avr_cycle_count_t end_slice(avr_t *avr, avr_cycle_count_t when, void *context)
{
    struct board *board = context;
    if (board->console.out_count) {
        /* The dump first: whoever has read the last line may open it at once. */
        if (board->pins_changed)
            vcd_flush(&board->vcd, board_time_ns(board));
        board->pins_changed = false;
        console_flush(&board->console);
        align_with_wall(board); /* Else a busy host's lag adds up over a bootloader's replies. */
    }
    /* A bootloader's time limits race against the host's, so it runs at its true speed. */
    bool in_bootloader = avr->reset_pc && avr->pc >= avr->reset_pc;
    if (board->realtime || in_bootloader) {
        keep_real_time(board, when);
    } else {
        keep_up(board, when);
        align_with_wall(board);
    }

    bool spent = board->limit_s > 0
                     ? (double)when >= board->limit_s * BOARD_HZ
                     : board->console.input_ended && avr->cycle - board->stirred > FINAL_CYCLES;
    if (spent || board->console.output_ended)
        board->stop = true;
    return when + SLICE_CYCLES;
}

/* A reset, the watchdog's too, drops all of simavr's cycle timers. */
static void on_reset(avr_io_t *hook)
{
    struct board *board = (struct board *)((char *)hook - offsetof(struct board, reset_hook));
    avr_t *avr = board->avr;
    avr->data[UCSR0B] = 0;   /* As on silicon; simavr turns the transmitter on. */
    board->uart_full = true; /* Until the firmware turns the receiver on. */
    avr_cycle_timer_register(avr, SLICE_CYCLES - avr->cycle % SLICE_CYCLES, end_slice, board);
    board->stats.started = false;
    if (board->keeps_stats)
        receiver_reset(&board->receiver);
}

static void do_not_sleep(avr_t *avr, avr_cycle_count_t cycles)
{
    (void)avr;
    (void)cycles;
}

bool board_init(struct board *board, const char *mcu)
{
    avr_t *avr = board->avr = avr_make_mcu_by_name(mcu);
    if (!avr || avr_init(avr) != 0)
        return false;
    avr->frequency = BOARD_HZ;
    avr->sleep = do_not_sleep;
    avr->codeend = avr->flashend;

    board->uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    avr_irq_t *pins = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), 0);
    if (!board->uart || !pins)
        return false;
    if (board->keeps_stats && !receiver_attach(&board->receiver, avr, &board->console))
        return false;
    errata_mend(avr);
    uint32_t no_flags = 0; /* No echo to our own output, and no naps when the firmware polls. */
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    avr_irq_register_notify(board->uart + UART_IRQ_OUTPUT, on_uart_output, board);
    avr_irq_register_notify(board->uart + UART_IRQ_OUT_XON, on_uart_flow, board);
    avr_irq_register_notify(board->uart + UART_IRQ_OUT_XOFF, on_uart_flow, board);
    avr_irq_register_notify(avr_iomem_getirq(avr, UCSR0B, NULL, AVR_IOMEM_IRQ_ALL), on_uart_control,
                            board);
    for (unsigned pin = 0; pin < VCD_PINS; pin++)
        avr_irq_register_notify(pins + pin, on_pin, board);

    /* Last in the list, so that it runs after the UART's own reset. */
    avr_io_t **link = &avr->io_port;
    while (*link)
        link = &(*link)->next;
    board->reset_hook = (avr_io_t){.avr = avr, .kind = "tare", .reset = on_reset};
    *link = &board->reset_hook;
    return true;
}

static void pull_reset_pin(struct board *board)
{
    board->reset = board->console.opened = false;
    avr_reset(board->avr);
    avr_regbit_set(board->avr, board->avr->reset_flags.extrf);
    board->stirred = board->avr->cycle;
    align_with_wall(board);
}

bool board_run(struct board *board)
{
    board->start_ns = console_now_ns();
    pull_reset_pin(board);
    int state = cpu_Running;
    while (!board->stop && state != cpu_Done && state != cpu_Crashed) {
        if (board->reset || board->console.opened)
            pull_reset_pin(board);
        state = board->keeps_stats ? stats_run(&board->stats, board->avr) : avr_run(board->avr);
    }
    if (state != cpu_Done) /* Firmware that halts has turned interrupts off for good. */
        stats_finish(&board->stats, board->avr);
    return state != cpu_Crashed;
}
