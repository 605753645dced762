/* The probe as the command `tare`. The daemon's first request is also a command line, which starts
 * it. It then keeps the console, since later requests have more words than NSH takes. */
#include "tare_probe.h"

#include <errno.h>
#include <nuttx/semaphore.h>
#include <pthread.h>
#include <sched.h>
#include <termios.h>
#include <unistd.h>

#define TARE_END_OF_INPUT '\4' /* Ctrl-D */

static sem_t load_wanted = SEM_INITIALIZER(0);
static volatile bool loaded;

const char *tare_port_board(void)
{
    return TARE_BOARD;
}

const char *tare_port_facts(void)
{
    return "";
}

void tare_port_put(char byte)
{
    while (write(STDOUT_FILENO, &byte, 1) < 0 && errno == EINTR) {
    }
}

void tare_port_drain(void)
{
    tcdrain(STDOUT_FILENO);
}

/* The core's timer is always set, which slows the kernel's sleeps. An adjust that counted this
 * would be too large for an application with no precise waits, so the timer is stopped meanwhile.
 */
void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    if (clock->kind != TARE_BINDING && tare_nuttx_core_timer)
        tare_precise_port_cancel(tare_nuttx_core_timer);
    loaded = flags & (TARE_PLAN_LOAD | TARE_PLAN_SPARE);
    if (loaded)
        nxsem_post(&load_wanted);
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    (void)flags;
    loaded = false;
    if (clock->kind != TARE_BINDING && tare_nuttx_core_timer)
        tare_nuttx_start(tare_nuttx_core_timer, 0);
}

#ifdef CONFIG_DISABLE_PTHREAD
static bool start_load(void)
{
    return false;
}
#else
static void *run_load(void *unused)
{
    for (;;)
        if (loaded)
            tare_probe_turn();
        else
            nxsem_wait(&load_wanted);
    return unused;
}

/* The thread ends with the command. */
static bool start_load(void)
{
    const struct sched_param lowest = {.sched_priority = SCHED_PRIORITY_MIN};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_setschedparam(&attributes, &lowest);
    return pthread_create(&thread, &attributes, run_load, NULL) == 0;
}
#endif

static void feed(const char *text)
{
    while (*text)
        tare_probe_feed(*text++);
}

int main(int argc, char **argv)
{
    tare_nuttx_clocks_start(start_load() ? TARE_CAN_LOAD : 0);
    if (argc > 1) {
        for (int i = 0; i < argc; i++) {
            feed(argv[i]);
            feed(i + 1 < argc ? " " : "\n");
        }
    } else {
        tare_probe_announce();
    }
    for (char byte; read(STDIN_FILENO, &byte, 1) == 1 && byte != TARE_END_OF_INPUT;)
        tare_probe_feed(byte);
    tare_nuttx_after_callback = NULL;
    return 0;
}
