#include "holder.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "text.h"

static void name_process(long pid, char *who, size_t size)
{
    char path[64], name[32] = "a process", clean[sizeof(name)];
    snprintf(path, sizeof(path), "/proc/%ld/comm", pid);
    FILE *file = fopen(path, "re");
    if (file) {
        if (fgets(name, sizeof(name), file))
            name[strcspn(name, "\n")] = '\0';
        fclose(file);
    }
    TARE_TEXT_SET(clean, name);
    snprintf(who, size, "%s (pid %ld)", clean, pid);
}

bool tare_holder_locking(const char *path, char *who, size_t size)
{
    struct stat device;
    FILE *locks = stat(path, &device) == 0 ? fopen("/proc/locks", "re") : NULL;
    if (!locks)
        return false;
    char wanted[64], line[256];
    snprintf(wanted, sizeof(wanted), " %02x:%02x:%lu ", major(device.st_dev), minor(device.st_dev),
             (unsigned long)device.st_ino);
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
    if (pid > 0)
        name_process(pid, who, size);
    return pid > 0;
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
        ssize_t length = readlinkat(dirfd(descriptors), entry->d_name, target, sizeof(target));
        found = length == (ssize_t)strlen(device) && memcmp(target, device, length) == 0;
    }
    closedir(descriptors);
    return found;
}

bool tare_holder_opening(const char *path, char *who, size_t size)
{
    char device[PATH_MAX];
    DIR *processes = realpath(path, device) ? opendir("/proc") : NULL;
    if (!processes)
        return false;
    bool found = false;
    for (struct dirent *entry; !found && (entry = readdir(processes));) {
        long pid = strtol(entry->d_name, NULL, 10);
        found = pid > 0 && pid != getpid() && has_open(pid, device);
        if (found)
            name_process(pid, who, size);
    }
    closedir(processes);
    return found;
}
