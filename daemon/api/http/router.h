/* Finds the route of a request. */
#ifndef TARE_ROUTER_H
#define TARE_ROUTER_H

#include "request.h"

#define TARE_METHODS_SIZE 48

/** Sets the request's route, and the names that its path holds. */
enum tare_status tare_route_find(struct tare_request *request, struct tare_error *err);
/** Lists the methods that its path takes, as for an Allow header. False if there is none. */
bool tare_route_methods(const struct tare_request *request, char methods[TARE_METHODS_SIZE]);

#endif
