#include "runtime.h"

#include <stddef.h>

extern char tare_data_image[], tare_data_start[], tare_data_end[], tare_bss_start[], tare_bss_end[];

int main(void);

/* The compiler calls these two on its own. `volatile` keeps it from doing so in their loops. */

__attribute__((used, weak)) void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

__attribute__((used, weak)) void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = (char)byte;
    return to;
}

__attribute__((used)) void tare_runtime_start(void)
{
    memcpy(tare_data_start, tare_data_image, (size_t)(tare_data_end - tare_data_start));
    memset(tare_bss_start, 0, (size_t)(tare_bss_end - tare_bss_start));
    main();
    for (;;) {
    }
}
