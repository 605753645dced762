// Precise waits beside other code that uses the timers or turns interrupts off. CASE names a
// function below. As in Pulses, it announces each request and holds PB0 high while it waits. A
// check of its own that fails keeps it from saying "done".
#include <avr/sleep.h>

#include "options.h"
#include <Tare.h>

#define PULSE(wait)         \
    do {                    \
        PORTB |= _BV(PB0);  \
        wait;               \
        PORTB &= ~_BV(PB0); \
    } while (0)

const unsigned long LENGTHS[] = {20, 300, 7000, 45000, 100000};
const char *fault;
unsigned yieldUsec;

void yield()
{
    delayMicroseconds(yieldUsec);
}

unsigned long announce(const char *kind, unsigned long usec)
{
    Serial.print(kind);
    Serial.print(' ');
    Serial.println(usec);
    Serial.flush();
    delayMicroseconds(random(1024));
    return usec;
}

void sleepMasked(unsigned long usec)
{
    announce("masked", usec);
    noInterrupts();
    PULSE(tare_precise_sleep(usec));
    if (SREG & _BV(SREG_I))
        fault = "interrupts were let in";
    interrupts();
}

void waitEveryWay(void (*before)())
{
    for (uint8_t turn = 0; turn < 4; turn++) {
        for (unsigned long usec : LENGTHS) {
            announce("sleep", usec);
            before();
            PULSE(tare_precise_sleep(usec));
#if TARE_PRECISE_TIMERS
            static tare_precise_timer timer;
            announce("set", usec);
            before();
            PORTB |= _BV(PB0);
            tare_precise_set(&timer, usec, [](void *) { PORTB &= ~_BV(PB0); }, NULL);
            while (PORTB & _BV(PB0)) {
            }
#endif
        }
    }
}

void slowYield()
{
    yieldUsec = 900;
    for (uint8_t i = 0; i < 30; i++)
        sleepMasked(2000 + random(5000));
    sleepMasked(100000);
}

// Interrupts are off for less than an overflow of Timer0 at a time, so micros() must lose nothing.
void keepMicros()
{
    Serial.print("micros "); // The request is what micros() then says.
    Serial.flush();
    const unsigned long from = micros();
    PORTB |= _BV(PB0);
    for (unsigned i = 0; i < 500; i++) {
        noInterrupts();
        tare_precise_sleep(480);
        tare_precise_sleep(480);
        interrupts();
        delayMicroseconds(200 + random(1024));
    }
    PORTB &= ~_BV(PB0);
    Serial.println(micros() - from);
}

void longWork()
{
    tare_precise_schedule schedule;
    announce("schedule", 30000000);
    PORTB |= _BV(PB0);
    tare_precise_start(&schedule);
    for (unsigned long periods = 0; periods < 300; periods++) {
        if (periods == 1)
            delay(TARE_PRECISE_TIMER ? 33 : 262); // About a wrap.
        else if (periods == 20)
            delay(20000);
        periods += tare_precise_next(&schedule, 100000);
    }
    PORTB &= ~_BV(PB0);
}

// A driver's constructor runs before the core sets the timers up.
struct Driver {
    Driver()
    {
        if (IN_CONSTRUCTOR) {
            tare_precise_init(100, 100);
            tare_precise_sleep(20);
            tare_precise_sleep(3000);
        }
    }
} driver;

void afterConstructor()
{
    waitEveryWay([] {});
}

#if TARE_PRECISE_TIMER == 4
// As Servo does with each frame.
ISR(TIMER4_COMPA_vect)
{
    TCNT4 = 0;
}

void setBack()
{
    OCR4A = 40000;
    TIMSK4 |= _BV(OCIE4A);
    waitEveryWay([] {});
}

// As tone() does: eight times as fast, and back to 0 at a compare.
void retuned()
{
    waitEveryWay([] {
        OCR4A = 9000;
        TCCR4B = _BV(WGM42) | _BV(CS40);
    });
}
#endif

void setup()
{
    Serial.begin(115200);
    DDRB |= _BV(PB0);
    if (!IN_CONSTRUCTOR)
        tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    CASE();
    Serial.println(fault ? fault : "done");
    Serial.flush();
    noInterrupts();
    sleep_mode();
}

void loop()
{
}
