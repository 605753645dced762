/* The text front end gives the same lines however the bytes arrive. */
#include "lines.h"
#include "support.h"

static void mix(uint64_t *hash, uint64_t value)
{
    *hash = *hash * 1099511628211u + value;
}

static void on_line(void *context, const struct tare_line *line)
{
    struct tare_span words = tare_span_trim(line->text);
    REQUIRE(words.at < words.end && tare_span_length(line->text) <= TARE_LINE_MAX);
    for (const char *at = line->text.at; at < line->text.end; at++) {
        REQUIRE((unsigned char)*at >= ' ' || *at == '\t');
        mix(context, (unsigned char)*at);
    }
    mix(context, (uint64_t)line->number * 8 + line->open * 4u + line->spliced * 2u + line->redraw);
}

static uint64_t hash_lines(const char *bytes, size_t size, size_t step)
{
    static struct tare_lines lines;
    uint64_t hash = 0;
    memset(&lines, 0, offsetof(struct tare_lines, text));
    lines.on_line = on_line;
    lines.context = &hash;
    for (size_t at = 0; at < size; at += step)
        tare_lines_feed(&lines, bytes + at, size - at < step ? size - at : step);
    tare_lines_end(&lines);
    lines.context = NULL;
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = (const char *)data;
    REQUIRE(hash_lines(bytes, size, size) == hash_lines(bytes, size, 1 + size % 13));
    return 0;
}
