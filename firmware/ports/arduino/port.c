/* The probe in a sketch: the clock of precise waits, and the core's two delays. */
#include "tare_console.h"
#include "tare_facts.h"
#include "tare_probe.h"

#define TARE_TIMER0_TICK_NS (64000000000 / F_CPU)
#define TARE_DELAY_MAX_USEC \
    8000 /* delayMicroseconds() overflows at 16384, and sooner above 16 MHz. */

struct tare_marker tare_marker;
static const struct tare_console *console;

#if TARE_PRECISE_TIMERS
#define TARE_WATCH_HZ TARE_PRECISE_HZ
static uint32_t read_watch(void)
{
    const tare_instant now = tare_precise_now();
    return now.high << 16 | now.low;
}
#else
#define TARE_WATCH_HZ 1000000
static uint32_t read_watch(void)
{
    return micros();
}
#endif

/* What a sketch would write by hand. */
static void sleep_usec(uint32_t usec)
{
    const uint32_t counts = usec * (TARE_WATCH_HZ / 1000000);
    for (uint32_t start = read_watch(); read_watch() - start < counts;)
        yield();
}

__attribute__((noinline)) static void delay_in_parts(uint32_t usec)
{
    for (; usec > TARE_DELAY_MAX_USEC; usec -= TARE_DELAY_MAX_USEC)
        delayMicroseconds(TARE_DELAY_MAX_USEC);
    delayMicroseconds((unsigned)usec);
}

static void delay_usec(uint32_t usec)
{
    if (usec > TARE_DELAY_MAX_USEC)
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
    [USEC] = {.read = read_watch, .sleep = sleep_usec},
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
    clock->tick_ns = clock->watch_tick_ns = TARE_TIMER0_TICK_NS;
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
    const struct tare_probe_adjust was = {clock->adjust_set, clock->adjust_sleep, 0};
    clock->adjust_set = (uint16_t)adjust->set;
    clock->adjust_sleep = (uint16_t)adjust->sleep;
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
    uint32_t lead_set, lead_sleep;
    tare_precise_leads(&lead_set, &lead_sleep);
    tare_precise_init(lead_set, lead_sleep);
    tare_probe_announce();
    for (;; yield()) {
        int byte = console->get();
        if (byte >= 0)
            tare_probe_feed((char)byte);
    }
}
