#include "archive.h"

#include <endian.h>

/* libzip keeps an archive's whole directory in memory. A session at its limit has 8,192 members. */
#define DIRECTORY_BYTES_MAX (16 << 20)
#define MEMBERS_MAX 200000

/* Of the bytes that are read to open an archive. Only one with ZIP64's closing record can have
 * more than 65,535 members, and libzip makes room for as many as that states. */
static bool is_too_large(struct tare_archive *archive, const char *bytes, size_t count)
{
    const size_t members_at = 32;
    const char *record = memmem(bytes, count, "PK\6\6", 4);
    uint64_t members = 0;
    if (record && members_at + sizeof members <= (size_t)(bytes + count - record))
        memcpy(&members, record + members_at, sizeof members);
    archive->directory_bytes += count;
    /* The four bytes occur in packed data too, but then no member count that fits the file. */
    return archive->directory_bytes > DIRECTORY_BYTES_MAX ||
           (le64toh(members) > MEMBERS_MAX && le64toh(members) < archive->source->size);
}

static zip_int64_t read_source(struct tare_archive *archive, void *to, zip_uint64_t count)
{
    const struct tare_source *source = archive->source;
    struct tare_error err = {0};
    if (count > source->size - archive->offset)
        count = source->size - archive->offset;
    enum tare_status status =
        count ? source->read_at(source->context, archive->offset, to, (size_t)count, &err)
              : TARE_OK;
    if (status == TARE_OK && !archive->is_open && is_too_large(archive, to, (size_t)count))
        status = tare_fail(&err, TARE_ERR_TOO_LARGE,
                           "the ZIP archive has more than %d members, or %d MiB of their names",
                           MEMBERS_MAX, DIRECTORY_BYTES_MAX >> 20);
    if (status != TARE_OK) {
        tare_parser_fail(archive->parser, status, "%s", err.text);
        zip_error_set(&archive->error, ZIP_ER_READ, 0);
        return -1;
    }
    archive->offset += count;
    return (zip_int64_t)count;
}

static zip_int64_t seek_source(struct tare_archive *archive, void *data, zip_uint64_t length)
{
    zip_int64_t offset = zip_source_seek_compute_offset(archive->offset, archive->source->size,
                                                        data, length, &archive->error);
    if (offset < 0)
        return -1;
    archive->offset = (uint64_t)offset;
    return 0;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t length, zip_source_cmd_t command)
{
    struct tare_archive *archive = context;
    zip_stat_t *stat = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_OPEN:
        archive->offset = 0;
        return 0;
    case ZIP_SOURCE_READ:
        return read_source(archive, data, length);
    case ZIP_SOURCE_SEEK:
        return seek_source(archive, data, length);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)archive->offset;
    case ZIP_SOURCE_STAT:
        stat->size = archive->source->size;
        stat->valid |= ZIP_STAT_SIZE;
        return sizeof *stat;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&archive->error, data, length);
    default: /* To close, and to free. */
        return 0;
    }
}

zip_t *tare_archive_open(struct tare_archive *archive)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_function_create(serve, archive, &error);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!zip) {
        tare_parser_fail(archive->parser, TARE_ERR_INVALID,
                         "the ZIP archive is cut short or damaged (%s)",
                         zip_error_strerror(&error));
        zip_source_free(source);
    }
    archive->is_open = true;
    zip_error_fini(&error);
    return zip;
}
