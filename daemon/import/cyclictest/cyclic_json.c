#include "cyclic_json.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cyclic.h"
#include "decimal.h"
#include "json.h"

#define FORMAT "cyclictest-json"
/* Text with no key of rt-tests in this many bytes is not their JSON. */
#define UNSURE_MAX 4096
/* cJSON takes some 100 bytes for a value. So it is given each histogram, which lies this deep, as
 * one string of numbers, and the other values are limited. A thread has fewer than ten. */
#define HISTOGRAM_DEPTH 4
#define VALUES_MAX 100000

static bool has_known_key(struct tare_span text)
{
    static const char *const keys[] = {"\"file_version\"", "\"rt_test_version", "\"num_threads\"",
                                       "\"resolution_in_ns\"", "\"thread\""};
    for (size_t i = 0; i < TARE_COUNT(keys); i++)
        if (tare_span_find(text, keys[i]))
            return true;
    return false;
}

static bool reserve(struct tare_parser *parser, struct tare_cyclic_json *json, size_t more)
{
    size_t needed = json->length + more;
    if (needed > TARE_CYCLIC_JSON_MAX) {
        tare_parser_fail(parser, TARE_ERR_TOO_LARGE,
                         "the JSON from line %" PRId64 " is larger than "
                         "%d MiB: import the same run's histogram as text",
                         json->first_line, TARE_CYCLIC_JSON_MAX >> 20);
        return false;
    }
    if (needed <= json->capacity)
        return true;
    char *grown = realloc(json->text, needed * 2);
    if (!grown) {
        tare_parser_check(parser, TARE_ERR_SYSTEM);
        return false;
    }
    json->text = grown;
    json->capacity = needed * 2;
    return true;
}

/* With no cycles the mean is printed as a bare nan, which JSON does not have. */
static size_t not_a_number_length(struct tare_span rest)
{
    size_t sign = *rest.at == '-';
    struct tare_span word = {rest.at + sign, rest.at + sign};
    while (word.end < rest.end && word.end - word.at < 9 && tare_is_letter(*word.end))
        word.end++;
    return tare_span_among(word, "nan inf infinity") ? sign + tare_span_length(word) : 0;
}

/* Copies up to the document's end. The text may grow by a third. */
static void append(struct tare_cyclic_json *json, struct tare_span rest)
{
    char *to = json->text + json->length;
    do {
        char c = *rest.at;
        size_t skipped = 0;
        const bool was_in_bins = json->depth >= HISTOGRAM_DEPTH;
        if (json->in_string) {
            json->in_string = json->escaped || c != '"';
            json->escaped = !json->escaped && c == '\\';
        } else {
            json->in_string = c == '"';
            json->depth += (c == '{') - (c == '}');
            json->values += !was_in_bins && (c == ',' || c == '[' || c == '{');
            skipped = c == '-' || tare_is_letter(c) ? not_a_number_length(rest) : 0;
        }
        if (was_in_bins != (json->depth >= HISTOGRAM_DEPTH))
            c = '"';
        else if (was_in_bins && tare_is_one_of(c, "\"\\:,"))
            c = ' ';
        to = skipped ? mempcpy(to, "null", 4) : mempcpy(to, &c, 1);
        rest.at += skipped ? skipped : 1;
    } while (rest.at < rest.end && json->depth > 0);
    json->length = (size_t)(to - json->text);
}

static void forget(struct tare_cyclic_json *json)
{
    *json = (struct tare_cyclic_json){.text = json->text, .capacity = json->capacity};
}

bool tare_cyclic_json_line(struct tare_parser *parser, struct tare_cyclic_json *json,
                           const struct tare_line *line)
{
    struct tare_span text = line->text;
    while (*text.at == '\t')
        text.at++;
    if (!json->length && *text.at != '{')
        return false;
    if (!json->sure && *text.at == '{') {
        forget(json);
        json->first_line = line->number;
    }
    if (!reserve(parser, json, 2 * tare_span_length(text) + 1))
        return true;
    append(json, text);
    if (!line->spliced)
        json->text[json->length++] = ' ';
    json->sure = json->sure || has_known_key(text);
    if (json->sure && json->values > VALUES_MAX)
        tare_parser_fail(parser, TARE_ERR_TOO_LARGE,
                         "the JSON from line %" PRId64 " has more than %d values besides its "
                         "histograms, which cyclictest's does not",
                         json->first_line, VALUES_MAX);
    if (!json->sure && (json->depth == 0 || json->length > UNSURE_MAX))
        forget(json);
    return json->sure;
}

bool tare_cyclic_json_ready(const struct tare_cyclic_json *json)
{
    return json->sure && json->depth == 0 && json->values <= VALUES_MAX;
}

/* A whole number that is not negative, or -1. */
static int64_t parse_count(struct tare_span text)
{
    int64_t value;
    return tare_decimal_plain(text, 1, &value) && value >= 0 ? value : -1;
}

static double number_of(const cJSON *item)
{
    int64_t thousandths;
    if (cJSON_IsString(item) &&
        tare_decimal_plain(tare_span_of(item->valuestring), 1000, &thousandths))
        return (double)thousandths / 1000;
    return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

static int64_t integer_of(const cJSON *item)
{
    double value = number_of(item);
    if (isnan(value))
        return TARE_UNMEASURED;
    return fabs(value) < (double)TARE_FIGURE_MAX_NS ? llround(value) : TARE_FIGURE_MAX_NS;
}

/* Returns the overflows: what the bins lack of the cycles. */
static int64_t read_bins(struct tare_parser *parser, struct tare_reading *reading,
                         const cJSON *bins, int64_t cycles)
{
    if (!cJSON_IsString(bins) || cycles <= 0)
        return TARE_UNMEASURED;
    struct tare_span rest = tare_span_of(bins->valuestring);
    for (struct tare_span bin; bin = tare_span_token(&rest), bin.at < bin.end;) {
        int64_t late_ns = tare_scale(parse_count(bin), reading->resolution_ns);
        int64_t count = parse_count(tare_span_token(&rest));
        if (late_ns < 0 || count < 0 || count > cycles - reading->tally.count) {
            tare_parser_warn(parser,
                             "the histogram of thread %" PRId64 " is left out: bin \"%.*s\" "
                             "is no number, or does not fit the cycles",
                             reading->thread, TARE_SPAN_ARGS(bin));
            tare_tally_free(&reading->tally);
            return TARE_UNMEASURED;
        }
        tare_parser_count(parser, &reading->tally, late_ns, count);
    }
    return cycles - reading->tally.count;
}

static void read_thread(struct tare_parser *parser, struct tare_reading reading,
                        const cJSON *thread)
{
    struct tare_cyclic_figures figures = {
        .count = integer_of(tare_json_member(thread, "cycles")),
        .min = integer_of(tare_json_member(thread, "min")),
        .max = integer_of(tare_json_member(thread, "max")),
        .mean = number_of(tare_json_member(thread, "avg")),
    };
    if (figures.count == TARE_UNMEASURED || figures.min == TARE_UNMEASURED ||
        figures.max == TARE_UNMEASURED)
        tare_parser_warn(parser, "thread %" PRId64 " lacks a number for cycles, min or max",
                         reading.thread);
    figures.overflows =
        read_bins(parser, &reading, tare_json_member(thread, "histogram"), figures.count);
    tare_cyclic_submit(parser, &reading, figures);
}

/* A tool that rewrote the file may have sorted the threads as text. */
static void read_threads(struct tare_parser *parser, struct tare_reading *blank,
                         const cJSON *threads)
{
    const cJSON *in_order[TARE_CYCLIC_THREADS_MAX] = {0};
    for (const cJSON *thread = threads->child; thread; thread = thread->next) {
        int64_t index = parse_count(tare_span_of(thread->string));
        if (index >= 0 && index < TARE_CYCLIC_THREADS_MAX)
            in_order[index] = thread;
        else
            tare_parser_warn(parser, "thread \"%.20s\" is left out: threads are read from 0 to %d",
                             thread->string, TARE_CYCLIC_THREADS_MAX - 1);
    }
    for (blank->thread = 0; blank->thread < TARE_CYCLIC_THREADS_MAX; blank->thread++)
        if (in_order[blank->thread] && !tare_parser_stopped(parser))
            read_thread(parser, *blank, in_order[blank->thread]);
}

static const char *text_of(const cJSON *object, const char *key)
{
    const cJSON *item = tare_json_member(object, key);
    return cJSON_IsString(item) ? item->valuestring : "";
}

/* Returns false for the other programs of rt-tests, which write the same envelope. */
static bool read_command(struct tare_parser *parser, const cJSON *root,
                         struct tare_cyclic_command *command)
{
    const char *line = text_of(root, "cmdline:");
    struct tare_span options = tare_span_of(*line ? line : text_of(root, "cmdline"));
    struct tare_span program = tare_span_token(&options);
    for (const char *at = program.at; at < program.end; at++)
        program.at = *at == '/' ? at + 1 : program.at;
    if (tare_span_among(program, "oslat signaltest pmqtest ptsematest svsematest sigwaittest "
                                 "pi_stress rt-migrate-test ssdd queuelat")) {
        tare_parser_warn(parser, "this JSON is from %.*s, which does not measure a timer",
                         TARE_SPAN_ARGS(program));
        return false;
    }
    if (tare_span_is(program, "cyclictest"))
        tare_cyclic_command_read(options, command);
    return true;
}

static int64_t read_unit_ns(struct tare_parser *parser, const cJSON *root, bool nanoseconds)
{
    const cJSON *flag = tare_json_member(root, "resolution_in_ns");
    if (flag)
        nanoseconds = cJSON_IsTrue(flag) || integer_of(flag) > 0;
    else if (!nanoseconds && parser->unit_ns)
        return parser->unit_ns;
    else if (!nanoseconds)
        tare_parser_warn(parser, "the JSON lacks resolution_in_ns: its figures are taken as us; "
                                 "if that is wrong, give --time-unit ns");
    int64_t unit_ns = nanoseconds ? 1 : TARE_NS_PER_US;
    if (parser->unit_ns && parser->unit_ns != unit_ns)
        tare_parser_warn(parser, "--time-unit is not used: the JSON states its unit");
    return unit_ns;
}

static void read_document(struct tare_parser *parser, const cJSON *root)
{
    struct tare_cyclic_command command = {0};
    const cJSON *threads = tare_json_member(root, "thread");
    if (!cJSON_IsObject(threads) && !tare_json_member(root, "file_version"))
        return;
    tare_parser_recognise(parser, FORMAT);
    if (!read_command(parser, root, &command) || !cJSON_IsObject(threads))
        return;
    int64_t code = integer_of(tare_json_member(root, "return_code"));
    if (code != 0 && code != TARE_UNMEASURED) {
        tare_parser_warn(parser, "a run failed with return code %" PRId64 ": no measurement", code);
        return;
    }
    struct tare_reading blank;
    tare_reading_init(&blank, FORMAT, TARE_SLEEP);
    blank.mode = tare_cyclic_mode(&command);
    blank.resolution_ns = read_unit_ns(parser, root, command.nanoseconds);
    TARE_TEXT_SET(blank.version, text_of(tare_json_member(root, "sysinfo"), "release"));
    parser->runs++;
    read_threads(parser, &blank, threads);
}

/* Not the API's strict parser: a command line or a host name may be in any encoding. */
void tare_cyclic_json_read(struct tare_parser *parser, struct tare_cyclic_json *json)
{
    const char *stop = json->text;
    errno = 0;
    cJSON *root = cJSON_ParseWithLengthOpts(json->text, json->length, &stop, false);
    if (root) {
        read_document(parser, root);
    } else if (errno == ENOMEM) {
        tare_parser_check(parser, TARE_ERR_SYSTEM);
    } else {
        struct tare_span before = {stop - json->text > 40 ? stop - 40 : json->text, stop};
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "the JSON from line %" PRId64 " is malformed after '%.*s'",
                         json->first_line, TARE_SPAN_ARGS(before));
    }
    cJSON_Delete(root);
    forget(json);
}

void tare_cyclic_json_end(struct tare_parser *parser, struct tare_cyclic_json *json)
{
    if (json->sure)
        tare_parser_fail(parser, TARE_ERR_INVALID, "the JSON from line %" PRId64 " is cut short",
                         json->first_line);
    free(json->text);
    *json = (struct tare_cyclic_json){0};
}
