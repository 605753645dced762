// Precise waits in every context, on the stand-in core, timed by a counter that tare does not use.
// With PROBE it is the probe.
#include <Tare.h>
#if __has_include("tare_constants.h")
#include "tare_constants.h"
#else
#define TARE_USEC_LEAD_SET TARE_LEAD_LEARN
#define TARE_USEC_LEAD_SLEEP TARE_LEAD_LEARN
#endif

#define COUNT STANDIN_COUNT
#define COUNTS_PER_USEC 25
#define PUT Serial.write
#define YIELD yield
#include "../../rtos/timed_waits.h"

#define TIME_WAIT(kind, usec, wait) TIME(kind, usec, (wait, finish(NULL)))

const uint32_t FEW = 10, THREE_TICKS_USEC = 3300, THREE_HOURS_MSEC = 3 * 3600000;
uint32_t yields, edgeCount;
tare_instant edge;

void yield()
{
    yields++;
}

void check(const char *name, uint32_t value)
{
    for (; *name; name++)
        PUT(*name);
    print(value);
    PUT('\n');
}

void sleepThreeTicks()
{
    tare_precise_sleep(THREE_TICKS_USEC);
}

void takeEdge()
{
    edgeCount = COUNT;
    edge = tare_precise_now();
}

void endAfterEdge(const char *kind, uint32_t usec)
{
    tare_precise_until(tare_precise_after(edge, usec));
    finish(NULL);
    report(kind, edgeCount, usec);
}

#ifndef PROBE
struct Early {
    Early()
    {
        tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
        TIME_WAIT("constructor", THREE_TICKS_USEC, sleepThreeTicks());
        takeEdge();
    }
} early;
#endif

void waitWhereNothingMayBlock()
{
    yields = 0;
    uint32_t mask = 1;
    for (uint32_t i = 0; i < FEW; i++) {
        TIME_WAIT("handler", THREE_TICKS_USEC, standin_in_handler(sleepThreeTicks));
        __asm__ volatile("cpsid i" ::: "memory");
        TIME_WAIT("masked", THREE_TICKS_USEC, sleepThreeTicks());
        uint32_t primask;
        __asm__ volatile("mrs %0, primask\n cpsie i" : "=r"(primask)::"memory");
        mask &= primask;
    }
    check("still_masked", mask);
    check("wrong_yields", yields);
}

// Each is a way in which the core's own time falls behind, and then catches up.
void waitAcrossSlips()
{
    for (uint32_t i = 0; i < FEW; i++) {
        pause_at_random();
        standin_in_handler([] {
            while (!(SCB->ICSR & SCB_ICSR_PENDSTSET_Msk)) {
            }
            takeEdge();
        });
        endAfterEdge("tick_pending", 1500);

        takeEdge();
        standin_in_handler(sleepThreeTicks);
        endAfterEdge("ticks_lost", 30000);

        standin_before_tick = [] { tare_precise_now(); };
        TIME_WAIT("tick_interrupted", THREE_TICKS_USEC, sleepThreeTicks());
        standin_before_tick = NULL;
    }
}

void keepPeriod()
{
    tare_precise_schedule schedule;
    tare_precise_pace(&schedule, 1000000, 300, TARE_SKIP);
    const uint32_t start = COUNT;
    tare_precise_start(&schedule);
    for (uint32_t periods = 1; periods <= 60; periods++) {
        tare_precise_wait(&schedule);
        finish(NULL);
        report("period", start + periods * 250000 / 3, 0);
    }
    tare_precise_pace(&schedule, 60000000, 1, TARE_SKIP);
    standin_skip(THREE_HOURS_MSEC + 30000);
    check("minutes_away", 1 + tare_precise_wait(&schedule));
}

void setup()
{
#ifdef PROBE
    tare_probe_serve(Serial);
#endif
    endAfterEdge("across_init", 30000);
    const uint32_t startCount = COUNT, startMsec = millis();
    for (int i = 0; i < WAITS; i++)
        time_precise_waits(random_below(i % 2 ? 40 : 3000));
    check("millis", millis() - startMsec);
    check("true_millis", (COUNT - startCount) / 25000);
    check("yields", yields);
    check("tick_priority", NVIC_GetPriority(SysTick_IRQn));
#ifdef TARE_DELAY_PAD_SLEEP
    for (int i = 0; i < WAITS; i++)
        TIME_WAIT("padded", 1000, delay(1 + TARE_DELAY_PAD_SLEEP));
#endif
    waitWhereNothingMayBlock();
    waitAcrossSlips();
    keepPeriod();
    standin_reset();
}
