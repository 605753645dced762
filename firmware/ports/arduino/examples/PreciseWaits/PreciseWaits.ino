// A pulse of 1500 microseconds every 20 milliseconds, with no drift. It takes no timer.
#include <Tare.h>

tare_precise_schedule schedule;

void setup()
{
    pinMode(LED_BUILTIN, OUTPUT);
    // The leads, in microseconds. No value makes a wait early; the Probe example finds the least.
    tare_precise_init(0, 100);
    tare_precise_start(&schedule);
}

void loop()
{
    tare_precise_next(&schedule, 20000);
    digitalWrite(LED_BUILTIN, HIGH);
    tare_precise_sleep(1500);
    digitalWrite(LED_BUILTIN, LOW);
}
