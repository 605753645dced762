/* What a line is to a table: one of its rows, names, or neither. */
#ifndef TARE_ROW_KIND_H
#define TARE_ROW_KIND_H

#include "header.h"

/** With a unit or without. */
bool tare_is_number(struct tare_span text);
/** A row of cyclictest's histogram, which is no table's, whatever stands above it. */
bool tare_is_padded_bin(struct tare_span text);
/** A rule under a header, or a row of bare separators. */
bool tare_is_ruler(struct tare_span text);

void tare_row_split(struct tare_span text, const struct tare_layout *layout,
                    struct tare_cells *cells);
bool tare_row_has_time(const struct tare_layout *layout, const struct tare_cells *cells);
/** Whether it can be the first row under that header. */
bool tare_row_fits(const struct tare_layout *layout, const struct tare_cells *cells);
/** Whether it is all names, as the header of any table is, known or not. Overwrites *cells. */
bool tare_row_is_names(const struct tare_layout *layout, struct tare_span text,
                       struct tare_cells *cells);

#endif
