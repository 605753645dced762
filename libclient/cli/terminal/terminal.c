#include "terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool cli_is_terminal(FILE *stream)
{
    const char *kind = variable("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

bool cli_has_colour(FILE *stream)
{
    return !variable("NO_COLOR") && cli_is_terminal(stream);
}

bool cli_has_utf8(void)
{
    const char *locale = variable("LC_ALL")     ? variable("LC_ALL")
                         : variable("LC_CTYPE") ? variable("LC_CTYPE")
                                                : variable("LANG");
    return !locale || strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
}

size_t cli_columns(FILE *stream)
{
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

uint32_t cli_next_character(const char **text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *byte = (const unsigned char *)(*text)++;

    if (byte[0] < 0x80)
        return byte[0];
    if (byte[0] < 0xC2 || byte[0] > 0xF4)
        return CLI_NOT_UTF8;
    size_t length = byte[0] < 0xE0 ? 2 : byte[0] < 0xF0 ? 3 : 4;
    uint32_t character = byte[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((byte[i] & 0xC0) != 0x80)
            return CLI_NOT_UTF8;
        character = character << 6 | (byte[i] & 0x3FU);
    }
    if (character < least[length] || character > 0x10FFFF || (character & ~0x7FFU) == 0xD800)
        return CLI_NOT_UTF8;
    *text += length - 1;
    return character;
}

bool cli_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character < 0xA0) ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

size_t cli_width(const char *text)
{
    size_t width = 0;
    for (; *text; width++)
        cli_next_character(&text);
    return width;
}

void cli_shorten(char *text, size_t width)
{
    if (cli_width(text) <= width)
        return;
    const char *end = text;
    for (size_t i = 3; i < width; i++)
        cli_next_character(&end);
    snprintf(text + (end - text), (width < 3 ? width : 3) + 1, "%s", "...");
}

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
}

void cli_catch_interrupt(bool twice_ends)
{
    /* No SA_RESTART: a wait or a read must end. */
    struct sigaction action = {.sa_handler = on_interrupt,
                               .sa_flags = twice_ends ? (int)SA_RESETHAND : 0};
    sigaction(SIGINT, &action, NULL);
}

bool cli_interrupted(void)
{
    return interrupted;
}

void cli_forget_interrupt(void)
{
    interrupted = 0;
}

int64_t cli_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
