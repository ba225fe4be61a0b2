/* A position's `view`, drawn with characters. A picture is at most PICTURE_COLUMNS wide and PICTURE_LINES
   high: a larger one is scaled down, or cut with "…". Its lines are parted by "\n", with none at the end. */
#ifndef ORMSC_RUNTIME_REPORT_PICTURE_H
#define ORMSC_RUNTIME_REPORT_PICTURE_H

#include "runtime/eval/machine.h"
#include "runtime/report/document.h"
#include "runtime/value/picture.h"

enum { PICTURE_COLUMNS = 100, PICTURE_LINES = 40 };

typedef enum PictureKind {
  PICTURE_OF_BARS = PICTURE_BARS,
  PICTURE_OF_TOWERS = PICTURE_TOWERS,
  PICTURE_OF_PLOT = PICTURE_PLOT,
  PICTURE_OF_NETWORK,
  PICTURE_OF_SHAPES,  /* a drawing, or one shape */
  PICTURE_OF_SEVERAL, /* side by side, or one with a title */
  PICTURE_OF_ROWS,
  PICTURE_OF_ONE_ROW,
  PICTURE_OF_CELLS, /* a set of (row, column) */
  PICTURE_OF_TEXT,
} PictureKind;

/* The least board for a set of cells that has no domain. It grows when one leaves the board of its start. */
typedef struct BoardSize {
  size_t rows, columns;
  uint64_t
      variables; /* a bit for each of the first 64 that made it grow, whose empty set is then a board too */
} BoardSize;

PictureKind picture_kind(Value view);
/* Any value will do: what is not text, a list, a board or a picture is printed. */
void picture_draw(Buffer *out, Value view, PlotStyle style);

/* Whether it is a position (not a sum) of a model that has a `view`. */
bool picture_exists(Value position);
/* The view of such a position, or VALUE_NONE if it fails. Its sets of cells are put on their boards. */
Value picture_view(Machine *machine, Value position, BoardSize *board);
/* Grows `board` to hold the sets of cells that are drawn of the position. False if it has none, so that there
   is no need to ask about the others; and if its view fails. */
bool picture_fit_board(Machine *machine, Value position, BoardSize *board);

/* A set of cells becomes the whole board that the model's sets of cells lie on, so that it keeps its size in
   play. Any other view stays as it is. `state` is the variable that is drawn, or NULL. */
Value picture_on_board(Machine *machine, Value position, const IrVariable *state, Value view,
                       BoardSize *board);
/* Its first panel, and those of the others that differ from the view before. */
Value picture_without_repeats(Value view, Value before);
/* A panel's picture, borrowed; and its title, or VALUE_NONE. */
Value picture_untitled(Value panel, Value *title);
/* What a drawing gives to be shown instead where shapes cannot be, borrowed; or VALUE_NONE. */
Value picture_plain(Value view);

/* Text as it is, and anything else in about `most` bytes. */
void picture_write_plainly(Buffer *out, Value value, size_t most, NumberStyle style);
/* Nothing past the row's end. */
void picture_write_cell(Buffer *out, Value row, size_t position, NumberStyle style);
double picture_number_at(Value numbers, size_t position);
/* 0 past the end, and for what is negative or huge. */
double picture_size_at(Value sizes, size_t position);
/* Of the least board that holds a set of cells. */
void picture_extent(Value cells, size_t *rows, size_t *columns);

/* ---- plot.c ---- */

typedef enum Stroke { STROKE_POINT, STROKE_START, STROKE_CONTINUE } Stroke;

typedef struct PlotVertex {
  double x, y;
  Stroke stroke;
  size_t curve;
} PlotVertex;

typedef ARRAY(PlotVertex) PlotVertices;

typedef struct PlotBounds {
  double left, right, bottom, top;
} PlotBounds;

/* Takes a list of points, and a list of lists of points. A point that is not finite is left out. */
PlotVertices plot_vertices(Value points, Value lines);
PlotBounds plot_bounds(const PlotVertices *vertices);
void plot_draw(Buffer *out, Value points, Value lines, PlotStyle style);

#endif
