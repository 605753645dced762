// A pulse of 1500 microseconds every 20 milliseconds, with no drift. It takes no timer.
#include <Tare.h>

tare_precise_schedule schedule;

void setup()
{
    pinMode(LED_BUILTIN, OUTPUT);
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    tare_precise_pace(&schedule, 20000, 1, TARE_SKIP);
    tare_precise_start(&schedule);
}

void loop()
{
    tare_precise_wait(&schedule);
    digitalWrite(LED_BUILTIN, HIGH);
    tare_precise_sleep(1500);
    digitalWrite(LED_BUILTIN, LOW);
}
