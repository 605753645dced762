/* -DJOB names one of these jobs. Each raises PB1 at its start and toggles PB0 at each period. Then
 * come "done", the job's result, ztimer's sets, the blocks, and whether deep sleep is barred. */
#include "standin.h"
#include "tare_precise.h"

#define PERIODS 200

static struct tare_precise_schedule schedule;
static struct tare_precise_timer timer;
static volatile uint16_t calls;

static void start(uint32_t period_usec)
{
    tare_precise_pace(&schedule, period_usec, 1, TARE_SKIP);
    PORTB |= _BV(PB1);
    tare_precise_start(&schedule);
}

static void toggle(void *unused)
{
    (void)unused;
    PINB = _BV(PB0);
    if (++calls == PERIODS)
        tare_precise_cancel(&timer);
}

/* Gives the bytes that the thread has read meanwhile. */
uint32_t call_back_each_ms(void)
{
    uint32_t bytes = 0;
    start(1000);
    tare_precise_every(&timer, &schedule, toggle, NULL);
    for (; calls < PERIODS; bytes++)
        tare_board_get();
    return bytes;
}

uint32_t sleep_two_seconds(void)
{
    PORTB |= _BV(PB1);
    ztimer_sleep(ZTIMER_USEC, 2000000);
    PINB = _BV(PB0);
    return 0;
}

/* The 32 bits of ztimer's clock wrap twice in ten hours. Gives the seconds that were dropped. */
uint32_t stay_away_ten_hours(void)
{
    start(1000000);
    standin_skip_wraps(36000 * 250000ULL / 0x10000 + 1);
    return tare_precise_wait(&schedule);
}

uint32_t idle_two_seconds(void)
{
    static ztimer_t alarm = {.callback = toggle};
    ztimer_set(ZTIMER_USEC, &alarm, 2000000);
    PORTB |= _BV(PB1);
    const unsigned key = irq_disable();
    while (!calls)
        tare_cpu_idle();
    irq_restore(key);
    return 0;
}

/* With the receiver off, so that no byte counts as lost meanwhile. */
static void print(const char *text)
{
    UCSR0B = _BV(TXEN0);
    for (; *text; text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *text;
    }
}

static void print_number(uint32_t number)
{
    char digits[11];
    print(" ");
    print(ultoa(number, digits, 10));
}

int main(void)
{
    UCSR0B = _BV(TXEN0); /* Until a job reads. */
    DDRB |= _BV(PB1);
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    standin.sets = 0;
    const uint32_t result = JOB();
    print("done");
    print_number(result);
    print_number(standin.sets);
    print_number(standin.blocks);
    print_number(standin.keeps_awake);
    return 0;
}
