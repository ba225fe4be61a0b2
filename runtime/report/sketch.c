#include "runtime/report/sketch.h"

#include <math.h>

#include "runtime/report/picture.h"
#include "runtime/report/typeset/typeset.h"
#include "runtime/value/text.h"

enum { LONGEST_TEXT = 80, LONGEST_KEY = 400 };
#define LARGEST_TEXT_IN_SHAPE 0.46
#define LARGEST_EXTENT 50.0 /* a drawing in other units is scaled down to USUAL_EXTENT */
#define USUAL_EXTENT 10.0
#define MARGIN 0.06

SketchShape *sketch_add(Sketch *sketch, SketchShape shape, const SketchPoint *points, size_t count) {
  shape.points = arena_copy(&sketch->arena, points, count, sizeof *points);
  shape.count = count;
  ARRAY_PUSH(&sketch->shapes, shape);
  return &ARRAY_LAST(&sketch->shapes);
}

void sketch_add_arrowhead(Sketch *sketch) {
  SketchShape line = ARRAY_LAST(&sketch->shapes);
  SketchPoint tip = line.points[line.count - 1], before = line.points[line.count - 2];
  double length = hypot(tip.x - before.x, tip.y - before.y), size = 0.13 + 1.5 * line.stroke;
  if (length == 0) return;
  double dx = (tip.x - before.x) / length * size, dy = (tip.y - before.y) / length * size;
  SketchPoint corners[] = {tip,
                           {tip.x - dx - 0.36 * dy, tip.y - dy + 0.36 * dx},
                           {tip.x - dx + 0.36 * dy, tip.y - dy - 0.36 * dx}};
  sketch_add(sketch,
             (SketchShape){SKETCH_LINE, .ink = line.ink, .fill = line.ink, .stroke = line.stroke,
                           .is_arrowhead = true},
             corners, COUNT_OF(corners));
}

SketchPoint sketch_point(Value point) {
  return (SketchPoint){picture_number_at(point, 0), -picture_number_at(point, 1)};
}

static char *written(Sketch *sketch, Value value, size_t most, NumberStyle style) {
  Buffer text = {0};
  picture_write_plainly(&text, value, most, style);
  char *kept = text.length ? arena_string(&sketch->arena, text.bytes, text.length) : NULL;
  buffer_free(&text);
  return kept;
}

const char *sketch_text(Sketch *sketch, Value value) {
  char *text = written(sketch, value, LONGEST_TEXT, sketch->style);
  for (char *at = text; at && *at; at++)
    if ((unsigned char)*at < ' ') *at = ' ';
  return text;
}

const char *sketch_key(Sketch *sketch, Value value) {
  return written(sketch, value, LONGEST_KEY, (NumberStyle){0});
}

/* A page's type is bolder and wider than the handouts'. */
double sketch_text_width(const char *text) {
  return text ? 1.35 * measure_text(text) : 0;
}

Colour sketch_text_colour(const SketchShape *shape) {
  if (shape->fill == COLOUR_GOLD || shape->fill == COLOUR_WHITE) return COLOUR_BLACK;
  if (shape->fill == COLOUR_BLACK) return COLOUR_WHITE;
  if (colour_is_strong(shape->fill)) return COLOUR_PAPER;
  if (shape->form == SKETCH_CAPTION && !shape->fill) return shape->ink;
  return colour_is_strong(shape->ink) && shape->ink != COLOUR_GOLD ? shape->ink : COLOUR_INK;
}

/* ---- The shapes of a drawing, with their arguments as lang/builtin.h orders them ---- */

static double length_of(Value number) {
  return number_to_double(value_number(number));
}

static SketchPoint scaled(SketchPoint point, double scale) {
  return (SketchPoint){point.x * scale, point.y * scale};
}

static void add_line(Sketch *sketch, const Value *arguments, double scale) {
  const Compound *given = value_compound(arguments[0]);
  SketchPoint *points = memory_new(given->count, sizeof *points);
  for (size_t i = 0; i < given->count; i++) points[i] = scaled(sketch_point(given->items[i]), scale);
  sketch_add(sketch,
             (SketchShape){SKETCH_LINE, .ink = colour_of(arguments[1]), .fill = colour_of(arguments[2]),
                           .stroke = SKETCH_STROKE * fmin(length_of(arguments[3]), 30),
                           .keys = {sketch_key(sketch, arguments[5])}},
             points, given->count);
  if (value_is_true(arguments[4])) sketch_add_arrowhead(sketch);
  free(points);
}

/* `rest` is the text, the colour, the fill and the name. */
static void add_outline(Sketch *sketch, SketchForm form, SketchPoint centre, SketchPoint size,
                        const Value *rest) {
  const char *text = sketch_text(sketch, rest[0]);
  double fitting = (form == SKETCH_CIRCLE ? 0.85 : 0.92) * size.x / fmax(0.1, sketch_text_width(text));
  sketch_add(sketch,
             (SketchShape){form, .size = size, .ink = colour_of(rest[1]), .fill = colour_of(rest[2]),
                           .stroke = SKETCH_STROKE, .text = text,
                           .text_size = fmin(LARGEST_TEXT_IN_SHAPE, fmin(0.54 * size.y, fitting)),
                           .keys = {sketch_key(sketch, rest[3])}},
             &centre, 1);
}

static void add_caption(Sketch *sketch, SketchPoint centre, const Value *arguments) {
  const char *text = sketch_text(sketch, arguments[1]);
  double size = SKETCH_TEXT_SIZE * fmin(length_of(arguments[3]), 30);
  sketch_add(sketch,
             (SketchShape){SKETCH_CAPTION, .size = {size * sketch_text_width(text), 1.2 * size},
                           .ink = colour_of(arguments[2]), .text = text, .text_size = size,
                           .keys = {sketch_key(sketch, arguments[4])}},
             &centre, 1);
}

static void add_shape(Sketch *sketch, Value shape, double scale) {
  const Value *arguments = picture_arguments(shape);
  if (picture_form(shape) == PICTURE_LINE) {
    add_line(sketch, arguments, scale);
    return;
  }
  SketchPoint centre = scaled(sketch_point(arguments[0]), scale);
  if (picture_form(shape) == PICTURE_CAPTION) {
    add_caption(sketch, centre, arguments);
  } else if (picture_form(shape) == PICTURE_BOX) {
    SketchPoint size = {length_of(arguments[1]), length_of(arguments[2])};
    add_outline(sketch, SKETCH_BOX, centre, scaled(size, scale), arguments + 3);
  } else {
    double width = 2 * length_of(arguments[1]) * scale;
    add_outline(sketch, SKETCH_CIRCLE, centre, (SketchPoint){width, width}, arguments + 2);
  }
}

/* ---- The whole ---- */

static void move_to_origin(Sketch *sketch) {
  SketchPoint least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
  ARRAY_EACH (shape, &sketch->shapes)
    for (size_t i = 0; i < shape->count; i++) {
      double margin = fmax(MARGIN, shape->stroke / 2);
      SketchPoint at = shape->points[i], reach = {shape->size.x / 2 + margin, shape->size.y / 2 + margin};
      least = (SketchPoint){fmin(least.x, at.x - reach.x), fmin(least.y, at.y - reach.y)};
      most = (SketchPoint){fmax(most.x, at.x + reach.x), fmax(most.y, at.y + reach.y)};
    }
  ARRAY_EACH (shape, &sketch->shapes)
    for (size_t i = 0; i < shape->count; i++)
      shape->points[i] = (SketchPoint){shape->points[i].x - least.x, shape->points[i].y - least.y};
  if (sketch->shapes.count) sketch->size = (SketchPoint){most.x - least.x, most.y - least.y};
}

static void add_drawing(Sketch *sketch, Value picture, double scale) {
  bool is_one = picture_form(picture) != PICTURE_DRAWING;
  const Compound *shapes = is_one ? NULL : value_compound(picture_arguments(picture)[0]);
  for (size_t i = 0; i < (is_one ? 1 : shapes->count); i++)
    add_shape(sketch, is_one ? picture : shapes->items[i], scale);
}

Sketch sketch_of(Value picture, NumberStyle style) {
  Sketch sketch = {.style = style};
  bool is_network = picture_form(picture) == PICTURE_NETWORK;
  if (is_network)
    sketch_add_network(&sketch, picture);
  else
    add_drawing(&sketch, picture, 1);
  move_to_origin(&sketch);
  double extent = fmax(sketch.size.x, sketch.size.y);
  if (is_network || extent <= LARGEST_EXTENT) return sketch;
  sketch.shapes.count = 0;
  add_drawing(&sketch, picture, USUAL_EXTENT / extent);
  move_to_origin(&sketch);
  return sketch;
}

void sketch_free(Sketch *sketch) {
  ARRAY_FREE(&sketch->shapes);
  arena_free(&sketch->arena);
}
