/* Periodic work that only toggles PB0, for run_job(). The processor sleeps whenever it can.
 * Macros: LEAD_SET and LEAD_SLEEP. */
#include <avr/io.h>
#include <avr/sleep.h>

#include "tare_board.h"
#include "tare_precise.h"

#define START() (PORTB |= _BV(PB1))
#define TOGGLE() (PINB = _BV(PB0))

/* A test overwrites this in the image, which saves a build for each job. */
static volatile union {
    char mark[7];
    struct {
        uint16_t job, usec, events;
    };
} options = {"OPTION"};

static volatile uint16_t left;
static struct tare_precise_schedule paced;
static struct tare_precise_timer timer;

static bool on_stock(void *unused)
{
    (void)unused;
    TOGGLE();
    return --left;
}

static void on_precise(void *unused)
{
    if (!on_stock(unused))
        tare_precise_cancel(&timer);
}

static void idle(void)
{
    const unsigned key = tare_cpu_lock();
    while (left)
        tare_cpu_idle();
    tare_cpu_unlock(key);
}

static void stock_set(struct tare_clock *clock)
{
    static struct tare_periodic_timer periodic;
    tare_periodic_start(clock, &periodic, options.usec, on_stock, NULL);
    idle();
}

static void stock_sleep(struct tare_clock *clock)
{
    struct tare_schedule schedule;
    tare_schedule_start(clock, &schedule);
    do {
        tare_sleep_next(clock, &schedule, options.usec);
        TOGGLE();
    } while (--left);
}

static void precise_set(struct tare_clock *clock)
{
    (void)clock;
    tare_precise_start(&paced);
    tare_precise_every(&timer, &paced, on_precise, NULL);
    idle();
}

static void precise_sleep(struct tare_clock *clock)
{
    (void)clock;
    tare_precise_start(&paced);
    do {
        tare_precise_wait(&paced);
        TOGGLE();
    } while (--left);
}

int main(void)
{
    tare_board_init();
    DDRB = _BV(PB0) | _BV(PB1);
    tare_precise_init(LEAD_SET, LEAD_SLEEP);
    tare_precise_pace(&paced, options.usec, 1, TARE_SKIP);
    struct tare_clock *clock = tare_board_clock(0, NULL);
    void (*const jobs[])(struct tare_clock *) = {stock_set, stock_sleep, precise_set,
                                                 precise_sleep};
    left = options.events;
    START();
    jobs[options.job](clock);
    for (const char *text = "done\n"; *text; text++)
        tare_board_put(*text);
    tare_board_drain();
    tare_cpu_lock();
    sleep_mode();
}
