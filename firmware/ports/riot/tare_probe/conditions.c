/* What the board adds to a measurement: a load, the watchdog and the marker. */
#include "clocks.h"

#include "thread.h"

#ifdef MODULE_PERIPH_WDT
#include "periph/wdt.h"
#endif

/* A watchdog that cannot be stopped would reset the board between two requests. */
#if defined(MODULE_PERIPH_WDT) && WDT_HAS_STOP && !defined(MODULE_PERIPH_WDT_AUTO_START) && \
    !defined(MODULE_AUTO_INIT_WDT_THREAD) && !defined(MODULE_AUTO_INIT_WDT_EVENT)
#define TARE_WATCHDOG TARE_CAN_WATCHDOG
#define TARE_WATCHDOG_MS 1000
#else
#define TARE_WATCHDOG 0
#endif

/* An Uno has no room for one more stack, and wakes from idle in a fraction of a microsecond. */
#if defined(__AVR__) && defined(CPU_RAM_SIZE) && CPU_RAM_SIZE < 4096
#define TARE_LOAD 0
#else
#define TARE_LOAD TARE_CAN_LOAD
#endif

static volatile bool loaded;

static void *keep_busy(void *unused)
{
    for (;;) {
        while (loaded)
            tare_probe_turn();
        thread_sleep();
    }
    return unused;
}

/* The thread stands in for the idle thread, and so needs the same stack. */
static void load(bool on)
{
    static char stack[THREAD_STACKSIZE_IDLE];
    static kernel_pid_t thread = KERNEL_PID_UNDEF;

    loaded = on;
    if (thread == KERNEL_PID_UNDEF)
        thread = thread_create(stack, sizeof stack, THREAD_PRIORITY_IDLE - 1, 0, keep_busy, NULL,
                               "tare");
    thread_wakeup(thread);
}

static void turn(tare_port_clock clock, uint32_t flags, bool on)
{
    if (TARE_LOAD && (flags & (TARE_PLAN_LOAD | TARE_PLAN_SPARE)))
        load(on);
#if defined TARE_PROBE_HAS_PRECISE && !defined TARE_PRECISE_TIMER
    /* Precise waits hold the clock and keep a timer on it. Other waits must be measured without. */
    if (on && !(flags & TARE_PLAN_PRECISE))
        tare_ztimer_release();
#endif
    if (flags & TARE_PLAN_COLD)
        tare_clocks_cool(clock, on);
#ifdef TARE_WATCHDOG_MS
    if ((flags & TARE_PLAN_WATCHDOG) && on) {
        wdt_setup_reboot(0, TARE_WATCHDOG_MS);
        wdt_start();
    } else if (flags & TARE_PLAN_WATCHDOG) {
        wdt_stop();
    }
#endif
}

void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    turn(clock, flags, true);
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    turn(clock, flags, false);
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    if (!tare_clocks_describe(index, clock))
        return false;
    clock->abilities |= TARE_LOAD | TARE_WATCHDOG;
#ifdef TARE_MARKER
    /* Not at boot, after which the application may have set the pin up its own way. */
    if (gpio_init(TARE_MARKER, GPIO_OUT) == 0) {
        gpio_clear(TARE_MARKER);
        clock->abilities |= TARE_CAN_MARK;
    }
#endif
    return true;
}

const char *tare_port_board(void)
{
    return RIOT_BOARD;
}

const char *tare_port_facts(void)
{
    return "";
}
