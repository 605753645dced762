// A busy sketch: Serial, PWM, tone() and a Timer1 interrupt of its own. It announces each request,
// and holds PB0 high while it waits. Its options: SAMPLES of each length; STOCK, to try the core's
// delays too; QUIET, for no interrupt but that of millis(); PROBE, a marker pin, to be the probe.
#include <avr/sleep.h>

#include "options.h"
#include <Tare.h>
#if __has_include("tare_constants.h")
#include "tare_constants.h"
#else
#define TARE_USEC_LEAD_SET 100
#define TARE_USEC_LEAD_SLEEP 100
#endif

#define PULSE(wait)         \
    do {                    \
        PORTB |= _BV(PB0);  \
        wait;               \
        PORTB &= ~_BV(PB0); \
    } while (0)

const unsigned LENGTHS[] = {10, 20, 50, 200, 1000, 5000, 10000};
const unsigned OWN_PERIOD = 2000; // A millisecond.
volatile unsigned long ownInterrupts;
volatile bool fired;

#if TARE_PRECISE_TIMER != 1 && !defined Servo_h
ISR(TIMER1_COMPA_vect)
{
    ownInterrupts++;
}
#endif

// Then waits a little, so that a request starts at any phase of the tick, while Serial still sends.
unsigned long announce(const char *kind, unsigned length, unsigned long request)
{
    Serial.flush();
    Serial.print(kind);
    Serial.print(length);
    Serial.print(' ');
    Serial.print(request);
    Serial.print('\n');
#ifdef QUIET
    Serial.flush();
#endif
    for (volatile uint8_t turns = random(256); turns; turns--) {
    }
    return request;
}

void endPulse(void *)
{
    PORTB &= ~_BV(PB0);
    fired = true;
}

void pulseOnce(unsigned length)
{
    unsigned long usec = announce("sleep", length, length + random(4));
    PULSE(tare_precise_sleep(usec));

#ifdef STOCK
    announce("delayMicroseconds", length, usec);
    PULSE(delayMicroseconds(usec));
    if (length >= 1000) {
        volatile unsigned long msec = announce("delay", length, length) / 1000;
        PULSE(delay(msec));
    }
#endif
#if TARE_PRECISE_TIMERS
    static tare_precise_timer timer;
    announce("set", length, usec);
    fired = false;
    PORTB |= _BV(PB0);
    tare_precise_set(&timer, usec, endPulse, NULL);
    while (!fired) {
    }
#endif
}

// The work in the third period outlasts a wrap of the counter.
void keepSchedule()
{
    tare_precise_schedule schedule;
    announce("schedule", 0, 400000);
    PORTB |= _BV(PB0);
    tare_precise_start(&schedule);
    for (unsigned long periods = 0; periods < 100; periods++) {
        if (periods == 2)
            delay(300);
        periods += tare_precise_next(&schedule, 4000);
    }
    PORTB &= ~_BV(PB0);
}

void startInterrupts()
{
    tone(4, 440);
#ifdef Servo_h
    static Servo servo;
    servo.attach(7);
#elif TARE_PRECISE_TIMER != 1
    TCCR1A = 0;
    TCCR1B = _BV(WGM12) | _BV(CS11);
    OCR1A = OWN_PERIOD - 1;
    TIMSK1 = _BV(OCIE1A);
#endif
}

void setup()
{
    Serial.begin(115200);
    DDRB |= _BV(PB0);
    analogWrite(5, 100);
    analogWrite(6, 200);
#ifndef QUIET
    startInterrupts();
#endif
#ifdef PROBE
    tare_probe_serve(Serial, PROBE);
#endif
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);

    for (unsigned length : LENGTHS)
        for (int i = 0; i < SAMPLES; i++)
            pulseOnce(length);
    for (int i = 0; i < 8; i++) {
        unsigned long usec = announce("masked", 0, 3000 + random(1024));
        noInterrupts();
        PULSE(tare_precise_sleep(usec));
        interrupts();
    }
    announce("sleep", 0, 600000);
    PULSE(tare_precise_sleep(600000));
    keepSchedule();

    bool starved = OCR1A == OWN_PERIOD - 1 && ownInterrupts < millis() * 9 / 10;
    Serial.print(starved ? "starved\n" : "done\n");
    Serial.flush();
    noInterrupts();
    sleep_mode();
}

void loop()
{
}
