#include "terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unictype.h>
#include <unistd.h>
#include <unistr.h>
#include <uniwidth.h>

#include "alloc.h"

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
    ucs4_t character;

    *text += u8_mbtouc(&character, (const uint8_t *)*text, strnlen(*text, 4));
    return character;
}

bool cli_is_control(uint32_t character)
{
    return uc_is_cntrl(character) || uc_is_property_bidi_control(character);
}

size_t cli_next_width(const char **text)
{
    const uint32_t character = cli_next_character(text);

    /* What cannot be shown is replaced by one ASCII character. */
    return character < 0x80 || cli_is_control(character) || !cli_has_utf8()
               ? 1
               : (size_t)uc_width(character, "UTF-8");
}

size_t cli_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += cli_next_width(&text);
    return width;
}

const char *cli_shorten(const char *text, size_t width)
{
    char *line = cli_copy(text);

    for (char *c = line; (c = strchr(c, '\n'));)
        *c = ' ';
    if (cli_width(line) <= width)
        return line;
    const char *end = line, *next = line;
    for (size_t used = 3; (used += cli_next_width(&next)) <= width;)
        end = next;
    return cli_format("%.*s%.*s", (int)(end - line), line, (int)width, "...");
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
