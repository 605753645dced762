#include "scanner.h"

#include <stdlib.h>

#define RULES_MAX 128
/* A record that is still not whole after this much is taken as it is. */
#define CARRY_MAX 600

static const struct tare_log_reader *const readers[] = {
    &tare_reader_cyclictest, &tare_reader_ztimer,  &tare_reader_usleep,
    &tare_reader_ondemand,   &tare_reader_gravity, &tare_reader_riot_boot,
    &tare_reader_timerlat,   &tare_reader_latency, &tare_reader_other_tools,
};

struct tare_scanner {
    struct tare_parser *parser;
    void *states[TARE_COUNT(readers)];
    size_t active; /* The reader that took the last record. */
    struct entry {
        const struct tare_rule *rule;
        size_t reader;
    } entries[RULES_MAX];
    size_t entry_count;
    /* For each first byte, the numbers of its entries from 1, ending with 0. */
    uint8_t starting_with[128][RULES_MAX + 1];
    bool adjacent;

    /* The start of a record that waits for the next line, and the line that it came from. */
    struct tare_line carried_line;
    bool carried_first;
    size_t carried;
    char text[CARRY_MAX + 1 + TARE_LINE_MAX];
};

static void index_rules(struct tare_scanner *scanner, size_t reader, const struct tare_rule *rule)
{
    for (; rule && rule->read; rule++) {
        if (scanner->entry_count == RULES_MAX) {
            tare_parser_fail(scanner->parser, TARE_ERR_SYSTEM,
                             "the log readers have more than %d rules", RULES_MAX);
            return;
        }
        const char initial[] = {*rule->opening, '\0'};
        for (const char *at = *initial ? initial : "0123456789"; *at; at++) {
            uint8_t *list = scanner->starting_with[(unsigned char)*at];
            list[strlen((char *)list)] = (uint8_t)(scanner->entry_count + 1);
        }
        scanner->entries[scanner->entry_count++] = (struct entry){rule, reader};
    }
}

struct tare_scanner *tare_scanner_open(struct tare_parser *parser)
{
    struct tare_scanner *scanner = tare_parser_alloc(parser, sizeof *scanner);
    if (!scanner)
        return NULL;
    scanner->parser = parser;
    for (size_t i = 0; i < TARE_COUNT(readers); i++) {
        for (size_t table = 0; table < TARE_COUNT(readers[i]->rules); table++)
            index_rules(scanner, i, readers[i]->rules[table]);
        if (readers[i]->state_size)
            scanner->states[i] = tare_parser_alloc(parser, readers[i]->state_size);
    }
    return scanner;
}

static void close_active(struct tare_scanner *scanner)
{
    if (scanner->states[scanner->active])
        readers[scanner->active]->close(scanner->parser, scanner->states[scanner->active]);
}

/* Tries each rule that may start here. On false, the match is where it was. */
static bool read_record(struct tare_scanner *scanner, struct tare_match *match)
{
    const char *start = match->rest.at;
    for (const uint8_t *next = scanner->starting_with[(unsigned char)*start]; *next; next++) {
        const struct entry *entry = &scanner->entries[*next - 1];
        match->which = entry->rule->which;
        bool taken = tare_match_take(match, entry->rule->opening, NULL) &&
                     entry->rule->read(scanner->parser, scanner->states[entry->reader], match);
        if (taken) {
            if (entry->reader != scanner->active)
                close_active(scanner);
            scanner->active = entry->reader;
            return true;
        }
        match->rest.at = start;
        if (tare_match_waits(match))
            break;
    }
    return false;
}

static void carry(struct tare_scanner *scanner, const struct tare_match *match)
{
    scanner->carried = tare_span_length(match->rest);
    scanner->carried_line = *match->line;
    scanner->carried_first = match->first;
    memmove(scanner->text, match->rest.at, scanner->carried);
}

/* Moves past a word, or one character of any other kind. */
static void pass_over(struct tare_scanner *scanner, struct tare_match *match)
{
    struct tare_span *rest = &match->rest;
    if (!tare_is_word(*rest->at++))
        return;
    while (rest->at < rest->end && tare_is_word(*rest->at))
        rest->at++;
    match->first = scanner->adjacent = false;
}

static void scan(struct tare_scanner *scanner, struct tare_match match, bool final)
{
    scanner->carried = 0;
    while (match.rest.at < match.rest.end && !tare_parser_stopped(scanner->parser)) {
        char c = *match.rest.at;
        if ((signed char)c > 0 && *scanner->starting_with[(unsigned char)c]) {
            match.ran_out = false;
            match.final = final || tare_span_length(match.rest) > CARRY_MAX;
            match.adjacent = scanner->adjacent;
            if (read_record(scanner, &match)) {
                scanner->adjacent = true;
                match.first = match.rest.at[-1] == '\n';
                continue;
            }
            if (tare_match_waits(&match)) {
                carry(scanner, &match);
                return;
            }
        }
        match.first |= c == '\n';
        pass_over(scanner, &match);
    }
}

void tare_scanner_line(struct tare_scanner *scanner, const struct tare_line *line)
{
    struct tare_match match = {.rest = line->text, .line = line, .first = true};
    if (line->redraw)
        scanner->parser->redraw_line = line->number;
    if (scanner->carried) {
        char *to = scanner->text + scanner->carried;
        if (!scanner->carried_line.spliced)
            *to++ = '\n';
        to = mempcpy(to, line->text.at, tare_span_length(line->text));
        match.rest = (struct tare_span){scanner->text, to};
        match.first = scanner->carried_first;
    }
    scan(scanner, match, false);
}

void tare_scanner_flush(struct tare_scanner *scanner)
{
    struct tare_match match = {
        .rest = {scanner->text, scanner->text + scanner->carried},
        .line = &scanner->carried_line,
        .first = scanner->carried_first,
    };
    scan(scanner, match, true);
    close_active(scanner);
}

void tare_scanner_close(struct tare_scanner *scanner)
{
    if (!scanner)
        return;
    tare_scanner_flush(scanner);
    for (size_t i = 0; i < TARE_COUNT(readers); i++)
        free(scanner->states[i]);
    free(scanner);
}
