#include "support.h"

#include <string.h>

#include "import_json.h"

static const struct tare_import_options option_sets[] = {
    {.board = "b"},
    {.request_ns = 10000, .active_low = true},
    {.board = "b", .clock = "msec", .time_unit = "ns", .request_ns = 1000, .channel = "0"},
    {.board = "b", .time_unit = "s", .metric = "set"},
    {.pairing = true, .time_unit = "us"},
};

static void check_text(const char *text)
{
    char clean[sizeof(struct tare_error)];
    TARE_TEXT_SET(clean, text);
    REQUIRE(strcmp(clean, text) == 0);
}

static void check_report(const struct tare_report *report)
{
    REQUIRE(report->format &&
            (report->reading_count || report->warnings.count || report->width_count));
    for (size_t i = 0; i < report->warnings.count; i++)
        check_text(report->warnings.items[i]);
    for (size_t i = 0; i < report->reading_count; i++) {
        const struct tare_summary *lateness = &report->readings[i].lateness;
        REQUIRE(lateness->count >= 0 || lateness->count == TARE_UNMEASURED);
        REQUIRE(lateness->max_ns == TARE_UNMEASURED || lateness->min_ns <= lateness->max_ns);
        REQUIRE(report->readings[i].run >= 1);
    }
    for (size_t i = 0; i < report->channel_count; i++) {
        const struct tare_channel *channel = &report->channels[i];
        check_text(channel->name);
        REQUIRE(channel->pulses <= channel->rising && channel->pulses <= channel->falling);
    }
    cJSON *json = tare_report_to_json(report);
    REQUIRE(json);
    cJSON_Delete(json);
}

static void check_adjust(int64_t adjust, int64_t clock_hz, int64_t least_ns)
{
    if (adjust != TARE_UNMEASURED)
        REQUIRE(adjust == 0 || (adjust > 0 && adjust * (1000000000 / clock_hz) <= least_ns));
}

void fuzz_check_outcome(const struct tare_outcome *outcome)
{
    REQUIRE(outcome->result_count > 0);
    for (size_t i = 0; i < outcome->result_count; i++) {
        const struct tare_profile *result = &outcome->results[i];
        const struct tare_adjusts *adjust = &result->adjust;
        REQUIRE(result->status == TARE_UNVERIFIED ||
                (result->status == TARE_REJECTED && *result->reason));
        REQUIRE(tare_name_check("board", result->board, NULL) == TARE_OK);
        check_adjust(adjust->set, result->clock_hz, result->set.lateness.min_ns);
        if (adjust->sleep != TARE_UNMEASURED)
            check_adjust(adjust->sleep + (adjust->set > 0 ? adjust->set : 0), result->clock_hz,
                         result->sleep.lateness.min_ns);
    }
}

void fuzz_import(const void *bytes, size_t size, size_t choice)
{
    const struct tare_import_options *options = &option_sets[choice % TARE_COUNT(option_sets)];
    const struct tare_source source = tare_source_from_memory(bytes, size);
    struct tare_report report;
    struct tare_outcome outcome = {0};
    struct tare_error err = {0};
    enum tare_status status = tare_import_read(&source, options, &report, &err);
    if (status == TARE_OK) {
        check_report(&report);
        status = tare_import_outcome(&report, options, &outcome, &err);
    }
    if (status == TARE_OK) {
        fuzz_check_outcome(&outcome);
    } else {
        REQUIRE(status != TARE_ERR_SYSTEM && *err.text);
        check_text(err.text);
    }
    tare_outcome_free(&outcome);
    tare_report_free(&report);
}
