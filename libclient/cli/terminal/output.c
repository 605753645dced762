#include "output.h"

#include <string.h>

#include "terminal.h"

#define WIDEST_PARAGRAPH 100
#define NARROWEST_PARAGRAPH 20
#define PAGER_WIDTH 80
#define LABEL_WIDTH 13

/* One for one, so that columns stay aligned. */
static char ascii_for(uint32_t character)
{
    switch (character) {
    case 0xB5:  /* micro */
    case 0x3BC: /* mu */
        return 'u';
    case 0xB1: /* plus-minus */
        return '~';
    case 0xD7: /* times */
        return 'x';
    case 0x2591: /* light shade */
        return '.';
    default:
        return character >= 0x2588 && character <= 0x258F ? '#' : '?'; /* blocks */
    }
}

static void put_filtered(FILE *stream, const char *text, const char *end)
{
    bool utf8 = cli_has_utf8();
    while (text < end) {
        const char *start = text;
        uint32_t character = cli_next_character(&text);
        if (character == '\t')
            putc(' ', stream);
        else if (character == CLI_NOT_UTF8 || (cli_is_control(character) && character != '\n'))
            putc('?', stream);
        else if (character >= 0x80 && !utf8)
            putc(ascii_for(character), stream);
        else
            fwrite(start, 1, (size_t)(text - start), stream);
    }
}

static void put_styled(FILE *stream, enum cli_style style, const char *text, const char *end)
{
    static const char *const codes[] = {[CLI_BOLD] = "1",
                                        [CLI_DIM] = "2",
                                        [CLI_GOOD] = "32",
                                        [CLI_DOUBTFUL] = "33",
                                        [CLI_BAD] = "1;31"};
    bool coloured = style != CLI_PLAIN && text < end && cli_has_colour(stream);

    if (stream == stderr)
        fflush(stdout); /* Keeps the order when both go to one place. */
    if (coloured)
        fprintf(stream, "\033[%sm", codes[style]);
    put_filtered(stream, text, end);
    if (coloured)
        fputs("\033[0m", stream);
}

void cli_write(FILE *stream, enum cli_style style, const char *text)
{
    put_styled(stream, style, text, text + strlen(text));
}

/* The end of the words that fit in `room`; a word that is longer stays whole. */
static const char *line_end(const char *text, size_t room)
{
    const char *fits = NULL;
    for (size_t width = 0; *text && *text != '\n'; width += cli_next_width(&text)) {
        if (*text == ' ' && (width <= room || !fits))
            fits = text;
        if (width >= room && fits)
            return fits;
    }
    return text;
}

static void wrap(FILE *stream, enum cli_style style, size_t width, size_t indent, const char *text)
{
    for (;;) {
        const char *end = line_end(
            text, width > indent + NARROWEST_PARAGRAPH ? width - indent - 1 : NARROWEST_PARAGRAPH);
        put_styled(stream, style, text, end);
        putc('\n', stream);
        if (end[0] == '\0' || end[1] == '\0')
            return;
        text = end + 1;
        fprintf(stream, "%*s", *text == '\n' ? 0 : (int)indent, "");
    }
}

static size_t paragraph_width(FILE *stream, size_t in_a_pipe)
{
    size_t columns = cli_columns(stream);
    return columns == 0 ? in_a_pipe : columns < WIDEST_PARAGRAPH ? columns : WIDEST_PARAGRAPH;
}

void cli_wrap(FILE *stream, enum cli_style style, size_t indent, const char *text)
{
    wrap(stream, style, paragraph_width(stream, SIZE_MAX), indent, text);
}

void cli_wrap_prose(size_t indent, const char *text)
{
    wrap(stdout, CLI_PLAIN, paragraph_width(stdout, PAGER_WIDTH), indent, text);
}

void cli_styled(enum cli_style style, const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    cli_write(stdout, style, text);
}

void cli_say(enum cli_style style, const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    cli_wrap(stdout, style, 0, text);
}

void cli_heading(const char *text)
{
    cli_styled(CLI_BOLD, "\n%s\n", text);
}

void cli_say_indented(enum cli_style style, const char *text)
{
    cli_print("  ");
    cli_wrap(stdout, style, 2, text);
}

void cli_field(const char *label, enum cli_style style, const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    if (!*text)
        return;
    cli_styled(CLI_DIM, "  %-*s ", LABEL_WIDTH, label);
    cli_wrap(stdout, style, LABEL_WIDTH + 3, text);
}

void cli_tell(enum cli_style style, const char *prefix, const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    cli_write(stderr, style, prefix);
    cli_wrap(stderr, CLI_PLAIN, strlen(prefix), text);
}

static void put_json(const struct tare_value *value, bool indented)
{
    const char *json = cli_keep(tare_value_json(value, indented));

    /* JSON leaves DEL and the C1 controls bare; outside strings there is nothing but ASCII. */
    for (const char *text = json; *text;) {
        const char *start = text;
        uint32_t character = cli_next_character(&text);
        if (character == CLI_NOT_UTF8 || (cli_is_control(character) && character != '\n'))
            printf("\\u%04x", (unsigned)character);
        else
            fwrite(start, 1, (size_t)(text - start), stdout);
    }
    putchar('\n');
}

void cli_print_json(const struct tare_value *value)
{
    put_json(value, true);
}

void cli_print_json_line(const struct tare_value *value)
{
    put_json(value, false);
}
