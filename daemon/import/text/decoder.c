#include "decoder.h"

#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include "status.h"

/* Of 100. Each zero byte beside a letter adds 10, and a serial log may start with a few. */
#define UTF16_CONFIDENCE_MIN 50

/* ICU's guess among the 8-bit encodings is not taken: it goes by the letters of a language, and in
 * a table of numbers it takes "µs" for one Chinese character. */
const char *tare_encoding_of(struct tare_span head)
{
    UErrorCode error = U_ZERO_ERROR;
    const int32_t length = (int32_t)tare_span_length(head);
    const char *marked = ucnv_detectUnicodeSignature(head.at, length, NULL, &error);
    if (marked)
        return marked;
    UCharsetDetector *detector = ucsdet_open(&error);
    ucsdet_setText(detector, head.at, length, &error);
    const UCharsetMatch *match = ucsdet_detect(detector, &error);
    const bool sure = match && ucsdet_getConfidence(match, &error) >= UTF16_CONFIDENCE_MIN;
    const char *name = sure ? ucsdet_getName(match, &error) : "";
    ucsdet_close(detector);
    return tare_span_starts(tare_span_of(name), "UTF-16") ? name : "UTF-8";
}

static void take_as_latin1(const void *context, UConverterToUnicodeArgs *to, const char *bytes,
                           int32_t count, UConverterCallbackReason reason, UErrorCode *error)
{
    (void)context;
    if (reason > UCNV_IRREGULAR) /* The converter is only being reset or closed. */
        return;
    UChar characters[U8_MAX_LENGTH];
    for (int32_t i = 0; i < count; i++)
        characters[i] = (unsigned char)bytes[i];
    *error = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(to, characters, count, 0, error);
}

bool tare_decoder_open(struct tare_decoder *decoder, const char *encoding)
{
    UErrorCode error = U_ZERO_ERROR;
    decoder->from = ucnv_open(encoding, &error);
    decoder->to = ucnv_open("UTF-8", &error);
    decoder->pivot_at = decoder->pivot_end = decoder->pivot;
    ucnv_setToUCallBack(decoder->from,
                        strcmp(encoding, "UTF-8") == 0 ? take_as_latin1 : UCNV_TO_U_CALLBACK_SKIP,
                        NULL, NULL, NULL, &error);
    return U_SUCCESS(error);
}

size_t tare_decoder_take(struct tare_decoder *decoder, struct tare_span *rest, bool last, char *to,
                         size_t size)
{
    UErrorCode error = U_ZERO_ERROR; /* Only a full buffer, which the next call goes on from. */
    char *end = to;
    ucnv_convertEx(decoder->to, decoder->from, &end, to + size, &rest->at, rest->end,
                   decoder->pivot, &decoder->pivot_at, &decoder->pivot_end,
                   decoder->pivot + TARE_COUNT(decoder->pivot), false, last, &error);
    return (size_t)(end - to);
}

void tare_decoder_close(struct tare_decoder *decoder)
{
    ucnv_close(decoder->from);
    ucnv_close(decoder->to);
}
