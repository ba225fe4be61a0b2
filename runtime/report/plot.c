/* The picture `plot(points, lines)` in a terminal. Lines are drawn with Braille characters, which have 2 x 4
   dots each; the axes are labelled with the least and greatest coordinates. */
#include "runtime/report/picture.h"

#include <math.h>

#include "support/utf8.h"

enum { COLUMNS = 44, ROWS = 7, DOTS_ACROSS = 2, DOTS_DOWN = 4, BRAILLE = 0x2800 };

typedef struct Canvas {
  PlotBounds bounds;
  uint8_t dots[ROWS][COLUMNS];
  bool points[ROWS][COLUMNS];
} Canvas;

static void gather(PlotVertices *vertices, Value points, Stroke first, size_t curve) {
  Stroke stroke = first;
  for (size_t i = 0; i < collection_count(points); i++) {
    Value point = collection_at(points, i);
    PlotVertex vertex = {picture_number_at(point, 0), picture_number_at(point, 1), stroke, curve};
    value_release(point);
    bool drawable = isfinite(2 * vertex.x) && isfinite(2 * vertex.y); /* so are their differences */
    if (drawable) ARRAY_PUSH(vertices, vertex);
    stroke = drawable && first == STROKE_START ? STROKE_CONTINUE : first;
  }
}

PlotVertices plot_vertices(Value points, Value lines) {
  PlotVertices vertices = {0};
  gather(&vertices, points, STROKE_POINT, 0);
  for (size_t i = 0; i < collection_count(lines); i++) {
    Value line = collection_at(lines, i);
    gather(&vertices, line, STROKE_START, i);
    value_release(line);
  }
  return vertices;
}

PlotBounds plot_bounds(const PlotVertices *vertices) {
  PlotBounds bounds = {.left = INFINITY, .right = -INFINITY, .bottom = INFINITY, .top = -INFINITY};
  ARRAY_EACH (vertex, vertices) {
    bounds.left = fmin(bounds.left, vertex->x);
    bounds.right = fmax(bounds.right, vertex->x);
    bounds.bottom = fmin(bounds.bottom, vertex->y);
    bounds.top = fmax(bounds.top, vertex->y);
  }
  return bounds;
}

static double share(double at, double least, double most) {
  return most != least ? (at - least) / (most - least) : 0;
}

/* In dots from the top left corner. */
static PlotVertex placed(const Canvas *canvas, PlotVertex vertex) {
  return (PlotVertex){
      .x = share(vertex.x, canvas->bounds.left, canvas->bounds.right) * (COLUMNS * DOTS_ACROSS - 1),
      .y = (1 - share(vertex.y, canvas->bounds.bottom, canvas->bounds.top)) * (ROWS * DOTS_DOWN - 1)};
}

static void draw_segment(Canvas *canvas, PlotVertex from, PlotVertex to) {
  static const uint8_t BITS[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
  long steps = 1 + lround(fmax(fabs(to.x - from.x), fabs(to.y - from.y)));
  for (long step = 0; step <= steps; step++) {
    double along = (double)step / (double)steps;
    long x = lround(from.x + along * (to.x - from.x)), y = lround(from.y + along * (to.y - from.y));
    canvas->dots[y / DOTS_DOWN][x / DOTS_ACROSS] |= BITS[y % DOTS_DOWN][x % DOTS_ACROSS];
  }
}

static void draw_vertices(Canvas *canvas, const PlotVertices *vertices) {
  ARRAY_EACH (vertex, vertices) {
    PlotVertex at = placed(canvas, *vertex);
    if (vertex->stroke == STROKE_POINT)
      canvas->points[lround(at.y) / DOTS_DOWN][lround(at.x) / DOTS_ACROSS] = true;
    else
      draw_segment(canvas, vertex->stroke == STROKE_CONTINUE ? placed(canvas, vertex[-1]) : at, at);
  }
}

static int label_width(double coordinate) {
  return snprintf(NULL, 0, "%.4g", coordinate);
}

static void write_canvas(Buffer *out, const Canvas *canvas) {
  int margin = (int)fmax(label_width(canvas->bounds.top), label_width(canvas->bounds.bottom));
  for (size_t row = 0; row < ROWS; row++) {
    if (row == ROWS - 1 || (!row && canvas->bounds.top > canvas->bounds.bottom))
      buffer_format(out, "%*.4g ┤", margin, row ? canvas->bounds.bottom : canvas->bounds.top);
    else
      buffer_format(out, "%*s │", margin, "");
    for (size_t column = 0; column < COLUMNS; column++) {
      uint32_t dots = canvas->dots[row][column];
      utf8_append(out, canvas->points[row][column] ? U'●' : dots ? BRAILLE + dots : ' ');
    }
    buffer_add_char(out, '\n');
  }
  buffer_format(out, "%*s  %.4g", margin, "", canvas->bounds.left);
  if (canvas->bounds.right != canvas->bounds.left)
    buffer_format(out, "%*.4g", COLUMNS - label_width(canvas->bounds.left), canvas->bounds.right);
}

void plot_draw(Buffer *out, Value points, Value lines, PlotStyle style) {
  PlotVertices vertices = plot_vertices(points, lines);
  if (vertices.count) {
    PlotBounds bounds = plot_bounds(&vertices);
    Canvas canvas = {.bounds = style.reversed
                                   ? (PlotBounds){bounds.right, bounds.left, bounds.bottom, bounds.top}
                                   : bounds};
    draw_vertices(&canvas, &vertices);
    if (style.y_name) buffer_format(out, "%s\n", style.y_name);
    write_canvas(out, &canvas);
    if (style.x_name) buffer_format(out, "  %s", style.x_name);
  }
  ARRAY_FREE(&vertices);
}
