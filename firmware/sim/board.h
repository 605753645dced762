/* A simulated chip, wired to a console and a pin dump, and kept in step with the wall. */
#ifndef SIM_BOARD_H
#define SIM_BOARD_H

#include <signal.h>
#include <sim_avr.h>

#include "console.h"
#include "receiver.h"
#include "stats.h"
#include "vcd.h"

#define BOARD_HZ 16000000

struct board {
    /* The caller's to fill in. */
    bool realtime;
    bool keeps_stats; /* And has the receiver that overruns. */
    double ppm;       /* The oscillator's error, as the wall and the pin dump see it. */
    double limit_s;   /* Of simulated time; 0 for none. */
    struct console console;
    struct vcd vcd;
    volatile sig_atomic_t stop, reset;

    avr_t *avr;
    avr_irq_t *uart;
    bool uart_full, pins_changed;
    int64_t start_ns;          /* The wall's time at cycle 0, while the two are in step. */
    avr_cycle_count_t stirred; /* When a byte or a pin last moved. */
    avr_io_t reset_hook;
    struct receiver receiver;
    struct stats stats;
};

/** Makes the chip; false if simavr has none of that name, or it has no UART. */
bool board_init(struct board *board, const char *mcu);
/** Runs until the firmware halts or something says stop; false if the firmware crashed. */
bool board_run(struct board *board);
uint64_t board_time_ns(const struct board *board);

#endif
