/* MICROS chooses among the ways in which real cores tell the time. As on an AVR, nothing runs until
 * the constructors have. */
#include <Arduino.h>
#include <hardware/timer.h>

enum {
    EXACT,    /* SAMD: counts a tick that is pending. */
    SLIPPING, /* STM32duino: does not. */
    LAGGING,  /* megaavr at 20 MHz: 3 us for each 3.2, and catches up at the tick. */
    COARSE,   /* Adafruit's nRF52: whole ticks. */
    SYSTEM    /* arduino-pico: a counter of its own. */
};

const uint32_t COUNTS_PER_USEC = 25, COUNTS_PER_TICK = 25000;
static volatile uint32_t *const uart = (uint32_t *)0x40004000;
static volatile uint32_t ticks;
static void (*handler)();

uint32_t SystemCoreClock = 25000000;
void (*volatile standin_before_tick)(void);
Stream Serial;

static uint64_t system_usec;

uint64_t time_us_64(void)
{
    static uint32_t count;
    uint32_t mask;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(mask)::"memory");
    const uint32_t passed_usec = (STANDIN_COUNT - count) / COUNTS_PER_USEC;
    count += passed_usec * COUNTS_PER_USEC;
    const uint64_t usec = system_usec += passed_usec;
    __asm__ volatile("msr primask, %0" ::"r"(mask) : "memory");
    return usec;
}

uint32_t time_us_32(void)
{
    return time_us_64();
}

unsigned long millis(void)
{
    return ticks;
}

unsigned long micros(void)
{
    if (MICROS == SYSTEM)
        return time_us_32();
    uint32_t msec, usec, pending;
    do {
        msec = ticks;
        pending = SCB->ICSR & SCB_ICSR_PENDSTSET_Msk;
        usec = (COUNTS_PER_TICK - SysTick->VAL) % COUNTS_PER_TICK / COUNTS_PER_USEC;
    } while (msec != ticks || pending != (SCB->ICSR & SCB_ICSR_PENDSTSET_Msk));
    if (MICROS == COARSE)
        return msec * 1000;
    if (pending && MICROS != SLIPPING)
        msec++;
    return msec * 1000 + (MICROS == LAGGING ? usec * 10 / 32 * 3 : usec);
}

void delay(unsigned long msec)
{
    const auto now = MICROS == SLIPPING ? millis : micros;
    for (const uint32_t start = now(); now() - start < (now == millis ? msec : msec * 1000);)
        yield();
}

void delayMicroseconds(unsigned usec)
{
    for (const uint32_t start = STANDIN_COUNT; STANDIN_COUNT - start < usec * COUNTS_PER_USEC;) {
    }
}

__attribute__((weak)) void yield(void)
{
}

int Stream::read()
{
    return uart[1] & 2 ? (int)uart[0] : -1;
}

void Stream::write(char byte)
{
    flush();
    uart[0] = byte;
}

void Stream::flush()
{
    while (uart[1] & 1) {
    }
}

void standin_in_handler(void (*function)(void))
{
    handler = function;
    __asm__ volatile("svc 0" ::: "memory");
}

void standin_skip(uint32_t msec)
{
    __asm__ volatile("cpsid i" ::: "memory");
    ticks += msec;
    system_usec += msec * 1000ULL;
    __asm__ volatile("cpsie i" ::: "memory");
}

void standin_reset(void)
{
    SCB->AIRCR = 0x05FA0004;
}

static void on_call()
{
    handler();
}

static void on_tick()
{
    if (standin_before_tick)
        standin_before_tick();
    ticks++;
}

extern "C" void tare_runtime_start(), tare_stack_top();
extern void (*constructors[])(), (*constructors_end[])();

extern "C" int main()
{
    uart[4] = 25000000 / 115200;
    uart[2] = 3;
    NVIC_SetPriority(SysTick_IRQn, 2);
    for (auto constructor = constructors; constructor != constructors_end; constructor++)
        (*constructor)();
    SysTick->LOAD = COUNTS_PER_TICK - 1;
    SysTick->VAL = 0;
    SysTick->CTRL = 7;
    setup();
    return 0;
}

__attribute__((section(".start"), used)) static void (*const vectors[16])() = {
    tare_stack_top, tare_runtime_start, 0, 0, 0, 0, 0, 0, 0, 0, 0, on_call, 0, 0, 0, on_tick};
