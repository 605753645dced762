#include "clean.h"

#include <unictype.h>
#include <unistr.h>

#include "status.h"

#define ESCAPE '\x1b'

static int hex_value(char c)
{
    if (tare_is_digit(c))
        return c - '0';
    return c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1;
}

/* The byte that "=XX" stands for, or -1. */
static int escaped_byte(const char *at, const char *end)
{
    if (end - at < 3 || *at != '=' || hex_value(at[1]) < 0 || hex_value(at[2]) < 0)
        return -1;
    return hex_value(at[1]) * 16 + hex_value(at[2]);
}

/* Mailers leave letters and digits as they are, and also a space after a word but for a line's
 * last. The bytes from 0x80 to 0x9f only continue a character. */
static bool needs_escape(int byte, struct tare_span text, const char *at)
{
    const bool chained = at - text.at >= 3 && at[-3] == '=';
    if (byte == ' ')
        return chained || at == text.at || at[-1] == ' ' || at + 3 == tare_span_trim(text).end ||
               (at + 3 < text.end && at[3] == '=');
    if (byte >= 0x80)
        return byte >= 0xa0 || chained;
    return byte > 0 && tare_is_one_of((char)byte, "=>.\t\n\r\f\x1b");
}

enum tare_encoded tare_quoted_printable(struct tare_span text)
{
    enum tare_encoded encoded = TARE_MAYBE_ENCODED;
    for (const char *at = text.at; (at = memchr(at, '=', (size_t)(text.end - at))); at++) {
        const int byte = escaped_byte(at, text.end);
        if (!needs_escape(byte, text, at))
            return TARE_NOT_ENCODED;
        const bool has_key = at > text.at && (tare_is_word(at[-1]) || at[-1] == ']');
        const bool value_ends = at + 3 == text.end || tare_is_one_of(at[3], " \t,;:|)]");
        if (!has_key || !value_ends)
            encoded = TARE_ENCODED;
    }
    return encoded;
}

size_t tare_clean_quoted_printable(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        int byte = escaped_byte(text + i, text + length);
        text[kept++] = byte < 0 ? text[i] : (char)byte;
        if (byte >= 0)
            i += 2;
    }
    return kept;
}

/* Whether what ends the text is the key of a value, as "late_us" and "min" are, and no mere word
 * of a sentence or last cell of a row. */
static bool ends_in_key(struct tare_span text)
{
    struct tare_span key = {text.end, text.end};
    while (key.at > text.at && tare_is_word(key.at[-1]))
        key.at--;
    if (key.at == key.end || tare_is_digit(*key.at) || (key.at > text.at && key.at[-1] == '='))
        return false;
    if (tare_span_among(key, "min max avg avg_diff") ||
        tare_quoted_printable(text) == TARE_NOT_ENCODED)
        return true;
    const struct tare_span before =
        tare_span_trim((struct tare_span){tare_skip_prefixes(text), key.at});
    return before.at >= before.end ||
           (tare_span_find(key, "_") && !tare_is_one_of(before.end[-1], ",;|"));
}

size_t tare_clean_encoded_spaces(const char *text, size_t length)
{
    while (length >= 3 && memcmp(text + length - 3, "=20", 3) == 0 &&
           !ends_in_key((struct tare_span){text, text + length - 3}))
        length -= 3;
    return length;
}

static const char *skip_control_sequence(const char *at, const char *end, bool *redraw)
{
    while (at < end && *at >= '0' && *at <= '?')
        at++;
    if (at == end)
        return end;
    *redraw |= *at == 'A';
    return at + 1;
}

/* `at` is just past the escape character. */
static const char *skip_escape(const char *at, const char *end, bool *redraw)
{
    if (at < end && *at == '[')
        return skip_control_sequence(at + 1, end, redraw);
    if (at < end && *at == ']') { /* A window title. */
        while (at < end && *at != '\a' && *at != ESCAPE)
            at++;
        return at;
    }
    if (at < end && (*at == '(' || *at == ')'))
        at++;
    return at < end ? at + 1 : end;
}

/* Pagers, syslog and web pages each have their own way to show the escape character. */
static size_t escape_length(struct tare_span rest)
{
    static const char *const shown[] = {"^[[", "\u241b[", "\ufffd["};
    if (*rest.at == ESCAPE)
        return 1;
    for (size_t i = 0; i < TARE_COUNT(shown); i++)
        if (*rest.at == *shown[i] && tare_span_starts(rest, shown[i]))
            return strlen(shown[i]) - 1;
    return 0;
}

/* What a typographic character stands for, which is never longer; NULL if it stays. */
static const char *plain_form(ucs4_t c, char full_width[2])
{
    if (uc_is_general_category(c, UC_SPACE_SEPARATOR))
        return " ";
    if (uc_is_property_default_ignorable_code_point(c)) /* As the byte-order mark is. */
        return "";
    if (c >= U'＋' && c <= U'；') { /* Digits and the punctuation around them. */
        full_width[0] = (char)(c - U'＋' + '+');
        return full_width;
    }
    return c == U'−' || c == U'–' ? "-" : c == U'…' ? "..." : NULL;
}

/* Takes one character or HTML entity off *rest, and writes its plain form. */
static char *put_plain(char *to, struct tare_span *rest)
{
    /* "^C" is the echo of the key that ended the test. */
    static const char *const spellings[][2] = {{"^C", ""}, {"&nbsp;", " "}, {"&gt;", ">"}};
    const char *start = rest->at;
    for (size_t i = 0; i < TARE_COUNT(spellings); i++) {
        if (tare_span_starts(*rest, spellings[i][0])) {
            rest->at += strlen(spellings[i][0]);
            return mempcpy(to, spellings[i][1], strlen(spellings[i][1]));
        }
    }
    ucs4_t c;
    const size_t length = (size_t)u8_mbtouc(&c, (const uint8_t *)start, tare_span_length(*rest));
    char full_width[2] = "";
    const char *plain = plain_form(c, full_width);
    rest->at += length;
    return plain ? mempcpy(to, plain, strlen(plain)) : (char *)memmove(to, start, length) + length;
}

static bool is_dropped(char c, bool verbatim)
{
    if (c == '*' || c == '`')
        return !verbatim;
    return ((unsigned char)c < ' ' && c != '\t') || c == '\x7f';
}

static bool is_common(char c)
{
    return c == ' ' || (c >= '+' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

size_t tare_clean_codes(char *text, size_t length, bool verbatim, bool *redraw)
{
    char *to = text;
    for (struct tare_span rest = {text, text + length}; rest.at < rest.end;) {
        while (rest.at + 1 < rest.end && is_common(*rest.at))
            *to++ = *rest.at++;
        const char c = *rest.at;
        if ((signed char)c >= 0 && c != ESCAPE && c != '&' && (verbatim || c != '^')) {
            if (!is_dropped(c, verbatim))
                *to++ = c;
            rest.at++;
        } else if (escape_length(rest)) {
            rest.at = skip_escape(rest.at + escape_length(rest), rest.end, redraw);
        } else {
            to = put_plain(to, &rest);
        }
    }
    return (size_t)(to - text);
}

/* Where the kernel message that starts `rest` ends; NULL if none starts there. A mailer may have
 * joined the next line to it, so autotune's usual messages end at their last word. */
static const char *kernel_message_end(struct tare_span rest)
{
    static const char *const last_words[] = {") started", "u]"};
    size_t stamp = tare_kernel_stamp(rest);
    struct tare_span message = tare_span_trim((struct tare_span){rest.at + stamp, rest.end});
    if (!tare_span_starts(message, "[Xenomai] "))
        return stamp ? rest.end : NULL;
    struct tare_span head = message;
    if (tare_span_length(head) > 64)
        head.end = head.at + 64;
    for (size_t i = 0; i < TARE_COUNT(last_words); i++) {
        const char *found = tare_span_find(head, last_words[i]);
        if (found && found + strlen(last_words[i]) < message.end)
            return found + strlen(last_words[i]);
    }
    return rest.end;
}

size_t tare_clean_kernel(char *text, size_t length, bool *spliced)
{
    if (!memchr(text, '[', length))
        return length;
    char *to = text;
    struct tare_span rest = {text, text + length};
    rest.end = tare_span_trim(rest).end;
    while (rest.at < rest.end) {
        const char *end = *rest.at == '[' ? kernel_message_end(rest) : NULL;
        if (end) {
            *spliced |= end == rest.end;
            rest.at = end;
        } else {
            *to++ = *rest.at++;
        }
    }
    return (size_t)(to - text);
}
