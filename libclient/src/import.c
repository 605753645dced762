/* Uploads, streamed from the file so that memory stays flat. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client.h"

/* Long even for a small file: a compressed capture inflates a thousandfold. */
#define READING_MS (10 * 60 * 1000)
#define READING_BYTES_PER_MS 1000

enum tare_status tare_import_fd(struct tare_client *client, int fd,
                                const struct tare_value *options, struct tare_value **report)
{
    struct stat file;

    if (report)
        *report = NULL;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode))
        return tare__fail(client, TARE_ERR_INVALID, "only a regular file can be imported");
    struct tare__upload upload = {.fd = fd, .size = file.st_size};
    struct tare__request request = {
        .method = "POST",
        .path = "/v1/imports",
        .query = options,
        .upload = &upload,
        .patience_ms = READING_MS + upload.size / READING_BYTES_PER_MS,
    };
    /* The system takes a small file even for a daemon that hangs, which is not worth the wait. */
    enum tare_status status = tare_service_status(client, NULL);
    return status == TARE_OK ? tare__object(client, &request, report) : status;
}

enum tare_status tare_import_file(struct tare_client *client, const char *path,
                                  const struct tare_value *options, struct tare_value **report)
{
    if (report)
        *report = NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY); /* A FIFO would block. */
    if (fd < 0)
        return tare__fail(client, errno == ENOENT ? TARE_ERR_NOT_FOUND : TARE_ERR_SYSTEM,
                          "cannot open %s: %s", path, strerror(errno));

    const char *slash = strrchr(path, '/');
    struct tare_value *named = options ? tare_value_copy(options) : tare_value_new();
    const char *name = tare_value_text(options, "name", slash ? slash + 1 : path);
    enum tare_status status = tare_value_set_text(named, "name", name) == TARE_OK
                                  ? tare_import_fd(client, fd, named, report)
                                  : tare__fail_memory(client);
    tare_value_free(named);
    close(fd);
    return status;
}
