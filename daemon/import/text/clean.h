/* The steps that clean one line. Those that edit do so in place, and return the new length. */
#ifndef TARE_CLEAN_H
#define TARE_CLEAN_H

#include "span.h"

enum tare_encoded {
    TARE_NOT_ENCODED,   /* Some '=' is not as a mailer writes it, as in "min=39". */
    TARE_MAYBE_ENCODED, /* It has no '=', or only ones like "worker=09". */
    TARE_ENCODED
};

/** Whether the text is quoted-printable. */
enum tare_encoded tare_quoted_printable(struct tare_span text);
size_t tare_clean_quoted_printable(char *text, size_t length);
/** Takes "=20" off the end, unless it is a value. */
size_t tare_clean_encoded_spaces(const char *text, size_t length);

/** Removes terminal codes and control characters, and makes typographic characters plain. Unless
 *  `verbatim`, also removes emphasis. Sets *redraw if the cursor goes up. */
size_t tare_clean_codes(char *text, size_t length, bool verbatim, bool *redraw);

/** Removes kernel messages that landed inside the line. Sets *spliced if one took its end. */
size_t tare_clean_kernel(char *text, size_t length, bool *spliced);

/** The length of a kernel's timestamp, "[   92.800781]", at the start of the text; 0 if none. */
size_t tare_kernel_stamp(struct tare_span text);

/** Skips quoting, timestamps and the like, each with one space after it, and a code fence. */
const char *tare_skip_prefixes(struct tare_span text);

#endif
