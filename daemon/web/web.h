/* The dashboard's files, compiled in by embed.cmake. */
#ifndef TARE_WEB_H
#define TARE_WEB_H

#include <stddef.h>

struct tare_web_file {
    const char *path; /* "/index.html" */
    const char *type; /* "text/html; charset=utf-8" */
    const void *bytes;
    size_t size;
};

extern const struct tare_web_file tare_web_files[];
extern const size_t tare_web_file_count;

#endif
