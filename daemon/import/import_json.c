#include "import_json.h"

#include "profile_json.h"

static cJSON *reading_to_json(const struct tare_reading *reading)
{
    const struct tare_summary *lateness = &reading->lateness;
    cJSON *object = cJSON_CreateObject();
    return tare_json_finish(
        object, tare_json_add_text(object, "format", reading->format) &&
                    tare_json_add_text(object, "metric", tare_metric_names[reading->metric]) &&
                    tare_json_add_int(object, "run", reading->run) &&
                    tare_json_add_int(object, "thread", reading->thread) &&
                    tare_json_add_text(object, "mode", tare_condition_names[reading->mode]) &&
                    tare_json_add_text(object, "board", reading->board) &&
                    tare_json_add_text(object, "channel", reading->channel) &&
                    tare_json_add_text(object, "version", reading->version) &&
                    tare_json_add_int(object, "count", lateness->count) &&
                    tare_json_add_int(object, "min_ns", lateness->min_ns) &&
                    tare_json_add_int(object, "p50_ns", lateness->p50_ns) &&
                    tare_json_add_int(object, "p99_ns", lateness->p99_ns) &&
                    tare_json_add_int(object, "max_ns", lateness->max_ns) &&
                    tare_json_add_int(object, "mean_ns", lateness->mean_ns) &&
                    tare_json_add_int(object, "adjust_ns", reading->adjust_ns) &&
                    tare_json_add_int(object, "request_ns", reading->request_ns) &&
                    tare_json_add_int(object, "resolution_ns", reading->resolution_ns) &&
                    tare_json_add_int(object, "overflows", reading->overflows) &&
                    (reading->figures != TARE_AFTER_GRAVITY ||
                     cJSON_AddTrueToObject(object, "after_gravity")) &&
                    tare_json_add_text(object, "rejected", reading->rejection));
}

static cJSON *channel_to_json(const struct tare_channel *channel)
{
    cJSON *object = cJSON_CreateObject();
    return tare_json_finish(object,
                            tare_json_add(object, "name", cJSON_CreateString(channel->name)) &&
                                tare_json_add_int(object, "rising", channel->rising) &&
                                tare_json_add_int(object, "falling", channel->falling) &&
                                tare_json_add_int(object, "pulses", channel->pulses) &&
                                tare_json_add_int(object, "shortest_ns", channel->shortest_ns) &&
                                tare_json_add_int(object, "longest_ns", channel->longest_ns));
}

cJSON *tare_report_to_json(const struct tare_report *report)
{
    cJSON *object = cJSON_CreateObject(), *series = NULL, *channels = NULL;
    bool complete = tare_json_add_text(object, "format", report->format) &&
                    (series = cJSON_AddArrayToObject(object, "series")) &&
                    (channels = cJSON_AddArrayToObject(object, "channels")) &&
                    tare_json_add(object, "warnings", tare_warnings_to_json(&report->warnings));
    /* A reading of nothing is there only to carry its rejection, which the warnings have too. */
    for (size_t i = 0; complete && i < report->reading_count; i++)
        if (report->readings[i].lateness.count != 0)
            complete = tare_json_add(series, NULL, reading_to_json(&report->readings[i]));
    for (size_t i = 0; complete && i < report->channel_count; i++)
        complete = tare_json_add(channels, NULL, channel_to_json(&report->channels[i]));
    return tare_json_finish(object, complete);
}
