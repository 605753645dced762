#include "edges.h"

#include <stdio.h>
#include <stdlib.h>

bool tare_edges_channel(struct tare_edges *edges, struct tare_span name)
{
    struct tare_report *report = edges->parser->report;
    if (!edges->traces) {
        if (report->channels) {
            tare_parser_fail(edges->parser, TARE_ERR_INVALID, "the file holds several captures");
            return false;
        }
        edges->traces =
            tare_parser_alloc(edges->parser, TARE_IMPORT_CHANNELS_MAX * sizeof *edges->traces);
        report->channels =
            tare_parser_alloc(edges->parser, TARE_IMPORT_CHANNELS_MAX * sizeof *report->channels);
    }
    if (report->channel_count == TARE_IMPORT_CHANNELS_MAX)
        tare_parser_fail(edges->parser, TARE_ERR_TOO_LARGE, "the capture has more than %d channels",
                         TARE_IMPORT_CHANNELS_MAX);
    if (tare_parser_stopped(edges->parser))
        return false;
    struct tare_channel *channel = &report->channels[report->channel_count++];
    tare_span_copy(channel->name, sizeof channel->name, name);
    channel->shortest_ns = channel->longest_ns = TARE_UNMEASURED;
    return true;
}

static void ask_for_channel(struct tare_edges *edges, const char *why, bool pulsing_only)
{
    const struct tare_report *report = edges->parser->report;
    char names[300] = "";
    size_t length = 0;
    for (size_t i = 0; i < report->channel_count && length < sizeof names; i++)
        if (!pulsing_only || report->channels[i].pulses)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s'%s'",
                                       length ? ", " : "", report->channels[i].name);
    tare_parser_ask(edges->parser, TARE_NEEDS_CHANNEL, "%s: give --channel, one of %s", why, names);
}

/* From the name itself, over another letter case, down to "2" for "D2" or "Channel 2". */
static int name_score(const char *name, const char *wanted)
{
    if (strcmp(name, wanted) == 0)
        return 3;
    if (strcasecmp(name, wanted) == 0)
        return 2;
    return tare_is_digit(*wanted) && strcmp(name + strcspn(name, "0123456789"), wanted) == 0;
}

static void choose(struct tare_edges *edges, const char *wanted)
{
    const struct tare_report *report = edges->parser->report;
    int best = 0, ties = 0;
    for (size_t i = 0; i < report->channel_count; i++) {
        int score = name_score(report->channels[i].name, wanted);
        ties = score > best ? 0 : ties + (score == best);
        if (score > best) {
            best = score;
            edges->choice = i;
        }
    }
    edges->chosen = best && !ties;
    if (!edges->chosen)
        ask_for_channel(
            edges, best ? "several channels have that name" : "there is no such channel", false);
}

void tare_edges_start(struct tare_edges *edges)
{
    struct tare_parser *parser = edges->parser;
    tare_parser_recognise(parser, edges->format);
    tare_reading_init(&edges->reading, edges->format, parser->metric);
    edges->measuring = parser->options->pairing || parser->options->request_ns;
    if (!edges->traces)
        tare_parser_fail(parser, TARE_ERR_INVALID, "the capture has no logic channel");
    if (tare_given(parser->options->channel))
        choose(edges, parser->options->channel);
    if (!edges->ticks && parser->unit_ns) {
        edges->ticks = 1;
        edges->ns = parser->unit_ns;
    }
    if (!edges->ticks && edges->measuring)
        tare_parser_ask(parser, TARE_NEEDS_TIME_UNIT,
                        "the capture states no sample rate or time unit: give --time-unit");
    else if (!edges->ticks)
        tare_parser_warn(parser, "the capture states no sample rate or time unit, so only its "
                                 "edges are counted");
}

/* To the nearest; TARE_UNMEASURED if that cannot be known. */
static int64_t to_ns(const struct tare_edges *edges, int64_t ticks)
{
    if (edges->ticks == 1)
        return tare_scale(ticks, edges->ns);
    int64_t whole = edges->ticks ? tare_scale(ticks / edges->ticks, edges->ns) : TARE_UNMEASURED;
    if (whole == TARE_UNMEASURED)
        return whole;
    return whole +
           (int64_t)((double)(ticks % edges->ticks) * (double)edges->ns / (double)edges->ticks +
                     0.5);
}

static void keep_width(struct tare_edges *edges, int64_t width_ns)
{
    struct tare_report *report = edges->parser->report;
    if (report->width_count == TARE_IMPORT_WIDTHS_MAX) {
        tare_parser_fail(edges->parser, TARE_ERR_TOO_LARGE,
                         "the channel has more than %d pulses, "
                         "which no marker run makes",
                         TARE_IMPORT_WIDTHS_MAX);
        return;
    }
    int64_t *widths =
        tare_parser_grow(edges->parser, report->widths_ns, report->width_count, sizeof *widths);
    if (widths) {
        report->widths_ns = widths;
        widths[report->width_count++] = width_ns;
    }
}

/* With no channel named, the first that pulses is taken, and must prove to be the only one. */
static void measure(struct tare_edges *edges, size_t channel, int64_t width)
{
    if (!edges->chosen) {
        edges->chosen = true;
        edges->choice = channel;
    }
    if (channel != edges->choice)
        return;
    const struct tare_import_options *options = edges->parser->options;
    int64_t width_ns = to_ns(edges, width);
    if (width_ns == TARE_UNMEASURED)
        tare_parser_fail(edges->parser, TARE_ERR_INVALID,
                         "a pulse lasts for decades: the "
                         "capture's times or its time unit are wrong");
    else if (options->pairing)
        keep_width(edges, width_ns);
    else
        tare_reading_add(edges->parser, &edges->reading, options->request_ns,
                         width_ns - options->request_ns);
}

void tare_edges_level(struct tare_edges *edges, size_t channel, int64_t time, enum tare_level level)
{
    struct tare_trace *trace = &edges->traces[channel];
    struct tare_channel *counts = &edges->parser->report->channels[channel];
    enum tare_level before = trace->level;
    if (level == before)
        return;
    const bool is_edge = before != TARE_LEVEL_UNKNOWN && level != TARE_LEVEL_UNKNOWN;
    const bool is_whole = is_edge && trace->from_edge;
    const int64_t since = trace->since;
    trace->level = level;
    trace->from_edge = is_edge;
    trace->since = time;
    counts->rising += is_edge && level == TARE_HIGH;
    counts->falling += is_edge && level == TARE_LOW;
    if (!is_whole)
        return;
    const int64_t width = time - since;
    if ((before == TARE_LOW) != edges->parser->options->active_low) {
        if (!trace->gaps++ || width < trace->shortest_gap)
            trace->shortest_gap = width;
        return;
    }
    if (!counts->pulses++ || width < trace->shortest)
        trace->shortest = width;
    if (width > trace->longest)
        trace->longest = width;
    if (edges->measuring)
        measure(edges, channel, width);
}

/* Warns if the periods between the pulses are much nearer to the request than the pulses are. */
static void check_polarity(struct tare_edges *edges)
{
    const struct tare_import_options *options = edges->parser->options;
    const struct tare_trace *trace = &edges->traces[edges->choice];
    const int64_t gap_ns = trace->gaps ? to_ns(edges, trace->shortest_gap) : TARE_UNMEASURED;
    if (gap_ns == TARE_UNMEASURED)
        return;
    const int64_t gap_off_ns = llabs(gap_ns - options->request_ns);
    const int64_t pulse_off_ns = llabs(edges->reading.tally.min_ns);
    if (gap_off_ns < options->request_ns && gap_off_ns < pulse_off_ns / 2 &&
        pulse_off_ns > options->request_ns / 10)
        tare_parser_warn(edges->parser, "the %s pulses fit the request better: %s --active-low",
                         options->active_low ? "high" : "low",
                         options->active_low ? "if those were timed, leave out"
                                             : "if those were timed, give");
}

static void submit(struct tare_edges *edges)
{
    struct tare_parser *parser = edges->parser;
    struct tare_reading *reading = &edges->reading;
    TARE_TEXT_SET(reading->channel, parser->report->channels[edges->choice].name);
    if (edges->resolution_ns)
        reading->resolution_ns = edges->resolution_ns;
    parser->runs++;
    check_polarity(edges);
    tare_parser_note_metric(parser);
    tare_reading_submit(parser, reading);
}

static void conclude(struct tare_edges *edges)
{
    struct tare_parser *parser = edges->parser;
    struct tare_report *report = parser->report;
    size_t pulsing = 0;
    for (size_t i = 0; i < report->channel_count; i++) {
        if (!report->channels[i].pulses)
            continue;
        pulsing++;
        report->channels[i].shortest_ns = to_ns(edges, edges->traces[i].shortest);
        report->channels[i].longest_ns = to_ns(edges, edges->traces[i].longest);
    }
    if (!edges->measuring)
        tare_parser_warn(parser,
                         "a capture does not say what was asked of the timer: for lateness, "
                         "give --request, or --run for a marker-mode run");
    else if (pulsing > 1 && !tare_given(parser->options->channel))
        ask_for_channel(edges, "several channels have pulses", true);
    else if (!edges->chosen || !report->channels[edges->choice].pulses)
        tare_parser_fail(parser, TARE_ERR_NO_DATA, "%s has no whole %s",
                         edges->chosen ? "that channel" : "the capture",
                         parser->options->active_low
                             ? "low pulse"
                             : "high pulse: for low ones, give --active-low");
    else if (!parser->options->pairing)
        submit(edges);
}

void tare_edges_end(struct tare_edges *edges)
{
    if (edges->reading.format && !tare_parser_stopped(edges->parser))
        conclude(edges);
    tare_reading_free(&edges->reading);
    free(edges->traces);
    edges->traces = NULL;
}
