#include "unwrap.h"

#include "scrub.h"

/* Where mailers break. A shorter line that ends in " =" is more likely an assignment. */
#define SOFT_BREAK_COLUMN_MAX 76
#define SOFT_BREAK_COLUMN_MIN 60

/* The bytes that end no line and start nothing to scrub. Most lines have only these, and go to the
 * reader without being copied. */
static const char plain_bytes[] = "\t !\"#$%'()+,-./0123456789:;<>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ\\]_"
                                  "abcdefghijklmnopqrstuvwxyz{|}~";

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Leading tabs stay: in a table they are empty cells. */
static void deliver(struct tare_unwrap *unwrap, struct tare_line line)
{
    struct tare_span words = tare_span_trim(line.text);
    if (words.at == words.end)
        return;
    while (*line.text.at == ' ')
        line.text.at++;
    line.open &= words.end == line.text.end;
    if (!line.spliced)
        line.text.end = words.end;
    line.number = unwrap->lines + 1;
    line.redraw = unwrap->redraw;
    unwrap->redraw = unwrap->interrupted = false;
    unwrap->on_line(unwrap->context, &line);
}

static size_t decode(struct tare_unwrap *unwrap, size_t length, bool surely)
{
    if (unwrap->verbatim && !unwrap->quoted_printable)
        return length;
    /* A reply that quotes undecoded mail is encoded twice. */
    for (int pass = 0; pass < 2; pass++, surely = false) {
        if (!surely &&
            !tare_is_quoted_printable((struct tare_span){unwrap->text, unwrap->text + length}))
            break;
        unwrap->quoted_printable = true;
        length = tare_scrub_quoted_printable(unwrap->text, length);
    }
    return tare_scrub_encoded_spaces(unwrap->text, length);
}

/* Cleans and delivers the first `length` bytes of the buffer. */
static void scrub(struct tare_unwrap *unwrap, size_t length, struct tare_line line)
{
    char *text = unwrap->text;
    length = decode(unwrap, length, unwrap->joined > 0);
    unwrap->joined = 0;
    if (tare_skip_prefixes((struct tare_span){text, text + length}) == text + length)
        return; /* A fence is known by the backticks that go next. */
    length = tare_scrub_codes(text, length, unwrap->verbatim, &unwrap->redraw);

    struct tare_span whole = {text, text + length};
    bool from_kernel = tare_kernel_stamp(whole) > 0, interrupted = false;
    if (from_kernel && unwrap->interrupted)
        return;
    text += tare_skip_prefixes(whole) - text;
    length = (size_t)(whole.end - text);
    if (!unwrap->verbatim && !line.spliced)
        length = tare_scrub_kernel(text, length, &interrupted);
    line.text = (struct tare_span){text, text + length};
    line.spliced |= interrupted;
    line.open |= interrupted;
    deliver(unwrap, line);
    unwrap->interrupted |= interrupted && !from_kernel && length > 0;
}

/* What quoted, stamped or indented the mail did so on both sides of a soft break. */
static void strip_continuation(struct tare_unwrap *unwrap)
{
    char *start = unwrap->text + unwrap->joined;
    struct tare_span first = {unwrap->text, start}, next = {start, unwrap->text + unwrap->length};
    if (first.at == first.end)
        return;
    if (tare_skip_prefixes(first) > first.at)
        next.at = tare_skip_prefixes(next);
    else if (tare_span_length(first) >= SOFT_BREAK_COLUMN_MAX)
        for (; first.at < first.end && next.at < next.end && *first.at == ' ' && *next.at == ' ';
             first.at++)
            next.at++;
    memmove(start, next.at, tare_span_length(next));
    unwrap->length = unwrap->joined + tare_span_length(next);
}

/* Its length with any spaces that transport added, or 0 if the line does not end in one. */
static size_t soft_break(const struct tare_unwrap *unwrap)
{
    const char *start = unwrap->text + unwrap->joined, *end = unwrap->text + unwrap->length;
    size_t padding = 0;
    for (; end > start && end[-1] == ' '; end--)
        padding++;
    size_t length = (size_t)(end - start);
    if (length < 2 || (unwrap->verbatim && !unwrap->quoted_printable))
        return 0;
    if (end[-1] == '=' && end[-2] != '=') {
        bool soft = unwrap->quoted_printable || end[-2] != ' ' || length >= SOFT_BREAK_COLUMN_MIN;
        return soft ? padding + 1 : 0;
    }
    bool encoded_twice = length >= 3 && end - unwrap->text > SOFT_BREAK_COLUMN_MAX &&
                         memcmp(end - 3, "=3D", 3) == 0 && end[-6] != '=';
    return encoded_twice ? padding + 3 : 0;
}

static void end_buffered_line(struct tare_unwrap *unwrap, bool open)
{
    strip_continuation(unwrap);
    size_t mark = open ? 0 : soft_break(unwrap);
    if (mark) {
        unwrap->joined = unwrap->length -= mark;
        return;
    }
    scrub(unwrap, unwrap->length, (struct tare_line){.open = open});
    unwrap->length = 0;
}

static void split_long_line(struct tare_unwrap *unwrap)
{
    size_t length = TARE_LINE_MAX;
    while (length > TARE_LINE_MAX / 2 && !tare_is_one_of(unwrap->text[length - 1], " \t,"))
        length--;
    scrub(unwrap, length, (struct tare_line){.spliced = true});
    unwrap->length = TARE_LINE_MAX - length;
    memmove(unwrap->text, unwrap->text + length, unwrap->length);
}

static void buffer(struct tare_unwrap *unwrap, const char *bytes, size_t count)
{
    while (count) {
        if (unwrap->length == TARE_LINE_MAX)
            split_long_line(unwrap);
        size_t room = TARE_LINE_MAX - unwrap->length, taken = count < room ? count : room;
        memcpy(unwrap->text + unwrap->length, bytes, taken);
        unwrap->length += taken;
        bytes += taken;
        count -= taken;
    }
}

/* Takes one line, or as much of it as there is, and returns what follows. */
static const char *take_line(struct tare_unwrap *unwrap, const char *start, const char *end)
{
    const char *at = start;
    while (at < end && unwrap->plain[(unsigned char)*at])
        at++;
    bool plain = at < end && is_line_end(*at) && !unwrap->length && at - start <= TARE_LINE_MAX;
    while (at < end && !is_line_end(*at))
        at++;
    if (plain) {
        struct tare_span text = {tare_skip_prefixes((struct tare_span){start, at}), at};
        deliver(unwrap, (struct tare_line){.text = text});
    } else {
        buffer(unwrap, start, (size_t)(at - start));
        if (at == end)
            return end;
        end_buffered_line(unwrap, false);
    }
    unwrap->lines++;
    unwrap->after_return = *at == '\r';
    return at + 1;
}

static void feed_utf8(struct tare_unwrap *unwrap, const char *at, size_t count)
{
    for (const char *end = at + count; at < end;) {
        if (unwrap->after_return && is_line_end(*at)) { /* Some terminals save "\r\r\n". */
            unwrap->after_return = *at++ == '\r';
            continue;
        }
        unwrap->after_return = false;
        at = take_line(unwrap, at, end);
    }
}

/* Half a surrogate pair becomes '?': no format has a use for the characters that they make. */
static char *put_utf8(char *to, unsigned unit)
{
    if (unit < 0x80 || (unit >= 0xd800 && unit < 0xe000)) {
        *to++ = unit < 0x80 ? (char)unit : '?';
        return to;
    }
    if (unit < 0x800) {
        *to++ = (char)(0xc0 | unit >> 6);
    } else {
        *to++ = (char)(0xe0 | unit >> 12);
        *to++ = (char)(0x80 | (unit >> 6 & 0x3f));
    }
    *to++ = (char)(0x80 | (unit & 0x3f));
    return to;
}

static void feed_utf16(struct tare_unwrap *unwrap, const char *bytes, size_t count)
{
    char utf8[4096], *to = utf8;
    const size_t high = unwrap->encoding == TARE_UTF16_LITTLE;
    for (size_t i = 0; i < count; i++) {
        unwrap->held[unwrap->held_count++] = (unsigned char)bytes[i];
        if (unwrap->held_count < 2)
            continue;
        unwrap->held_count = 0;
        to = put_utf8(to, (unsigned)unwrap->held[high] << 8 | unwrap->held[!high]);
        if (to > utf8 + sizeof utf8 - 3) {
            feed_utf8(unwrap, utf8, (size_t)(to - utf8));
            to = utf8;
        }
    }
    feed_utf8(unwrap, utf8, (size_t)(to - utf8));
}

static void feed_encoded(struct tare_unwrap *unwrap, const char *bytes, size_t count)
{
    if (unwrap->encoding == TARE_BYTES)
        feed_utf8(unwrap, bytes, count);
    else
        feed_utf16(unwrap, bytes, count);
}

/* Without a byte-order mark, UTF-16 shows by a zero in every other byte. */
static enum tare_encoding detect_encoding(const unsigned char head[4])
{
    if ((head[0] == 0xff && head[1] == 0xfe) || (head[0] && !head[1] && head[2] && !head[3]))
        return TARE_UTF16_LITTLE;
    if ((head[0] == 0xfe && head[1] == 0xff) || (!head[0] && head[1] && !head[2] && head[3]))
        return TARE_UTF16_BIG;
    return TARE_BYTES;
}

static void begin(struct tare_unwrap *unwrap)
{
    char head[sizeof unwrap->held];
    size_t count = unwrap->held_count;
    memcpy(head, unwrap->held, count);
    for (const char *at = plain_bytes; *at; at++)
        unwrap->plain[(unsigned char)*at] = true;
    unwrap->encoding = count == sizeof head ? detect_encoding(unwrap->held) : TARE_BYTES;
    unwrap->held_count = 0;
    feed_encoded(unwrap, head, count);
}

void tare_unwrap_feed(struct tare_unwrap *unwrap, const char *bytes, size_t count)
{
    for (; count && unwrap->encoding == TARE_ENCODING_UNKNOWN; count--) {
        unwrap->held[unwrap->held_count++] = (unsigned char)*bytes++;
        if (unwrap->held_count == sizeof unwrap->held)
            begin(unwrap);
    }
    if (count)
        feed_encoded(unwrap, bytes, count);
}

void tare_unwrap_end(struct tare_unwrap *unwrap)
{
    if (unwrap->encoding == TARE_ENCODING_UNKNOWN)
        begin(unwrap);
    if (unwrap->length)
        end_buffered_line(unwrap, true);
}
