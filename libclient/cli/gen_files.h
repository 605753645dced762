/* The files of gen, check and conv: read whole, and replaced by rename, all or none. A call
 * that takes no `err` reports its own failure. */
#ifndef TARE_GEN_FILES_H
#define TARE_GEN_FILES_H

#include <sys/types.h>

#include "cli.h"
#include "format.h"
#include "lock.h"

/** Zeroed, it is an empty batch. */
struct gen_batch {
    size_t count;
    struct gen_file {
        const char *path;      /* As the user gave it. */
        const char *target;    /* With links resolved. */
        const char *temporary; /* NULL if there is nothing to rename. */
        bool changed;
    } *files;
};

/** Writes the text beside `path`, unless the file holds it already. Makes missing folders. */
bool gen_batch_stage(struct gen_batch *batch, const char *path, const char *text, size_t size);
bool gen_batch_commit(struct gen_batch *batch);
/** Removes what was staged and not committed. */
void gen_batch_free(struct gen_batch *batch);

/** Stages a generator's files at `path`, which is a folder for those that have names. With no
 *  path, or "-", there is nothing to stage: gen_report() prints the file. */
bool gen_batch_stage_output(struct gen_batch *batch, const char *path, struct tare_output *output);
/** Tells what was done. Adds it to `report` too, which becomes the call's reply. */
void gen_report(struct cli_call *call, const struct gen_batch *batch,
                const struct tare_output *output, struct tare_value *report);

#define GEN_READ_MIB_MAX 16
#define GEN_READ_MAX ((size_t)GEN_READ_MIB_MAX << 20)

/** A missing file fails with CLI_NOT_FOUND. */
const char *gen_read(const char *path, struct tare_error *err);
bool gen_read_lock(const char *path, struct tare_lock *lock, struct tare_error *err);
/** Makes the folders on the way to a file. False, with the cause in errno, if one cannot be made.
 */
bool cli_make_folders(const char *path, mode_t mode);
bool gen_same_file(const char *a, const char *b);
/** Waits until no other tare is changing a file beside `path`. Closing the result unlocks. */
int gen_lock_folder(const char *path);

#endif
