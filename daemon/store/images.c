#include "catalog.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "database.h"

static const char *extension_of(const char *name)
{
    static const char *const known[] = {".elf", ".axf", ".hex", ".ihex", ".srec",
                                        ".s19", ".bin", ".img", ".uf2",  ".dfu"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < TARE_COUNT(known); i++) {
        if (strcasecmp(dot, known[i]) == 0)
            return known[i];
    }
    return "";
}

enum tare_status tare_image_create(const char *folder, const char *name,
                                   char path[TARE_COMMAND_SIZE], int *file, struct tare_error *err)
{
    const char *extension = extension_of(name);
    char relative[PATH_MAX], images[PATH_MAX];
    snprintf(relative, sizeof relative, "%s/images", folder);
    if ((mkdir(relative, 0750) != 0 && errno != EEXIST) || !realpath(relative, images))
        return tare_fail_errno(err, errno, "cannot keep the image");
    if (snprintf(path, TARE_COMMAND_SIZE, "%s/image-XXXXXX%s", images, extension) >=
        TARE_COMMAND_SIZE)
        return tare_fail_errno(err, ENAMETOOLONG, "cannot keep the image");
    *file = mkostemps(path, (int)strlen(extension), O_CLOEXEC);
    if (*file < 0)
        return tare_fail_errno(err, errno, "cannot keep the image");
    if (tare_path_sync(images, err) == TARE_OK)
        return TARE_OK;
    close(*file);
    unlink(path);
    return err->status;
}

void tare_db_images_sweep(struct tare_db *db, const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/images", folder);
    DIR *images = opendir(path);
    if (!images)
        return;
    for (const struct dirent *entry; (entry = readdir(images));) {
        const bool needed = tare_sql_int(db,
                                         "SELECT 1 FROM runs WHERE status IN ('queued', 'running')"
                                         " AND upload_bytes AND substr(flash, -length(?1)) = ?1",
                                         VALUES(TEXT(entry->d_name)));
        if (!needed && !db->failure.status && strncmp(entry->d_name, "image-", 6) == 0)
            /* NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): dirfd() cannot fail. */
            unlinkat(dirfd(images), entry->d_name, 0);
    }
    closedir(images);
}
