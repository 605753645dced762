/* Bytes to UTF-8, by ICU. */
#ifndef TARE_DECODER_H
#define TARE_DECODER_H

#include <unicode/ucnv.h>

#include "span.h"

/** Must not be moved while it is open. */
struct tare_decoder {
    UConverter *from, *to;
    UChar pivot[1024], *pivot_at, *pivot_end;
};

/** The encoding of a file that starts with these bytes. The name is static. */
const char *tare_encoding_of(struct tare_span head);

/** In "UTF-8", a byte that is no UTF-8 is read as Latin-1: a mail and the log that it quotes need
 *  not share an encoding. False if out of memory; close it even then. */
bool tare_decoder_open(struct tare_decoder *decoder, const char *encoding);
/** Takes bytes off *rest, and returns how many it wrote; call it until that is 0. A character may
 *  span two calls, unless these bytes are the `last`. */
size_t tare_decoder_take(struct tare_decoder *decoder, struct tare_span *rest, bool last, char *to,
                         size_t size);
void tare_decoder_close(struct tare_decoder *decoder);

#endif
