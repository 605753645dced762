// Callbacks make a pulse of 1500 microseconds 60 times a second, while loop() is free. On an Uno,
// Timer1 is then lost to Servo and to PWM on pins 9 and 10. On a Mega take Timer4, which Servo uses
// last.
#define TARE_PRECISE_TIMER 1
#include <Tare.h>

tare_precise_schedule schedule;
tare_precise_timer starts, ends;

void endPulse(void *)
{
    digitalWrite(LED_BUILTIN, LOW);
}

void startPulse(void *)
{
    const tare_instant start = tare_precise_now();
    digitalWrite(LED_BUILTIN, HIGH);
    tare_precise_at(&ends, tare_precise_after(start, 1500), endPulse, NULL);
}

void setup()
{
    pinMode(LED_BUILTIN, OUTPUT);
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    tare_precise_pace(&schedule, 1000000, 60, TARE_SKIP);
    tare_precise_start(&schedule);
    tare_precise_every(&starts, &schedule, startPulse, NULL);
}

void loop()
{
}
