/* A position's `view`, drawn with characters. A picture is at most PICTURE_COLUMNS wide and PICTURE_LINES
   high: a larger one is scaled down, or cut with "…". Its lines are parted by "\n", with none at the end. */
#ifndef ORMSC_RUNTIME_REPORT_PICTURE_H
#define ORMSC_RUNTIME_REPORT_PICTURE_H

#include "runtime/eval/machine.h"
#include "runtime/report/document.h"

enum { PICTURE_COLUMNS = 100, PICTURE_LINES = 40 };

/* Any value will do: what is not text, a list, a board or a picture is printed. */
void picture_draw(Buffer *out, Value view);
void picture_draw_styled(Buffer *out, Value view, PlotStyle style);
/* A list of points, and a list of lists of points. A point that is not finite is left out. */
void plot_draw(Buffer *out, Value points, Value lines, PlotStyle style);

/* Whether it is a position (not a sum) of a model that has a `view`. */
bool picture_exists(Value position);
/* The view of such a position, or VALUE_NONE if it fails. */
Value picture_view(Machine *machine, Value position);

/* Text as it is, and anything else in about `most` bytes. */
void picture_write_plainly(Buffer *out, Value value, size_t most);
double picture_number_at(Value numbers, size_t position);

#endif
