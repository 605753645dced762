#include "cyclic_bins.h"

#include <stdlib.h>

#define HELD_MAX 32768

static void commit_row(struct tare_parser *parser, struct tare_bins *bins)
{
    const struct tare_bins_number *row = bins->row;
    size_t filled = bins->filled;
    bins->filled = 0;
    if (!filled)
        return;
    int64_t late_ns = tare_scale(row[0].value, bins->unit_ns);
    if (filled != bins->columns + 1 || row[0].value < bins->next_bin || late_ns < 0) {
        bins->incomplete = true;
        tare_parser_drop(parser, row[0].line, "the histogram's row is cut short, or out of place");
        return;
    }
    bins->next_bin = row[0].value + 1;
    uint64_t others = 0;
    for (size_t i = 1; i < filled; i++) {
        if (row[i].value)
            tare_parser_count(parser, &bins->tallies[i - 1], late_ns, row[i].value);
        others += i < bins->columns ? (uint64_t)row[i].value : 0;
    }
    bins->last_is_no_sum |= others != (uint64_t)row[bins->columns].value;
}

static void place(struct tare_parser *parser, struct tare_bins *bins,
                  struct tare_bins_number number)
{
    if (!bins->columns)
        return;
    if (bins->row_per_line ? number.starts_line : bins->filled > bins->columns)
        commit_row(parser, bins);
    if (bins->filled < TARE_COUNT(bins->row))
        bins->row[bins->filled] = number;
    bins->filled++;
}

/* Whether every `length`th number rises, as bins do and counts hardly can. */
static bool rises_every(const struct tare_bins *bins, size_t length)
{
    if (length < 2 || length > bins->held_count || length > TARE_COUNT(bins->row))
        return false;
    for (size_t i = length; i < bins->held_count; i += length)
        if (bins->held[i].value <= bins->held[i - length].value)
            return false;
    return true;
}

/* The length of the first line, if nearly all lines have it and their first numbers rise. */
static size_t line_length(const struct tare_bins *bins)
{
    size_t length = 0, start = 0, lines = 0, odd = 0;
    for (size_t i = 1; i <= bins->held_count; i++) {
        if (i < bins->held_count && !bins->held[i].starts_line)
            continue;
        length = length ? length : i;
        if (i < bins->held_count) {
            odd += i - start != length || bins->held[i].value <= bins->held[start].value;
            lines++;
        }
        start = i;
    }
    return odd * 4 <= lines && length >= 2 && length <= TARE_COUNT(bins->row) ? length : 0;
}

static size_t choose_row_length(struct tare_bins *bins, size_t threads)
{
    size_t length = line_length(bins);
    bins->row_per_line = length && (!threads || length == threads + 1 || length == threads + 2);
    if (bins->row_per_line)
        return length;
    size_t last = threads ? threads + 2 : TARE_COUNT(bins->row);
    for (length = threads + 1; length <= last; length++)
        if (rises_every(bins, length))
            return length;
    return 0;
}

static void settle(struct tare_parser *parser, struct tare_bins *bins, size_t threads)
{
    bins->settled = true;
    if (!bins->held_count)
        return;
    size_t length = choose_row_length(bins, threads);
    if (!length) {
        bins->incomplete = true;
        tare_parser_warn(parser, "a histogram's rows do not fit each other or its footer, and are "
                                 "left out");
        return;
    }
    bins->tallies = tare_parser_alloc(parser, (length - 1) * sizeof *bins->tallies);
    bins->columns = bins->tallies ? length - 1 : 0;
    for (size_t i = 0; i < bins->held_count; i++)
        place(parser, bins, bins->held[i]);
}

void tare_bins_add(struct tare_parser *parser, struct tare_bins *bins,
                   struct tare_bins_number number)
{
    if (!bins->settled && bins->held_count == HELD_MAX)
        settle(parser, bins, 0);
    if (bins->settled) {
        place(parser, bins, number);
        return;
    }
    struct tare_bins_number *held =
        tare_parser_grow(parser, bins->held, bins->held_count, sizeof *held);
    if (held) {
        bins->held = held;
        held[bins->held_count++] = number;
    }
}

void tare_bins_finish(struct tare_parser *parser, struct tare_bins *bins, size_t threads)
{
    if (!bins->settled)
        settle(parser, bins, threads);
    commit_row(parser, bins);
}

void tare_bins_reset(struct tare_bins *bins)
{
    for (size_t i = 0; i < bins->columns; i++)
        tare_tally_free(&bins->tallies[i]);
    free(bins->tallies);
    free(bins->held);
    memset(bins, 0, offsetof(struct tare_bins, row));
}
