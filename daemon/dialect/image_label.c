#include "image_label.h"

#include <stdlib.h>
#include <string.h>

#include "kinds.h"

#define RIOT_BANNER "This is RIOT! (Version: "
#define FIRST_FACT "compiler=" /* Facts are sorted, and every build states this one. */
#define NOT_FLASHED "the board does not run the image that was flashed: "
#define ADVICE ". Check that the flash hook writes $TARE_IMAGE to this unit"

static size_t hex_byte(const char *digits)
{
    return strtoul((char[]){digits[0], digits[1], '\0'}, NULL, 16);
}

/* Joins the data of the records, each ":" COUNT ADDRESS TYPE DATA SUM. Returns the new size. */
static size_t decode_intel_hex(char *text)
{
    size_t size = 0;
    for (char *record = text; (record = strchr(record, ':'));) {
        size_t digits = strspn(++record, "0123456789ABCDEFabcdef");
        bool is_data = digits >= 10 && hex_byte(record + 6) == 0;
        for (size_t at = 8; is_data && at + 4 <= digits; at += 2)
            text[size++] = (char)hex_byte(record + at);
        record += digits;
    }
    text[size] = '\0';
    return size;
}

/* One string of KEY=VALUE lines. Returns where it ends. */
static char *read_facts(struct tare_build *build, char *text)
{
    tare_build_init(build);
    for (char *end; *(end = text + strcspn(text, "\n")) == '\n'; text = end + 1) {
        *end = '\0';
        char *value = strchr(text, '=');
        if (!value)
            return end;
        *value++ = '\0';
        if (tare_build_set(build, text, value, NULL) != TARE_OK)
            return end;
    }
    return text + strlen(text);
}

static char *find(const char *from, const char *end, const char *text)
{
    return memmem(from, (size_t)(end - from), text, strlen(text));
}

void tare_image_label_read(struct tare_image_label *label, char *bytes, size_t size)
{
    const char *end = bytes + (bytes[0] == ':' ? decode_intel_hex(bytes) : size);

    /* Debug information may hold the same words, as source text: with quotes, and "\n". */
    for (char *at = bytes; !*label->riot_banner && (at = find(at, end, RIOT_BANNER)); at++) {
        size_t length = strcspn(at, "\"\n");
        if (at[length - 1] == ')' && length < sizeof label->riot_banner)
            memcpy(label->riot_banner, at, length);
        at += length - 1;
    }
    for (char *at = bytes; (at = find(at, end, FIRST_FACT));) {
        at = read_facts(&label->build, at);
        if (tare_build_get(&label->build, "compiler_version"))
            return;
    }
    label->build.count = 0;
}

enum tare_status tare_image_check_build(const struct tare_image_label *label,
                                        const struct tare_build *build, struct tare_error *err)
{
    const struct tare_fact *differs = NULL;
    TARE_EACH_FACT (fact, &label->build) {
        const char *value = tare_build_get(build, fact->key);
        /* One that counts says more than the image's checksum. */
        if ((!value || strcmp(value, fact->value) != 0) && !(differs && tare_fact_counts(differs)))
            differs = fact;
    }
    if (!differs)
        return TARE_OK;
    const char *value = tare_build_get(build, differs->key);
    return tare_fail_as(err, TARE_KIND_WRONG_IMAGE, TARE_ERR_BOARD,
                        NOT_FLASHED "its %s is \"%.140s\", and the image's \"%.140s\"" ADVICE,
                        differs->key, value ? value : "", differs->value);
}

enum tare_status tare_image_check_console(const struct tare_image_label *label, const char *console,
                                          size_t size, struct tare_error *err)
{
    const char *end = console + size;
    if (!*label->riot_banner || !find(console, end, RIOT_BANNER) ||
        find(console, end, label->riot_banner))
        return TARE_OK;
    return tare_fail_as(err, TARE_KIND_WRONG_IMAGE, TARE_ERR_BOARD,
                        NOT_FLASHED "its banner is not \"%s\"" ADVICE, label->riot_banner);
}
