/* The state folder and its database file. */
#ifndef TARE_DATABASE_H
#define TARE_DATABASE_H

#include <limits.h>

#include "sql.h"

/** Locks the folder, for as long as *lock is open. Creates nothing. */
enum tare_status tare_folder_lock(const char *folder, int *lock, struct tare_error *err);

/** Waits until a file or a folder is on disk. */
enum tare_status tare_path_sync(const char *path, struct tare_error *err);

enum tare_status tare_database_path(const char *folder, char path[PATH_MAX],
                                    struct tare_error *err);

/** SQLite would open a file that it may not write for reading alone, and not say so. */
enum tare_status tare_database_check_writable(const char *folder, const char *path,
                                              struct tare_error *err);

/** Fails with TARE_ERR_REFUSED for a file that is not ours, or is from a newer version. */
enum tare_status tare_database_check(struct tare_db *db, const char *path, struct tare_error *err);

/** Runs the scripts from the stored version up to `to`. It is one transaction, so that a failed
 *  upgrade leaves what the older version can still open. */
enum tare_status tare_database_migrate(struct tare_db *db, const char *const *scripts, int64_t to,
                                       struct tare_error *err);

/* Call tare_sql_close() even after a failure. The writer comes first: it creates and migrates.
 * Before it migrates, it keeps a copy as PATH.schema-N. */
enum tare_status tare_database_open_writer(struct tare_db *db, const char *path,
                                           struct tare_error *err);
enum tare_status tare_database_open_reader(struct tare_db *db, const char *path,
                                           struct tare_error *err);

/** In bytes. */
int64_t tare_database_size(struct tare_db *db);

#endif
