/* Text from outside: checked once here, then trusted. */
#ifndef TARE_TEXT_H
#define TARE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "status.h"

/** Room for the name of a board, unit or clock, with its terminator. */
#define TARE_NAME_SIZE 64

/** A name is 1 to 63 of letters, digits, '_', '-' and '.', and starts with a letter or digit.
 *  `what` ("board") goes into the message. Fails with TARE_ERR_INVALID. */
enum tare_status tare_name_check(const char *what, const char *name, struct tare_error *err);

/** Where `name` is in a table of names; -1 if it is not. */
int tare_name_index(const char *const *names, size_t count, const char *name);
#define TARE_NAME_INDEX(names, name) tare_name_index(names, TARE_COUNT(names), name)

/** Copies what fits, always terminated and never cut inside a character. Control characters and
 *  bytes that are not UTF-8 become '?'. Returns false if `from` did not fit. */
bool tare_text_copy(char *to, size_t size, const char *from);

#define TARE_TEXT_SET(array, from) tare_text_copy(array, sizeof(array), from)

/** The same for formatted text, of at most 1,023 bytes. An argument may be `to` itself. */
void tare_text_format(char *to, size_t size, const char *format, ...) TARE_PRINTF(3);
void tare_text_vformat(char *to, size_t size, const char *format, va_list args);

/** The length of the byte-order mark that some editors start UTF-8 with; 0 if there is none. */
size_t tare_bom_length(const char *text, size_t length);

#endif
