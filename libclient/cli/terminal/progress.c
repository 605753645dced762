#include "progress.h"

#include <math.h>

#include "figures.h"
#include "terminal.h"

#define BARS_MAX 8
#define BAR_CELLS 24
#define NARROW_BAR_CELLS 10

const char *cli_bar_text(double fraction, size_t cells, const char *empty)
{
    static const char *const blocks[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    size_t eighths = (size_t)ceil(fmin(fmax(fraction, 0), 1) * 8 * (double)cells);
    const char *text = NULL;

    for (size_t i = 0; i < cells; i++) {
        size_t here = eighths < 8 ? eighths : 8;
        cli_join(&text, "", "%s", here ? blocks[here] : empty);
        eighths -= here;
    }
    return text;
}

/* A line that wrapped could not be taken back, so each is cut to the terminal. */
static void draw_line(struct cli_progress *progress, const char *line)
{
    cli_write(stderr, CLI_PLAIN, cli_shorten(line, cli_columns(stderr) - 1));
    fputs("\033[K\n", stderr);
    progress->lines++;
}

static const char *bar_line(const struct cli_bar *bar, size_t name_width)
{
    size_t cells = cli_columns(stderr) > name_width + 60 ? BAR_CELLS : NARROW_BAR_CELLS;
    double fraction = fmin(fmax(bar->fraction, 0), 1);
    const char *filled = cli_bar_text(floor(fraction * (double)cells) / (double)cells, cells, "░");
    const char *line =
        cli_format("%s%*s  %s %3d %%  %s", bar->name, (int)(name_width - cli_width(bar->name)), "",
                   filled, (int)(fraction * 100), bar->stage);
    if (bar->left_s >= 0 && bar->left_s < 1e9)
        cli_join(&line, ", ", "%s left", cli_span((int64_t)ceil(bar->left_s)));
    return line;
}

void cli_progress_draw(struct cli_progress *progress, const struct cli_bar *bars, size_t count)
{
    size_t shown = count < BARS_MAX ? count : BARS_MAX, name_width = 0;

    if (!cli_is_terminal(stderr) || progress->lines + count == 0)
        return;
    if (progress->lines)
        fprintf(stderr, "\r\033[%zuA", progress->lines);
    progress->lines = 0;
    for (size_t i = 0; i < shown; i++)
        if (cli_width(bars[i].name) > name_width)
            name_width = cli_width(bars[i].name);
    for (size_t i = 0; i < shown; i++)
        draw_line(progress, bar_line(&bars[i], name_width));
    if (count > shown)
        draw_line(progress, cli_format("and %zu more", count - shown));
    fputs("\033[J", stderr);
    fflush(stderr);
}

void cli_progress_clear(struct cli_progress *progress)
{
    cli_progress_draw(progress, NULL, 0);
}
