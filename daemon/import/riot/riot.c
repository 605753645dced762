/* The build command and the boot banner, which name the board and the version. */
#include "riot.h"

void tare_riot_reading(const struct tare_parser *parser, struct tare_reading *reading,
                       const char *format, enum tare_metric metric)
{
    tare_reading_init(reading, format, metric);
    TARE_TEXT_SET(reading->board, parser->riot_board);
    TARE_TEXT_SET(reading->version, parser->riot_version);
    reading->resolution_ns = TARE_NS_PER_US;
}

const char *tare_riot_rejection(const struct tare_summary *lateness, int64_t tolerance_ns)
{
    if (lateness->min_ns == 0 && lateness->max_ns == 0)
        return "every figure is 0: the reference is too coarse to show the overhead, or an "
               "adjustment that the test does not print is in force";
    if (lateness->mean_ns == TARE_UNMEASURED)
        return NULL;
    int64_t excess_ns = lateness->mean_ns - lateness->min_ns;
    if (excess_ns > tolerance_ns && excess_ns > lateness->min_ns)
        return "the figures are noise: the mean is far above the least, as under an emulator "
               "that follows the host's clock";
    return NULL;
}

static bool read_board(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)state;
    char board[TARE_NAME_SIZE + 1];
    if (match->rest.at == match->rest.end || tare_is_space(*match->rest.at))
        return false;
    tare_span_copy(board, sizeof board, tare_match_name(match));
    if (tare_name_check("board", board, NULL) != TARE_OK)
        return false;
    TARE_TEXT_SET(parser->riot_board, board);
    return true;
}

static bool read_build(struct tare_parser *parser, void *state, struct tare_match *match)
{
    tare_match_name(match);
    return tare_match_take(match, "\" for \"", NULL) && read_board(parser, state, match);
}

static bool read_banner(struct tare_parser *parser, void *state, struct tare_match *match)
{
    (void)state;
    struct tare_span version = {match->rest.at, match->rest.at};
    if (tare_match_take(match, " (Version:", NULL))
        version = tare_match_name(match);
    if (tare_match_waits(match))
        return false;
    tare_span_copy(parser->riot_version, sizeof parser->riot_version, version);
    return true;
}

static const struct tare_rule rules[] = {
    {"BOARD=", read_board, 0},
    {"Building application \"", read_build, 0},
    {"This is RIOT!", read_banner, 0},
    {0},
};

const struct tare_log_reader tare_reader_riot_boot = {.rules = {rules}};
