/* What the terminal can show, and which characters are safe to send to it. */
#ifndef TARE_TERMINAL_H
#define TARE_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CLI_NOT_UTF8 0xFFFD

/** Whether the stream is a terminal that can move its cursor. */
bool cli_is_terminal(FILE *stream);
bool cli_has_colour(FILE *stream);
/** False if the locale names another character set. */
bool cli_has_utf8(void);
/** Its width; 0 if it is no terminal. */
size_t cli_columns(FILE *stream);

/** Steps past one character. Bytes that are not UTF-8 read as CLI_NOT_UTF8. */
uint32_t cli_next_character(const char **text);
/** Controls, and the marks that turn the direction of text. */
bool cli_is_control(uint32_t character);
/** Steps past one character, and gives the columns that it takes. */
size_t cli_next_width(const char **text);
/** In columns. */
size_t cli_width(const char *text);
/** Cuts a text to a width, and marks the cut. A newline becomes a space. */
const char *cli_shorten(const char *text, size_t width);

/** From here on Ctrl-C sets a flag. With `twice_ends`, a second one ends the program. */
void cli_catch_interrupt(bool twice_ends);
bool cli_interrupted(void);
void cli_forget_interrupt(void);

int64_t cli_now_ms(void);

#endif
