#include "archive.h"

static zip_int64_t read_source(struct tare_archive *archive, void *to, zip_uint64_t count)
{
    const struct tare_source *source = archive->source;
    struct tare_error err = {0};
    if (count > source->size - archive->offset)
        count = source->size - archive->offset;
    enum tare_status status =
        count ? source->read_at(source->context, archive->offset, to, (size_t)count, &err)
              : TARE_OK;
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
    zip_error_fini(&error);
    return zip;
}
