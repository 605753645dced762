/* Server-sent events: lines of "field: value", and an empty line after each event. */
#include <stdlib.h>
#include <string.h>

#include "client.h"

#define HEARTBEAT_MS 60000
#define EVENT_MAX_BYTES (1 << 20)

struct stream {
    tare_listener *listener;
    void *context;
    bool garbled, satisfied;
    char name[64];
    size_t line_start, length; /* `text` holds the event's data, then the unfinished line. */
    char text[EVENT_MAX_BYTES];
};

static bool dispatch(struct stream *stream)
{
    struct tare_value *data = NULL;

    if (stream->length > 0) {
        stream->garbled = tare_value_parse(stream->text, &data) != TARE_OK;
        stream->satisfied =
            !stream->garbled &&
            !stream->listener(stream->context, *stream->name ? stream->name : "message", data);
    }
    tare_value_free(data);
    stream->name[0] = '\0';
    stream->line_start = stream->length = 0;
    return !stream->garbled && !stream->satisfied;
}

static bool end_line(struct stream *stream)
{
    char *line = stream->text + stream->line_start;

    stream->text[stream->length] = '\0';
    if (*line == '\0')
        return dispatch(stream);
    if (strncmp(line, "data:", 5) == 0) {
        memset(line, ' ', 5); /* What is left is JSON, with white space in front. */
        stream->line_start = stream->length;
    } else if (strncmp(line, "event:", 6) == 0) {
        snprintf(stream->name, sizeof(stream->name), "%.63s", line + 6 + (line[6] == ' '));
    }
    stream->length = stream->line_start;
    return true;
}

static bool on_bytes(void *context, const void *bytes, size_t count)
{
    struct stream *stream = context;

    for (const char *c = bytes; count > 0; c++, count--) {
        stream->garbled = stream->length + 1 >= sizeof(stream->text);
        if (stream->garbled || (*c == '\n' && !end_line(stream)))
            return false;
        if (*c != '\n' && *c != '\r')
            stream->text[stream->length++] = *c;
    }
    return true;
}

enum tare_status tare_service_follow(struct tare_client *client, tare_listener *listener,
                                     void *context)
{
    struct stream *stream = calloc(1, sizeof(*stream));
    if (!stream)
        return tare__fail_memory(client);
    stream->listener = listener;
    stream->context = context;

    struct tare__request request = {.method = "GET",
                                    .path = "/v1/events",
                                    .sink = on_bytes,
                                    .sink_context = stream,
                                    .patience_ms = HEARTBEAT_MS};
    enum tare_status status = tare__exchange(client, &request, NULL);
    if (stream->satisfied)
        status = tare__begin(client);
    else if (stream->garbled)
        status = tare__fail(client, TARE_ERR_PROTOCOL, "%s sent a garbled event", client->url);
    else if (status == TARE_OK)
        status =
            tare__fail(client, TARE_ERR_UNREACHABLE, "the daemon at %s has stopped", client->url);
    free(stream);
    return status;
}
