#include "captures.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "decimal.h"
#include "edges.h"

#define ID_SIZE 16
#define SLOTS (4 * TARE_IMPORT_CHANNELS_MAX)
#define FS_PER_NS 1000000

enum section {
    BETWEEN,
    SKIPPED,
    COMMENT,
    TIMESCALE,
    SCOPE,
    VAR
};

struct tare_vcd {
    struct tare_edges edges;
    enum section section;
    char words[512]; /* The section so far, joined by spaces. */
    size_t length;
    char scope[TARE_NAME_SIZE];
    struct slot {
        char id[ID_SIZE];
        size_t length, channel;
    } slots[SLOTS]; /* The one-bit variables, hashed by id. */

    bool defined; /* The header is over. */
    int64_t time;
    bool awaits_id; /* After a vector's or a real's value. */
    enum tare_level awaited_level;
};

bool tare_vcd_starts(const struct tare_line *line)
{
    struct tare_span rest = line->text, first = tare_span_token(&rest);
    return *first.at == '$' &&
           tare_span_among(first, "$date $version $comment $timescale $scope $var");
}

struct tare_vcd *tare_vcd_open(struct tare_parser *parser)
{
    struct tare_vcd *vcd = tare_parser_alloc(parser, sizeof *vcd);
    if (vcd)
        vcd->edges = (struct tare_edges){.parser = parser, .format = "vcd"};
    return vcd;
}

/* The id's slot, or the free one where it would go. */
static struct slot *find_slot(struct tare_vcd *vcd, struct tare_span id)
{
    size_t hash = 0, length = tare_span_length(id);
    for (const char *at = id.at; at < id.end; at++)
        hash = hash * 97 + (unsigned char)*at;
    for (;; hash++) {
        struct slot *slot = &vcd->slots[hash % SLOTS];
        if (!slot->length || (slot->length == length && memcmp(slot->id, id.at, length) == 0))
            return slot;
    }
}

static bool name_is_taken(const struct tare_report *report, const char *name)
{
    for (size_t i = 0; i < report->channel_count; i++)
        if (strcmp(report->channels[i].name, name) == 0)
            return true;
    return false;
}

/* "wire 1 ! name", where the name may have spaces. A second name for an id is passed over. */
static void declare(struct tare_vcd *vcd, struct tare_span words)
{
    struct tare_parser *parser = vcd->edges.parser;
    struct tare_span type = tare_span_token(&words), size = tare_span_token(&words);
    struct tare_span id = tare_span_token(&words);
    if (tare_span_among(type, "real realtime string event"))
        return;
    if (!tare_span_is(size, "1") || id.at == id.end || tare_span_length(id) > ID_SIZE) {
        tare_parser_warn(parser, "only variables of one bit are read");
        return;
    }
    struct slot *slot = find_slot(vcd, id);
    if (slot->length)
        return;
    char plain[TARE_NAME_SIZE], scoped[2 * TARE_NAME_SIZE];
    tare_span_copy(plain, sizeof plain, tare_span_trim(words));
    snprintf(scoped, sizeof scoped, "%s.%s", vcd->scope, plain);
    size_t channel = parser->report->channel_count;
    if (!tare_edges_channel(&vcd->edges,
                            tare_span_of(name_is_taken(parser->report, plain) ? scoped : plain)))
        return;
    *slot = (struct slot){.length = tare_span_length(id), .channel = channel};
    memcpy(slot->id, id.at, slot->length);
}

static void read_timescale(struct tare_vcd *vcd, struct tare_span words)
{
    struct tare_decimal count;
    if (tare_decimal_read(words, '.', 1, &count) && count.value > 0 && count.value <= INT32_MAX) {
        struct tare_span unit = tare_span_trim((struct tare_span){count.end, words.end});
        vcd->edges.ticks = tare_span_among(unit, "ps")   ? 1000
                           : tare_span_among(unit, "fs") ? FS_PER_NS
                                                         : 1;
        vcd->edges.ns = count.value * (vcd->edges.ticks > 1 ? 1 : tare_unit_ns(unit));
    }
    if (!vcd->edges.ns)
        tare_parser_fail(vcd->edges.parser, TARE_ERR_INVALID, "the timescale '%.*s' is not a time",
                         TARE_SPAN_ARGS(words));
}

/* sigrok's "Acquisition with 7/8 channels at 8 MHz": the timescale may be much finer. */
static void read_comment(struct tare_vcd *vcd, struct tare_span words)
{
    const char *found = tare_span_find(words, "channels at ");
    int64_t hz =
        found ? tare_decimal_hz((struct tare_span){found + strlen("channels at "), words.end}) : 0;
    if (hz)
        vcd->edges.resolution_ns = (TARE_NS_PER_S + hz - 1) / hz;
}

static void end_section(struct tare_vcd *vcd)
{
    struct tare_span words =
        tare_span_trim((struct tare_span){vcd->words, vcd->words + vcd->length});
    if (vcd->section == VAR) {
        declare(vcd, words);
    } else if (vcd->section == TIMESCALE) {
        read_timescale(vcd, words);
    } else if (vcd->section == COMMENT) {
        read_comment(vcd, words);
    } else if (vcd->section == SCOPE) {
        tare_span_token(&words);
        tare_span_copy(vcd->scope, sizeof vcd->scope, tare_span_trim(words));
    }
    vcd->section = BETWEEN;
    vcd->length = 0;
}

static void continue_section(struct tare_vcd *vcd, struct tare_span token)
{
    size_t length = tare_span_length(token);
    if (tare_span_is(token, "$end")) {
        end_section(vcd);
    } else if (length < sizeof vcd->words - vcd->length) {
        memcpy(vcd->words + vcd->length, token.at, length);
        vcd->length += length;
        vcd->words[vcd->length++] = ' ';
    }
}

static void end_header(struct tare_vcd *vcd)
{
    if (!vcd->defined)
        tare_edges_start(&vcd->edges);
    vcd->defined = true;
}

/* The sections that start with "$dump" hold ordinary changes. */
static void read_keyword(struct tare_vcd *vcd, struct tare_span keyword)
{
    if (tare_span_is(keyword, "$end") || tare_span_starts(keyword, "$dump"))
        return;
    vcd->section = SKIPPED;
    if (tare_span_is(keyword, "$enddefinitions") && vcd->defined)
        tare_parser_fail(vcd->edges.parser, TARE_ERR_INVALID, "the file holds several captures");
    else if (tare_span_is(keyword, "$enddefinitions"))
        end_header(vcd);
    else if (!vcd->defined)
        vcd->section = tare_span_is(keyword, "$var")         ? VAR
                       : tare_span_is(keyword, "$timescale") ? TIMESCALE
                       : tare_span_is(keyword, "$scope")     ? SCOPE
                       : tare_span_is(keyword, "$comment")   ? COMMENT
                                                             : SKIPPED;
}

/* Returns -1 unless it is a whole number that fits. */
static int64_t parse_time(struct tare_span digits)
{
    int64_t time = digits.at < digits.end ? 0 : -1;
    for (const char *at = digits.at; at < digits.end; at++) {
        if (!tare_is_digit(*at) || time >= INT64_MAX / 10)
            return -1;
        time = time * 10 + (*at - '0');
    }
    return time;
}

static void read_time(struct tare_vcd *vcd, const struct tare_line *line, struct tare_span token)
{
    int64_t time = parse_time((struct tare_span){token.at + 1, token.end});
    if (time >= vcd->time) {
        vcd->time = time;
    } else if (token.end == line->text.end && line->open) {
        tare_parser_drop(vcd->edges.parser, line->number, "it is cut inside a number");
    } else {
        tare_parser_fail(vcd->edges.parser, TARE_ERR_INVALID,
                         "line %" PRId64 ": '%.*s' is no time, or is before #%" PRId64,
                         line->number, TARE_SPAN_ARGS(token), vcd->time);
    }
}

static enum tare_level level_of(char value)
{
    return value == '0' ? TARE_LOW : value == '1' ? TARE_HIGH : TARE_LEVEL_UNKNOWN;
}

static bool change(struct tare_vcd *vcd, struct tare_span id, enum tare_level level)
{
    const struct slot *slot = find_slot(vcd, id);
    if (!slot->length)
        return false;
    if (vcd->time == 0) /* These are the initial levels. */
        tare_edges_level(&vcd->edges, slot->channel, vcd->time, TARE_LEVEL_UNKNOWN);
    tare_edges_level(&vcd->edges, slot->channel, vcd->time, level);
    return true;
}

static void read_change(struct tare_vcd *vcd, const struct tare_line *line, struct tare_span token)
{
    struct tare_span rest = {token.at + 1, token.end};
    char kind = *token.at;
    if (kind == '0' || kind == '1' || tare_is_one_of(kind, "xXzZuU")) {
        if (change(vcd, rest, level_of(kind)))
            return;
    } else if (tare_is_one_of(kind, "bBrRsS")) {
        vcd->awaits_id = true;
        vcd->awaited_level = level_of(token.end[-1]);
        return;
    }
    tare_parser_drop(vcd->edges.parser, line->number, "'%.*s' changes no declared variable",
                     TARE_SPAN_ARGS(token));
}

void tare_vcd_line(struct tare_vcd *vcd, const struct tare_line *line)
{
    for (struct tare_span rest = line->text; !tare_parser_stopped(vcd->edges.parser);) {
        struct tare_span token = tare_span_token(&rest);
        if (token.at == token.end)
            return;
        if (vcd->section != BETWEEN) {
            continue_section(vcd, token);
        } else if (vcd->awaits_id) {
            vcd->awaits_id = false;
            change(vcd, token, vcd->awaited_level);
        } else if (*token.at == '$') {
            read_keyword(vcd, token);
        } else if (vcd->defined && *token.at == '#') {
            read_time(vcd, line, token);
        } else if (vcd->defined) {
            read_change(vcd, line, token);
        }
    }
}

void tare_vcd_close(struct tare_vcd *vcd)
{
    if (!vcd)
        return;
    if (!vcd->defined)
        tare_parser_fail(vcd->edges.parser, TARE_ERR_INVALID,
                         "the VCD is cut short: its header has no $enddefinitions");
    tare_edges_end(&vcd->edges);
    free(vcd);
}
