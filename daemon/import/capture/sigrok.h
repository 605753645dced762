/* sigrok's session files: a ZIP with INI metadata and raw samples in chunks. */
#ifndef TARE_SIGROK_H
#define TARE_SIGROK_H

#include "parser.h"

void tare_sigrok_read(struct tare_parser *parser, const struct tare_source *source);

#endif
