/* Receives the body of a route that takes a file. For the loop alone. */
#ifndef TARE_UPLOAD_H
#define TARE_UPLOAD_H

#include "request.h"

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
