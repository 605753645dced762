/* The probe as a process, with its console on standard input and output. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "tare_probe.h"

#include <errno.h>
#include <getopt.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#ifndef TARE_BOARD
#define TARE_BOARD "posix"
#endif

static const char USAGE[] =
    "usage: tare-probe [--board NAME] [--priority N] [--timer-slack NS]\n"
    "Measures this system's timers for tared, which starts it through an exec: link.\n"
    "  --board NAME      the type of machine that this is (" TARE_BOARD ")\n"
    "  --priority N      run under SCHED_FIFO, which needs the right to\n"
    "  --timer-slack NS  Linux's timer slack; 1 lets the constants take off the most\n";

static const char *board = TARE_BOARD;

void tare_must(int error, const char *what)
{
    if (error == 0)
        return;
    fprintf(stderr, "tare-probe: %s: %s\n", what, strerror(error));
    exit(1);
}

struct scheduling {
    const char *policy;
    int priority; /* 0 unless the policy is real-time: FreeBSD moves the others' as they run. */
};

/* By the pthread calls, since musl's sched_getscheduler and sched_setscheduler always fail. */
static struct scheduling scheduling(void)
{
    int policy;
    struct sched_param parameters;
    tare_must(pthread_getschedparam(pthread_self(), &policy, &parameters),
              "cannot read the scheduling policy");
#ifdef __linux__
    policy &= ~SCHED_RESET_ON_FORK;
    if (policy == SCHED_BATCH || policy == SCHED_IDLE)
        return (struct scheduling){policy == SCHED_BATCH ? "batch" : "idle", 0};
#endif
    if (policy == SCHED_FIFO || policy == SCHED_RR)
        return (struct scheduling){policy == SCHED_FIFO ? "fifo" : "rr", parameters.sched_priority};
    return (struct scheduling){"other", 0};
}

/* Below zero on a system that has no such thing. A real-time thread gets none, whatever is set. */
static long slack_ns(void)
{
#ifdef __linux__
    return scheduling().priority > 0 ? 0 : prctl(PR_GET_TIMERSLACK);
#else
    return -1;
#endif
}

const char *tare_port_board(void)
{
    return board;
}

const char *tare_port_facts(void)
{
    static char facts[sizeof(struct utsname) + 128];
    struct utsname system;
    tare_must(uname(&system) < 0 ? errno : 0, "uname");
    const struct scheduling own = scheduling();
    int length = snprintf(facts, sizeof facts, "os=%s\nkernel=%s\npolicy=%s\npriority=%d\n",
                          system.sysname, system.release, own.policy, own.priority);
    if (slack_ns() >= 0)
        snprintf(facts + length, sizeof facts - (size_t)length, "timer_slack_ns=%ld\n", slack_ns());
    return facts;
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    struct tare_method *method = tare_method_get(index);
    if (!method)
        return false;
    struct timespec tick;
    tare_must(clock_getres(CLOCK_MONOTONIC, &tick) < 0 ? errno : 0, "clock_getres");
    clock->name = method->name;
    clock->handle = method;
    clock->hz = 1000000;
    clock->watch_hz = 1000000000;
    clock->tick_ns = clock->watch_tick_ns = (uint32_t)tick.tv_nsec;
    clock->slack_ns = method->has_slack && slack_ns() > 0 ? (uint32_t)slack_ns() : 0;
    clock->abilities = TARE_CAN_LOAD | (method->sleep_until ? TARE_CAN_UNTIL : 0);
    if (index == 0) /* clock_nanosleep */
        clock->abilities |= TARE_PROBE_PRECISE;
    return true;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->adjust_set, clock->adjust_sleep, 0};
    clock->adjust_set = adjust->set;
    clock->adjust_sleep = adjust->sleep;
    *adjust = was;
}

void tare_port_put(char byte)
{
    putchar(byte);
}

void tare_port_drain(void)
{
    tare_must(fflush(stdout) == EOF ? errno : 0, "cannot write");
}

static _Noreturn void refuse(const char *what, const char *text)
{
    fprintf(stderr, "tare-probe: %s: \"%s\"\n%s", what, text, USAGE);
    exit(2);
}

static int positive(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > 1000000000)
        refuse("not a number from 1 to 1000000000", text);
    return (int)number;
}

static void set_priority(int wanted)
{
    struct sched_param parameters = {.sched_priority = wanted};
    tare_must(pthread_setschedparam(pthread_self(), SCHED_FIFO, &parameters),
              "cannot run under SCHED_FIFO with that priority");
}

static void set_slack(int wanted_ns)
{
#ifdef __linux__
    int error = prctl(PR_SET_TIMERSLACK, (unsigned long)wanted_ns) < 0 ? errno : 0;
#else
    int error = ENOTSUP;
    (void)wanted_ns;
#endif
    tare_must(error, "cannot set the timer slack");
}

static void take_options(int argc, char **argv)
{
    static const struct option OPTIONS[] = {{"board", required_argument, NULL, 'b'},
                                            {"priority", required_argument, NULL, 'p'},
                                            {"timer-slack", required_argument, NULL, 's'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "h", OPTIONS, NULL)) != -1;) {
        if (option == 'b') {
            board = optarg;
        } else if (option == 'p') {
            set_priority(positive(optarg));
        } else if (option == 's') {
            set_slack(positive(optarg));
        } else {
            fputs(USAGE, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? 0 : 2);
        }
    }
    if (optind < argc)
        refuse("unexpected argument", argv[optind]);
    if (!*board || strpbrk(board, " \t\r\n*"))
        refuse("not a board name", board);
}

int main(int argc, char **argv)
{
    take_options(argc, argv);
    struct tare_method *method;
    for (uint8_t index = 0; (method = tare_method_get(index)); index++)
        if (method->open)
            tare_must(method->open(), method->name);
    tare_probe_announce();
    for (int byte; (byte = getchar()) != EOF;)
        tare_probe_feed((char)byte);
    return 0;
}
