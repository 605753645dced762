/* Lets the application's own sources build into the probe before there is a profile. */
#define TARE_USEC_PAD_SET 1
#define TARE_USEC_PAD_SLEEP 1
#define TARE_USEC_LEAD_SET 0
#define TARE_USEC_LEAD_SLEEP 0
