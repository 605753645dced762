/* What a C program needs on a board whose compiler comes with no C library. */
#ifndef TARE_RUNTIME_H
#define TARE_RUNTIME_H

/** Sets up static data as sections.ld laid it out, and runs main(). Needs a stack. */
_Noreturn void tare_runtime_start(void);

/** From sections.ld. */
extern char tare_stack_top[];

#endif
