#include "database.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log.h"
#include "schema.h"

#define APPLICATION_ID 0x74617265              /* "tare" */
#define CHECKED_BYTES_MAX (INT64_C(256) << 20) /* Reading more would hold up the start. */
#define FIRST_CHECKED_VERSION 3
#define COPY_NAME_SIZE (PATH_MAX + 32)

enum tare_status tare_folder_lock(const char *folder, int *lock, struct tare_error *err)
{
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return tare_fail_errno(err, errno, "cannot open %s", folder);
    if (flock(*lock, LOCK_EX | LOCK_NB) == 0)
        return TARE_OK;
    const int cause = errno;
    close(*lock);
    *lock = -1;
    if (cause == EWOULDBLOCK)
        return tare_fail(err, TARE_ERR_BUSY, "another tared is already running on %s", folder);
    return tare_fail_errno(err, cause, "cannot lock %s", folder);
}

enum tare_status tare_path_sync(const char *path, struct tare_error *err)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const int cause = file < 0 || fsync(file) != 0 ? errno : 0;
    if (file >= 0)
        close(file);
    return cause ? tare_fail_errno(err, cause, "cannot write %s", path) : TARE_OK;
}

enum tare_status tare_database_path(const char *folder, char path[PATH_MAX], struct tare_error *err)
{
    if (snprintf(path, PATH_MAX, "%s/tare.db", folder) >= PATH_MAX)
        return tare_fail_errno(err, ENAMETOOLONG, "the state folder");
    return TARE_OK;
}

enum tare_status tare_database_check_writable(const char *folder, const char *path,
                                              struct tare_error *err)
{
    static const char *const suffixes[] = {"", "-wal", "-shm"};
    if (access(folder, W_OK | X_OK) != 0)
        return tare_fail_errno(err, errno, "cannot write in the state folder %s", folder);
    for (size_t i = 0; i < TARE_COUNT(suffixes); i++) {
        char file[PATH_MAX + 4];
        snprintf(file, sizeof file, "%s%s", path, suffixes[i]);
        if (access(file, R_OK | W_OK) != 0 && errno != ENOENT)
            return tare_fail_errno(err, errno, "cannot write %s", file);
    }
    return TARE_OK;
}

static enum tare_status unusable(const struct tare_db *db, const char *path, struct tare_error *err)
{
    return tare_fail(err, db->failure.status, "cannot use %s: %s", path, db->failure.text);
}

static int64_t stored_version(struct tare_db *db)
{
    return tare_sql_int(db, "PRAGMA user_version", NULL);
}

int64_t tare_store_version(void)
{
    return (int64_t)tare_migration_count;
}

enum tare_status tare_database_check(struct tare_db *db, const char *path, struct tare_error *err)
{
    const int64_t version = stored_version(db);
    const int64_t application = tare_sql_int(db, "PRAGMA application_id", NULL);
    if (version > tare_store_version())
        return tare_fail(err, TARE_ERR_REFUSED,
                         "%s is from a newer tared (schema %lld; this one knows up to %lld): "
                         "upgrade, or restore an older backup",
                         path, (long long)version, (long long)tare_store_version());
    const bool blank = !version && !tare_sql_int(db, "SELECT count(*) FROM sqlite_schema", NULL);
    if (db->failure.status)
        return unusable(db, path, err);
    if (!blank && (application != APPLICATION_ID || version < 1))
        return tare_fail(err, TARE_ERR_REFUSED, "%s is not a tare database", path);
    return TARE_OK;
}

int64_t tare_database_size(struct tare_db *db)
{
    return tare_sql_int(db, "PRAGMA page_count", NULL) * tare_sql_int(db, "PRAGMA page_size", NULL);
}

bool tare_checksum_bodies_intact(struct tare_db *db)
{
    if (stored_version(db) < FIRST_CHECKED_VERSION)
        return !db->failure.status;
    return tare_sql_int(db,
                        "SELECT NOT EXISTS (SELECT 1 FROM profiles WHERE crc32 <> crc32(body)"
                        " UNION ALL SELECT 1 FROM results WHERE crc32 <> crc32(body))",
                        NULL);
}

/* Writing into damaged pages would spread the damage. */
static enum tare_status check_pages(struct tare_db *db, const char *path, struct tare_error *err)
{
    if (tare_database_size(db) > CHECKED_BYTES_MAX ||
        (tare_sql_int(db, "SELECT quick_check = 'ok' FROM pragma_quick_check", NULL) &&
         tare_checksum_bodies_intact(db)))
        return TARE_OK;
    if (db->failure.status)
        return unusable(db, path, err);
    return tare_fail(err, TARE_ERR_REFUSED, "%s is damaged: put a backup in place with --restore",
                     path);
}

enum tare_status tare_database_migrate(struct tare_db *db, const char *const *scripts, int64_t to,
                                       struct tare_error *err)
{
    const int64_t from = stored_version(db);
    if (from == to)
        return tare_sql_status(db, err);
    if (from)
        tare_log(TARE_LOG_INFO, "upgrading the database from schema %lld to %lld", (long long)from,
                 (long long)to);
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %lld",
             APPLICATION_ID, (long long)to);
    tare_sql_begin(db, true);
    for (int64_t version = from; version < to; version++)
        tare_sql_script(db, scripts[version]);
    tare_sql_script(db, stamp);
    return tare_sql_end(db, TARE_OK, err);
}

/* What a kill leaves of the partial file, the next start replaces: the upgrade is still to do. */
static enum tare_status write_copy(struct tare_db *db, const char *copy, struct tare_error *err)
{
    char partial[COPY_NAME_SIZE + 8];
    snprintf(partial, sizeof partial, "%s.partial", copy);
    unlink(partial);
    mknod(partial, S_IFREG | 0640, 0); /* SQLite would let everyone read the hooks. */
    tare_sql_exec(db, "VACUUM INTO ?", VALUES(TEXT(partial)));
    if (tare_sql_status(db, err) == TARE_OK && tare_path_sync(partial, err) == TARE_OK) {
        if (rename(partial, copy) == 0)
            return tare_path_sync(dirname(partial), err);
        tare_fail_errno(err, errno, "cannot rename %s", partial);
    }
    unlink(partial);
    return err->status;
}

/* The older release cannot open the result, so a copy from before is the way back to it. */
static enum tare_status upgrade(struct tare_db *db, const char *path, struct tare_error *err)
{
    const int64_t from = stored_version(db);
    char copy[COPY_NAME_SIZE];
    snprintf(copy, sizeof copy, "%s.schema-%lld", path, (long long)from);
    if (from && from < tare_store_version()) {
        if (write_copy(db, copy, err))
            return tare_fail(err, err->status, "cannot keep %s, so nothing was upgraded: %s", copy,
                             err->text);
        tare_log(TARE_LOG_INFO, "kept the database as %s", copy);
    }
    return tare_database_migrate(db, tare_migrations, tare_store_version(), err);
}

enum tare_status tare_database_open_writer(struct tare_db *db, const char *path,
                                           struct tare_error *err)
{
    char log[PATH_MAX + 4];
    snprintf(log, sizeof log, "%s-wal", path);
    const int had_log = access(log, F_OK) == 0;

    if (tare_sql_open(db, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err))
        return unusable(db, path, err);
    if (tare_database_check(db, path, err) || check_pages(db, path, err)) {
        /* Closing would fold the log into a file that is not ours to change. */
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log, NULL);
        return err->status;
    }
    tare_sql_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = OFF;"
                        "PRAGMA journal_size_limit = 16777216");
    if (upgrade(db, path, err))
        return err->status;
    /* Not sooner: a migration's statement journal can be as large as a table. */
    tare_sql_script(db, "PRAGMA temp_store = MEMORY");
    return tare_sql_status(db, err);
}

enum tare_status tare_database_open_reader(struct tare_db *db, const char *path,
                                           struct tare_error *err)
{
    tare_sql_open(db, path, SQLITE_OPEN_READONLY, err);
    tare_sql_script(db, "PRAGMA temp_store = MEMORY");
    stored_version(db); /* Opens the log now, while there are descriptors to spare. */
    return tare_sql_status(db, err);
}
