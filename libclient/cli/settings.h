/* From options to the settings that a call sends. An option that was not given sets nothing. */
#ifndef TARE_SETTINGS_H
#define TARE_SETTINGS_H

#include "cli.h"

#define CLI_ID_MAX INT64_C(999999999999)

void cli_copy_text(const struct cli_call *call, const char *option, struct tare_value *settings,
                   const char *path);
void cli_copy_flag(const struct cli_call *call, const char *option, struct tare_value *settings,
                   const char *path);
enum cli_exit cli_copy_int(const struct cli_call *call, const char *option, int64_t least,
                           int64_t most, struct tare_value *settings, const char *path);
/** Reads a time such as "500us" or "12h", and sets it as a whole number of unit_ns. A bare number
 *  is allowed only where the unit is the second. */
enum cli_exit cli_copy_duration(const struct cli_call *call, const char *option, int64_t unit_ns,
                                struct tare_value *settings, const char *path);

/** A path as the daemon, in another folder, must be told it. To release with free(). */
char *cli_absolute_path(const char *path);

/** Fails, and says why, unless there is a file to flash at the path. */
enum cli_exit cli_check_image(const char *path);

/** Prints a reply as JSON or by `show`, and frees it. Does nothing with NULL. */
void cli_present(const struct cli_call *call, struct tare_value *reply,
                 void (*show)(const struct tare_value *reply));
/** All of a command that makes one plain call and presents its reply. */
enum cli_exit cli_fetch(struct cli_call *call,
                        enum tare_status (*get)(struct tare_client *, struct tare_value **),
                        void (*show)(const struct tare_value *reply));

#endif
