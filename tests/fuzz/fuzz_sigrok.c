/* A mutated archive hardly ever passes its checksums, so the input is packed into one here: its
 * parts, between form feeds, are the metadata and the chunks. A few bytes are then damaged. */
#include <string.h>
#include <zip.h>

#include "support.h"

#define ARCHIVE_MAX 65536
#define CHUNKS_MAX 12

static void add(zip_t *zip, const char *name, const void *bytes, size_t size)
{
    zip_source_t *source = zip_source_buffer(zip, bytes, size, 0);
    REQUIRE(source);
    zip_int64_t index = zip_file_add(zip, name, source, 0);
    REQUIRE(index >= 0);
    zip_set_file_compression(zip, (zip_uint64_t)index, size % 4 ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 1);
    zip_file_set_mtime(zip, (zip_uint64_t)index, 1700000000, 0);
}

static void add_parts(zip_t *zip, const uint8_t *data, size_t size)
{
    const bool unnumbered = size % 7 == 0; /* As version 1 names its only chunk. */
    const uint8_t *end = data + size;
    add(zip, "version", unnumbered ? "1" : "2", 1);
    for (int part = 0; part <= CHUNKS_MAX && data < end; part++) {
        const uint8_t *stop = memchr(data, '\f', (size_t)(end - data));
        char numbered[24];
        snprintf(numbered, sizeof numbered, "logic-1-%d", part);
        add(zip,
            !part                     ? "metadata"
            : part == 1 && unnumbered ? "logic-1"
                                      : numbered,
            data, (size_t)((stop ? stop : end) - data));
        data = stop ? stop + 1 : end;
    }
}

static size_t pack(const uint8_t *data, size_t size, uint8_t *archive)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    REQUIRE(memory);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    REQUIRE(zip);
    zip_source_keep(memory);
    add_parts(zip, data, size);
    REQUIRE(zip_close(zip) == 0 && zip_source_open(memory) == 0);
    zip_int64_t length = zip_source_read(memory, archive, ARCHIVE_MAX);
    REQUIRE(length > 0);
    zip_source_close(memory);
    zip_source_free(memory);
    return (size_t)length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t archive[ARCHIVE_MAX];
    size_t length = pack(data, size, archive);
    /* An input that ends in pairs of place and value, then '!', says where. */
    for (size_t at = size; at >= 4 && data[at - 1] == '!'; at -= 4)
        archive[(data[at - 4] * 256u + data[at - 3]) % length] = data[at - 2];
    fuzz_import(archive, length, size);
    return 0;
}
