/* The lead of precise waits on the machine that the caller runs on. */
#include <sched.h>
#include <string.h>
#include <sys/utsname.h>

#include "client.h"

#define DEFAULT_BOARD "posix"
#define CLOCK "clock_nanosleep" /* What the POSIX binding sleeps with. */

static bool has_text(const struct tare_value *value, const char *path, const char *text)
{
    return strcmp(tare_value_text(value, path, ""), text) == 0;
}

/* How soon a thread wakes depends on the scheduler, and then on the kernel. The compiler has no
 * part in it, and a precise wait sets its own timer slack. */
static int likeness(const struct tare_value *summary)
{
    const struct tare_value *facts = tare_value_get(summary, "build.facts");
    const bool measured_real_time =
        has_text(facts, "policy", "fifo") || has_text(facts, "policy", "rr");
    struct sched_param own;
    const bool real_time = sched_getparam(0, &own) == 0 && own.sched_priority > 0;
    struct utsname system;

    return 2 * (measured_real_time == real_time) +
           (uname(&system) == 0 && has_text(facts, "kernel", system.release));
}

static bool is_better(const struct tare_value *summary, const struct tare_value *best)
{
    const int gain = likeness(summary) - likeness(best);

    return gain ? gain > 0
                : tare_value_int(summary, "revision", 0) > tare_value_int(best, "revision", 0);
}

static const struct tare_value *best_with_a_lead(const struct tare_value *board)
{
    const struct tare_value *best = NULL;

    TARE_EACH (clock, board, "clocks")
        TARE_EACH (summary, clock, "profiles")
            if (has_text(clock, "name", CLOCK) && tare_value_get(summary, "precise.lead.sleep") &&
                (!best || is_better(summary, best)))
                best = summary;
    return best;
}

enum tare_status tare_host_lead(struct tare_client *client, const char *board, const char *cover,
                                uint32_t *lead_usec)
{
    struct tare_value *reply;

    board = board ? board : DEFAULT_BOARD;
    enum tare_status status = tare_board_get(client, board, &reply);
    if (status != TARE_OK)
        return status;
    const struct tare_value *best = best_with_a_lead(reply);
    const int64_t lead = tare__lead(best, TARE_WAIT_SLEEP, cover);

    if (!best)
        status = tare__fail(client, TARE_ERR_NOT_FOUND,
                            "%s has no lead: calibrate its clock " CLOCK, board);
    else if (lead < 0)
        status = tare__fail(client, TARE_ERR_INVALID, "%s has no lead that covers %s", board,
                            cover ? cover : "p99");
    else
        *lead_usec = lead < UINT32_MAX ? (uint32_t)lead : UINT32_MAX;
    tare_value_free(reply);
    return status;
}
