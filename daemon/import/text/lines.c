#include "lines.h"

#include "clean.h"
#include "decoder.h"

/* Where mailers break. A shorter line that ends in "=" is more likely an assignment. */
#define SOFT_BREAK_COLUMN_MAX 76
#define SOFT_BREAK_COLUMN_MIN 60

/* Whether the byte ends no line and starts nothing to clean. Most lines have only such bytes, and
 * go to the reader without being copied. */
static bool is_plain(char c)
{
    __extension__ static const bool plain[256] = {
        ['\t'] = 1, [' ' ... '%'] = 1, ['\'' ... ')'] = 1, ['+' ... '<'] = 1, ['>' ... 'Z'] = 1,
        ['\\'] = 1, [']'] = 1,         ['_'] = 1,          ['a' ... '~'] = 1};
    return plain[(unsigned char)c];
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Leading tabs stay: in a table they are empty cells. */
static void deliver(struct tare_lines *lines, struct tare_line line)
{
    while (line.text.at < line.text.end && *line.text.at == ' ')
        line.text.at++;
    struct tare_span words = tare_span_trim(line.text);
    if (words.at == words.end)
        return;
    line.open &= words.end == line.text.end;
    if (!line.spliced)
        line.text.end = words.end;
    line.number = lines->count + 1;
    line.redraw = lines->redraw;
    lines->redraw = lines->interrupted = false;
    lines->on_line(lines->context, &line);
}

static size_t unquote(struct tare_lines *lines, size_t length, bool joined)
{
    if (lines->verbatim && !lines->quoted_printable)
        return length;
    /* A reply that quotes undecoded mail is encoded twice. */
    for (int pass = 0; pass < 2; pass++, joined = false) {
        const enum tare_encoded encoded =
            tare_quoted_printable((struct tare_span){lines->text, lines->text + length});
        if (encoded < (joined || lines->verbatim ? TARE_MAYBE_ENCODED : TARE_ENCODED))
            break;
        lines->quoted_printable = true;
        length = tare_clean_quoted_printable(lines->text, length);
    }
    return tare_clean_encoded_spaces(lines->text, length);
}

/* What quoted-printable stood for is bytes again, in the mail's encoding. */
static size_t decode_escaped_bytes(struct tare_lines *lines, size_t length)
{
    struct tare_decoder decoder;
    struct tare_span bytes = {lines->text, lines->text + length};
    length = tare_decoder_open(&decoder, "UTF-8")
                 ? tare_decoder_take(&decoder, &bytes, true, lines->decoded, sizeof lines->decoded)
                 : 0;
    tare_decoder_close(&decoder);
    return length;
}

/* Cleans and delivers the first `length` bytes of the buffer. */
static void clean(struct tare_lines *lines, size_t length, struct tare_line line)
{
    length = unquote(lines, length, lines->joined > 0);
    char *text = lines->quoted_printable ? lines->decoded : lines->text;
    if (lines->quoted_printable)
        length = decode_escaped_bytes(lines, length);
    lines->joined = 0;
    if (tare_skip_prefixes((struct tare_span){text, text + length}) == text + length)
        return; /* A fence is known by the backticks that go next. */
    length = tare_clean_codes(text, length, lines->verbatim, &lines->redraw);

    struct tare_span whole = {text, text + length};
    bool from_kernel = tare_kernel_stamp(whole) > 0, interrupted = false;
    if (from_kernel && lines->interrupted)
        return;
    text += tare_skip_prefixes(whole) - text;
    length = (size_t)(whole.end - text);
    if (!lines->verbatim && !line.spliced)
        length = tare_clean_kernel(text, length, &interrupted);
    line.text = (struct tare_span){text, text + length};
    line.spliced |= interrupted;
    line.open |= interrupted;
    deliver(lines, line);
    lines->interrupted |= interrupted && !from_kernel && length > 0;
}

/* Quote marks, timestamps and indentation are repeated after a soft break, and must go. */
static void strip_continuation(struct tare_lines *lines)
{
    char *start = lines->text + lines->joined;
    struct tare_span first = {lines->text, start}, next = {start, lines->text + lines->length};
    if (first.at == first.end)
        return;
    if (tare_skip_prefixes(first) > first.at)
        next.at = tare_skip_prefixes(next);
    else if (tare_span_length(first) >= SOFT_BREAK_COLUMN_MAX)
        for (; first.at < first.end && next.at < next.end && *first.at == ' ' && *next.at == ' ';
             first.at++)
            next.at++;
    memmove(start, next.at, tare_span_length(next));
    lines->length = lines->joined + tare_span_length(next);
}

/* Its length with any spaces that transport added, or 0 if the line does not end in one. */
static size_t soft_break(const struct tare_lines *lines)
{
    const char *start = lines->text + lines->joined, *end = lines->text + lines->length;
    size_t padding = 0;
    for (; end > start && end[-1] == ' '; end--)
        padding++;
    size_t length = (size_t)(end - start);
    if (length < 2 || (lines->verbatim && !lines->quoted_printable))
        return 0;
    if (end[-1] == '=' && end[-2] != '=') {
        const bool soft =
            (lines->quoted_printable || length >= SOFT_BREAK_COLUMN_MIN) &&
            tare_quoted_printable((struct tare_span){start, end - 1}) != TARE_NOT_ENCODED;
        return soft ? padding + 1 : 0;
    }
    bool encoded_twice = length >= 3 && end - lines->text > SOFT_BREAK_COLUMN_MAX &&
                         memcmp(end - 3, "=3D", 3) == 0 && end[-6] != '=';
    return encoded_twice ? padding + 3 : 0;
}

/* A line that is not encoded shows that the one before it ended in "=" by chance. */
static void undo_false_break(struct tare_lines *lines)
{
    const size_t first = lines->joined;
    struct tare_span next =
        tare_span_trim((struct tare_span){lines->text + first, lines->text + lines->length});
    if (!first || next.at == next.end)
        return;
    next.end -= next.end[-1] == '=';
    if (tare_quoted_printable(next) != TARE_NOT_ENCODED)
        return;
    lines->joined = 0;
    clean(lines, first, (struct tare_line){0});
    lines->length -= first;
    memmove(lines->text, lines->text + first, lines->length);
}

static void end_buffered_line(struct tare_lines *lines, bool open)
{
    strip_continuation(lines);
    undo_false_break(lines);
    size_t mark = open ? 0 : soft_break(lines);
    if (mark) {
        lines->joined = lines->length -= mark;
        return;
    }
    clean(lines, lines->length, (struct tare_line){.open = open});
    lines->length = 0;
}

static void split_long_line(struct tare_lines *lines)
{
    size_t length = TARE_RAW_LINE_MAX;
    while (length > TARE_RAW_LINE_MAX / 2 && !tare_is_one_of(lines->text[length - 1], " \t,"))
        length--;
    clean(lines, length, (struct tare_line){.spliced = true});
    lines->length = TARE_RAW_LINE_MAX - length;
    memmove(lines->text, lines->text + length, lines->length);
}

static void buffer(struct tare_lines *lines, const char *bytes, size_t count)
{
    while (count) {
        if (lines->length == TARE_RAW_LINE_MAX)
            split_long_line(lines);
        size_t room = TARE_RAW_LINE_MAX - lines->length, taken = count < room ? count : room;
        memcpy(lines->text + lines->length, bytes, taken);
        lines->length += taken;
        bytes += taken;
        count -= taken;
    }
}

/* Takes one line, or as much of it as there is, and returns what follows. */
static const char *take_line(struct tare_lines *lines, const char *start, const char *end)
{
    const char *at = start;
    while (end - at >= 4 && is_plain(at[0]) && is_plain(at[1]) && is_plain(at[2]) &&
           is_plain(at[3]))
        at += 4;
    while (at < end && is_plain(*at))
        at++;
    bool plain = at < end && is_line_end(*at) && !lines->length && at - start <= TARE_RAW_LINE_MAX;
    while (at < end && ((unsigned char)*at > '\r' || !is_line_end(*at)))
        at++;
    if (plain) {
        struct tare_span text = {tare_skip_prefixes((struct tare_span){start, at}), at};
        deliver(lines, (struct tare_line){.text = text});
    } else {
        buffer(lines, start, (size_t)(at - start));
        if (at == end)
            return end;
        end_buffered_line(lines, false);
    }
    lines->count++;
    lines->after_return = *at == '\r';
    return at + 1;
}

void tare_lines_feed(struct tare_lines *lines, const char *at, size_t count)
{
    for (const char *end = at + count; at < end;) {
        if (lines->after_return && is_line_end(*at)) { /* Some terminals save "\r\r\n". */
            lines->after_return = *at++ == '\r';
            continue;
        }
        lines->after_return = false;
        at = take_line(lines, at, end);
    }
}

void tare_lines_end(struct tare_lines *lines)
{
    if (lines->length)
        end_buffered_line(lines, true);
}
