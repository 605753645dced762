/* The files of this folder, embedded at build time. */
#ifndef TARE_SCHEMA_H
#define TARE_SCHEMA_H

#include <stddef.h>

/** The SQL that takes a database from version i to version i + 1. */
extern const char *const tare_migrations[];
extern const size_t tare_migration_count;

extern const char *const tare_openapi;
extern const char *const tare_profile_schema;

#endif
