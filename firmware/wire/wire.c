#include "wire.h"

#include <stddef.h>

#define TARE_CRC_START 0xFFFFU
#define TARE_CRC_DIGITS 4

static const char reply_mark[] = "@tare ";

static const char *mark_of(enum tare_wire_side side)
{
    return side == TARE_WIRE_REPLY ? reply_mark : reply_mark + 1;
}

/* CRC-16/CCITT-FALSE, a bit at a time: a table would cost more than the time it saves. */
static uint16_t crc_add(uint16_t crc, char byte)
{
    crc ^= (uint16_t)((unsigned)(uint8_t)byte << 8);
    for (uint8_t bit = 0; bit < 8; bit++)
        crc = (uint16_t)(crc & 0x8000U ? (unsigned)crc << 1 ^ 0x1021U : (unsigned)crc << 1);
    return crc;
}

static char crc_digit(uint16_t crc, uint8_t index)
{
    uint8_t nibble = (crc >> (12 - 4 * index)) & 0xFU;
    return (char)(nibble < 10 ? '0' + nibble : 'A' + nibble - 10);
}

void tare_wire_char(struct tare_wire_writer *writer, char byte)
{
    if ((uint8_t)byte < ' ')
        byte = '?';
    writer->crc = crc_add(writer->crc, byte);
    writer->put(writer->context, byte);
}

static void write_text(struct tare_wire_writer *writer, const char *text)
{
    while (*text)
        tare_wire_char(writer, *text++);
}

static void write_digits(struct tare_wire_writer *writer, uint32_t value, uint8_t least)
{
    char digits[10];
    uint8_t count = 0;
    for (; value || count < least; value /= 10)
        digits[count++] = (char)('0' + value % 10);
    while (count)
        tare_wire_char(writer, digits[--count]);
}

void tare_wire_word(struct tare_wire_writer *writer, const char *word)
{
    tare_wire_char(writer, ' ');
    write_text(writer, word);
}

void tare_wire_number(struct tare_wire_writer *writer, uint32_t value)
{
    tare_wire_char(writer, ' ');
    write_digits(writer, value, 1);
}

void tare_wire_padded(struct tare_wire_writer *writer, uint32_t value)
{
    tare_wire_char(writer, ' ');
    write_digits(writer, value, 10);
}

void tare_wire_signed(struct tare_wire_writer *writer, int32_t value)
{
    tare_wire_char(writer, ' ');
    if (value < 0)
        tare_wire_char(writer, '-');
    write_digits(writer, value < 0 ? 0U - (uint32_t)value : (uint32_t)value, 1);
}

void tare_wire_begin(struct tare_wire_writer *writer, enum tare_wire_side side, const char *verb)
{
    writer->crc = TARE_CRC_START;
    write_text(writer, mark_of(side));
    write_digits(writer, TARE_WIRE_VERSION, 1);
    tare_wire_number(writer, writer->nonce);
    tare_wire_number(writer, writer->sequence);
    tare_wire_word(writer, verb);
}

void tare_wire_end(struct tare_wire_writer *writer)
{
    uint16_t crc = writer->crc;
    tare_wire_char(writer, ' ');
    tare_wire_char(writer, '*');
    for (uint8_t i = 0; i < TARE_CRC_DIGITS; i++)
        tare_wire_char(writer, crc_digit(crc, i));
    writer->put(writer->context, '\n');
}

/* What follows the prefix; NULL if the text does not start with it. */
static const char *after(const char *text, const char *prefix)
{
    while (*prefix)
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

static bool take_until(struct tare_wire_line *line, const char *end)
{
    if (!end || (*end != ' ' && *end != '\0'))
        return false;
    line->rest = *end ? end + 1 : end;
    return true;
}

/* Where the digits end; NULL if there are none, or too many for 32 bits. */
static const char *read_digits(const char *text, uint32_t *value)
{
    const char *end = text;
    for (*value = 0; *end >= '0' && *end <= '9'; end++) {
        uint8_t digit = (uint8_t)(*end - '0');
        if (*value > UINT32_MAX / 10 || *value * 10 > UINT32_MAX - digit)
            return NULL;
        *value = *value * 10 + digit;
    }
    return end == text ? NULL : end;
}

bool tare_wire_take_word(struct tare_wire_line *line, const char *word)
{
    return take_until(line, after(line->rest, word));
}

bool tare_wire_take_number(struct tare_wire_line *line, uint32_t *value)
{
    return take_until(line, read_digits(line->rest, value));
}

bool tare_wire_take_signed(struct tare_wire_line *line, int32_t *value)
{
    bool negative = *line->rest == '-';
    uint32_t size;
    const char *end = read_digits(line->rest + negative, &size);
    if (size > (uint32_t)INT32_MAX + negative)
        return false;
    *value = (int32_t)(negative ? 0U - size : size);
    return take_until(line, end);
}

bool tare_wire_take_numbers(struct tare_wire_line *line, uint32_t *values, uint8_t count)
{
    while (count--)
        if (!tare_wire_take_number(line, values++))
            return false;
    return true;
}

static bool cut_checksum(char *start, char *end)
{
    if (end - start < TARE_CRC_DIGITS + 2)
        return false;
    char *tail = end - TARE_CRC_DIGITS - 2;
    uint16_t crc = TARE_CRC_START;
    while (start < tail)
        crc = crc_add(crc, *start++);
    for (uint8_t i = 0; i < TARE_CRC_DIGITS; i++)
        if (tail[2 + i] != crc_digit(crc, i))
            return false;
    if (tail[0] != ' ' || tail[1] != '*')
        return false;
    *tail = '\0';
    return true;
}

static enum tare_wire_result read_header(struct tare_wire_line *line)
{
    if (!line->rest || !tare_wire_take_number(line, &line->version))
        return TARE_WIRE_DAMAGED;
    if (line->version != TARE_WIRE_VERSION)
        return TARE_WIRE_OTHER_VERSION;
    return tare_wire_take_number(line, &line->nonce) && tare_wire_take_number(line, &line->sequence)
               ? TARE_WIRE_OK
               : TARE_WIRE_DAMAGED;
}

enum tare_wire_result tare_wire_parse(char *text, enum tare_wire_side side,
                                      struct tare_wire_line *line)
{
    char *end = text;
    while (*end)
        end++;
    while (end > text && (uint8_t)end[-1] <= ' ')
        end--;

    /* A reset can cut a line short and start the next one right behind it. */
    enum tare_wire_result result = TARE_WIRE_NOISE;
    for (char *start = text; start < end; start++) {
        if (!after(start, mark_of(side)))
            continue;
        result = TARE_WIRE_DAMAGED;
        if (cut_checksum(start, end)) {
            line->rest = after(start, mark_of(side));
            return read_header(line);
        }
    }
    return result;
}
