#include "own_daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gen_files.h"
#include "places.h"
#include "terminal.h"

#define UNIX "unix:"
#define IDLE_EXIT_S "600"
#define POLL_US 5000
#define HELD_POLLS 2000

pid_t cli_daemon_process(const struct cli_call *call)
{
    const char *url = tare_client_url(call->client);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct ucred peer = {0};

    if (strncmp(url, UNIX, strlen(UNIX)) == 0)
        TARE_TEXT_SET(address.sun_path, url + strlen(UNIX));
    const int file = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (file < 0)
        return 0;
    if (connect(file, (struct sockaddr *)&address, sizeof address) == 0)
        getsockopt(file, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    const int cause = errno;
    close(file);
    errno = cause;
    return peer.pid;
}

static bool is_absent(const struct cli_call *call)
{
    errno = 0;
    return !cli_daemon_process(call) && (errno == ENOENT || errno == ECONNREFUSED);
}

/* In a session of its own, and with none of our files, so that no pipe or terminal waits for it. */
static int spawn(const char *program, const char *folder, const char *log, pid_t *process)
{
    const char *words[] = {program, "--state", folder, "--idle-exit", IDLE_EXIT_S, NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;

    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawn_file_actions_addchdir_np(&files, folder);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const int cause = posix_spawn(process, program, &files, &attributes, (char **)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

static bool is_held(const char *folder)
{
    const int lock = open(folder, O_RDONLY | O_CLOEXEC);
    const bool held = flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

    close(lock);
    return held;
}

/* Ours gets no deadline: a migration can take long, and a daemon that cannot start exits. */
static bool start(struct cli_call *call, const char *program, const char *log)
{
    const char *folder = dirname(cli_copy(log));
    struct tare_error err;
    pid_t process;

    /* Another may be starting or leaving. */
    for (int polls = 0; polls < HELD_POLLS && is_absent(call) && is_held(folder); polls++)
        usleep(POLL_US);
    if (!is_absent(call))
        return true;
    const int cause = spawn(program, folder, log, &process);
    if (cause)
        return cli_fail(CLI_NO_DAEMON, "cannot start %s: %s", program, strerror(cause));
    while (is_absent(call)) {
        if (waitpid(process, NULL, WNOHANG) != 0) {
            const char *said = gen_read(log, &err);
            return cli_fail(CLI_NO_DAEMON, "tared did not start: %s", said ? said : err.text);
        }
        if (cli_interrupted())
            return cli_fail(CLI_FAILED, "interrupted while tared was starting");
        usleep(POLL_US);
    }
    cli_note("Started tared in %s. It leaves when idle, or on \"tare stop\".", folder);
    return true;
}

/* A machine's service may be restarting, and a daemon of the user's would then hide it. */
static bool is_the_machines(const char *url, const char *own_url)
{
    return strcmp(url, own_url) != 0 && access(dirname(cli_copy(url + strlen(UNIX))), F_OK) == 0;
}

bool cli_ensure_daemon(struct cli_call *call)
{
    const char *named = getenv("TARE_URL"), *log = cli_state_path("tared.log");

    if (cli_flag(call, "url") || (named && *named) || !log || !is_absent(call))
        return true;
    const char *url = cli_format(UNIX "%s", cli_state_path("tared.sock"));
    const char *program = cli_installed("bin/tared");
    if (is_the_machines(tare_client_url(call->client), url) || access(program, X_OK) != 0)
        return true;
    if (!cli_check(call, tare_client_set_url(call->client, url)))
        return false;
    /* Of commands that come at once, one starts it. */
    const int turn = cli_make_folders(log, 0700)
                         ? open(cli_state_path("start.lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0600)
                         : -1;
    const bool good = turn >= 0 && flock(turn, LOCK_EX) == 0
                          ? start(call, program, log)
                          : cli_fail(CLI_NO_DAEMON, "cannot start tared in %s: %s",
                                     cli_state_path(""), strerror(errno));
    if (turn >= 0)
        close(turn);
    return good;
}
