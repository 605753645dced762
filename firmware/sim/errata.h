/* Where simavr differs from the datasheet in ways that timing firmware notices. */
#ifndef SIM_ERRATA_H
#define SIM_ERRATA_H

#include <sim_avr.h>

void errata_mend(avr_t *avr);

#endif
