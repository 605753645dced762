#include "chance.h"

#include <math.h>

static uint64_t state;

void chance_seed(uint64_t seed)
{
    state = seed;
}

/* SplitMix64. */
uint64_t chance_bits(void)
{
    uint64_t bits = state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

double chance_uniform(double low, double high)
{
    return low + (high - low) * ldexp((double)(chance_bits() >> 11), -53);
}

double chance_exponential(double mean)
{
    return -mean * log1p(-chance_uniform(0, 1));
}
