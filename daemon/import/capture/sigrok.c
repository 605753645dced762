#include "captures.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "archive.h"
#include "decimal.h"
#include "edges.h"

#define PROBES_MAX TARE_IMPORT_CHANNELS_MAX
#define UNIT_MAX (PROBES_MAX / 8)
#define BLOCK_SIZE 65536

struct session {
    struct tare_edges edges;
    zip_t *zip;
    struct tare_span capture, names[PROBES_MAX]; /* Within `metadata`. */
    int64_t probes;
    size_t unit;                   /* Bytes to a sample. */
    size_t channel_of[PROBES_MAX]; /* From 1; 0 for a bit that was not captured. */
    uint64_t position;             /* Bytes of samples so far. */
    char metadata[BLOCK_SIZE];
    unsigned char
        bytes[UNIT_MAX + BLOCK_SIZE]; /* The last sample of a block, then the next block. */
};

static void fail_member(struct session *session, const char *name, zip_error_t *error)
{
    tare_parser_fail(session->edges.parser, TARE_ERR_INVALID, "cannot unpack '%s': %s", name,
                     zip_error_strerror(error));
}

/* Empty if there is no such member, or it does not fit. */
static struct tare_span read_small(struct session *session, const char *name, char *to, size_t size)
{
    zip_file_t *file = zip_fopen(session->zip, name, 0);
    zip_int64_t length = file ? zip_fread(file, to, size) : 0;
    if (length < 0)
        fail_member(session, name, zip_file_get_error(file));
    if (file)
        zip_fclose(file);
    return (struct tare_span){to, to + (length > 0 && (size_t)length < size ? length : 0)};
}

static void read_setting(struct session *session, struct tare_span key, struct tare_span value)
{
    int64_t number;
    if (tare_span_is(key, "capturefile")) {
        session->capture = value;
    } else if (tare_span_is(key, "samplerate")) {
        int64_t hz = session->edges.ticks = tare_decimal_hz(value);
        session->edges.ns = hz ? TARE_NS_PER_S : 0;
        session->edges.resolution_ns = hz ? (TARE_NS_PER_S + hz - 1) / hz : 0;
    } else if (tare_span_is(key, "unitsize") && tare_decimal_plain(value, 1, &number)) {
        session->unit = number > 0 && number <= UNIT_MAX ? (size_t)number : 0;
    } else if (tare_span_is(key, "total probes")) {
        tare_decimal_plain(value, 1, &session->probes);
    } else if (tare_span_starts(key, "probe") &&
               tare_decimal_plain((struct tare_span){key.at + strlen("probe"), key.end}, 1,
                                  &number) &&
               number >= 1 && number <= PROBES_MAX) {
        session->names[number - 1] = value;
    }
}

static void read_metadata(struct session *session, struct tare_span text)
{
    bool in_device = false;
    while (text.at < text.end) {
        struct tare_span line = {text.at, text.at};
        while (line.end < text.end && *line.end != '\n' && *line.end != '\r')
            line.end++;
        text.at = line.end + (line.end < text.end);
        line = tare_span_trim(line);
        const char *equals = tare_span_find(line, "=");
        if (tare_span_starts(line, "[")) {
            in_device = tare_span_is(line, "[device 1]");
            if (!in_device && tare_span_starts(line, "[device"))
                tare_parser_warn(session->edges.parser, "only the session's first device is read");
        } else if (in_device && equals) {
            read_setting(session, tare_span_trim((struct tare_span){line.at, equals}),
                         tare_span_trim((struct tare_span){equals + 1, line.end}));
        }
    }
}

/* A probe that was turned off has no name. A device may have more probes than a sample has bits. */
static void add_channels(struct session *session)
{
    const size_t bits = 8 * session->unit;
    bool named = false;
    for (size_t bit = 0; bit < bits; bit++)
        named |= session->names[bit].at != NULL;
    for (size_t bit = bits; bit < PROBES_MAX; bit++)
        if (session->names[bit].at)
            tare_parser_warn(
                session->edges.parser,
                "probes past the %zu bits of a sample were not recorded, and are left out", bits);
    for (size_t bit = 0, count = 0; bit < bits; bit++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", bit);
        if (named ? !session->names[bit].at : (int64_t)bit >= session->probes)
            continue;
        if (tare_edges_channel(&session->edges, named ? session->names[bit] : tare_span_of(number)))
            session->channel_of[bit] = ++count;
    }
}

static void report_bits(struct session *session, uint64_t position, unsigned byte, unsigned changed)
{
    const size_t unit = session->unit;
    const int64_t sample = (int64_t)(unit == 1 ? position : position / unit);
    const size_t *channel_of = session->channel_of + (position - (uint64_t)sample * unit) * 8;
    for (; changed; changed &= changed - 1) {
        int bit = __builtin_ctz(changed);
        if (channel_of[bit])
            tare_edges_level(&session->edges, channel_of[bit] - 1, sample,
                             byte >> bit & 1 ? TARE_HIGH : TARE_LOW);
    }
}

/* Compares each byte with the one a sample before, so neither the size of a sample nor the place
 * where a chunk ends matters. Quiet stretches go by at the speed of memcmp(). */
static void scan_block(struct session *session, size_t count)
{
    const size_t stride = 64;
    unsigned char *now = session->bytes + UNIT_MAX, *before = now - session->unit;
    size_t i = 0;
    for (; i < count && session->position + i < session->unit; i++)
        report_bits(session, session->position + i, now[i], 0xff);
    while (i < count) {
        size_t end = count - i < stride ? count : i + stride;
        if (memcmp(now + i, before + i, end - i) != 0)
            for (; i < end; i++)
                if (now[i] != before[i])
                    report_bits(session, session->position + i, now[i], now[i] ^ before[i]);
        i = end;
    }
    session->position += count;
    memmove(before, before + count, session->unit);
}

/* An archive may understate a size, so the limit is kept while reading too. */
static void read_chunk(struct session *session, const zip_stat_t *chunk)
{
    struct tare_parser *parser = session->edges.parser;
    zip_file_t *file = zip_fopen_index(session->zip, chunk->index, 0);
    if (!file) {
        fail_member(session, chunk->name, zip_get_error(session->zip));
        return;
    }
    for (uint64_t left = chunk->size; !tare_parser_stopped(parser);) {
        zip_int64_t count = zip_fread(file, session->bytes + UNIT_MAX, BLOCK_SIZE);
        if (count < 0)
            fail_member(session, chunk->name, zip_file_get_error(file));
        else if ((uint64_t)count > left)
            tare_parser_fail(parser, TARE_ERR_INVALID, "'%s' is larger than the archive says",
                             chunk->name);
        if (count <= 0 || (uint64_t)count > left)
            break;
        left -= (uint64_t)count;
        scan_block(session, (size_t)count);
    }
    zip_fclose(file);
}

/* Chunk 0 is the one without a number. */
static bool find_chunk(struct session *session, uint64_t number, zip_stat_t *chunk)
{
    char name[80];
    int length = snprintf(name, sizeof name, "%.*s", TARE_SPAN_ARGS(session->capture));
    if (number)
        snprintf(name + length, sizeof name - (size_t)length, "-%" PRIu64, number);
    return zip_stat(session->zip, name, 0, chunk) == 0;
}

static uint64_t count_numbered_chunks(struct session *session)
{
    char prefix[80];
    snprintf(prefix, sizeof prefix, "%.*s-", TARE_SPAN_ARGS(session->capture));
    uint64_t count = 0;
    for (zip_int64_t i = zip_get_num_entries(session->zip, 0); i-- > 0;) {
        const char *name = zip_get_name(session->zip, (zip_uint64_t)i, 0);
        count += name && tare_span_starts(tare_span_of(name), prefix);
    }
    return count;
}

static void read_samples(struct session *session)
{
    struct tare_parser *parser = session->edges.parser;
    zip_stat_t chunk;
    const uint64_t first = find_chunk(session, 0, &chunk) ? 0 : 1;
    const uint64_t last = first ? count_numbered_chunks(session) : 0;
    uint64_t room = TARE_IMPORT_INFLATED_MAX;
    for (uint64_t i = first; (i == first || i <= last) && !tare_parser_stopped(parser); i++) {
        if (!find_chunk(session, i, &chunk))
            tare_parser_fail(parser, TARE_ERR_INVALID,
                             "chunk %" PRIu64 " of the samples is missing", i);
        else if (chunk.size > room)
            tare_parser_fail(parser, TARE_ERR_TOO_LARGE, "the samples inflate to more than %d GiB",
                             (int)(TARE_IMPORT_INFLATED_MAX >> 30));
        else
            room -= chunk.size;
    }
    for (uint64_t i = first; i <= last && !tare_parser_stopped(parser); i++)
        if (find_chunk(session, i, &chunk))
            read_chunk(session, &chunk);
    if (session->position % session->unit)
        tare_parser_warn(parser, "the capture ends inside a sample");
}

static void read_session(struct session *session)
{
    struct tare_parser *parser = session->edges.parser;
    char text[16];
    struct tare_span version = read_small(session, "version", text, sizeof text);
    struct tare_span metadata =
        read_small(session, "metadata", session->metadata, sizeof session->metadata);
    read_metadata(session, metadata);
    if (metadata.at == metadata.end || version.at == version.end)
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "this ZIP archive is no sigrok session: unpack "
                         "it, or export a spreadsheet or a Saleae capture as CSV");
    else if (!tare_span_among(tare_span_trim(version), "1 2"))
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "sigrok sessions are read in versions 1 and 2, "
                         "not '%.*s'",
                         TARE_SPAN_ARGS(version));
    else if (!session->capture.at || !session->unit)
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "the session has no logic samples: its metadata "
                         "lacks capturefile, or a unitsize of 1 to %d",
                         UNIT_MAX);
    if (tare_parser_stopped(parser) || !session->unit)
        return;
    add_channels(session);
    tare_edges_start(&session->edges);
    read_samples(session);
}

void tare_sigrok_read(struct tare_parser *parser, const struct tare_source *source)
{
    struct tare_archive archive = {.parser = parser, .source = source};
    struct session *session = tare_parser_alloc(parser, sizeof *session);
    if (!session)
        return;
    session->edges = (struct tare_edges){.parser = parser, .format = "sigrok-sr"};
    session->zip = tare_archive_open(&archive);
    if (session->zip) {
        read_session(session);
        zip_discard(session->zip);
    }
    tare_edges_end(&session->edges);
    free(session);
}
