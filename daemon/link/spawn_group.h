/* The system calls that start a guarded process group. */
#ifndef TARE_SPAWN_GROUP_H
#define TARE_SPAWN_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

struct tare_group {
    pid_t guard; /* The leader: its pid is the group's id. */
    pid_t shell;
    int guard_pipe; /* When this closes, the guard kills the group. */
    int stdio[3];   /* Our ends of the shell's pipes; -1 for none. */
};

/** Returns 0, or an errno with nothing left open. The caller reaps in either case. */
int tare_group_spawn(const char *command, char *const *settings, bool input,
                     struct tare_group *group);

#endif
