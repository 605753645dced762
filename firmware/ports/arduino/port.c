/* The probe in a sketch: the clock of precise waits, and the core's two delays. */
#include "tare_console.h"
#include "tare_facts.h"
#include "tare_precise_core.h"
#include "tare_probe.h"

/* On an AVR, delayMicroseconds() overflows at 16384, and sooner above 16 MHz. */
#define TARE_DELAY_MAX_USEC 8000
#define TARE_PERIOD_NS(hz) ((uint32_t)((999999999 + (uint64_t)(hz)) / (hz)))

int tare_marker_pin;
static const struct tare_console *console;

/* Each counter gives read_watch() at TARE_WATCH_HZ, and a wait as a sketch would write it. */
#ifdef TARE_ON_AVR_TIMER
struct tare_marker tare_marker;

#define TARE_CORE_TICK_NS (64000000000 / F_CPU)
#if TARE_PRECISE_TIMERS
#define TARE_WATCH_HZ TARE_PRECISE_HZ
#define TARE_WATCH_TICK_NS (1000000000 / TARE_PRECISE_HZ)
static uint32_t read_watch(void)
{
    const tare_instant now = tare_precise_now();
    return now.high << 16 | now.low;
}
#else
#define TARE_WATCH_HZ 1000000
#define TARE_WATCH_TICK_NS TARE_CORE_TICK_NS
static uint32_t read_watch(void)
{
    return micros();
}
#endif

static void sleep_usec(uint32_t usec)
{
    const uint32_t counts = usec * (TARE_WATCH_HZ / 1000000);
    for (uint32_t start = read_watch(); read_watch() - start < counts;)
        yield();
}

#else /* Here micros() may slip, so it is no stopwatch. */
#define TARE_WATCH_HZ TARE_PRECISE_HZ
#define TARE_WATCH_TICK_NS (tare_step_counts * TARE_PERIOD_NS(TARE_HZ))
#define TARE_CORE_TICK_NS TARE_WATCH_TICK_NS
static uint32_t read_watch(void)
{
    return tare_precise_now().low;
}

static void sleep_usec(uint32_t usec)
{
    const tare_instant deadline = tare_precise_after(tare_precise_now(), usec);
    while (!tare_precise_reached(deadline))
        yield();
}
#endif

/* The stopwatch of the core's delays. */
#if defined TARE_ON_AVR_TIMER
#define TARE_DELAYS_WATCH micros
#define TARE_DELAYS_WATCH_HZ 1000000
#define TARE_DELAYS_WATCH_TICK_NS TARE_CORE_TICK_NS
#elif defined TARE_HAS_CYCLES
#define TARE_DELAYS_WATCH read_cycles
#define TARE_DELAYS_WATCH_HZ F_CPU
#define TARE_DELAYS_WATCH_TICK_NS TARE_PERIOD_NS(F_CPU)
static uint32_t read_cycles(void)
{
    return console->read_cycles();
}
#else
#define TARE_DELAYS_WATCH read_watch
#define TARE_DELAYS_WATCH_HZ TARE_WATCH_HZ
#define TARE_DELAYS_WATCH_TICK_NS TARE_WATCH_TICK_NS
#endif

/* STM32duino's delay() counts ticks, as those on an RTOS do. */
#if defined ARDUINO_ARCH_STM32 || defined TARE_HAS_THREADS
#define TARE_DELAY_TICK_NS 1000000
#else
#define TARE_DELAY_TICK_NS TARE_CORE_TICK_NS
#endif

/* A call on the way would hide an early end, but elsewhere the argument's type may differ. */
#if defined TARE_ON_AVR_TIMER || defined TARE_HAS_CYCLES
#define TARE_DELAY delay
#else
#define TARE_DELAY delay_msec
static void delay_msec(uint32_t msec)
{
    delay(msec);
}
#endif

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
    TARE_CLOCK_USEC,
    TARE_CLOCK_DELAY_MICROSECONDS,
    TARE_CLOCK_DELAY,
    TARE_CLOCKS
};

static struct tare_sketch_clock sketch_clocks[TARE_CLOCKS] = {
    [TARE_CLOCK_USEC] = {.read = read_watch, .sleep = sleep_usec},
    [TARE_CLOCK_DELAY_MICROSECONDS] = {.read = TARE_DELAYS_WATCH, .sleep = delay_usec},
    [TARE_CLOCK_DELAY] = {.read = TARE_DELAYS_WATCH, .sleep = TARE_DELAY},
};

/* "Arduino Zero" is arduino_zero. */
const char *tare_port_board(void)
{
    static char name[TARE_MIN(sizeof TARE_BOARD_NAME, 48)];
    for (size_t i = 0; i + 1 < sizeof name; i++) {
        const char letter = TARE_BOARD_NAME[i], lower = letter | ('a' - 'A');
        name[i] = lower >= 'a' && lower <= 'z'     ? lower
                  : letter >= '0' && letter <= '9' ? letter
                                                   : '_';
    }
    return name;
}

/* F_CPU as text would have a suffix, and on some cores it is a variable. */
const char *tare_port_facts(void)
{
#ifdef F_CPU
    static char fact[sizeof "cpu_hz=4294967295"];
    char *start = fact + sizeof fact - 1;
    for (uint32_t hz = F_CPU; hz; hz /= 10)
        *--start = (char)('0' + hz % 10);
    return memcpy(start - (sizeof "cpu_hz=" - 1), "cpu_hz=", sizeof "cpu_hz=" - 1);
#else
    return "";
#endif
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    static const char *const names[TARE_CLOCKS] = {"usec", "delayMicroseconds", "delay"};
    if (index >= TARE_CLOCKS)
        return false;
    clock->name = names[index];
    clock->handle = &sketch_clocks[index];
    clock->hz = 1000000;
    clock->watch_hz = TARE_DELAYS_WATCH_HZ;
    clock->watch_tick_ns = TARE_DELAYS_WATCH_TICK_NS;
    clock->tick_ns = TARE_CORE_TICK_NS;
    clock->abilities = TARE_UNADJUSTABLE;
    if (index == TARE_CLOCK_DELAY) {
        clock->hz = 1000;
        clock->tick_ns = TARE_DELAY_TICK_NS;
    } else if (index == TARE_CLOCK_USEC) {
        clock->watch_hz = TARE_WATCH_HZ;
        clock->tick_ns = clock->watch_tick_ns = TARE_WATCH_TICK_NS;
        clock->abilities |= TARE_PROBE_PRECISE | (tare_marker_pin >= 0 ? TARE_CAN_MARK : 0) |
                            (TARE_PRECISE_TIMERS ? TARE_CAN_SET | TARE_CAN_CHAIN : 0);
    }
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

static void set_marker(int pin)
{
    tare_marker_pin = -1;
#ifdef TARE_ON_AVR_TIMER
    if (pin < 0 || pin >= NUM_DIGITAL_PINS)
        return;
    tare_marker.input = portInputRegister(digitalPinToPort(pin));
    tare_marker.mask = digitalPinToBitMask(pin);
#else
    if (pin < 0)
        return;
#endif
    tare_marker_pin = pin;
    digitalWrite(pin, LOW);
    pinMode(pin, OUTPUT);
}

void tare_probe_run(const struct tare_console *given, int marker_pin)
{
    console = given;
    set_marker(marker_pin);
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
