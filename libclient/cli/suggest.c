#include "suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#define WORD_MAX 64

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements, and swaps of two neighbours. */
static size_t edits_between(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t edits[WORD_MAX + 1][WORD_MAX + 1] = {{0}};

    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

void cli_guess_offer(struct cli_guess *guess, const char *candidate)
{
    size_t typed_length = strlen(guess->typed), length = strlen(candidate);
    if (typed_length > WORD_MAX || length > WORD_MAX)
        return;
    size_t allowed = least(1 + typed_length / 5, 3);
    size_t distance = edits_between(guess->typed, typed_length, candidate, length);
    /* A part of the name ("mega" of "atmega2560") counts, but less than any near miss. */
    bool is_part = typed_length >= 3 && strcasestr(candidate, guess->typed);

    if (distance > allowed && !is_part)
        return;
    if (!guess->best || distance < guess->distance) {
        guess->best = candidate;
        guess->distance = distance;
    }
}
