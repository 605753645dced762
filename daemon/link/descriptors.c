#include "descriptors.h"

#include <limits.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#define LIMIT_WANTED 16384
#define RESERVED 40 /* The database, the loop, uploads and backups. */
#define PER_RUN 8   /* Its acquire hook, and its link or another hook. */
#define TO_OPEN 8   /* The four pipes of a new command. */

/* Runs get one half of what is not reserved, and each of the two listeners a quarter. */
#define RUN_SHARE 2
#define LISTENER_SHARE 4

void tare_descriptors_raise_limit(unsigned max_connections)
{
    const rlim_t wanted = MAX(LIMIT_WANTED, RESERVED + (rlim_t)max_connections * LISTENER_SHARE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
        limit.rlim_cur = MIN(limit.rlim_max, wanted);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static unsigned unreserved(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return (unsigned)MIN(MAX(limit.rlim_cur, RESERVED) - RESERVED, UINT_MAX);
}

unsigned tare_descriptors_for_connections(void)
{
    const unsigned count = unreserved() / LISTENER_SHARE;
    return MAX(count, 2); /* A client that follows a run has two. */
}

unsigned tare_descriptors_for_runs(void)
{
    const unsigned count = unreserved() / RUN_SHARE / PER_RUN;
    return MAX(count, 1);
}

bool tare_descriptors_available(void)
{
    int opened[TO_OPEN], count = 0;
    while (count < TO_OPEN && (opened[count] = eventfd(0, EFD_CLOEXEC)) >= 0)
        count++;
    for (int i = 0; i < count; i++)
        close(opened[i]);
    return count == TO_OPEN;
}
