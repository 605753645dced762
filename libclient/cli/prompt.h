/* The interactive prompt. */
#ifndef TARE_PROMPT_H
#define TARE_PROMPT_H

#include "cli.h"

/** Runs lines from the terminal until it ends, each after the given global options. */
int cli_prompt(const char *const *options, size_t count);

#endif
