// One timing job, in a sketch that also reads Serial. PB1 rises when the job's time starts, and PB0
// toggles at each of its events. Options: JOB, a function below; USEC and PER, the period or delay;
// EVENTS; and TIMERS, how many periodic timers share the work. It ends with "done", the periods
// dropped, and the turns that the main loop had left.
#include <avr/sleep.h>

#include "options.h"
#include <Tare.h>

#define TOGGLE() (PINB = _BV(PB0))
#define START() (PORTB |= _BV(PB1))
#define STOP() (PORTB &= ~_BV(PB1))

volatile unsigned events;
unsigned long dropped, turns;
tare_precise_schedule schedule;

__attribute__((noinline)) void turnUntilDone()
{
    for (bool done = false; !done; turns++) {
        Serial.read();
        noInterrupts();
        done = events >= EVENTS;
        interrupts();
    }
}

void startSchedule()
{
    tare_precise_pace(&schedule, USEC, PER, TARE_SKIP);
    noInterrupts(); // Or one could come between the pin and the start.
    START();
    tare_precise_start(&schedule);
    interrupts();
}

// Timer2 stands in for an input, with an edge about every millisecond.
void startEdges()
{
    TCCR2A = _BV(WGM21);
    TCCR2B = _BV(CS22);
    OCR2A = 250;
    TIMSK2 = _BV(OCIE2A);
}

void idle()
{
    while (millis() < EVENTS)
        Serial.read();
}

void waitLoop()
{
    startSchedule();
    for (unsigned i = 0; i < EVENTS; i++) {
        const uint32_t lost = tare_precise_wait(&schedule);
        TOGGLE();
        dropped += lost;
    }
}

void nextLoop()
{
    startSchedule();
    for (unsigned i = 0; i < EVENTS; i++) {
        const uint32_t lost = tare_precise_next(&schedule, USEC);
        TOGGLE();
        dropped += lost;
    }
}

void dueLoop()
{
    startSchedule();
    for (unsigned i = 0; i < EVENTS; i++) {
        while (!tare_precise_due(&schedule)) {
        }
        TOGGLE();
    }
}

void microsLoop()
{
    START();
    unsigned long due = micros(), rest = 0;
    for (unsigned i = 0; i < EVENTS; i++) {
        due += USEC / PER;
        if ((rest += USEC % PER) >= PER)
            rest -= PER, due++;
        while ((long)(micros() - due) < 0) {
        }
        TOGGLE();
    }
}

const uint8_t PULSES = 9;

void train()
{
    for (unsigned i = 0; i < EVENTS / PULSES; i++) {
        delayMicroseconds(100 + i % 17);
        noInterrupts();
        START();
        tare_instant deadline = tare_precise_now();
        for (uint8_t pulse = 0; pulse < PULSES; pulse++) {
            deadline = tare_precise_after(deadline, USEC);
            tare_precise_until(deadline);
            TOGGLE();
        }
        STOP();
        interrupts();
    }
}

void delayTrain()
{
    for (unsigned i = 0; i < EVENTS / PULSES; i++) {
        delayMicroseconds(100 + i % 17);
        noInterrupts();
        START();
        for (uint8_t pulse = 0; pulse < PULSES; pulse++) {
            delayMicroseconds(USEC / PER);
            TOGGLE();
        }
        STOP();
        interrupts();
    }
}

#if TARE_PRECISE_TIMERS
tare_precise_timer timers[TIMERS];

void onEvent(void *)
{
    TOGGLE();
    events = events + 1;
}

void endEdge(void *)
{
    TOGGLE();
    STOP();
    events = events + 1;
}

void onEdge()
{
    START();
    tare_precise_at(timers, tare_precise_after(tare_precise_now(), USEC), endEdge, NULL);
}

void afterEdge()
{
    startEdges();
    turnUntilDone();
}

// Each timer has the period of them all, and starts a part of it after the one before.
void every()
{
    static tare_precise_schedule schedules[TIMERS];
    startSchedule();
    for (uint8_t i = 0; i < TIMERS; i++) {
        schedules[i] = schedule;
        tare_precise_pace(&schedules[i], USEC * (i + 1UL), PER, TARE_SKIP);
        tare_precise_every(&timers[i], &schedules[i], onEvent, NULL);
        tare_precise_pace(&schedules[i], USEC * (unsigned long)TIMERS, PER, TARE_SKIP);
    }
    turnUntilDone();
}

void setAgain(void *)
{
    TOGGLE();
    events = events + 1;
    tare_precise_set(timers, USEC, setAgain, NULL);
}

void chain()
{
    START();
    tare_precise_set(timers, USEC, setAgain, NULL);
    turnUntilDone();
}
#else
// By hand, on Timer1's compare.
const uint16_t COUNTS = USEC * 2L / PER;
bool repeats, delays;

ISR(TIMER1_COMPA_vect)
{
    TOGGLE();
    OCR1A += COUNTS;
    if (!repeats) {
        STOP();
        TIMSK1 = 0;
    }
    events = events + 1;
}

void onEdge()
{
    if (delays) {
        START();
        delayMicroseconds(USEC / PER);
        TOGGLE();
        STOP();
        events = events + 1;
        return;
    }
    START();
    OCR1A = TCNT1 + COUNTS;
    TIFR1 = _BV(OCF1A);
    TIMSK1 = _BV(OCIE1A);
}

void plainAfterEdge()
{
    TCCR1A = 0;
    TCCR1B = _BV(CS11);
    startEdges();
    turnUntilDone();
}

void delayAfterEdge()
{
    delays = true;
    plainAfterEdge();
}

void plainEvery()
{
    TCCR1A = 0;
    TCCR1B = _BV(CS11);
    repeats = true;
    noInterrupts();
    onEdge();
    interrupts();
    turnUntilDone();
}
#endif

ISR(TIMER2_COMPA_vect)
{
    onEdge();
}

void setup()
{
    Serial.begin(115200);
    DDRB = _BV(PB0) | _BV(PB1);
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    JOB();
    TIMSK2 = 0;
#if TARE_PRECISE_TIMERS
    for (tare_precise_timer &timer : timers)
        tare_precise_cancel(&timer);
#endif
    Serial.print("done ");
    Serial.print(dropped);
    Serial.print(' ');
    Serial.println(turns);
    Serial.flush();
    noInterrupts();
    sleep_mode();
}

void loop()
{
}
