/* An upload, held in an unlinked file so that memory stays flat and a crash leaves nothing. */
#ifndef TARE_SPOOL_H
#define TARE_SPOOL_H

#include <uv.h>

#include "digest.h"
#include "status.h"

#define TARE_SPOOL_BUFFER_BYTES ((size_t)1 << 20)

struct tare_spool {
    const char *folder;
    int file;      /* -1 while all of it fits in the buffer. */
    uint64_t size; /* In the file. */
    char *buffer;
    size_t buffered;        /* What follows that. */
    struct sha256_ctx hash; /* Of the file. */
};

/** Borrows the folder. Fails at once if `expected` bytes will not fit there; close it even so. */
enum tare_status tare_spool_open(struct tare_spool *spool, const char *folder, uint64_t expected,
                                 struct tare_error *err);
/** Takes what fits in the buffer, and returns how much that is. */
size_t tare_spool_take(struct tare_spool *spool, const char *bytes, size_t count);
uint64_t tare_spool_size(const struct tare_spool *spool);
/** The hash of all that it holds, for the caller to go on with. */
struct sha256_ctx tare_spool_hash(const struct tare_spool *spool);

/** Closes it without waiting for a large file to be freed. */
void tare_spool_abandon(struct tare_spool *spool, uv_loop_t *loop);

/* These block. */

/** Empties the buffer into the file. */
enum tare_status tare_spool_flush(struct tare_spool *spool, struct tare_error *err);
enum tare_status tare_spool_read(const struct tare_spool *spool, uint64_t offset, void *to,
                                 size_t count, struct tare_error *err);
/** All that it holds, to release with free(). NULL after a failure. */
char *tare_spool_load(const struct tare_spool *spool, struct tare_error *err);
/** Writes all that it holds to another file, and waits until that is on disk. */
enum tare_status tare_spool_save(const struct tare_spool *spool, int file, struct tare_error *err);
/** Gives the disk back what lies before `offset`, which must not be read again. */
void tare_spool_release(struct tare_spool *spool, uint64_t offset);
void tare_spool_close(struct tare_spool *spool);

#endif
