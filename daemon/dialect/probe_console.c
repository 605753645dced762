#include "probe_console.h"

#include <string.h>

#include "kinds.h"

/* Both numbers keep their width, so that an exchange always takes the same time on the wire. */
#define NONCE_MIN 100000
#define SEQUENCE_MIN 100

static void put(void *context, char byte)
{
    struct probe_console *console = context;
    if (console->request_length < sizeof console->request)
        console->request[console->request_length++] = byte;
}

void probe_console_init(struct probe_console *console, uint32_t seed)
{
    *console = (struct probe_console){
        .writer = {put, console, NONCE_MIN + seed % (9 * NONCE_MIN), SEQUENCE_MIN - 1, 0}};
}

void probe_console_compose(struct probe_console *console, const char *verb,
                           const uint32_t *arguments, size_t count)
{
    if (++console->writer.sequence == 10 * SEQUENCE_MIN)
        console->writer.sequence = SEQUENCE_MIN;
    console->request_length = 0;
    tare_wire_begin(&console->writer, TARE_WIRE_REQUEST, verb);
    for (size_t i = 0; i < count; i++)
        tare_wire_number(&console->writer, arguments[i]);
    tare_wire_end(&console->writer);
}

static void note_noise(struct probe_console *console)
{
    static const char *const riot_signs[] = {"RIOT", "Help: Press s", "ztimer", "xtimer"};
    const char *text = console->line + strspn(console->line, " \t\f>");
    if (strstr(text, "tare 1 ")) {
        console->echoes++;
        return;
    }
    if (*text)
        TARE_TEXT_SET(console->last_text, text);
    for (size_t i = 0; i < TARE_COUNT(riot_signs); i++)
        console->looks_like_riot |= strstr(text, riot_signs[i]) != NULL;
}

enum tare_wire_result probe_console_take(struct probe_console *console, char byte,
                                         struct tare_wire_line *line)
{
    if (console->line_ended || console->length == sizeof console->line - 1)
        console->length = 0;
    console->line_ended = byte == '\n' || byte == '\r';
    console->bytes++;
    console->unprintable += (byte < ' ' || byte > '~') && (!byte || !strchr("\n\r\t\f\033", byte));
    if (!console->line_ended && byte != '\0')
        console->line[console->length++] = byte;
    console->line[console->length] = '\0';
    if (!console->line_ended)
        return TARE_WIRE_NOISE;

    /* A lost newline puts two lines in one. */
    for (const char *at = console->line;
         *console->data_mark && (at = strstr(at, console->data_mark)); at++)
        console->data_lines++;
    enum tare_wire_result result = tare_wire_parse(console->line, TARE_WIRE_REPLY, line);
    if (result == TARE_WIRE_NOISE)
        note_noise(console);
    console->damaged_lines += result == TARE_WIRE_DAMAGED;
    return result;
}

void probe_console_count_data(struct probe_console *console)
{
    tare_text_format(console->data_mark, sizeof console->data_mark, "%u data",
                     console->writer.sequence);
    console->data_lines = 0;
}

enum tare_status probe_console_diagnose(struct probe_console *console, uint32_t baud,
                                        struct tare_error *err)
{
    char rate[48] = "";
    if (baud)
        tare_text_format(rate, sizeof rate, " (the unit is set to %u baud)", baud);
    if (!console->line_ended)
        note_noise(console);

    if (console->bytes == 0)
        return tare_fail_as(err, TARE_KIND_SILENT, TARE_ERR_BOARD,
                            "the board is silent: check that the probe is flashed, then its power, "
                            "the cable and the baud rate%s",
                            rate);
    if (console->other_replies > console->damaged_lines)
        return tare_fail(err, TARE_ERR_BOARD,
                         "the probe sends only replies to other requests: another program uses the "
                         "port, or the probe is still busy with an earlier run, so reset it");
    if (console->damaged_lines > 0)
        return tare_fail_as(err, TARE_KIND_GARBAGE, TARE_ERR_BOARD,
                            "the probe's replies arrive as garbage: check the cable and the baud "
                            "rate%s, and that no other program reads the port",
                            rate);
    if (console->unprintable * 5 > console->bytes)
        return tare_fail_as(err, TARE_KIND_GARBAGE, TARE_ERR_BOARD,
                            "the board sends garbage, most likely at another baud rate%s", rate);
    if (console->last_text[0] == '\0' && console->echoes > 0)
        return tare_fail_as(err, TARE_KIND_OTHER_FIRMWARE, TARE_ERR_BOARD,
                            "the board only echoes: it runs other firmware than the probe, or the "
                            "link is looped back");
    return tare_fail_as(err, TARE_KIND_OTHER_FIRMWARE, TARE_ERR_BOARD,
                        "the board runs other firmware than the probe; it last said \"%s\". Flash "
                        "the probe%s",
                        console->last_text,
                        console->looks_like_riot ? ", or use --dialect riot for RIOT's own tests"
                                                 : "");
}
