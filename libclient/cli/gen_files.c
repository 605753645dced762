#include "gen_files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINKS_MAX 40
#define LOCK_WAIT_MS 30000
#define LOCK_STEP_MS 10

static bool fail_errno(const char *verb, const char *path)
{
    return cli_fail(CLI_FAILED, "cannot %s %s: %s", verb, path, strerror(errno));
}

static const char *read_bytes(const char *path, size_t *size, struct tare_error *err)
{
    FILE *file = fopen(path, "rbe");
    char *bytes = cli_need(malloc(GEN_READ_MAX + 1));
    bool good = false;

    *size = file ? fread(bytes, 1, GEN_READ_MAX + 1, file) : 0;
    if (!file || ferror(file))
        tare_fail(err, errno == ENOENT ? CLI_NOT_FOUND : CLI_FAILED, "cannot read %s: %s", path,
                  strerror(errno));
    else if (*size > GEN_READ_MAX)
        tare_fail(err, CLI_FAILED, "%s is over %d MiB", path, GEN_READ_MIB_MAX);
    else
        good = true;
    if (file)
        fclose(file);
    bytes = cli_keep(realloc(bytes, *size + 1));
    return good ? bytes : NULL;
}

const char *gen_read(const char *path, struct tare_error *err)
{
    size_t size;
    const char *bytes = read_bytes(path, &size, err);
    const char *text = bytes ? cli_keep(tare_text_decode(bytes, &size)) : NULL;

    if (!text || strlen(text) == size)
        return text;
    tare_fail(err, CLI_FAILED, "%s holds zero bytes: it is damaged, or not saved as UTF-8", path);
    return NULL;
}

bool gen_read_lock(const char *path, struct tare_lock *lock, struct tare_error *err)
{
    const char *text = gen_read(path, err);
    const bool good = text && tare_lock_parse(text, lock, err);

    if (text && !good)
        tare_error_prefix(err, "the lock file %s", path);
    return good;
}

bool cli_make_folders(const char *path, mode_t mode)
{
    char *copy = cli_copy(path);
    int cause = 0;

    for (char *slash = copy; !cause && *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(copy, F_OK) != 0 && mkdir(copy, mode) != 0 && errno != EEXIST)
            cause = errno;
    }
    errno = cause;
    return !cause;
}

/* As realpath(), but any part may be missing, also what a link points to. */
static const char *resolve_within(const char *path, int *links_left)
{
    char link[PATH_MAX];

    if (realpath(path, link))
        return cli_copy(link);
    if (strcmp(path, ".") == 0)
        return path;
    const char *folder = resolve_within(dirname(cli_copy(path)), links_left);
    const char *name = basename(cli_copy(path));
    const char *real = strcmp(name, ".") == 0    ? folder
                       : strcmp(name, "..") == 0 ? dirname(cli_copy(folder))
                                                 : cli_format("%s/%s", folder, name);
    const int length = (int)readlink(real, link, sizeof link);

    if (length <= 0 || (*links_left)-- <= 0)
        return real;
    return resolve_within(*link == '/' ? cli_format("%.*s", length, link)
                                       : cli_format("%s/%.*s", folder, length, link),
                          links_left);
}

static const char *resolve(const char *path)
{
    int links_left = LINKS_MAX;

    return resolve_within(path, &links_left);
}

bool gen_same_file(const char *a, const char *b)
{
    return strcmp(resolve(a), resolve(b)) == 0;
}

/* The folder is what is locked, as a rename leaves a file's lock behind. */
int gen_lock_folder(const char *path)
{
    const char *real = resolve(path);

    const int fd = cli_make_folders(real, 0777)
                       ? open(dirname(cli_copy(real)), O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                       : -1;
    if (fd < 0)
        fail_errno("write", path);
    for (int ms = 0; fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         ms += LOCK_STEP_MS) {
        if (ms >= LOCK_WAIT_MS) {
            close(fd);
            cli_fail(CLI_FAILED, "another program holds the folder of %s", path);
            return -1;
        }
        usleep(LOCK_STEP_MS * 1000);
    }
    return fd;
}

static bool has_text(const char *path, const char *text, size_t size)
{
    struct tare_error ignored;
    size_t old_size;
    const char *old = read_bytes(path, &old_size, &ignored);

    return old && old_size == size && memcmp(old, text, size) == 0;
}

/* Leaves the cause of a failure in errno. */
static bool write_and_close(int fd, const char *text, size_t size)
{
    ssize_t done = 0;

    for (; size && (done = write(fd, text, size)) > 0; size -= (size_t)done)
        text += done;
    const bool good = !size && (fsync(fd) == 0 || errno == EINVAL);
    const int cause = errno;

    if (close(fd) != 0)
        return false;
    errno = cause;
    return good;
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);

    umask(mask);
    return 0666 & ~mask;
}

bool gen_batch_stage(struct gen_batch *batch, const char *path, const char *text, size_t size)
{
    batch->files = cli_need(reallocarray(batch->files, batch->count + 1, sizeof *batch->files));
    struct gen_file *file = &batch->files[batch->count++];
    struct stat old;

    *file = (struct gen_file){.path = path, .target = resolve(path)};
    if (path[strlen(path) - 1] == '/')
        return cli_fail(CLI_USAGE, "%s names a folder, not a file", path);
    /* A pipe behind /dev/fd has no name but the one given. */
    const bool exists = stat(file->target, &old) == 0 || stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return fail_errno("write", path);
    file->changed = !exists || !S_ISREG(old.st_mode) || !has_text(file->target, text, size);
    if (!file->changed)
        return true;
    if (exists && !S_ISREG(old.st_mode)) { /* A device or a pipe must not be renamed over. */
        const int fd = open(path, O_WRONLY | O_CLOEXEC);

        return (fd >= 0 && write_and_close(fd, text, size)) || fail_errno("write", path);
    }
    if (exists ? access(file->target, W_OK) != 0 : !cli_make_folders(file->target, 0777))
        return fail_errno("write", path);

    char *temporary = cli_copy(cli_format("%s/.tare.XXXXXX", dirname(cli_copy(file->target))));
    const int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return fail_errno("write", path);
    file->temporary = temporary;
    fchmod(fd, exists ? old.st_mode & 0777 : new_file_mode());
    return write_and_close(fd, text, size) || fail_errno("write", path);
}

bool gen_batch_commit(struct gen_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct gen_file *file = &batch->files[i];

        if (file->temporary && rename(file->temporary, file->target) != 0)
            return fail_errno("replace", file->path);
        file->temporary = NULL;
    }
    return true;
}

void gen_batch_free(struct gen_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        if (batch->files[i].temporary)
            unlink(batch->files[i].temporary);
    free(batch->files);
}

static bool is_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           strcmp(path, "/dev/fd/1") == 0 || strcmp(path, "/proc/self/fd/1") == 0;
}

bool gen_batch_stage_output(struct gen_batch *batch, const char *path, struct tare_output *output)
{
    bool good = true;

    tare_output_flush(output);

    if (is_stdout(path))
        return !output->files->name ||
               cli_fail(CLI_USAGE, "this format writes a folder: name it with -o");
    if (!*path)
        return cli_fail(CLI_USAGE, "-o is empty");
    for (const struct tare_file *file = output->files; good && file; file = file->next) {
        const char *full = file->name ? cli_format("%s/%s", path, file->name) : path;

        good = gen_batch_stage(batch, full, file->text, file->size);
    }
    return good;
}

void gen_report(struct cli_call *call, const struct gen_batch *batch,
                const struct tare_output *output, struct tare_value *report)
{
    const bool to_stdout = is_stdout(cli_value(call, "output"));
    CLI_VALUE *files = cli_list();
    bool changed = to_stdout;

    for (size_t i = 0; i < batch->count; i++) {
        const struct gen_file *file = &batch->files[i];
        struct tare_value *item = cli_object();

        cli_must(tare_value_set_text(item, "path", file->path));
        cli_must(tare_value_set_flag(item, "changed", file->changed));
        cli_append_owned(files, NULL, item);
        changed |= file->changed;
        if (file->changed && !call->json)
            cli_note("wrote %s", file->path);
    }
    if (changed && output->notes) {
        cli_write(stderr, CLI_PLAIN, output->notes);
        fputc('\n', stderr);
    }
    cli_must(tare_value_set(report, "files", files));
    cli_must(tare_value_set_text(report, "text", to_stdout ? output->files->text : NULL));
    call->reply = report;
    if (call->json || !to_stdout)
        return;
    if (isatty(STDOUT_FILENO))
        cli_write(stdout, CLI_PLAIN, output->files->text);
    else /* The very bytes that a file would get, in any locale. */
        fwrite(output->files->text, 1, output->files->size, stdout);
    if (fflush(stdout) != 0)
        cli_fail(CLI_FAILED, "cannot write the output: %s", strerror(errno));
}
