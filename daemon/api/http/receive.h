/* The parts of receiving a request, for receive.c. */
#ifndef TARE_RECEIVE_H
#define TARE_RECEIVE_H

#include "request.h"

#define TARE_METHODS_SIZE 48

/** Sets the request's route, and the names that its path holds. */
enum tare_status tare_route_find(struct tare_request *request, struct tare_error *err);
/** Lists the methods that its path takes, as for an Allow header. False if there is none. */
bool tare_route_methods(const struct tare_request *request, char methods[TARE_METHODS_SIZE]);

/** Replaces the reply by a problem document for the request's failure. */
void tare_reply_problem(struct tare_request *request);
void tare_reply_discard(struct tare_request *request);

/* Receives the body of a route that takes a file. For the loop alone. */

/** `length` is 0 if the request does not state it. */
enum tare_status tare_upload_open(struct tare_request *request, uint64_t length,
                                  struct tare_error *err);
/** Sets *count to the number of bytes that it has not taken. */
enum tare_status tare_upload_take(struct tare_request *request, const char *bytes, size_t *count,
                                  struct tare_error *err);
/** Starts the steps of a request whose file is in, at once or when its turn comes. */
void tare_upload_proceed(struct tare_request *request);
/** Safe to call twice. */
void tare_upload_close(struct tare_request *request);

#endif
