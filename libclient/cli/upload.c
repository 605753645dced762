#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "figures.h"
#include "progress.h"
#include "terminal.h"

#define QUIET_MS 300 /* Most files are through before a bar could be read. */

struct meter {
    const char *name;
    int64_t started_ms;
    struct cli_progress progress;
};

static bool on_progress(void *context, uint64_t sent_bytes, uint64_t total_bytes)
{
    struct meter *meter = context;
    const size_t mark = cli_pool_mark();
    int64_t spent_ms = cli_now_ms() - meter->started_ms;
    double fraction = total_bytes ? (double)sent_bytes / (double)total_bytes : 1;
    const char *stage =
        cli_format("%s %s", fraction < 1 ? "sending" : "reading", cli_size((int64_t)total_bytes));
    struct cli_bar bar = {meter->name, stage, fraction, NAN};

    if (fraction > 0 && fraction < 1)
        bar.left_s = (double)spent_ms / 1000 * (1 - fraction) / fraction;
    if (spent_ms > QUIET_MS)
        cli_progress_draw(&meter->progress, &bar, 1);
    cli_pool_release(mark);
    return !cli_interrupted();
}

static bool copy_all(int from, int to)
{
    char bytes[1 << 16];
    ssize_t count;

    while ((count = read(from, bytes, sizeof(bytes))) > 0)
        for (ssize_t done = 0, more; done < count; done += more)
            if ((more = write(to, bytes + done, (size_t)(count - done))) < 0)
                return false;
    return count == 0;
}

/* A pipe may pause for longer than a daemon waits for a client, so it is read to its end first. */
static int spool(int from)
{
    const char *folder = getenv("TMPDIR");
    char *name = cli_copy(cli_format("%s/tare-XXXXXX", folder && *folder ? folder : "/var/tmp"));
    int to = mkostemp(name, O_CLOEXEC);
    bool copied = to >= 0 && unlink(name) == 0 && copy_all(from, to);
    int error = errno;

    if (!copied && to >= 0)
        close(to);
    errno = error;
    return copied ? to : -1;
}

/* A device is refused unopened: opening a serial port resets the board on it. */
static bool open_input(const char *path, int *fd)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct stat file;

    if ((is_stdin ? fstat(STDIN_FILENO, &file) : stat(path, &file)) != 0)
        return cli_fail(errno == ENOENT ? CLI_NOT_FOUND : CLI_FAILED, "cannot read %s: %s", path,
                        strerror(errno));
    if (!is_stdin && !S_ISREG(file.st_mode) && !S_ISFIFO(file.st_mode))
        return cli_fail(CLI_USAGE, "%s is a %s, not a file", path,
                        S_ISDIR(file.st_mode) ? "folder" : "device");
    int opened = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    *fd = opened >= 0 && !S_ISREG(file.st_mode) ? spool(opened) : opened;
    const bool good = *fd >= 0 || cli_fail(CLI_FAILED, "cannot read %s: %s", path, strerror(errno));
    if (opened >= 0 && opened != *fd)
        close(opened);
    return good;
}

static bool explain(struct cli_call *call, const char *path, enum tare_status status)
{
    const struct tare_value *problem = tare_client_problem(call->client);

    if (!problem || status == TARE_ERR_REFUSED)
        return cli_check(call, status);
    /* A file that cannot be read is a failure; only a missing or wrong option is a wrong call. */
    bool unreadable = cli_int(problem, "status") == 422 && !tare_value_get(problem, "needs");
    return cli_fail(unreadable ? CLI_FAILED : cli_exit_for(status), "%s: %s", path,
                    tare_client_error(call->client));
}

bool cli_upload(struct cli_call *call, const char *path, const struct tare_value *options,
                struct tare_value **report)
{
    const char *slash = strrchr(path, '/');
    struct meter meter = {.name = slash ? slash + 1 : strcmp(path, "-") == 0 ? "stdin" : path};
    int fd = -1;

    *report = NULL;
    if (!open_input(path, &fd))
        return false;
    CLI_VALUE *named = tare_value_copy(options);
    cli_must(tare_value_set_text(named, "name", meter.name));
    meter.started_ms = cli_now_ms();
    tare_client_set_monitor(call->client, on_progress, &meter);
    enum tare_status status = tare_import_fd(call->client, fd, named, report);
    tare_client_set_monitor(call->client, cli_go_on, NULL);
    cli_progress_clear(&meter.progress);
    close(fd);
    return status == TARE_OK || explain(call, path, status);
}
