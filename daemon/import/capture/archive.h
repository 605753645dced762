/* libzip over a source. */
#ifndef TARE_ARCHIVE_H
#define TARE_ARCHIVE_H

#include <zip.h>

#include "parser.h"

/** Starts zeroed but for the first two fields, and stays in place while it is open. */
struct tare_archive {
    struct tare_parser *parser;
    const struct tare_source *source;
    bool is_open;
    uint64_t offset, directory_bytes;
    zip_error_t error;
};

/** For zip_discard(); NULL if it fails the pass. A failure of the source fails the pass too. */
zip_t *tare_archive_open(struct tare_archive *archive);

#endif
