/* The line codec that the probe and the daemon share. docs/wire.md describes the protocol.
 *
 *      tare 1 48211 100 hello *DF9C        a request
 *     @tare 1 48211 100 ok 7 *E638         a reply
 */
#ifndef TARE_WIRE_H
#define TARE_WIRE_H

#include <stdbool.h>
#include <stdint.h>

#define TARE_WIRE_VERSION 1
#define TARE_WIRE_REQUEST_SIZE 96 /* The longest request, with its terminator. */

enum tare_wire_side {
    TARE_WIRE_REQUEST,
    TARE_WIRE_REPLY
};

/** Lines are streamed, so that a long one needs no buffer. */
struct tare_wire_writer {
    void (*put)(void *context, char byte);
    void *context;
    uint32_t nonce, sequence;
    uint16_t crc;
};

void tare_wire_begin(struct tare_wire_writer *writer, enum tare_wire_side side, const char *verb);
/* Each of these writes a space, then one argument. */
void tare_wire_word(struct tare_wire_writer *writer, const char *word);
void tare_wire_number(struct tare_wire_writer *writer, uint32_t value);
void tare_wire_signed(struct tare_wire_writer *writer, int32_t value);
/** Ten digits, for a line that must always take the same time to send. */
void tare_wire_padded(struct tare_wire_writer *writer, uint32_t value);
/** Continues the last argument. Control characters become '?'. */
void tare_wire_char(struct tare_wire_writer *writer, char byte);
void tare_wire_end(struct tare_wire_writer *writer);

enum tare_wire_result {
    TARE_WIRE_OK,
    TARE_WIRE_NOISE,         /* Not ours: a boot message, a prompt, an echo. */
    TARE_WIRE_DAMAGED,       /* Ours, but cut or corrupted. */
    TARE_WIRE_OTHER_VERSION, /* Whole, and only `version` is filled in. */
};

struct tare_wire_line {
    uint32_t version, nonce, sequence;
    const char *rest; /* What has not been taken yet, starting with the verb. */
};

/** Parses one terminated line, after any noise that precedes it. Cuts the checksum off `text`,
 *  into which line->rest points. */
enum tare_wire_result tare_wire_parse(char *text, enum tare_wire_side side,
                                      struct tare_wire_line *line);

/* Each takes the next argument if it is what was asked for, and else leaves the line alone. */
bool tare_wire_take_word(struct tare_wire_line *line, const char *word);
bool tare_wire_take_number(struct tare_wire_line *line, uint32_t *value);
bool tare_wire_take_signed(struct tare_wire_line *line, int32_t *value);
/** Takes `count` numbers; false if there are fewer. More may follow, from a later release. */
bool tare_wire_take_numbers(struct tare_wire_line *line, uint32_t *values, uint8_t count);

#endif
