#include "captures.h"

#include <inttypes.h>
#include <time.h>

#include "decimal.h"

static bool is_date(struct tare_span text)
{
    return tare_span_length(text) >= 19 && text.at[4] == '-' && text.at[7] == '-';
}

/* ISO 8601: "2024-03-01T12:00:00.000001250+00:00". strptime() takes all but the seconds, which
 * have a fraction. The zone changes within a capture when summer time does. */
static bool read_date(struct tare_span text, int64_t *time_ns)
{
    char copy[64];
    struct tm date = {0};
    struct tare_decimal seconds;
    tare_span_copy(copy, sizeof copy, text);
    const char *rest = strptime(copy, copy[10] == 'T' ? "%FT%R:" : "%F %R:", &date);
    if (!rest || date.tm_year < 70 || date.tm_year > 300 ||
        !tare_decimal_read(tare_span_of(rest), strchr(rest, ',') ? ',' : '.', TARE_NS_PER_S,
                           &seconds) ||
        seconds.value < 0 || seconds.value > 61 * TARE_NS_PER_S)
        return false;
    rest = *seconds.end ? strptime(seconds.end, "%z", &date) : seconds.end;
    const int64_t offset_s = date.tm_gmtoff; /* timegm() clears it. */
    *time_ns = (timegm(&date) - offset_s) * TARE_NS_PER_S + seconds.value;
    return rest && !*rest;
}

static bool read_time(struct tare_span text, int64_t unit_ns, int64_t *time_ns)
{
    if (is_date(text))
        return read_date(text, time_ns);
    struct tare_decimal number;
    bool good = tare_decimal_read(text, '.', unit_ns, &number);
    if (good && number.ambiguous && !number.decimals) /* No export groups thousands. */
        good = tare_decimal_read(text, ',', unit_ns, &number);
    *time_ns = number.value;
    return good &&
           (number.end == text.end || (unit_ns && tare_decimal_unit_ns(text, &number) == unit_ns));
}

static enum tare_level read_level(struct tare_span text)
{
    if (tare_span_length(text) != 1 && !tare_span_among(text, "0.0 1.0 0,0 1,0"))
        return TARE_LEVEL_UNKNOWN;
    return *text.at == '0' ? TARE_LOW : *text.at == '1' ? TARE_HIGH : TARE_LEVEL_UNKNOWN;
}

bool tare_saleae_fits(const struct tare_layout *layout, const struct tare_cells *row)
{
    const struct tare_column *time = &layout->columns[TARE_COLUMN_TIME];
    int64_t time_ns;
    if (!time->present || row->count > layout->column_count ||
        !read_time(tare_cell(row, time->index), time->unit_ns, &time_ns))
        return false;
    size_t levels = 0;
    for (size_t i = 0; i < row->count; i++)
        levels += i != time->index && read_level(row->items[i]) != TARE_LEVEL_UNKNOWN;
    /* Other columns are passed over, unless they may be times themselves. */
    if (time->rival || tare_layout_has_times(layout))
        return levels && levels + 1 == layout->column_count;
    return levels > 0;
}

void tare_saleae_start(struct tare_saleae *saleae, struct tare_parser *parser,
                       const struct tare_layout *layout, const struct tare_cells *header,
                       const struct tare_cells *first)
{
    *saleae = (struct tare_saleae){
        .edges = {.parser = parser, .format = "saleae-csv", .ticks = 1, .ns = 1},
        .layout = *layout,
        .time_ns = TARE_UNMEASURED,
    };
    struct tare_column *time = &saleae->layout.columns[TARE_COLUMN_TIME];
    time->unit_ns = time->unit_ns ? time->unit_ns : parser->unit_ns;
    for (size_t i = 0; i < header->count; i++) {
        if (i == time->index)
            continue;
        if (read_level(tare_cell(first, i)) != TARE_LEVEL_UNKNOWN)
            saleae->is_channel[i] = tare_edges_channel(&saleae->edges, header->items[i]);
        else
            tare_parser_warn(parser,
                             "column '%.*s' does not start with a level of 0 or 1, and is left out",
                             TARE_SPAN_ARGS(header->items[i]));
    }
    tare_edges_start(&saleae->edges);
}

/* No edge or pulse is made up across a row that was lost. */
static void lose_row(struct tare_saleae *saleae, const struct tare_line *line)
{
    tare_parser_drop(saleae->edges.parser, line->number,
                     "it is cut short, or is not a time and a level of 0 or 1 for each channel");
    for (size_t i = 0; i < saleae->edges.parser->report->channel_count; i++)
        tare_edges_level(&saleae->edges, i, saleae->time_ns, TARE_LEVEL_UNKNOWN);
}

static bool has_levels(const struct tare_saleae *saleae, const struct tare_cells *row)
{
    for (size_t i = 0; i < saleae->layout.column_count; i++)
        if (saleae->is_channel[i] && read_level(tare_cell(row, i)) == TARE_LEVEL_UNKNOWN)
            return false;
    return row->count <= saleae->layout.column_count;
}

void tare_saleae_row(struct tare_saleae *saleae, const struct tare_line *line,
                     const struct tare_cells *row)
{
    struct tare_parser *parser = saleae->edges.parser;
    const struct tare_column *time = &saleae->layout.columns[TARE_COLUMN_TIME];
    struct tare_span text = tare_cell(row, time->index);
    int64_t time_ns;
    if (!has_levels(saleae, row) || !read_time(text, time->unit_ns, &time_ns)) {
        lose_row(saleae, line);
        return;
    }
    if (!time->unit_ns && !is_date(text))
        tare_parser_ask(parser, TARE_NEEDS_TIME_UNIT,
                        "the capture does not state the unit of its times: give --time-unit");
    if (time_ns < saleae->time_ns)
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "line %" PRId64 ": the time '%.*s' is before that "
                         "of the row above",
                         line->number, TARE_SPAN_ARGS(text));
    if (tare_parser_stopped(parser))
        return;
    saleae->time_ns = time_ns;
    for (size_t i = 0, channel = 0; i < row->count; i++)
        if (saleae->is_channel[i])
            tare_edges_level(&saleae->edges, channel++, time_ns, read_level(row->items[i]));
}
