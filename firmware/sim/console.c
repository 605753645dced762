#include "console.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_S 1000000000
#define READER_PATIENCE_MS 5000

int64_t console_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

static bool open_pty(struct console *console, bool watched)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (master < 0 || grantpt(master) || unlockpt(master))
        return false;
    int slave = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    struct termios settings;
    if (slave < 0 || tcgetattr(slave, &settings))
        return false;
    cfmakeraw(&settings);
    console->input = console->output = master;
    if (tcsetattr(slave, TCSANOW, &settings))
        return false;
    if (!watched)
        return true; /* The slave stays open, so that the master never hangs up between users. */
    close(slave);
    console->opens = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return inotify_add_watch(console->opens, ptsname(master), IN_OPEN) >= 0;
}

bool console_open(struct console *console, const char *link, bool watched)
{
    *console = (struct console){.input = STDIN_FILENO, .opens = -1};
    if (!link) {
        console->output = dup(STDOUT_FILENO);
        return console->output >= 0;
    }
    struct stat old;
    if (lstat(link, &old) == 0 && S_ISLNK(old.st_mode))
        unlink(link); /* Left by a simulator that was killed. Anything else is not ours. */
    if (!open_pty(console, watched) || symlink(ptsname(console->output), link))
        return false;
    console->link = link;
    return true;
}

void console_close(struct console *console)
{
    console_flush(console);
    char target[PATH_MAX] = "";
    if (console->link && readlink(console->link, target, sizeof target - 1) > 0 &&
        strcmp(target, ptsname(console->output)) == 0)
        unlink(console->link);
}

/* Discards what the last user left unread. On a master, these calls act on the slave. */
static void note_closed(struct console *console)
{
    struct termios settings;
    console->closed = true;
    tcflush(console->output, TCOFLUSH);
    if (tcgetattr(console->output, &settings) == 0)
        tcsetattr(console->output, TCSAFLUSH, &settings);
}

static void note_opened(struct console *console)
{
    char events[1024];
    if (read(console->opens, events, sizeof events) > 0) {
        console->opened = true;
        console->closed = false;
        console->out_count = 0;
    }
}

void console_wait(struct console *console, int64_t deadline_ns)
{
    bool wanted =
        console->in_next == console->in_count && !console->input_ended && !console->closed;
    int64_t left_ns = deadline_ns ? deadline_ns - console_now_ns() : 0;
    if (left_ns < 0)
        left_ns = 0;
    struct timespec timeout = {left_ns / NS_PER_S, left_ns % NS_PER_S};
    struct pollfd ready[] = {{wanted ? console->input : -1, POLLIN, 0},
                             {console->opens, POLLIN, 0}};
    if (ppoll(ready, 2, &timeout, NULL) <= 0)
        return;
    if (ready[1].revents)
        note_opened(console);
    if (!ready[0].revents)
        return;

    ssize_t count = read(console->input, console->in, sizeof console->in);
    bool ended = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    if (ended && console->opens >= 0)
        note_closed(console);
    else
        console->input_ended = ended;
    if (count > 0) {
        console->received_ns = console_now_ns();
        console->in_next = 0;
        console->in_count = (size_t)count;
    }
}

void console_put(struct console *console, unsigned char byte)
{
    if (console->out_count == sizeof console->out)
        console_flush(console);
    console->out[console->out_count++] = byte;
}

void console_flush(struct console *console)
{
    if (console->closed)
        console->out_count = 0;
    for (size_t sent = 0; sent < console->out_count && !console->output_ended;) {
        ssize_t count = write(console->output, console->out + sent, console->out_count - sent);
        if (count >= 0) {
            sent += (size_t)count;
            console->unread = false;
        } else if (errno == EAGAIN) {
            struct pollfd output = {console->output, POLLOUT, 0};
            int patience_ms = console->link ? READER_PATIENCE_MS : -1;
            if (console->unread || poll(&output, 1, patience_ms) <= 0) {
                console->unread = console->link != NULL;
                break;
            }
        } else {
            console->output_ended = true;
        }
    }
    console->out_count = 0;
}
