#include "edges.h"

#include <stdio.h>
#include <stdlib.h>

bool tare_edges_channel(struct tare_edges *edges, struct tare_span name)
{
    struct tare_report *report = edges->intake->report;
    if (!edges->traces) {
        if (report->channels) {
            tare_intake_fail(edges->intake, TARE_ERR_INVALID, "the file holds several captures");
            return false;
        }
        edges->traces =
            tare_intake_alloc(edges->intake, TARE_IMPORT_CHANNELS_MAX * sizeof *edges->traces);
        report->channels =
            tare_intake_alloc(edges->intake, TARE_IMPORT_CHANNELS_MAX * sizeof *report->channels);
    }
    if (report->channel_count == TARE_IMPORT_CHANNELS_MAX)
        tare_intake_fail(edges->intake, TARE_ERR_TOO_LARGE, "the capture has more than %d channels",
                         TARE_IMPORT_CHANNELS_MAX);
    if (tare_intake_stopped(edges->intake))
        return false;
    struct tare_channel *channel = &report->channels[report->channel_count++];
    tare_span_copy(channel->name, sizeof channel->name, name);
    channel->shortest_ns = channel->longest_ns = TARE_UNMEASURED;
    return true;
}

static void ask_for_channel(struct tare_edges *edges, const char *why, bool pulsing_only)
{
    const struct tare_report *report = edges->intake->report;
    char names[300] = "";
    size_t length = 0;
    for (size_t i = 0; i < report->channel_count && length < sizeof names; i++)
        if (!pulsing_only || report->channels[i].pulses)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s'%s'",
                                       length ? ", " : "", report->channels[i].name);
    tare_intake_ask(edges->intake, TARE_NEEDS_CHANNEL, "%s: give --channel, one of %s", why, names);
}

/* From the name itself, over another letter case, down to "2" for "D2" or "Channel 2". */
static int likeness(const char *name, const char *wanted)
{
    if (strcmp(name, wanted) == 0)
        return 3;
    if (strcasecmp(name, wanted) == 0)
        return 2;
    return tare_is_digit(*wanted) && strcmp(name + strcspn(name, "0123456789"), wanted) == 0;
}

static void choose(struct tare_edges *edges, const char *wanted)
{
    const struct tare_report *report = edges->intake->report;
    int best = 0, ties = 0;
    for (size_t i = 0; i < report->channel_count; i++) {
        int like = likeness(report->channels[i].name, wanted);
        ties = like > best ? 0 : ties + (like == best);
        if (like > best) {
            best = like;
            edges->choice = i;
        }
    }
    edges->chosen = best && !ties;
    if (!edges->chosen)
        ask_for_channel(
            edges, best ? "several channels have that name" : "there is no such channel", false);
}

static bool has_channel_option(const struct tare_edges *edges)
{
    return edges->intake->options->channel && *edges->intake->options->channel;
}

void tare_edges_start(struct tare_edges *edges)
{
    struct tare_intake *intake = edges->intake;
    tare_intake_recognise(intake, edges->format);
    tare_reading_init(&edges->reading, edges->format, intake->metric);
    edges->measuring = intake->options->pairing || intake->options->request_ns;
    if (!edges->traces)
        tare_intake_fail(intake, TARE_ERR_INVALID, "the capture has no logic channel");
    if (has_channel_option(edges))
        choose(edges, intake->options->channel);
    if (!edges->ticks && intake->unit_ns) {
        edges->ticks = 1;
        edges->ns = intake->unit_ns;
    }
    if (!edges->ticks && edges->measuring)
        tare_intake_ask(intake, TARE_NEEDS_TIME_UNIT,
                        "the capture states no sample rate or time unit: give --time-unit");
    else if (!edges->ticks)
        tare_intake_warn(intake, "the capture states no sample rate or time unit, so only its "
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
    struct tare_report *report = edges->intake->report;
    if (report->width_count == TARE_IMPORT_WIDTHS_MAX) {
        tare_intake_fail(edges->intake, TARE_ERR_TOO_LARGE,
                         "the channel has more than %d pulses, "
                         "which no marker run makes",
                         TARE_IMPORT_WIDTHS_MAX);
        return;
    }
    int64_t *widths =
        tare_intake_grow(edges->intake, report->widths_ns, report->width_count, sizeof *widths);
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
    const struct tare_import_options *options = edges->intake->options;
    int64_t width_ns = to_ns(edges, width);
    if (width_ns == TARE_UNMEASURED)
        tare_intake_fail(edges->intake, TARE_ERR_INVALID,
                         "a pulse lasts for decades: the "
                         "capture's times or its time unit are wrong");
    else if (options->pairing)
        keep_width(edges, width_ns);
    else
        tare_reading_add(edges->intake, &edges->reading, options->request_ns,
                         width_ns - options->request_ns);
}

void tare_edges_level(struct tare_edges *edges, size_t channel, int64_t time, enum tare_level level)
{
    struct tare_trace *trace = &edges->traces[channel];
    struct tare_channel *counts = &edges->intake->report->channels[channel];
    enum tare_level before = trace->level;
    if (level == before)
        return;
    bool rose = trace->rose;
    trace->level = level;
    trace->rose = before == TARE_LOW && level == TARE_HIGH;
    if (trace->rose) {
        counts->rising++;
        trace->rose_at = time;
    }
    if (before != TARE_HIGH || level != TARE_LOW)
        return;
    counts->falling++;
    if (!rose)
        return;
    int64_t width = time - trace->rose_at;
    if (!counts->pulses++ || width < trace->shortest)
        trace->shortest = width;
    if (width > trace->longest)
        trace->longest = width;
    if (edges->measuring)
        measure(edges, channel, width);
}

static void submit(struct tare_edges *edges)
{
    struct tare_intake *intake = edges->intake;
    struct tare_reading *reading = &edges->reading;
    TARE_TEXT_SET(reading->channel, intake->report->channels[edges->choice].name);
    if (edges->resolution_ns)
        reading->resolution_ns = edges->resolution_ns;
    intake->runs++;
    tare_intake_note_metric(intake);
    tare_reading_submit(intake, reading);
}

static void conclude(struct tare_edges *edges)
{
    struct tare_intake *intake = edges->intake;
    struct tare_report *report = intake->report;
    size_t pulsing = 0;
    for (size_t i = 0; i < report->channel_count; i++) {
        if (!report->channels[i].pulses)
            continue;
        pulsing++;
        report->channels[i].shortest_ns = to_ns(edges, edges->traces[i].shortest);
        report->channels[i].longest_ns = to_ns(edges, edges->traces[i].longest);
    }
    if (!edges->measuring)
        tare_intake_warn(intake,
                         "a capture does not say what was asked of the timer: for lateness, "
                         "give --request, or --run for a marker-mode run");
    else if (pulsing > 1 && !has_channel_option(edges))
        ask_for_channel(edges, "several channels have pulses", true);
    else if (!edges->chosen || !report->channels[edges->choice].pulses)
        tare_intake_fail(intake, TARE_ERR_NO_DATA, "%s has no whole high pulse",
                         edges->chosen ? "that channel" : "the capture");
    else if (!intake->options->pairing)
        submit(edges);
}

void tare_edges_end(struct tare_edges *edges)
{
    if (edges->reading.format && !tare_intake_stopped(edges->intake))
        conclude(edges);
    tare_reading_free(&edges->reading);
    free(edges->traces);
    edges->traces = NULL;
}
