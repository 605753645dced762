#include "saleae.h"

#include <inttypes.h>
#include <time.h>

#include "decimal.h"

/* Takes a number of so many digits and, if there is one, the punctuation after it; -1 if none. */
static int take_field(struct tare_span *rest, int digits, const char *punctuation)
{
    int value = 0;
    for (; digits--; rest->at++) {
        if (rest->at == rest->end || !tare_is_digit(*rest->at))
            return -1;
        value = value * 10 + (*rest->at - '0');
    }
    rest->at += rest->at < rest->end && tare_is_one_of(*rest->at, punctuation);
    return value;
}

/* "", "Z" or "+01:00". It changes within a capture when summer time does. */
static bool read_zone(struct tare_span zone, int64_t *offset_s)
{
    *offset_s = 0;
    if (zone.at == zone.end || tare_span_is(zone, "Z"))
        return true;
    char sign = *zone.at++;
    int hours = take_field(&zone, 2, ":"),
        minutes = zone.at < zone.end ? take_field(&zone, 2, "") : 0;
    *offset_s = (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
    return (sign == '+' || sign == '-') && hours >= 0 && minutes >= 0 && zone.at == zone.end;
}

static bool is_date(struct tare_span text)
{
    return tare_span_length(text) >= 19 && text.at[4] == '-' && text.at[7] == '-';
}

/* ISO 8601: "2024-03-01T12:00:00.000001250+00:00" */
static bool read_date(struct tare_span text, int64_t *time_ns)
{
    struct tm date = {0};
    date.tm_year = take_field(&text, 4, "-") - 1900;
    date.tm_mon = take_field(&text, 2, "-") - 1;
    date.tm_mday = take_field(&text, 2, "T ");
    int hours = take_field(&text, 2, ":"), minutes = take_field(&text, 2, ":");
    struct tare_decimal seconds;
    int64_t offset_s;
    if (date.tm_year < 70 || date.tm_year > 300 ||
        (date.tm_mon | date.tm_mday | hours | minutes) < 0 ||
        !tare_decimal_read(text, tare_span_find(text, ",") ? ',' : '.', TARE_NS_PER_S, &seconds) ||
        seconds.value < 0 || seconds.value > 61 * TARE_NS_PER_S ||
        !read_zone((struct tare_span){seconds.end, text.end}, &offset_s))
        return false;
    int64_t whole_s = (int64_t)timegm(&date) + hours * 3600 + minutes * 60 - offset_s;
    *time_ns = whole_s * TARE_NS_PER_S + seconds.value;
    return true;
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
    if (time->contested || tare_layout_has_times(layout))
        return levels && levels + 1 == layout->column_count;
    return levels > 0;
}

void tare_saleae_start(struct tare_saleae *saleae, struct tare_intake *intake,
                       const struct tare_layout *layout, const struct tare_cells *header,
                       const struct tare_cells *first)
{
    *saleae = (struct tare_saleae){
        .edges = {.intake = intake, .format = "saleae-csv", .ticks = 1, .ns = 1},
        .layout = *layout,
        .time_ns = TARE_UNMEASURED,
    };
    struct tare_column *time = &saleae->layout.columns[TARE_COLUMN_TIME];
    time->unit_ns = time->unit_ns ? time->unit_ns : intake->unit_ns;
    for (size_t i = 0; i < header->count; i++) {
        if (i == time->index)
            continue;
        if (read_level(tare_cell(first, i)) != TARE_LEVEL_UNKNOWN)
            saleae->is_channel[i] = tare_edges_channel(&saleae->edges, header->items[i]);
        else
            tare_intake_warn(intake,
                             "column '%.*s' does not start with a level of 0 or 1, and is left out",
                             TARE_SPAN_ARGS(header->items[i]));
    }
    tare_edges_start(&saleae->edges);
}

/* No edge or pulse is made up across a row that was lost. */
static void lose_row(struct tare_saleae *saleae, const struct tare_line *line)
{
    tare_intake_drop(saleae->edges.intake, line->number,
                     "it is cut short, or is not a time and a level of 0 or 1 for each channel");
    for (size_t i = 0; i < saleae->edges.intake->report->channel_count; i++)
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
    struct tare_intake *intake = saleae->edges.intake;
    const struct tare_column *time = &saleae->layout.columns[TARE_COLUMN_TIME];
    struct tare_span text = tare_cell(row, time->index);
    int64_t time_ns;
    if (!has_levels(saleae, row) || !read_time(text, time->unit_ns, &time_ns)) {
        lose_row(saleae, line);
        return;
    }
    if (!time->unit_ns && !is_date(text))
        tare_intake_ask(intake, TARE_NEEDS_TIME_UNIT,
                        "the capture does not state the unit of its times: give --time-unit");
    if (time_ns < saleae->time_ns)
        tare_intake_fail(intake, TARE_ERR_INVALID,
                         "line %" PRId64 ": the time '%.*s' is before that "
                         "of the row above",
                         line->number, TARE_SPAN_ARGS(text));
    if (tare_intake_stopped(intake))
        return;
    saleae->time_ns = time_ns;
    for (size_t i = 0, channel = 0; i < row->count; i++)
        if (saleae->is_channel[i])
            tare_edges_level(&saleae->edges, channel++, time_ns, read_level(row->items[i]));
}

void tare_saleae_end(struct tare_saleae *saleae)
{
    tare_edges_end(&saleae->edges);
}
