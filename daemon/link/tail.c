#include "tail.h"

#include <string.h>

#include "text.h"

void tare_tail_add(struct tare_tail *tail, const char *bytes, size_t count)
{
    size_t fresh = count < TARE_TAIL_SIZE ? count : TARE_TAIL_SIZE;
    size_t kept = tail->count < TARE_TAIL_SIZE - fresh ? tail->count : TARE_TAIL_SIZE - fresh;
    tail->cut |= fresh < count || kept < tail->count;
    memmove(tail->bytes, tail->bytes + tail->count - kept, kept);
    memcpy(tail->bytes + kept, bytes + count - fresh, fresh);
    tail->count = kept + fresh;
}

bool tare_tail_line(const struct tare_tail *tail, size_t *offset, char *line, size_t size)
{
    char raw[TARE_TAIL_SIZE + 1];
    size_t length = 0;
    while (length == 0 && *offset < tail->count) {
        while (*offset < tail->count) {
            char byte = tail->bytes[(*offset)++];
            if (byte == '\n' || byte == '\r')
                break;
            raw[length++] = byte == '\t' ? ' ' : byte == '\0' ? '?' : byte;
        }
        while (length > 0 && raw[length - 1] == ' ')
            length--;
    }
    raw[length] = '\0';
    if (length > 0)
        tare_text_copy(line, size, raw);
    return length > 0;
}

void tare_tail_last_line(const struct tare_tail *tail, char *line, size_t size)
{
    line[0] = '\0';
    for (size_t offset = 0; tare_tail_line(tail, &offset, line, size);)
        continue;
}
