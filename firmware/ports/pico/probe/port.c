/* The probe in a Pico application, on its stdio. */
#include "tare_pico.h"

#include "hardware/clocks.h"
#include "hardware/structs/systick.h"
#include "pico/stdio.h"
#include "tare_probe.h"

#define TARE_SYSTICK_MASK 0xFFFFFFU
#define TARE_SYSTICK_ON_CPU_CLOCK 5U /* ENABLE and CLKSOURCE, with no interrupt. */

uint32_t tare_marker_mask;
static uint32_t cpu_hz, cycles_per_usec;

/* Only a stopwatch finer than the system timer can show a wait that is early by part of its tick.
 * SysTick has 24 bits; the system timer tells how often they wrapped. */
uint32_t tare_port_read(tare_port_clock clock)
{
    static uint32_t last_usec, last_cycles;
    (void)clock;
    uint32_t key = save_and_disable_interrupts();
    uint32_t low_cycles = ~systick_hw->cvr, usec = time_us_32();
    uint32_t least = last_cycles + (usec - last_usec) * cycles_per_usec - TARE_SYSTICK_MASK / 2;
    uint32_t cycles = least + ((low_cycles - least) & TARE_SYSTICK_MASK);
    last_usec = usec;
    last_cycles = cycles;
    restore_interrupts(key);
    return cycles;
}

int64_t tare_port_call_back(alarm_id_t alarm, void *timer)
{
    (void)alarm;
    ((tare_port_timer *)timer)->callback(NULL);
    return 0;
}

const char *tare_port_board(void)
{
    return TARE_BOARD;
}

const char *tare_port_facts(void)
{
    return "";
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    static struct tare_pico_clock usec;
    *clock = (struct tare_probe_clock){
        .name = "usec",
        .handle = &usec,
        .hz = 1000000,
        .tick_ns = 1000,
        .watch_hz = cpu_hz,
        .watch_tick_ns = (1000000000 + cpu_hz - 1) / cpu_hz,
        .abilities = TARE_CAN_SET | TARE_CAN_UNTIL | TARE_PROBE_PRECISE |
                     (tare_marker_mask ? TARE_CAN_MARK : 0),
    };
    return index == 0;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->adjust_set, clock->adjust_sleep, 0};
    *clock = (struct tare_pico_clock){adjust->set, adjust->sleep};
    *adjust = was;
}

/* The application's own interrupts are the load. */
void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    (void)flags;
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    (void)flags;
}

void tare_port_put(char byte)
{
    putchar_raw(byte);
}

void tare_port_drain(void)
{
    stdio_flush();
}

void tare_pico_probe(int marker_gpio)
{
    if (marker_gpio >= 0 && marker_gpio < 32) {
        gpio_init((unsigned)marker_gpio);
        gpio_set_dir((unsigned)marker_gpio, GPIO_OUT);
        tare_marker_mask = 1U << marker_gpio;
    }
    cpu_hz = clock_get_hz(clk_sys);
    cycles_per_usec = (cpu_hz + 500000) / 1000000;
    systick_hw->rvr = TARE_SYSTICK_MASK;
    systick_hw->cvr = 0;
    systick_hw->csr = TARE_SYSTICK_ON_CPU_CLOCK;
    tare_precise_port_init();
    tare_probe_announce();
    for (;;) {
        int byte = getchar_timeout_us(UINT32_MAX);
        if (byte >= 0)
            tare_probe_feed((char)byte);
    }
}
