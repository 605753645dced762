/* The calls that send a file. It is streamed, so that memory stays flat. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client.h"

/* Long even for a small file: a compressed capture inflates a thousandfold. */
#define READING_MS (10 * 60 * 1000)
#define READING_BYTES_PER_MS 1000

static enum tare_status send_fd(struct tare_client *client, struct tare__request request, int fd,
                                struct tare_value **reply)
{
    struct stat file;

    if (reply)
        *reply = NULL;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode))
        return tare__fail(client, TARE_ERR_INVALID, "only a regular file can be sent");
    struct tare__upload upload = {.fd = fd, .size = file.st_size};
    request.upload = &upload;
    request.patience_ms += upload.size / READING_BYTES_PER_MS;
    /* The system takes a small file even for a daemon that hangs, which is not worth the wait. */
    enum tare_status status = tare_service_status(client, NULL);
    return status == TARE_OK ? tare__object(client, &request, reply) : status;
}

static enum tare_status send_file(struct tare_client *client, struct tare__request request,
                                  const char *path, struct tare_value **reply)
{
    if (reply)
        *reply = NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY); /* A FIFO would block. */
    if (fd < 0)
        return tare__fail(client, errno == ENOENT ? TARE_ERR_NOT_FOUND : TARE_ERR_SYSTEM,
                          "cannot open %s: %s", path, strerror(errno));
    enum tare_status status = send_fd(client, request, fd, reply);
    close(fd);
    return status;
}

/* The same, with the file's name in the query unless that has one. */
static enum tare_status send_named(struct tare_client *client, struct tare__request request,
                                   const char *path, struct tare_value **reply)
{
    const char *slash = strrchr(path, '/');
    const char *name = tare_value_text(request.query, "name", slash ? slash + 1 : path);
    struct tare_value *named = request.query ? tare_value_copy(request.query) : tare_value_new();

    if (reply)
        *reply = NULL;
    request.query = named;
    enum tare_status status = tare_value_set_text(named, "name", name) == TARE_OK
                                  ? send_file(client, request, path, reply)
                                  : tare__fail_memory(client);
    tare_value_free(named);
    return status;
}

static struct tare__request import_request(const struct tare_value *options)
{
    return (struct tare__request){
        .method = "POST", .path = "/v1/imports", .query = options, .patience_ms = READING_MS};
}

enum tare_status tare_import_fd(struct tare_client *client, int fd,
                                const struct tare_value *options, struct tare_value **report)
{
    return send_fd(client, import_request(options), fd, report);
}

enum tare_status tare_import_file(struct tare_client *client, const char *path,
                                  const struct tare_value *options, struct tare_value **report)
{
    return send_named(client, import_request(options), path, report);
}

enum tare_status tare_run_upload(struct tare_client *client, const char *unit, const char *image,
                                 const struct tare_value *job, struct tare_value **run)
{
    struct tare__request request = {
        .method = "POST", .path = "/v1/units/{unit}/uploads", .names = {unit}, .query = job};
    return send_named(client, request, image, run);
}

enum tare_status tare_lab_apply(struct tare_client *client, const char *path,
                                const struct tare_value *options, struct tare_value **report)
{
    struct tare__request request = {
        .method = "PUT", .path = "/v1/lab", .query = options, .patience_ms = READING_MS};
    return send_file(client, request, path, report);
}
