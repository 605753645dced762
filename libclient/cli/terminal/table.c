#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "terminal.h"

#define GAP 2
#define NARROWEST_CUT 16

struct cli_table {
    struct column {
        bool right, may_cut, filled;
        size_t width;
    } *columns;
    size_t column_count;
    struct cell {
        const char *text;
        enum cli_style style;
    } *cells; /* The headings come first. */
    size_t count, capacity;
};

static void add(struct cli_table *table, enum cli_style style, const char *text)
{
    if (table->count == table->capacity) {
        table->capacity = 2 * table->capacity + table->column_count;
        table->cells = cli_need(reallocarray(table->cells, table->capacity, sizeof(struct cell)));
    }
    struct column *column = &table->columns[table->count % table->column_count];
    if (cli_width(text) > column->width)
        column->width = cli_width(text);
    column->filled |= table->count >= table->column_count && *text;
    table->cells[table->count++] = (struct cell){text, style};
}

struct cli_table *cli_table_new(const char *headings)
{
    struct cli_table *table = cli_calloc(1, sizeof(*table));

    table->column_count = 1;
    for (const char *c = headings; *c; c++)
        table->column_count += *c == '|';
    table->columns = cli_calloc(table->column_count, sizeof(*table->columns));
    for (size_t i = 0; i < table->column_count; i++) {
        table->columns[i].right = *headings == '>';
        table->columns[i].may_cut = *headings == '~';
        headings += strspn(headings, ">~");
        int length = (int)strcspn(headings, "|");
        add(table, CLI_DIM, cli_format("%.*s", length, headings));
        headings += length + 1;
    }
    return table;
}

void cli_cell(struct cli_table *table, enum cli_style style, const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    add(table, style, text);
}

void cli_cell_text(struct cli_table *table, const char *text)
{
    cli_cell(table, CLI_PLAIN, "%s", text);
}

void cli_cell_word(struct cli_table *table, const char *word)
{
    cli_cell(table, cli_style_of(word), "%s", word);
}

bool cli_table_is_empty(const struct cli_table *table)
{
    return table->count == table->column_count;
}

static void fit(struct cli_table *table, size_t indent, size_t room)
{
    size_t total = indent;
    for (size_t i = 0; i < table->column_count; i++)
        total += table->columns[i].filled ? table->columns[i].width + GAP : 0;
    for (; room > 0 && total > room + GAP; total--) {
        struct column *widest = NULL;
        for (struct column *each = table->columns; each < table->columns + table->column_count;
             each++)
            if (each->may_cut && each->filled && (!widest || each->width > widest->width))
                widest = each;
        if (!widest || widest->width <= NARROWEST_CUT)
            return;
        widest->width--;
    }
}

static void print_row(const struct cli_table *table, const struct cell *row, size_t indent)
{
    size_t owed = indent; /* Spaces wait for the next text, so that no line ends in them. */

    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (!column->filled)
            continue;
        const char *text = cli_shorten(row[i].text, column->width);
        size_t spare = column->width - cli_width(text);
        owed += column->right ? spare : 0;
        if (*text) {
            cli_print("%*s", (int)owed, "");
            cli_write(stdout, row[i].style, text);
            owed = 0;
        }
        owed += (column->right ? 0 : spare) + GAP;
    }
    cli_print("\n");
}

void cli_table_finish(struct cli_table *table, size_t indent)
{
    while (table->count % table->column_count)
        cli_cell_text(table, "");
    fit(table, indent, cli_columns(stdout));
    for (size_t i = 0; i < table->count && !cli_table_is_empty(table); i += table->column_count)
        print_row(table, table->cells + i, indent);
    free(table->cells);
}

void cli_table_section(struct cli_table *table, const char *heading)
{
    if (!cli_table_is_empty(table))
        cli_heading(heading);
    cli_table_finish(table, 2);
}

void cli_table_list(struct cli_table *table, const char *if_empty)
{
    if (cli_table_is_empty(table))
        cli_say(CLI_PLAIN, "%s", if_empty);
    cli_table_finish(table, 0);
}
