/* SHA-256, for tokens, entity tags and imported files. */
#ifndef TARE_DIGEST_H
#define TARE_DIGEST_H

#include <nettle/sha2.h>

#define TARE_HEX_DIGEST_SIZE (2 * SHA256_DIGEST_SIZE + 1)
#define TARE_ETAG_SIZE 27

void tare_digest(const void *bytes, size_t count, uint8_t digest[SHA256_DIGEST_SIZE]);
void tare_digest_finish_hex(struct sha256_ctx *hash, char hex[TARE_HEX_DIGEST_SIZE]);
/** With its quotes. */
void tare_digest_etag(const void *bytes, size_t count, char etag[TARE_ETAG_SIZE]);

#endif
