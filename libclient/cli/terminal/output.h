/* All that the client prints goes through here, so outside text never becomes a control code. */
#ifndef TARE_OUTPUT_H
#define TARE_OUTPUT_H

#include <stdio.h>

#include "alloc.h"

enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_DIM,
    CLI_GOOD,
    CLI_DOUBTFUL,
    CLI_BAD,
};

/** To stdout. Control characters other than the newline, and bytes that are not UTF-8, show as
 *  '?'. Styles apply only on a terminal, and not under NO_COLOR. */
void cli_styled(enum cli_style style, const char *format, ...) TARE_PRINTF(2);
#define cli_print(...) cli_styled(CLI_PLAIN, __VA_ARGS__)
void cli_write(FILE *stream, enum cli_style style, const char *text);

/** A paragraph whose lines start at `indent`, where the cursor stands already. It is wrapped to
 *  the terminal; in a pipe it stays one line, for grep. */
void cli_wrap(FILE *stream, enum cli_style style, size_t indent, const char *text);
/** The same on stdout, but wrapped in a pipe too, for a pager. */
void cli_wrap_prose(size_t indent, const char *text);
/** A paragraph of its own on stdout. */
void cli_say(enum cli_style style, const char *format, ...) TARE_PRINTF(2);
void cli_say_indented(enum cli_style style, const char *text);
void cli_heading(const char *text);
/** A label, and beside it a paragraph. Nothing, if that is empty. */
void cli_field(const char *label, enum cli_style style, const char *format, ...) TARE_PRINTF(3);

void cli_print_json(const struct tare_value *value);
void cli_print_json_line(const struct tare_value *value);

/** A paragraph on stderr, after a prefix in that style. */
void cli_tell(enum cli_style style, const char *prefix, const char *format, ...) TARE_PRINTF(3);
#define cli_note(...) cli_tell(CLI_PLAIN, "", __VA_ARGS__)
#define cli_warn(...) cli_tell(CLI_DOUBTFUL, "warning: ", __VA_ARGS__)
/** What to do next, after a failure. */
#define cli_hint(...) cli_tell(CLI_DIM, "hint: ", __VA_ARGS__)

#endif
