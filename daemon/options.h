/* tared's command line. */
#ifndef TARE_OPTIONS_H
#define TARE_OPTIONS_H

#include <limits.h>

#include "api.h"
#include "log.h"

#define TARE_PEM_SIZE (64 << 10)

/** Points into itself and into argv, so it must not be copied. */
struct tare_options {
    struct tare_api_options api;
    char folder[PATH_MAX];
    char token[1024];
    char tls_cert[TARE_PEM_SIZE], tls_key[TARE_PEM_SIZE];
    const char *restore, *on_event;
    unsigned event_timeout_s;
    unsigned keep_samples_days; /* 0: for ever. */
    enum tare_log_level log_level;
    bool help, version;
};

extern const char tare_usage[];

/** Also reads the files of the token and of TLS. Fails with TARE_ERR_INVALID for a wrong call. */
enum tare_status tare_options_read(int argc, char **argv, struct tare_options *options,
                                   struct tare_error *err);

#endif
