/* The picture `plot(points, lines)` in a terminal. Lines are drawn with Braille characters, which have 2 x 4
   dots each; the axes are labelled with the least and greatest coordinates. */
#ifndef ORMSC_RUNTIME_REPORT_PLOT_H
#define ORMSC_RUNTIME_REPORT_PLOT_H

#include "runtime/value/value.h"

/* A list of points, and a list of lists of points. A point that is not finite is left out. */
void plot_draw(Buffer *out, Value points, Value lines);

#endif
