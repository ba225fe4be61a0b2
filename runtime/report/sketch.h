/* A drawing or a network as plain shapes with their places, which the terminal, the handouts and the page all
   draw. Lengths are in the drawing's units, of about one cell of a board, and y grows downwards. */
#ifndef ORMSC_RUNTIME_REPORT_SKETCH_H
#define ORMSC_RUNTIME_REPORT_SKETCH_H

#include "runtime/number/style.h"
#include "runtime/value/picture.h"
#include "support/arena.h"

#define SKETCH_TEXT_SIZE 0.32
#define SKETCH_STROKE 0.035

typedef struct SketchPoint {
  double x, y;
} SketchPoint;

typedef enum SketchForm { SKETCH_LINE, SKETCH_BOX, SKETCH_CIRCLE, SKETCH_CAPTION } SketchForm;

typedef struct SketchShape {
  SketchForm form;
  SketchPoint *points; /* of a line; of any other, its centre */
  size_t count;
  SketchPoint size;
  Colour ink, fill; /* a line with a fill is closed */
  double stroke;
  const char *text; /* or NULL */
  double text_size;
  const char *keys[2]; /* what a `pick` calls it, or NULL */
  bool is_arrowhead;   /* its first point is the tip */
} SketchShape;

/* Later shapes lie above earlier ones, and all between (0, 0) and its size. */
typedef struct Sketch {
  Arena arena;
  ARRAY(SketchShape) shapes;
  SketchPoint size;
  NumberStyle style;
} Sketch;

/* Of a shape, a drawing or a network. A network that is too large has no shapes. */
Sketch sketch_of(Value picture, NumberStyle style);
void sketch_free(Sketch *sketch);
/* What stands out against the shape's fill. */
Colour sketch_text_colour(const SketchShape *shape);

/* ---- For those who add shapes ---- */

/* The points are copied. The result is valid until the next shape is added. */
SketchShape *sketch_add(Sketch *sketch, SketchShape shape, const SketchPoint *points, size_t count);
/* At the end of the latest line. */
void sketch_add_arrowhead(Sketch *sketch);
SketchPoint sketch_point(Value point);
/* One line to show, or a whole key. Both are NULL for the empty text. */
const char *sketch_text(Sketch *sketch, Value value);
const char *sketch_key(Sketch *sketch, Value value);
/* In units of its size. */
double sketch_text_width(const char *text);

/* ---- sketch_network.c ---- */

void sketch_add_network(Sketch *sketch, Value network);
/* In a terminal: drawn if that can show everything, and otherwise as a list of each node's edges. */
void sketch_write_network(Buffer *out, Value network, NumberStyle style);

/* ---- sketch_characters.c ---- */

/* False if some text had to overwrite another. */
bool sketch_write_characters(Buffer *out, const Sketch *sketch);

#endif
