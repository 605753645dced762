#include "backup.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "database.h"
#include "log.h"
#include "sql.h"

#define NAME_SIZE (PATH_MAX + 32) /* A path and a suffix. */
#define LINK_NAME "copy.partial-"

/* A copy that is being written. A symbolic link in the state folder points to it meanwhile, so that
 * the next start can find what a kill has left. Both names end alike. */
struct partial {
    char path[NAME_SIZE], link[NAME_SIZE];
};

static void discard(const struct partial *partial)
{
    char journal[NAME_SIZE + 8];
    snprintf(journal, sizeof journal, "%s-journal", partial->path);
    unlink(journal);
    unlink(partial->path);
    unlink(partial->link);
}

void tare_backup_sweep(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct partial partial = {0};
        snprintf(partial.link, NAME_SIZE, "%s/%s", folder, entry->d_name);
        if (strncmp(entry->d_name, LINK_NAME, strlen(LINK_NAME)) != 0 ||
            readlink(partial.link, partial.path, NAME_SIZE - 1) < 0)
            continue;
        const char *ending = strrchr(partial.path, '.');
        if (ending && strcmp(ending, strrchr(partial.link, '.')) == 0) {
            tare_log(TARE_LOG_INFO, "removing the unfinished copy %s", partial.path);
            discard(&partial);
        }
    }
    if (listing)
        closedir(listing);
}

/* Writes a compact copy beside `path`, which is absolute. */
static enum tare_status copy_beside(struct tare_db *db, const char *folder, const char *path,
                                    struct partial *partial, struct tare_error *err)
{
    uint32_t number = 0;
    uv_random(NULL, NULL, &number, sizeof number, 0, NULL);
    snprintf(partial->path, NAME_SIZE, "%s.partial-%08x", path, number);
    snprintf(partial->link, NAME_SIZE, "%s/" LINK_NAME "%08x", folder, number);
    /* A full state folder must not stop a backup to another disk. */
    if (symlink(partial->path, partial->link) != 0)
        tare_log(TARE_LOG_WARNING, "a kill now would leave %s behind", partial->path);
    const int file = open(partial->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
    if (file < 0) {
        if (tare_fail_errno(err, errno, "cannot write %s", path) != TARE_ERR_DISK_FULL)
            err->status = TARE_ERR_INVALID; /* The caller chose the path. */
        unlink(partial->link);
        return err->status;
    }
    fchmod(file, 0640);
    close(file);
    tare_sql_exec(db, "VACUUM INTO ?", VALUES(TEXT(partial->path)));
    if (tare_sql_status(db, err) == TARE_OK && tare_path_sync(partial->path, err) == TARE_OK)
        return TARE_OK;
    discard(partial);
    return err->status;
}

static enum tare_status already_there(const char *path, struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_CONFLICT, "%s exists already: a backup replaces no file", path);
}

static enum tare_status rename_new(struct partial *partial, const char *path,
                                   struct tare_error *err)
{
    /* Not every file system takes the flag; NFS has links instead. */
    const bool moved = renameat2(AT_FDCWD, partial->path, AT_FDCWD, path, RENAME_NOREPLACE) == 0 ||
                       (errno == EINVAL && link(partial->path, path) == 0);
    const int cause = errno;
    discard(partial);
    if (moved)
        return tare_path_sync(dirname(partial->path), err);
    return cause == EEXIST ? already_there(path, err)
                           : tare_fail_errno(err, cause, "cannot write %s", path);
}

/* SQLite deletes a stray file that is named as the journal of a database beside it. */
static bool named_as_journal(const char *path)
{
    const char *dash = strrchr(path, '-');
    if (!dash ||
        (strcmp(dash, "-journal") != 0 && strcmp(dash, "-wal") != 0 && strcmp(dash, "-shm") != 0))
        return false;
    char database[PATH_MAX];
    snprintf(database, sizeof database, "%.*s", (int)(dash - path), path);
    return access(database, F_OK) == 0;
}

/* A backup that --restore would refuse must not take the place of older, good ones. */
static enum tare_status check_source(struct tare_db *db, struct tare_error *err)
{
    if (tare_checksum_bodies_intact(db) || db->failure.status)
        return tare_sql_status(db, err);
    return tare_fail(err, TARE_ERR_SYSTEM, "the database is damaged: restore an earlier backup");
}

enum tare_status tare_backup_make(const char *folder, const char *path, int64_t *size,
                                  struct tare_error *err)
{
    struct stat made;
    if (lstat(path, &made) == 0)
        return already_there(path, err);
    if (named_as_journal(path))
        return tare_fail(err, TARE_ERR_INVALID, "SQLite would take %s for a journal, and delete it",
                         path);
    char source[PATH_MAX];
    struct partial partial;
    struct tare_db db = {0};
    const bool failed = tare_database_path(folder, source, err) ||
                        tare_sql_open(&db, source, SQLITE_OPEN_READONLY, err) ||
                        check_source(&db, err) || copy_beside(&db, folder, path, &partial, err) ||
                        rename_new(&partial, path, err);
    tare_sql_close(&db);
    if (failed)
        return err->status;
    if (stat(path, &made) != 0)
        return tare_fail_errno(err, errno, "cannot find %s", path);
    *size = made.st_size;
    return TARE_OK;
}

static enum tare_status open_backup(struct tare_db *db, const char *path, struct tare_error *err)
{
    if (access(path, R_OK) != 0)
        return tare_fail_errno(err, errno, "cannot read %s", path);
    if (tare_sql_open(db, path, SQLITE_OPEN_READONLY, err) || tare_database_check(db, path, err))
        return err->status;
    if (!tare_sql_int(db, "PRAGMA user_version", NULL))
        return tare_fail(err, TARE_ERR_REFUSED, "%s is empty", path);
    if (!tare_sql_int(db, "SELECT integrity_check = 'ok' FROM pragma_integrity_check", NULL) ||
        !tare_checksum_bodies_intact(db))
        return tare_fail(err, TARE_ERR_REFUSED, "%s is damaged", path);
    return TARE_OK;
}

/* The write-ahead log moves too: it may hold the last writes, and would corrupt another file. */
static enum tare_status move_aside(const char *database, struct tare_error *err)
{
    static const char *const suffixes[] = {"", "-wal", "-shm"};
    char from[NAME_SIZE], to[NAME_SIZE];
    int number = 0;
    do
        snprintf(to, sizeof to, "%s.replaced-%d", database, ++number);
    while (access(to, F_OK) == 0);
    for (size_t i = 0; i < TARE_COUNT(suffixes); i++) {
        snprintf(from, sizeof from, "%s%s", database, suffixes[i]);
        snprintf(to, sizeof to, "%s.replaced-%d%s", database, number, suffixes[i]);
        if (rename(from, to) == 0)
            tare_log(TARE_LOG_INFO, "kept %s as %s", from, to);
        else if (errno != ENOENT)
            return tare_fail_errno(err, errno, "cannot rename %s", from);
    }
    return TARE_OK;
}

enum tare_status tare_backup_restore(const char *folder, const char *path, struct tare_error *err)
{
    char absolute[PATH_MAX], database[PATH_MAX];
    struct partial partial;
    struct tare_db db = {0};
    int lock;
    if (!realpath(folder, absolute))
        return tare_fail_errno(err, errno, "cannot open %s", folder);
    if (tare_folder_lock(folder, &lock, err) != TARE_OK)
        return err->status;
    tare_backup_sweep(folder);
    bool failed = tare_database_path(absolute, database, err) || open_backup(&db, path, err) ||
                  copy_beside(&db, folder, database, &partial, err);
    tare_sql_close(&db);
    if (!failed) {
        failed = move_aside(database, err) || rename_new(&partial, database, err);
        if (failed)
            discard(&partial);
    }
    close(lock);
    return failed ? err->status : TARE_OK;
}
