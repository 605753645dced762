#include "spawn_group.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "status.h"

/* PR_SET_PDEATHSIG would reach the shell alone, and not what it starts. */
#define GUARD "trap '' HUP INT TERM; read -r _; kill -s KILL 0"

/* Not uv_spawn: it has no process groups short of a session, and its fork stalls the loop. */
static int spawn_shell(const char *command, char *const *environment, const int stdio[3],
                       pid_t group, pid_t *pid)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (int fd = 0; fd < 3 && !error; fd++)
        error = stdio[fd] < 0
                    ? posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0)
                    : posix_spawn_file_actions_adddup2(&actions, stdio[fd], fd);
    /* Another thread may be in libserialport, which opens without O_CLOEXEC. */
    if (!error)
        error = posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    char *arguments[] = {"sh", "-c", (char *)command, NULL};
    if (!error)
        error = posix_spawn(pid, "/bin/sh", &actions, &attributes, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static size_t count_strings(char *const *strings)
{
    size_t count = 0;
    while (strings[count])
        count++;
    return count;
}

static bool is_inherited(const char *variable, char *const *settings)
{
    static const char *const ours[] = {"NOTIFY_SOCKET=", "WATCHDOG_", "TARE_TOKEN="};
    for (size_t i = 0; i < TARE_COUNT(ours); i++)
        if (strncmp(variable, ours[i], strlen(ours[i])) == 0)
            return false;
    for (; *settings; settings++)
        if (strncmp(variable, *settings, strcspn(*settings, "=") + 1) == 0)
            return false;
    return true;
}

static int spawn_command(const char *command, char *const *settings, const int stdio[3],
                         struct tare_group *group)
{
    size_t count = count_strings(settings);
    char **environment = calloc(count + count_strings(environ) + 1, sizeof(*environment));
    if (!environment)
        return ENOMEM;
    memcpy(environment, settings, count * sizeof(*environment));
    for (char **variable = environ; *variable; variable++)
        if (is_inherited(*variable, settings))
            environment[count++] = *variable;
    int error = spawn_shell(command, environment, stdio, group->guard, &group->shell);
    free(environment);
    return error;
}

static int open_pipe(int *reader, int *writer)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    *reader = ends[0];
    *writer = ends[1];
    return 0;
}

static void close_all(const int *fds, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fds[i] >= 0)
            close(fds[i]);
}

int tare_group_spawn(const char *command, char *const *settings, bool input,
                     struct tare_group *group)
{
    *group = (struct tare_group){.guard_pipe = -1, .stdio = {-1, -1, -1}};
    int guards[3] = {-1, -1, -1}, shells[3] = {-1, -1, -1};
    int error = open_pipe(&guards[STDIN_FILENO], &group->guard_pipe);
    if (!error && input)
        error = open_pipe(&shells[STDIN_FILENO], &group->stdio[STDIN_FILENO]);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && !error; fd++)
        error = open_pipe(&group->stdio[fd], &shells[fd]);
    /* The guard comes first, so that the command is never without one. */
    if (!error)
        error = spawn_shell(GUARD, (char *[]){NULL}, guards, 0, &group->guard);
    if (!error)
        error = spawn_command(command, settings, shells, group);
    close_all(guards, 3);
    close_all(shells, 3);
    if (error) {
        close_all(group->stdio, 3);
        close_all(&group->guard_pipe, 1);
    }
    return error;
}
