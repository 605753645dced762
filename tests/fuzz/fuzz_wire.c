/* The line codec: any line parses safely, and what is written reads back unless it is damaged. */
#include <string.h>

#include "support.h"
#include "wire.h"

#define TEXT_MAX 4400

struct buffer {
    size_t length;
    char text[TEXT_MAX];
};

static void put(void *context, char byte)
{
    struct buffer *buffer = context;
    if (byte != '\r' && byte != '\n')
        buffer->text[buffer->length++] = byte;
    buffer->text[buffer->length] = '\0';
}

/* A take that fails leaves the line alone. */
static void take_all(struct tare_wire_line line)
{
    for (const char *before = NULL; before != line.rest;) {
        uint32_t number;
        int32_t signed_number;
        before = line.rest;
        bool taken = tare_wire_take_number(&line, &number) ||
                     tare_wire_take_signed(&line, &signed_number) ||
                     tare_wire_take_word(&line, "ok") || tare_wire_take_word(&line, "run");
        REQUIRE(taken == (line.rest != before));
    }
}

/* On the heap and of its exact size, so that the sanitizer sees a byte too many. */
static enum tare_wire_result parse_copy(const char *bytes, size_t size, enum tare_wire_side side)
{
    char *text = strndup(bytes, size);
    struct tare_wire_line line;
    REQUIRE(text);
    enum tare_wire_result result = tare_wire_parse(text, side, &line);
    if (result == TARE_WIRE_OK)
        take_all(line);
    free(text);
    return result;
}

/* Mutation does not find checksums, so the input is also sent as the arguments of a whole line. */
static void send_as_arguments(const char *bytes, size_t size, enum tare_wire_side side)
{
    struct buffer buffer = {0};
    struct tare_wire_writer writer = {.put = put, .context = &buffer, .nonce = 1, .sequence = 2};
    tare_wire_begin(&writer, side, "ok");
    tare_wire_word(&writer, "");
    for (size_t i = 0; i < size && i < TEXT_MAX - 64; i++)
        tare_wire_char(&writer, bytes[i]);
    tare_wire_end(&writer);
    REQUIRE(parse_copy(buffer.text, buffer.length, side) == TARE_WIRE_OK);
}

static void round_trip(const uint32_t values[5], enum tare_wire_side side)
{
    struct buffer buffer = {0};
    struct tare_wire_writer writer = {put, &buffer, values[0], values[1], 0};
    tare_wire_begin(&writer, side, "run");
    tare_wire_number(&writer, values[2]);
    tare_wire_padded(&writer, values[3]);
    tare_wire_signed(&writer, (int32_t)values[4]);
    tare_wire_end(&writer);

    struct buffer damaged = buffer;
    damaged.text[values[0] % buffer.length] ^= (char)(1 << values[1] % 8);
    REQUIRE(parse_copy(damaged.text, damaged.length, side) != TARE_WIRE_OK);

    struct tare_wire_line line;
    uint32_t numbers[2];
    int32_t last;
    REQUIRE(tare_wire_parse(buffer.text, side, &line) == TARE_WIRE_OK);
    REQUIRE(line.nonce == values[0] && line.sequence == values[1] &&
            tare_wire_take_word(&line, "run"));
    REQUIRE(tare_wire_take_numbers(&line, numbers, 2) && numbers[0] == values[2] &&
            numbers[1] == values[3]);
    REQUIRE(tare_wire_take_signed(&line, &last) && last == (int32_t)values[4] && !*line.rest);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const enum tare_wire_side side = size % 2 ? TARE_WIRE_REQUEST : TARE_WIRE_REPLY;
    uint32_t values[5] = {0};
    memcpy(values, data, size < sizeof values ? size : sizeof values);
    parse_copy((const char *)data, size, TARE_WIRE_REQUEST);
    parse_copy((const char *)data, size, TARE_WIRE_REPLY);
    send_as_arguments((const char *)data, size, side);
    round_trip(values, side);
    return 0;
}
