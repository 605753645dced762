/* Allocation for the tare program, which can do nothing useful without memory: these end it. */
#ifndef TARE_ALLOC_H
#define TARE_ALLOC_H

#include "tare.h"
#include "text.h"

/** Formats the arguments that follow `format` into a new `text`. */
#define CLI_FORMAT_INTO(text, format)         \
    va_list args;                             \
    va_start(args, format);                   \
    char *(text) = cli_vformat(format, args); \
    va_end(args)

void *cli_need(void *allocated);
/** For the status of a tare_value_set...() or tare_value_append...(). */
void cli_must(enum tare_status status);
/** Each puts a member into a value, and frees it. */
void cli_set_owned(struct tare_value *value, const char *path, struct tare_value *member);
void cli_append_owned(struct tare_value *value, const char *path, struct tare_value *member);
/** Sets nothing for TARE_UNKNOWN. */
void cli_set_known(struct tare_value *value, const char *path, int64_t figure);

/** To release with free(). */
char *cli_format(const char *format, ...) TARE_PRINTF(1);
char *cli_vformat(const char *format, va_list args);
/** Adds to a text that starts as NULL, after the separator if there is some already. */
void cli_join(char **text, const char *separator, const char *format, ...) TARE_PRINTF(3);

#endif
