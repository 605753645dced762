/* The first instructions. Hart 0 runs the program; any others sleep. */
#include "runtime.h"

__attribute__((section(".start"), naked, used)) void tare_reset(void)
{
    __asm__("   csrr t0, mhartid\n"
            "   bnez t0, 1f\n"
            "   la sp, tare_stack_top\n"
            "   tail tare_runtime_start\n"
            "1: wfi\n"
            "   j 1b");
}
