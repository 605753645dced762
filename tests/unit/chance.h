/* Seeded noise, the same on every system. */
#ifndef TARE_CHANCE_H
#define TARE_CHANCE_H

#include <stdint.h>

void chance_seed(uint64_t seed);
uint64_t chance_bits(void);
/** In [low, high). */
double chance_uniform(double low, double high);
double chance_exponential(double mean);

#endif
