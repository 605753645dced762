// Lets tare measure precise waits, delayMicroseconds() and delay() on this board:
//
//     tare unit add uno serial:/dev/ttyACM0
//     tare calibrate uno
//
// To measure with your own sketch's interrupts running, end its setup() with the same two lines.
#include <Tare.h>

void setup()
{
    Serial.begin(115200);
    tare_probe_serve(Serial);
}

void loop()
{
}
