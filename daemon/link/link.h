/* A stream of bytes to and from a board, over any transport. */
#ifndef TARE_LINK_H
#define TARE_LINK_H

#include "address.h"
#include "child.h"

struct tare_link;

/** None is called from inside a tare_link_* call, and only on_closed after tare_link_close. */
struct tare_link_events {
    void *context;
    void (*on_open)(void *context);
    /** Called straight from the read, so the time of the call is the time of arrival. */
    void (*on_bytes)(void *context, const char *bytes, size_t count);
    /** The link would not open, or has broken. TARE_ERR_LINK and TARE_ERR_BUSY are worth a retry.
     *  Called once at most; the link must still be closed. */
    void (*on_down)(void *context, const struct tare_error *err);
    /** Last: the port is free for others, and the link is freed. */
    void (*on_closed)(void *context);
};

/** Starts to open; the outcome comes as an event. NULL if out of memory. */
struct tare_link *tare_link_open(struct tare_reaper *reaper, const struct tare_address *address,
                                 uint32_t baud, const struct tare_link_events *events);

/** Writes at once, and keeps a copy of what has to wait. Does nothing unless the link is open. */
void tare_link_send(struct tare_link *link, const char *bytes, size_t count);

/** What the link knows that may explain a failure, as a clause; empty if nothing. */
void tare_link_remark(const struct tare_link *link, char *text, size_t size);

/** Safe to call twice, and at any stage. */
void tare_link_close(struct tare_link *link);

#endif
