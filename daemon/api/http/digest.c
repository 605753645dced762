#include "digest.h"

#include <nettle/base16.h>
#include <nettle/version.h>

static void finish(struct sha256_ctx *hash, uint8_t digest[SHA256_DIGEST_SIZE])
{
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(hash, digest);
#else
    sha256_digest(hash, SHA256_DIGEST_SIZE, digest);
#endif
}

void tare_digest(const void *bytes, size_t count, uint8_t digest[SHA256_DIGEST_SIZE])
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, count, bytes);
    finish(&hash, digest);
}

void tare_digest_finish_hex(struct sha256_ctx *hash, char hex[TARE_HEX_DIGEST_SIZE])
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    finish(hash, digest);
    base16_encode_update(hex, sizeof digest, digest);
    hex[TARE_HEX_DIGEST_SIZE - 1] = '\0';
}

void tare_digest_etag(const void *bytes, size_t count, char etag[TARE_ETAG_SIZE])
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    tare_digest(bytes, count, digest);
    base16_encode_update(etag + 1, (TARE_ETAG_SIZE - 3) / 2, digest);
    etag[0] = etag[TARE_ETAG_SIZE - 2] = '"';
    etag[TARE_ETAG_SIZE - 1] = '\0';
}
