/* Sends a file to the readers: a ZIP to sigrok's, and anything else through the text front end. */
#include "import.h"

#include <stdlib.h>

#include "captures.h"
#include "cyclic_json.h"
#include "decoder.h"
#include "finder.h"
#include "scanner.h"

#define BLOCK_SIZE 32768
#define HEAD_SIZE 256

#define KNOWN_FORMATS                                                                      \
    "RIOT's ztimer_overhead, xtimer_usleep, ztimer_usleep and ztimer_ondemand_benchmark; " \
    "cyclictest's summary, histogram, JSON and -v; rtla timerlat; Xenomai's autotune and " \
    "latency; EVL latmus; sigrok .sr; VCD; Saleae CSV; a table with columns named "        \
    "requested and actual"

const char *const tare_need_names[] = {NULL, "board", "time_unit", "channel", "request"};

struct text {
    struct tare_parser *parser;
    struct tare_lines lines;
    struct tare_cyclic_json json;
    struct tare_vcd *vcd; /* Once there is one, it takes every line. */
    struct tare_finder *finder;
    struct tare_scanner *scanner;
    bool has_lines;
    char block[BLOCK_SIZE], utf8[BLOCK_SIZE];
};

static enum tare_status read_memory(void *context, uint64_t offset, void *to, size_t count,
                                    struct tare_error *err)
{
    (void)err;
    memcpy(to, (const char *)context + offset, count);
    return TARE_OK;
}

struct tare_source tare_source_from_memory(const void *bytes, size_t size)
{
    return (struct tare_source){size, (void *)bytes, read_memory};
}

static void on_line(void *context, const struct tare_line *line)
{
    struct text *text = context;
    struct tare_parser *parser = text->parser;
    text->has_lines = true;
    if (!text->vcd && !parser->report->format && tare_vcd_starts(line)) {
        text->vcd = tare_vcd_open(parser);
        text->lines.verbatim = true;
    }
    if (tare_parser_stopped(parser))
        return;
    if (text->vcd) {
        tare_vcd_line(text->vcd, line);
    } else if (!tare_cyclic_json_may_take(&text->json, line) ||
               !tare_cyclic_json_line(parser, &text->json, line)) {
        if (!tare_finder_line(text->finder, line))
            tare_scanner_line(text->scanner, line);
    } else if (tare_cyclic_json_ready(&text->json)) {
        tare_scanner_flush(text->scanner);
        tare_cyclic_json_read(parser, &text->json);
    }
}

static bool read_block(struct tare_parser *parser, const struct tare_source *source,
                       uint64_t offset, char *to, size_t count)
{
    struct tare_error err = {0};
    enum tare_status status = source->read_at(source->context, offset, to, count, &err);
    if (status != TARE_OK)
        tare_parser_fail(parser, status, "%s", err.text);
    return status == TARE_OK;
}

static bool is_ascii(const char block[BLOCK_SIZE])
{
    unsigned char bits = 0;
    for (size_t i = 0; i < BLOCK_SIZE; i++)
        bits |= (unsigned char)block[i];
    return bits < 0x80;
}

static void decode_block(struct text *text, struct tare_decoder *decoder, struct tare_span rest,
                         bool last)
{
    size_t count;
    while ((count = tare_decoder_take(decoder, &rest, last, text->utf8, sizeof text->utf8)))
        tare_lines_feed(&text->lines, text->utf8, count);
}

static void feed_lines(struct text *text, const struct tare_source *source, const char *encoding)
{
    struct tare_parser *parser = text->parser;
    struct tare_decoder decoder;
    /* Most files are all ASCII, and decoding them would take up to a quarter longer. */
    bool ascii = strcmp(encoding, "UTF-8") == 0;
    if (!tare_decoder_open(&decoder, encoding))
        tare_parser_check(parser, TARE_ERR_SYSTEM);
    for (uint64_t at = 0; at < source->size && !tare_parser_stopped(parser); at += BLOCK_SIZE) {
        const bool last = source->size - at <= BLOCK_SIZE;
        struct tare_span rest = {text->block,
                                 text->block + (last ? source->size - at : BLOCK_SIZE)};
        if (!read_block(parser, source, at, text->block, tare_span_length(rest)))
            break;
        if ((ascii = ascii && is_ascii(text->block)))
            tare_lines_feed(&text->lines, rest.at, tare_span_length(rest));
        else
            decode_block(text, &decoder, rest, last);
    }
    tare_decoder_close(&decoder);
}

static void read_text(struct tare_parser *parser, const struct tare_source *source,
                      const char *encoding)
{
    struct text *text = tare_parser_alloc(parser, sizeof *text);
    if (!text)
        return;
    text->parser = parser;
    text->lines.on_line = on_line;
    text->lines.context = text;
    text->finder = tare_finder_open(parser);
    text->scanner = tare_scanner_open(parser);
    feed_lines(text, source, encoding);
    tare_lines_end(&text->lines);
    tare_vcd_close(text->vcd);
    tare_cyclic_json_end(parser, &text->json);
    tare_scanner_close(text->scanner);
    tare_finder_close(text->finder);
    if (!text->has_lines)
        tare_parser_fail(parser, TARE_ERR_INVALID, "the file is empty");
    free(text);
}

/* What people bring by mistake, and what to do about it. */
static const char *advise(struct tare_span head)
{
    static const char *const packed[] = {"\x1f\x8b", "BZh", "\3757zXZ", "\x28\xb5\x2f\xfd"};
    for (size_t i = 0; i < TARE_COUNT(packed); i++)
        if (tare_span_starts(head, packed[i]))
            return "the file is compressed: unpack it first";
    if (tare_span_starts(head, "<SALEAE>"))
        return "this is Saleae's binary format: export the capture as CSV";
    return NULL;
}

static void read_file(struct tare_parser *parser, const struct tare_source *source)
{
    char bytes[HEAD_SIZE] = "";
    struct tare_span head = {bytes,
                             bytes + (source->size < sizeof bytes ? source->size : sizeof bytes)};
    if (source->size && !read_block(parser, source, 0, bytes, tare_span_length(head)))
        return;
    if (advise(head))
        tare_parser_fail(parser, TARE_ERR_INVALID, "%s", advise(head));
    else if (tare_span_starts(head, "PK\x03\x04"))
        tare_sigrok_read(parser, source);
    else
        read_text(parser, source, tare_encoding_of(head));

    if (parser->passed_over && !parser->report->reading_count && !parser->report->channel_count)
        tare_parser_fail(parser, TARE_ERR_INVALID, "%s", parser->passed_over);
    if (!parser->report->format)
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "the format is not known. Known are: " KNOWN_FORMATS);
    if (parser->options->pairing && !parser->report->channel_count)
        tare_parser_fail(parser, TARE_ERR_INVALID, "only a logic capture can be paired with a run");
    if (parser->options->active_low && !parser->report->channel_count)
        tare_parser_warn(parser, "--active-low is not used: the file is no logic capture");
    tare_parser_end(parser);
}

static void take_options(struct tare_parser *parser)
{
    const struct tare_import_options *options = parser->options;
    if ((tare_given(options->board) && tare_name_check("board", options->board, &parser->error)) ||
        (tare_given(options->clock) && tare_name_check("clock", options->clock, &parser->error)))
        return;
    if (tare_given(options->time_unit) &&
        !(parser->unit_ns = tare_unit_ns(tare_span_of(options->time_unit))))
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "'%.40s' is not a time unit: give ns, us, ms or s", options->time_unit);
    parser->metric =
        tare_given(options->metric) && strcmp(options->metric, "set") == 0 ? TARE_SET : TARE_SLEEP;
    if (tare_given(options->metric) &&
        strcmp(options->metric, tare_metric_names[parser->metric]) != 0)
        tare_parser_fail(parser, TARE_ERR_INVALID, "'%.40s' is not a metric: give set or sleep",
                         options->metric);
    if (options->request_ns < 0 || options->request_ns > TARE_FIGURE_MAX_NS)
        tare_parser_fail(parser, TARE_ERR_INVALID, "the request is negative, or lasts for decades");
}

enum tare_status tare_import_read(const struct tare_source *source,
                                  const struct tare_import_options *options,
                                  struct tare_report *report, struct tare_error *err)
{
    *report = (struct tare_report){0};
    if (source->size > TARE_IMPORT_BYTES_MAX)
        return tare_fail(err, TARE_ERR_TOO_LARGE, "the file is larger than %d GiB",
                         (int)(TARE_IMPORT_BYTES_MAX >> 30));
    struct tare_parser parser = {0};
    do {
        tare_report_free(report);
        struct tare_hints hints = parser.hints;
        parser = (struct tare_parser){.options = options, .report = report, .hints = hints};
        take_options(&parser);
        if (!tare_parser_stopped(&parser))
            read_file(&parser, source);
    } while (parser.read_again && parser.error.status == TARE_OK);
    if (err && parser.error.status != TARE_OK)
        *err = parser.error;
    return parser.error.status;
}

void tare_report_free(struct tare_report *report)
{
    for (size_t i = 0; i < report->reading_count; i++)
        tare_reading_free(&report->readings[i]);
    free(report->readings);
    free(report->channels);
    free(report->widths_ns);
    *report = (struct tare_report){0};
}
