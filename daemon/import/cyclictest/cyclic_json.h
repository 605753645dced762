/* cyclictest's --json output, alone or anywhere in a log. */
#ifndef TARE_CYCLIC_JSON_H
#define TARE_CYCLIC_JSON_H

#include "lines.h"
#include "parser.h"

/** Of one document, without its indentation. */
#define TARE_CYCLIC_JSON_MAX (16 << 20)

/** Starts zeroed. */
struct tare_cyclic_json {
    char *text;
    size_t length, capacity;
    int64_t first_line, depth, values;
    bool in_string, escaped;
    bool sure; /* It has a key of rt-tests, and is not just a brace in some log. */
};

/** The quick way to tell that a line is no part of a document. */
static inline bool tare_cyclic_json_may_take(const struct tare_cyclic_json *json,
                                             const struct tare_line *line)
{
    return json->length || *line->text.at == '{' || *line->text.at == '\t';
}

/** Collects the line if it belongs to a document. True if it can be nothing else. */
bool tare_cyclic_json_line(struct tare_parser *parser, struct tare_cyclic_json *json,
                           const struct tare_line *line);
/** Whether a document is whole, for tare_cyclic_json_read() to read before the next line. */
bool tare_cyclic_json_ready(const struct tare_cyclic_json *json);
void tare_cyclic_json_read(struct tare_parser *parser, struct tare_cyclic_json *json);
/** Fails the pass if a document is unfinished, and frees. */
void tare_cyclic_json_end(struct tare_parser *parser, struct tare_cyclic_json *json);

#endif
