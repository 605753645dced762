/* One call of one of a unit's hooks. Values reach its command through the environment alone. */
#ifndef TARE_HOOK_H
#define TARE_HOOK_H

#include "address.h"
#include "child.h"
#include "records.h"

struct tare_hook_call;

/** What it points to is borrowed until on_closed. */
struct tare_hook_params {
    struct tare_reaper *reaper;
    enum tare_hook hook;
    const struct tare_unit *unit;
    const struct tare_run *run;
    const char *link;
    uint32_t baud;
    bool await_port; /* The board has just been flashed, and its port may not be back yet. */
    const bool *shutting_down;
    FILE *log;

    void *context;
    /** The command has ended or is overdue, and its output is in the log. NULL on success. A call
     *  waits for descriptors and processes; TARE_ERR_BUSY if a shutdown ends that wait. */
    void (*on_done)(void *context, const struct tare_error *err);
    /** Last, after a stop: its processes have gone, and the call is freed. */
    void (*on_closed)(void *context);
};

/** NULL if out of memory. */
struct tare_hook_call *tare_hook_start(const struct tare_hook_params *params);

/** Copies the last line of standard output that starts like a link. False if there is none. */
bool tare_hook_printed_link(const struct tare_hook_call *call, char link[TARE_ADDRESS_SIZE]);

/** Ends the command and all that it started. No on_done follows. Safe to call twice. */
void tare_hook_stop(struct tare_hook_call *call);

#endif
