/* Progress bars on stderr, redrawn in place. Where stderr is no terminal, nothing is drawn. */
#ifndef TARE_PROGRESS_H
#define TARE_PROGRESS_H

#include <stddef.h>
#include <stdint.h>

/** Starts zeroed. */
struct cli_progress {
    size_t lines; /* On the screen now. */
};

struct cli_bar {
    const char *name, *stage;
    double fraction;
    double left_s; /* NAN: not known. */
};

/** Shows the first few bars, and counts the rest. */
void cli_progress_draw(struct cli_progress *progress, const struct cli_bar *bars, size_t count);
void cli_progress_clear(struct cli_progress *progress);

/** A bar of `cells` characters filled to a fraction, in eighths. */
const char *cli_bar_text(double fraction, size_t cells, const char *empty);

#endif
