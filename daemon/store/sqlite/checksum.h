/* Checksums of stored values, since SQLite notices damage to its own structure alone.
 *
 * In SQL, crc32(value) is what to store beside a value. intact(value, crc32) gives the value back,
 * or fails the statement. A NULL checksum passes: samples and files of schema 1 have none. */
#ifndef TARE_CHECKSUM_H
#define TARE_CHECKSUM_H

#include "sql.h"

/** Adds those functions to a connection. */
void tare_checksum_register(struct tare_db *db);

/** Whether every profile and result, and what is derived from them, matches its checksum. */
bool tare_checksum_bodies_intact(struct tare_db *db);

#endif
