/* The probe in a sketch: the clock of precise waits, and the core's two delays. */
#include "tare_console.h"
#include "tare_facts.h"
#include "tare_probe.h"

#define TIMER0_TICK_NS (64000000000 / F_CPU)
#define DELAY_MAX_USEC 8000 /* delayMicroseconds() overflows at 16384, and sooner above 16 MHz. */

struct tare_marker tare_marker;
static const struct tare_console *console;

#if TARE_PRECISE_TIMERS
static uint32_t read_usec(void)
{
    return tare_clock_ticks(&tare_spare_clock);
}

static void sleep_usec(uint32_t usec)
{
    tare_sleep(&tare_spare_clock, usec);
}
#else
#define read_usec micros

static void sleep_usec(uint32_t usec)
{
    for (uint32_t start = micros(); micros() - start < usec;)
        yield();
}
#endif

__attribute__((noinline)) static void delay_in_parts(uint32_t usec)
{
    for (; usec > DELAY_MAX_USEC; usec -= DELAY_MAX_USEC)
        delayMicroseconds(DELAY_MAX_USEC);
    delayMicroseconds((unsigned)usec);
}

static void delay_usec(uint32_t usec)
{
    if (usec > DELAY_MAX_USEC)
        delay_in_parts(usec);
    else
        delayMicroseconds((unsigned)usec);
}

enum {
    USEC,
    DELAY_MICROSECONDS,
    DELAY,
    CLOCKS
};

static struct tare_sketch_clock clocks[CLOCKS] = {
    [USEC] = {.read = read_usec, .sleep = sleep_usec},
    [DELAY_MICROSECONDS] = {.read = micros, .sleep = delay_usec},
    [DELAY] = {.read = micros, .sleep = delay},
};

const char *tare_port_board(void)
{
    return TARE_MCU;
}

/* F_CPU as text would have a suffix. */
const char *tare_port_facts(void)
{
    static char fact[sizeof "cpu_hz=4294967295"] = "cpu_hz=";
    ultoa(F_CPU, fact + strlen("cpu_hz="), 10);
    return fact;
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    static const char *const names[CLOCKS] = {"usec", "delayMicroseconds", "delay"};
    if (index >= CLOCKS)
        return false;
    clock->name = names[index];
    clock->handle = &clocks[index];
    clock->hz = index == DELAY ? 1000 : 1000000;
    clock->watch_hz = 1000000;
    clock->tick_ns = clock->watch_tick_ns = TIMER0_TICK_NS;
    clock->abilities = TARE_UNADJUSTABLE;
    if (index != USEC)
        return true;
    clock->abilities |= TARE_PROBE_PRECISE | (tare_marker.mask ? TARE_CAN_MARK : 0);
#if TARE_PRECISE_TIMERS
    clock->abilities |= TARE_CAN_SET | TARE_CAN_CHAIN;
    clock->watch_hz = TARE_PRECISE_HZ;
    clock->tick_ns = clock->watch_tick_ns = 1000000000 / TARE_PRECISE_HZ;
#endif
    return true;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    struct tare_probe_adjust was = {.sleep = clock->adjust};
#if TARE_PRECISE_TIMERS
    if (clock == &clocks[USEC]) {
        was.set = tare_spare_clock.adjust_set;
        was.sleep = tare_spare_clock.adjust_sleep;
        tare_clock_adjust(&tare_spare_clock, (uint16_t)adjust->set, (uint16_t)adjust->sleep);
        *adjust = was;
        return;
    }
#endif
    clock->adjust = (uint16_t)(adjust->set + adjust->sleep);
    *adjust = was;
}

/* The sketch's own interrupts are the load. The watchdog stays off: older bootloaders never come
 * back from its reset. */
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
    console->put(byte);
}

void tare_port_drain(void)
{
    console->drain();
}

void tare_probe_run(const struct tare_console *given, int marker_pin)
{
    console = given;
    if (marker_pin >= 0 && marker_pin < NUM_DIGITAL_PINS) {
        digitalWrite(marker_pin, LOW);
        pinMode(marker_pin, OUTPUT);
        tare_marker.input = portInputRegister(digitalPinToPort(marker_pin));
        tare_marker.mask = digitalPinToBitMask(marker_pin);
    }
    tare_precise_port_init();
    tare_probe_announce();
    for (;; yield()) {
        int byte = console->get();
        if (byte >= 0)
            tare_probe_feed((char)byte);
    }
}
