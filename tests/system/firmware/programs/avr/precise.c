/* Precise waits of every kind, in a seeded order. Like the example, it prints each request and
 * holds PB0 high while it waits. The build gives WAITS, SEED, LEAD_SET, LEAD_SLEEP and ADJUST. */
#include <avr/io.h>
#include <stdlib.h>

#include "tare_board.h"
#include "tare_precise.h"

#define GAP_USEC 500
#define PIN_HIGH() (PORTB |= _BV(PB0))
#define PIN_LOW() (PORTB &= (uint8_t)~_BV(PB0))

static struct tare_precise_timer timer, other;
static struct tare_timer plain;
static volatile bool fired, other_fired;
static uint32_t request_usec;

static uint16_t below(uint16_t limit)
{
    static uint16_t state = SEED;
    state ^= (uint16_t)(state << 7);
    state ^= state >> 9;
    state ^= (uint16_t)(state << 8);
    return (uint16_t)((uint32_t)state * limit >> 16);
}

static void print(const char *text)
{
    while (*text)
        tare_board_put(*text++);
}

static void announce(const char *kind, uint32_t usec)
{
    char digits[11];
    request_usec = usec;
    print(kind);
    print(" ");
    print(ultoa(usec, digits, 10));
    print("\n");
    tare_board_drain();
    for (uint8_t turns = (uint8_t)below(64) + 1; turns; turns--)
        __asm__ volatile("");
}

static void on_timer(void *unused)
{
    PIN_LOW();
    (void)unused;
    fired = true;
}

static void on_other(void *unused)
{
    (void)unused;
    other_fired = true;
}

static void await(const volatile bool *flag)
{
    unsigned key = tare_cpu_lock();
    while (!*flag)
        tare_cpu_idle();
    tare_cpu_unlock(key);
}

static void set(void *unused)
{
    uint32_t usec = request_usec;
    (void)unused;
    PIN_HIGH();
    tare_precise_set(&timer, usec, on_timer, NULL);
}

static void set_or_sleep(bool sleeps)
{
    if (sleeps) {
        uint32_t usec = request_usec;
        PIN_HIGH();
        tare_precise_sleep(usec);
        PIN_LOW();
    } else {
        set(NULL);
        await(&fired);
    }
}

static void overlap(bool sleeps)
{
    announce(sleeps ? "overlap-sleep" : "overlap-set", 600 + below(400));
    uint32_t usec = request_usec - GAP_USEC + below(2 * GAP_USEC);
    other_fired = false;
    plain.callback = on_other;
    if (below(2))
        tare_precise_set(&other, usec, on_other, NULL);
    else
        tare_timer_set(tare_board_clock(0, NULL), &plain, usec);
    set_or_sleep(sleeps);
    await(&other_fired);
}

/* A plain timer falls due meanwhile, and must stay out. */
static void sleep_masked(bool precisely)
{
    announce(precisely ? "masked" : "masked-plain", 300 + below(40000));
    const uint32_t usec = request_usec;
    const unsigned key = tare_cpu_lock();
    other_fired = false;
    plain.callback = on_other;
    tare_timer_set(tare_board_clock(0, NULL), &plain, 100);
    PIN_HIGH();
    if (precisely)
        tare_precise_sleep(usec);
    else
        tare_sleep(tare_board_clock(0, NULL), usec);
    PIN_LOW();
    if (other_fired)
        print("let an interrupt in\n");
    tare_cpu_unlock(key);
    await(&other_fired);
}

static void wait_once(void)
{
    bool sleeps = below(2);
    uint16_t kind = below(1000);
    fired = false;
    if (kind < 400) {
        overlap(sleeps);
    } else if (kind < 500) { /* A timer that is set by its own callback. */
        announce("nested", 200 + below(400));
        tare_precise_set(&timer, below(300), set, NULL);
        await(&fired);
    } else if (kind >= 990) {
        sleep_masked(sleeps);
    } else {
        if (kind < 502)
            announce("long", 10000 + 4 * (uint32_t)below(40000));
        else if (kind < 750)
            announce(sleeps ? "short-sleep" : "short-set", below(200));
        else
            announce(sleeps ? "sleep" : "set", 300 + below(1000));
        set_or_sleep(sleeps);
    }
}

int main(void)
{
    tare_board_init();
    tare_clock_adjust(tare_board_clock(0, NULL), ADJUST, ADJUST);
    tare_precise_init(LEAD_SET, LEAD_SLEEP);
    for (uint32_t i = 0; i < WAITS; i++)
        wait_once();
    print("done\n");
    tare_board_drain();
    tare_cpu_lock();
    __asm__ volatile("sleep");
}
