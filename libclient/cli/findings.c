#include "findings.h"

#include <errno.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

void cli_find(struct tare_value *findings, const char *subject, enum cli_result result,
              const char *finding, const char *advice)
{
    static const char *const names[] = {"ok", "warning", "problem"};
    struct tare_value *item = cli_object();

    cli_must(tare_value_set_text(item, "subject", subject));
    cli_must(tare_value_set_text(item, "result", names[result]));
    cli_must(tare_value_set_text(item, "finding", finding));
    cli_must(tare_value_set_text(item, "advice", advice));
    cli_append_owned(findings, NULL, item);
}

static const char *advise_group(const char *who, const struct stat *file)
{
    const struct group *group = getgrgid(file->st_gid);
    if (!group || file->st_gid == 0 || !(file->st_mode & S_IWGRP))
        return cli_format(
            "its mode is %03o: give a group that %s in the right to read and write it",
            (unsigned)(file->st_mode & 0777), who);
    return cli_format("join its group with \"sudo usermod -aG %s $USER\", then log in again",
                      group->gr_name);
}

void cli_examine_socket(struct tare_value *findings, const char *path)
{
    struct stat file;
    const char *finding, *advice;

    int error = stat(path, &file) == 0 ? 0 : errno;
    if (error == EACCES) {
        finding = cli_format("you have no permission to enter the folder of %s", path);
        advice = "join the daemon's group (for the packaged service: \"sudo usermod -aG "
                 "tare $USER\"), then log in again";
    } else if (error) {
        finding = cli_format("no daemon is running: there is no socket at %s", path);
        advice = "start your own with \"tared\", or the system's with \"sudo systemctl "
                 "start tared\". One that was started with --state DIR takes --url "
                 "unix:DIR/tared.sock, or the same in TARE_URL";
    } else if (!S_ISSOCK(file.st_mode)) {
        finding = cli_format("%s is not a socket", path);
        advice = "the socket is tared.sock, in the daemon's state folder";
    } else if (access(path, W_OK) != 0) {
        finding = cli_format("you have no permission to use %s", path);
        advice = advise_group("you are", &file);
    } else {
        finding = cli_format("nothing listens at %s: the daemon was killed, or has crashed", path);
        advice = "start it again, which loses nothing; \"journalctl -u tared\" has the "
                 "service's last words";
    }
    cli_find(findings, "daemon", CLI_PROBLEM, finding, advice);
}

/* The process that has a lock on a file, as the kernel lists them; 0 if none. */
static long lock_holder(const struct stat *file)
{
    FILE *locks = fopen("/proc/locks", "re");
    char line[256], id[64];
    long pid = 0;

    snprintf(id, sizeof(id), " %02x:%02x:%lu ", major(file->st_dev), minor(file->st_dev),
             (unsigned long)file->st_ino);
    while (locks && pid == 0 && fgets(line, sizeof(line), locks)) {
        char *end = strstr(line, id);
        const char *start = end ? memrchr(line, ' ', (size_t)(end - line)) : NULL;
        pid = start ? strtol(start, NULL, 10) : 0;
    }
    if (locks)
        fclose(locks);
    return pid;
}

static const char *describe_holder(const char *path, long pid)
{
    char name[64] = "";
    FILE *file = fopen(cli_format("/proc/%ld/comm", pid), "re");
    bool named = file && fgets(name, sizeof(name), file);

    if (file)
        fclose(file);
    name[strcspn(name, "\n")] = '\0';
    return cli_format("%s is busy: %s (pid %ld) holds it", path, named ? name : "a process", pid);
}

bool cli_examine_port(struct tare_value *findings, const char *unit, const char *path,
                      const char *socket_path)
{
    struct stat port, socket;
    /* Our rights say something about the daemon's only if it runs as the same user. */
    bool same_user = stat(socket_path, &socket) == 0 && socket.st_uid == geteuid();
    const char *finding, *advice;

    if (stat(path, &port) != 0) {
        finding = cli_format("its port %s is missing: %s", path, strerror(errno));
        advice = "plug the board in; \"tare ports\" shows where it is now, and a usb: "
                 "link follows it when the number changes";
    } else if (!S_ISCHR(port.st_mode)) {
        finding = cli_format("%s is not a serial port", path);
        advice = cli_format("\"tare ports\" lists them, and \"tare unit set %s --link\" takes one",
                            unit);
    } else if (same_user && access(path, R_OK | W_OK) != 0) {
        finding = cli_format("the daemon has no permission to use %s", path);
        advice = advise_group("the daemon is", &port);
    } else if (lock_holder(&port) > 0) {
        finding = describe_holder(path, lock_holder(&port));
        advice = "close that program before the next run";
    } else {
        return false;
    }
    cli_find(findings, unit, CLI_PROBLEM, finding, advice);
    return true;
}
