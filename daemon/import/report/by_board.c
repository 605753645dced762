/* Decides which board and clock each reading belongs to, and makes the run's outcome. */
#include <stdio.h>
#include <stdlib.h>

#include "kinds.h"
#include "parser.h"

#define RESULTS_MAX 64

struct grouping {
    const struct tare_report *report;
    const struct tare_import_options *options;
    const char *only_board; /* The one board that the file names; NULL if none, or several. */
    bool several_boards, has_absolute;
};

struct place {
    const char *board; /* NULL if not known. */
    char clock[TARE_NAME_SIZE];
};

static void find_boards(struct grouping *grouping)
{
    for (size_t i = 0; i < grouping->report->reading_count; i++) {
        const struct tare_reading *reading = &grouping->report->readings[i];
        grouping->has_absolute |= reading->mode != TARE_RELATIVE;
        if (!*reading->board)
            continue;
        grouping->several_boards |=
            grouping->only_board && strcmp(grouping->only_board, reading->board) != 0;
        grouping->only_board = reading->board;
    }
    if (grouping->several_boards)
        grouping->only_board = NULL;
}

/* The option renames a file's only board, but never merges several. A relative sleep includes its
 * own set-up, so its figure would make absolute ones early: it gets a clock of its own. */
static struct place place_of(const struct grouping *grouping, const struct tare_reading *reading)
{
    const char *board = tare_given(grouping->options->board);
    const char *clock = tare_given(grouping->options->clock);
    struct place place = {.board = board};
    if (*reading->board && (!board || grouping->several_boards))
        place.board = reading->board;
    if (reading->mode == TARE_RELATIVE && (!clock || grouping->has_absolute))
        snprintf(place.clock, sizeof place.clock, "%.50s-relative",
                 clock ? clock : TARE_DEFAULT_CLOCK);
    else
        TARE_TEXT_SET(place.clock, clock ? clock : TARE_DEFAULT_CLOCK);
    return place;
}

static bool is_at(const struct place *place, const struct tare_profile *profile)
{
    return strcmp(place->board, profile->board) == 0 && strcmp(place->clock, profile->clock) == 0;
}

static enum tare_status add_samples(const struct tare_reading *reading, const struct place *place,
                                    struct tare_outcome *outcome)
{
    if (!reading->samples.count)
        return TARE_OK;
    const struct tare_labels labels = {TARE_STAGE_IMPORT, reading->metric, reading->mode};
    struct tare_series *series = tare_series_add(&outcome->series, place->clock, labels);
    if (!series)
        return TARE_ERR_SYSTEM;
    series->adjust = TARE_NO_ADJUST;
    for (size_t i = 0; i < reading->samples.count; i++)
        if (tare_series_append(series, reading->samples.samples[i]) != TARE_OK)
            return TARE_ERR_SYSTEM;
    if ((int64_t)series->count < reading->tally.count && series->count > 1)
        tare_warn_as(
            &outcome->warnings, TARE_KIND_SAMPLES_CUT,
            "the figures cover every sample, but only the first %d are listed with the run",
            TARE_IMPORT_SAMPLES_KEPT);
    return TARE_OK;
}

static enum tare_status add_result(const struct grouping *grouping,
                                   const struct tare_reading *reading, const struct place *place,
                                   struct tare_outcome *outcome, struct tare_error *err)
{
    for (size_t i = 0; i < outcome->result_count; i++)
        if (is_at(place, &outcome->results[i]))
            return TARE_OK;
    if (outcome->result_count == RESULTS_MAX)
        return tare_fail(err, TARE_ERR_TOO_LARGE, "the file names more than %d boards: split it",
                         RESULTS_MAX);
    struct tare_profile *profile = tare_outcome_add(outcome);
    if (!profile)
        return tare_fail_memory(err);
    TARE_TEXT_SET(profile->board, place->board);
    TARE_TEXT_SET(profile->clock, place->clock);
    /* RIOT's native boards are programs on the host. */
    profile->origin = grouping->options->origin_given ? grouping->options->origin
                      : tare_span_among(tare_span_of(reading->board), "native native32 native64")
                          ? TARE_HOST
                          : reading->origin;
    return TARE_OK;
}

static enum tare_status fill_result(const struct grouping *grouping, struct tare_profile *profile)
{
    const struct tare_report *report = grouping->report;
    const struct tare_reading **readings = calloc(report->reading_count, sizeof(void *));
    if (!readings)
        return TARE_ERR_SYSTEM;
    size_t count = 0;
    for (size_t i = 0; i < report->reading_count; i++) {
        struct place place = place_of(grouping, &report->readings[i]);
        if (place.board && is_at(&place, profile))
            readings[count++] = &report->readings[i];
    }
    if (count && readings[0]->run != readings[count - 1]->run)
        tare_warn(&profile->warnings,
                  "the file has several runs: each figure is the least of them");
    enum tare_status status = tare_result_make(readings, count, profile);
    for (size_t i = 0; i < report->warnings.count; i++)
        tare_warn(&profile->warnings, "%s", report->warnings.items[i]);
    free(readings);
    return status;
}

static void explain_board(const struct grouping *grouping, struct tare_warnings *warnings)
{
    const char *board = tare_given(grouping->options->board);
    if (board && grouping->several_boards)
        tare_warn(warnings, "the file names several boards, and each is stored under its own name");
    else if (board && grouping->only_board && strcmp(board, grouping->only_board) != 0)
        tare_warn(warnings, "the file names the board %s, and is stored as %s",
                  grouping->only_board, board);
}

enum tare_status tare_import_outcome(struct tare_report *report,
                                     const struct tare_import_options *options,
                                     struct tare_outcome *outcome, struct tare_error *err)
{
    if (!report->reading_count && report->channel_count) {
        report->needs = TARE_NEEDS_REQUEST;
        return tare_fail(err, TARE_ERR_INVALID,
                         "a capture does not say what was asked of the timer: "
                         "give --request, or --run for a marker-mode run");
    }
    if (!report->reading_count)
        return tare_fail(err, TARE_ERR_NO_DATA, "nothing was stored: %s",
                         report->warnings.count ? report->warnings.items[report->warnings.count - 1]
                                                : "the file holds no measurement");
    struct grouping grouping = {.report = report, .options = options};
    find_boards(&grouping);
    outcome->warnings = report->warnings;
    explain_board(&grouping, &outcome->warnings);
    for (size_t i = 0; i < report->reading_count; i++) {
        struct place place = place_of(&grouping, &report->readings[i]);
        if (!place.board) {
            report->needs = TARE_NEEDS_BOARD;
            return tare_fail(err, TARE_ERR_INVALID,
                             "the file does not say which board was measured: give --board");
        }
        struct tare_error fault;
        if (tare_name_check("board", place.board, &fault) != TARE_OK) {
            report->needs = grouping.several_boards ? TARE_NEEDS_NOTHING : TARE_NEEDS_BOARD;
            return tare_fail(err, TARE_ERR_INVALID, "%s; change it in the file%s", fault.text,
                             grouping.several_boards ? "" : ", or give --board");
        }
        enum tare_status status = add_result(&grouping, &report->readings[i], &place, outcome, err);
        if (status != TARE_OK)
            return status;
        if (add_samples(&report->readings[i], &place, outcome) != TARE_OK)
            return tare_fail_memory(err);
    }
    for (size_t i = 0; i < outcome->result_count; i++)
        if (fill_result(&grouping, &outcome->results[i]) != TARE_OK)
            return tare_fail_memory(err);
    return TARE_OK;
}
