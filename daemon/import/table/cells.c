#include "cells.h"

static bool is_gap(const char *at, const char *end)
{
    return *at == '\t' || (*at == ' ' && at + 1 < end && tare_is_space(at[1]));
}

/* White space before "(us)" or "ms" separates nothing. */
static bool unit_follows(const char *at, const char *end)
{
    struct tare_span next = tare_span_token(&(struct tare_span){at, end});
    return next.at < end && !tare_is_digit(*next.at) &&
           (*next.at == '(' || *next.at == '[' || tare_unit_ns(next));
}

static const char *find_separator(const char *at, const char *end, char separator)
{
    if (separator != TARE_BY_SPACE && separator != TARE_BY_GAP) {
        while (at < end && *at != separator)
            at++;
        return at;
    }
    for (; at < end; at++) {
        if (separator == TARE_BY_GAP ? is_gap(at, end) : tare_is_space(*at)) {
            if (separator == TARE_BY_GAP || !unit_follows(at, end))
                break;
            while (tare_is_space(at[1]))
                at++;
        }
    }
    return at;
}

/* `at` is just past the opening quote. Two quotes stand for one. */
static const char *find_closing_quote(const char *at, const char *end)
{
    for (; at < end; at++)
        if (*at == '"' && (at + 1 == end || *++at != '"'))
            return at - (*at != '"');
    return end;
}

void tare_cells_split(struct tare_span row, char separator, struct tare_cells *cells)
{
    const bool by_white = separator == TARE_BY_SPACE || separator == TARE_BY_GAP;
    cells->count = 0;
    cells->open_quote = false;
    const char *at = row.at;
    for (size_t index = 0; index < TARE_CELLS_MAX; index++) {
        while (at < row.end && (*at == ' ' || (*at == '\t' && separator != '\t')))
            at++;
        struct tare_span cell = {at, at};
        if (at < row.end && *at == '"') {
            cell = (struct tare_span){at + 1, find_closing_quote(at + 1, row.end)};
            cells->open_quote = cell.end == row.end;
            at = find_separator(cell.end, row.end, separator);
        } else {
            at = cell.end = find_separator(at, row.end, separator);
        }
        cells->items[index] = cell = tare_span_trim(cell);
        if (cell.at < cell.end)
            cells->count = index + 1;
        if (at == row.end)
            break;
        at += !by_white;
    }
}

static bool is_in_word(char c)
{
    return tare_is_letter(c) || (unsigned char)c >= 0x80;
}

struct tare_span tare_cell_word(struct tare_span *rest)
{
    while (rest->at < rest->end && !is_in_word(*rest->at))
        rest->at++;
    struct tare_span word = {rest->at, rest->at};
    for (; word.end < rest->end && is_in_word(*word.end); word.end++) {
        bool hump = word.end - word.at > 1 && *word.end >= 'A' && *word.end <= 'Z' &&
                    word.end[-1] >= 'a' && word.end[-1] <= 'z';
        if (hump)
            break;
    }
    rest->at = word.end;
    return word;
}

bool tare_cell_has(struct tare_span name, const char *words)
{
    while (name.at < name.end)
        if (tare_span_among(tare_cell_word(&name), words))
            return true;
    return false;
}

int64_t tare_cell_unit_ns(struct tare_span name)
{
    int64_t unit_ns = 0;
    for (const char *start = name.at; name.at < name.end;) {
        struct tare_span word = tare_cell_word(&name);
        /* Not the "s" of "timer's", nor one whose micro sign was lost in another encoding, nor
         * that of a time in the name, as in "latency_1ms". */
        const char *before = word.at - (word.at > start + 1 && word.at[-1] == ' ');
        bool attached =
            word.at > start && (tare_is_one_of(word.at[-1], "'?") || tare_is_digit(before[-1]));
        if (!attached && tare_unit_ns(word))
            unit_ns = tare_unit_ns(word);
    }
    return unit_ns;
}
