/* Aligned columns. */
#ifndef TARE_TABLE_H
#define TARE_TABLE_H

#include "figures.h"

struct cli_table;

/** The headings are joined by '|'. One that starts with '>' aligns its column to the right; one
 *  that starts with '~' lets it be cut to fit the terminal. A column with no text is left out. */
struct cli_table *cli_table_new(const char *headings);

/* Cells fill the rows from left to right. */
void cli_cell(struct cli_table *table, enum cli_style style, const char *format, ...)
    TARE_PRINTF(3);
void cli_cell_text(struct cli_table *table, const char *text);
/** A word such as "verified", in its colour. */
void cli_cell_word(struct cli_table *table, const char *word);

bool cli_table_is_empty(const struct cli_table *table);
/** Prints the table, unless it has no rows. It is then gone. */
void cli_table_finish(struct cli_table *table, size_t indent);
/** The same, indented below a heading that it has only if it has rows. */
void cli_table_section(struct cli_table *table, const char *heading);
/** The same at the margin, with a sentence in place of no rows. */
void cli_table_list(struct cli_table *table, const char *if_empty);

#endif
