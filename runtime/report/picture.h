/* A position's `view`, drawn with characters. A picture is at most PICTURE_COLUMNS wide and PICTURE_LINES
   high: a larger one is scaled down, or cut with "…". Its lines are parted by "\n", with none at the end. */
#ifndef ORMSC_RUNTIME_REPORT_PICTURE_H
#define ORMSC_RUNTIME_REPORT_PICTURE_H

#include "runtime/eval/machine.h"

enum { PICTURE_COLUMNS = 100, PICTURE_LINES = 40 };

/* Any value will do: what is not text, a list, a board or a picture is printed. */
void picture_draw(Buffer *out, Value view);
/* A list of points, and a list of lists of points. A point that is not finite is left out. */
void plot_draw(Buffer *out, Value points, Value lines);

/* Whether it is a position (not a sum) of a model that has a `view`. */
bool picture_exists(Value position);
/* Draws nothing unless the picture exists. False if the `view` fails. */
bool picture_of_position(Machine *machine, Value position, Buffer *out);

#endif
