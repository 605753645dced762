/* The kinds of a run's error and warnings. Their text may quote anything, so whatever acts on one
 * goes by its kind. */
#ifndef TARE_KINDS_H
#define TARE_KINDS_H

#include "status.h"

enum tare_kind {
    TARE_KIND_OTHER,
    /* In the order of enum tare_hook. */
    TARE_KIND_ACQUIRE_HOOK,
    TARE_KIND_FLASH_HOOK,
    TARE_KIND_RESET_HOOK,
    TARE_KIND_RELEASE_HOOK,
    /* The link. */
    TARE_KIND_PORT,
    TARE_KIND_PORT_BUSY,
    TARE_KIND_PORT_DENIED,
    TARE_KIND_SERVER,
    TARE_KIND_COMMAND,
    /* The board. */
    TARE_KIND_SILENT,
    TARE_KIND_GARBAGE,
    TARE_KIND_OTHER_FIRMWARE,
    TARE_KIND_WRONG_BOARD,
    TARE_KIND_WRONG_IMAGE,
    TARE_KIND_TRIAL_IMAGE,
    TARE_KIND_BAD_REPLY,
    TARE_KIND_BOARD_STOPPED,
    /* The lab. */
    TARE_KIND_TRIAL_OVERDUE,
    TARE_KIND_DAEMON_STOPPED,
    TARE_KIND_NOT_STORED,
    TARE_KIND_CANCELLED,
    /* Only of warnings. */
    TARE_KIND_RETRIED,
    TARE_KIND_SAMPLES_RETAKEN,
    TARE_KIND_SAMPLES_CUT,
    TARE_KINDS
};

struct tare_kind_words {
    const char *name;    /* In the API and the database. */
    const char *cause;   /* What anyone may be told. */
    const char *hint;    /* What to do, where the error does not say. Or NULL. */
    const char *setting; /* The option of "tare unit set" that the hint is about. Or NULL. */
};

extern const struct tare_kind_words tare_kinds[TARE_KINDS];

/** TARE_KIND_OTHER if no kind has the name. */
enum tare_kind tare_kind_named(const char *name);

/** tare_fail() and tare_warn(), with a kind. In a full list, such a warning replaces a last one
 *  that has none. */
enum tare_status tare_fail_as(struct tare_error *err, enum tare_kind kind, enum tare_status status,
                              const char *format, ...) TARE_PRINTF(4);
void tare_warn_as(struct tare_warnings *warnings, enum tare_kind kind, const char *format, ...)
    TARE_PRINTF(3);

#endif
