/* Allocation for the tare program, which can do nothing useful without memory: these end it.
 *
 * Texts and blocks come from a pool that is emptied after each command, so nobody frees them. */
#ifndef TARE_ALLOC_H
#define TARE_ALLOC_H

#include "tare.h"
#include "text.h"

/** Formats the arguments that follow `format` into a new `text`. */
#define CLI_FORMAT_INTO(text, format)               \
    va_list args;                                   \
    va_start(args, format);                         \
    const char *(text) = cli_vformat(format, args); \
    va_end(args)

void *cli_need(void *allocated);
/** Gives the pool a block from malloc(). */
void *cli_keep(void *allocated);
void *cli_calloc(size_t count, size_t size);
/** For a loop with no end: frees what the pool has gained since the mark. */
size_t cli_pool_mark(void);
void cli_pool_release(size_t mark);

const char *cli_format(const char *format, ...) TARE_PRINTF(1);
char *cli_vformat(const char *format, va_list args);
/** A copy that may be written to. */
char *cli_copy(const char *text);
/** Adds to a text, after the separator unless it is NULL. The old text is then gone. */
void cli_join(const char **text, const char *separator, const char *format, ...) TARE_PRINTF(3);

/** The types of variables that free what they point to at the end of their scope. */
#define CLI_VALUE __attribute__((cleanup(cli_drop_value))) struct tare_value
#define CLI_PROFILE __attribute__((cleanup(cli_drop_profile))) struct tare_profile
void cli_drop_value(struct tare_value **value);
void cli_drop_profile(struct tare_profile **profile);

#define cli_object() ((struct tare_value *)cli_need(tare_value_new()))
#define cli_list() ((struct tare_value *)cli_need(tare_value_new_list()))
/** For the status of a tare_value_set...() or tare_value_append...(). */
void cli_must(enum tare_status status);
/** Each puts a member into a value, and frees it. */
void cli_set_owned(struct tare_value *value, const char *path, struct tare_value *member);
void cli_append_owned(struct tare_value *value, const char *path, struct tare_value *member);
/** Sets nothing for TARE_UNKNOWN. */
void cli_set_known(struct tare_value *value, const char *path, int64_t figure);

#endif
