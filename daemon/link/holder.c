#include "ports.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "text.h"

bool tare_read_line(const char *path, char *line, size_t size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = fgets(line, (int)size, file);
    fclose(file);
    if (found)
        line[strcspn(line, "\n")] = '\0';
    return found;
}

/* Each search returns a pid, or 0. */
static long search_locks(const char *device)
{
    struct stat node;
    FILE *locks = stat(device, &node) == 0 ? fopen("/proc/locks", "re") : NULL;
    if (!locks)
        return 0;
    char wanted[64], line[256];
    snprintf(wanted, sizeof(wanted), " %02x:%02x:%lu ", major(node.st_dev), minor(node.st_dev),
             (unsigned long)node.st_ino);
    long pid = 0;
    /* "1: FLOCK  ADVISORY  WRITE 412 00:05:97 0 EOF"; a waiter's line has an arrow. */
    while (pid <= 0 && fgets(line, sizeof(line), locks)) {
        char *file = strstr(line, wanted);
        if (!file || strstr(line, "->"))
            continue;
        *file = '\0';
        const char *word = strrchr(line, ' ');
        pid = word ? strtol(word, NULL, 10) : 0;
    }
    fclose(locks);
    return pid > 0 ? pid : 0;
}

/* minicom and ser2net lock this way. Such a file outlives a process that is killed. */
static long search_uucp(const char *device)
{
    char path[PATH_MAX], line[32];
    snprintf(path, sizeof(path), "/run/lock/LCK..%s", basename(device));
    long pid = tare_read_line(path, line, sizeof(line)) ? strtol(line, NULL, 10) : 0;
    return pid > 0 && pid <= INT_MAX && (kill((pid_t)pid, 0) == 0 || errno == EPERM) ? pid : 0;
}

static bool has_open(long pid, const char *device)
{
    char path[64], target[PATH_MAX];
    snprintf(path, sizeof(path), "/proc/%ld/fd", pid);
    DIR *descriptors = opendir(path);
    if (!descriptors)
        return false;
    bool found = false;
    /* By name: stat() through another process's descriptor can hang on a dead mount. */
    for (struct dirent *entry; !found && (entry = readdir(descriptors));) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): dirfd() cannot fail. */
        ssize_t length = readlinkat(dirfd(descriptors), entry->d_name, target, sizeof(target));
        found = length == (ssize_t)strlen(device) && memcmp(target, device, length) == 0;
    }
    closedir(descriptors);
    return found;
}

static long search_descriptors(const char *device)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return 0;
    long found = 0;
    for (struct dirent *entry; !found && (entry = readdir(processes));) {
        long pid = strtol(entry->d_name, NULL, 10);
        if (pid > 0 && pid != getpid() && has_open(pid, device))
            found = pid;
    }
    closedir(processes);
    return found;
}

bool tare_is_pty(const char *device)
{
    return strncmp(device, "/dev/pts/", strlen("/dev/pts/")) == 0;
}

bool tare_holder_find(const char *path, char who[TARE_HOLDER_SIZE])
{
    char device[PATH_MAX];
    if (!realpath(path, device))
        return false;
    long pid = search_locks(device);
    if (!pid)
        pid = search_uucp(device);
    /* The process that made a pty keeps both ends open, so that does not mean it is in use. */
    if (!pid && !tare_is_pty(device))
        pid = search_descriptors(device);
    if (!pid)
        return false;

    char comm[64], name[32], clean[sizeof(name)];
    snprintf(comm, sizeof(comm), "/proc/%ld/comm", pid);
    TARE_TEXT_SET(clean, tare_read_line(comm, name, sizeof(name)) ? name : "a process");
    snprintf(who, TARE_HOLDER_SIZE, "%s (pid %ld)", clean, pid);
    return true;
}
