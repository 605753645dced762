/* Comes first in every file, so that the binding's ztimer_sleep() replaces RIOT's. The linker's
 * --wrap would do nothing under LTO. */
#if !defined(__ASSEMBLER__) && !defined(TARE_PRECISE_SLEEPS)
#pragma weak ztimer_sleep
#endif
