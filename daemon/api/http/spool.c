#include "spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum tare_status tare_spool_open(struct tare_spool *spool, const char *folder, uint64_t expected,
                                 struct tare_error *err)
{
    *spool = (struct tare_spool){
        .folder = folder, .file = -1, .buffer = malloc(TARE_SPOOL_BUFFER_BYTES)};
    sha256_init(&spool->hash);
    struct statvfs disk;
    if (expected > TARE_SPOOL_BUFFER_BYTES && statvfs(folder, &disk) == 0 && disk.f_blocks &&
        expected / disk.f_frsize > disk.f_bavail)
        return tare_fail_errno(err, ENOSPC, "cannot hold an upload of %llu bytes",
                               (unsigned long long)expected);
    return spool->buffer ? TARE_OK : tare_fail_memory(err);
}

size_t tare_spool_take(struct tare_spool *spool, const char *bytes, size_t count)
{
    const size_t room = TARE_SPOOL_BUFFER_BYTES - spool->buffered;
    const size_t taken = count < room ? count : room;
    memcpy(spool->buffer + spool->buffered, bytes, taken);
    spool->buffered += taken;
    return taken;
}

uint64_t tare_spool_size(const struct tare_spool *spool)
{
    return spool->size + spool->buffered;
}

struct sha256_ctx tare_spool_hash(const struct tare_spool *spool)
{
    struct sha256_ctx hash = spool->hash;
    sha256_update(&hash, spool->buffered, (const uint8_t *)spool->buffer);
    return hash;
}

static int create_unlinked(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/upload-XXXXXX", folder);
    const int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

static bool write_all(int file, const char *bytes, size_t count)
{
    for (size_t written = 0; written < count;) {
        const ssize_t more = write(file, bytes + written, count - written);
        if (more < 0 && errno != EINTR)
            return false;
        written += more > 0 ? (size_t)more : 0;
    }
    return true;
}

enum tare_status tare_spool_flush(struct tare_spool *spool, struct tare_error *err)
{
    if ((spool->file < 0 && (spool->file = create_unlinked(spool->folder)) < 0) ||
        !write_all(spool->file, spool->buffer, spool->buffered))
        return tare_fail_errno(err, errno, "cannot hold the upload");
    spool->hash = tare_spool_hash(spool);
    spool->size += spool->buffered;
    spool->buffered = 0;
    return TARE_OK;
}

enum tare_status tare_spool_read(const struct tare_spool *spool, uint64_t offset, void *to,
                                 size_t count, struct tare_error *err)
{
    char *at = to;
    while (count && offset < spool->size) {
        const ssize_t got = pread(spool->file, at, count, (off_t)offset);
        if (got <= 0)
            return tare_fail_errno(err, got ? errno : EIO, "cannot read the upload back");
        at += got;
        offset += (uint64_t)got;
        count -= (size_t)got;
    }
    if (count)
        memcpy(at, spool->buffer + (offset - spool->size), count);
    return TARE_OK;
}

char *tare_spool_load(const struct tare_spool *spool, struct tare_error *err)
{
    const size_t size = (size_t)tare_spool_size(spool);
    char *bytes = malloc(size + 1);
    if ((bytes ? tare_spool_read(spool, 0, bytes, size, err) : tare_fail_memory(err)) == TARE_OK)
        return bytes;
    free(bytes);
    return NULL;
}

enum tare_status tare_spool_save(const struct tare_spool *spool, int file, struct tare_error *err)
{
    bool good = true;
    for (off_t offset = 0; good && (uint64_t)offset < spool->size;)
        good = sendfile(file, spool->file, &offset, spool->size - (uint64_t)offset) > 0;
    if (good && write_all(file, spool->buffer, spool->buffered) && fsync(file) == 0)
        return TARE_OK;
    return tare_fail_errno(err, errno, "cannot keep the upload");
}

void tare_spool_release(struct tare_spool *spool, uint64_t offset)
{
    if (spool->file >= 0) /* Where there are no holes, the space comes back at the close. */
        fallocate(spool->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, (off_t)offset);
}

void tare_spool_close(struct tare_spool *spool)
{
    if (spool->file >= 0)
        close(spool->file);
    free(spool->buffer);
    *spool = (struct tare_spool){.file = -1};
}

static void on_abandoned(uv_fs_t *closing)
{
    uv_fs_req_cleanup(closing);
    free(closing);
}

void tare_spool_abandon(struct tare_spool *spool, uv_loop_t *loop)
{
    uv_fs_t *closing = spool->file >= 0 ? malloc(sizeof *closing) : NULL;
    if (closing) {
        uv_fs_close(loop, closing, spool->file, on_abandoned);
        spool->file = -1;
    }
    tare_spool_close(spool);
}
