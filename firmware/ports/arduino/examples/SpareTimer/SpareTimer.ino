// A callback ends each pulse, while loop() goes on. On an Uno, Timer1 is then lost to Servo and to
// PWM on pins 9 and 10. On a Mega take Timer4, which Servo uses last.
#define TARE_PRECISE_TIMER 1
#include <Tare.h>

tare_precise_timer timer;

void endPulse(void *)
{
    digitalWrite(LED_BUILTIN, LOW);
}

void setup()
{
    pinMode(LED_BUILTIN, OUTPUT);
    // The leads, in microseconds. No value makes a wait early; the Probe example finds the least.
    tare_precise_init(100, 100);
}

void loop()
{
    digitalWrite(LED_BUILTIN, HIGH);
    tare_precise_set(&timer, 1500, endPulse, NULL);
    delay(20);
}
