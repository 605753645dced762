/* Text from outside: checked once here, then trusted. */
#ifndef TARE_TEXT_H
#define TARE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define TARE_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TARE_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define TARE_TEXT_MAX 4096

/** Copies what fits, always terminated and never cut inside a character. Control characters and
 *  bytes that are not UTF-8 become '?'. Returns false if `from` did not fit. */
bool tare_text_copy(char *to, size_t size, const char *from);

#define TARE_TEXT_SET(array, from) tare_text_copy(array, sizeof(array), from)

/** The same for formatted text, up to TARE_TEXT_MAX. An argument may be `to` itself. */
void tare_text_format(char *to, size_t size, const char *format, ...) TARE_PRINTF(3);
/** Adds to the text in an array, after the separator if there is some already. */
#define TARE_TEXT_ADD(array, separator, format, ...)                                        \
    tare_text_format(array, sizeof(array), "%s%s" format, array, *(array) ? separator : "", \
                     __VA_ARGS__)
void tare_text_vformat(char *to, size_t size, const char *format, va_list args);
/** In a variadic function: formats the arguments that follow `format`. */
#define TARE_FORMAT_ARGS(to, size, format)         \
    do {                                           \
        va_list args;                              \
        va_start(args, format);                    \
        tare_text_vformat(to, size, format, args); \
        va_end(args);                              \
    } while (0)

/** A small file's text, terminated, for the caller to free; NULL if out of memory. A byte-order
 * mark is taken off, and says what to convert from. UTF-8 is not checked. Updates *length. */
char *tare_text_decode(const char *bytes, size_t *length);

#define TARE_NOTE_SIZE 320
#define TARE_WARNINGS_MAX 12

struct tare_warnings {
    size_t count;
    char items[TARE_WARNINGS_MAX][TARE_NOTE_SIZE];
    unsigned char kinds[TARE_WARNINGS_MAX]; /* As an error's kind. */
};

/** Adds a warning, unless it is there already or there is no room. */
void tare_warn(struct tare_warnings *warnings, const char *format, ...) TARE_PRINTF(2);

#endif
