/* The picture `plot(points, lines)` in a terminal. Lines are drawn with Braille characters, which have 2 x 4
   dots each; the axes are labelled with the least and greatest coordinates. */
#include "runtime/report/picture.h"

#include <math.h>

#include "support/utf8.h"

enum { MOST_COLUMNS = 44, LEAST_COLUMNS = 12, USUAL_ROWS = 7, TALL_ROWS = 14, AXIS_WIDTH = 2 };
enum { LABEL_SIZE = 32, MOST_PLACES = 12, LARGEST_PLAIN = 1000000000 };
enum { DOTS_ACROSS = 2, DOTS_DOWN = 4, BRAILLE = 0x2800 };

typedef struct Canvas {
  PlotBounds bounds;
  char top[LABEL_SIZE], bottom[LABEL_SIZE], left[LABEL_SIZE], right[LABEL_SIZE];
  int margin, rows, columns;
  uint8_t dots[TALL_ROWS][MOST_COLUMNS];
  bool points[TALL_ROWS][MOST_COLUMNS];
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
      .x = share(vertex.x, canvas->bounds.left, canvas->bounds.right) * (canvas->columns * DOTS_ACROSS - 1),
      .y = (1 - share(vertex.y, canvas->bounds.bottom, canvas->bounds.top)) * (canvas->rows * DOTS_DOWN - 1)};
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

/* To four digits, or with all of its whole part, or as --digits says. */
static void write_label(char label[LABEL_SIZE], double x, NumberStyle style) {
  double scale = pow(10, fmin(style.rounds ? (double)style.places : 0, MOST_PLACES));
  bool is_rounded = (style.rounds || fabs(x) >= 1000) && fabs(x) < LARGEST_PLAIN;
  snprintf(label, LABEL_SIZE, is_rounded ? "%.15g" : "%.4g", is_rounded ? round(x * scale) / scale + 0.0 : x);
}

/* Chooses its labels and its size. */
static void lay_out(Canvas *canvas, PlotStyle style) {
  write_label(canvas->top, canvas->bounds.top, style.numbers);
  write_label(canvas->bottom, canvas->bounds.bottom, style.numbers);
  write_label(canvas->left, canvas->bounds.left, style.numbers);
  if (canvas->bounds.right != canvas->bounds.left)
    write_label(canvas->right, canvas->bounds.right, style.numbers);
  canvas->margin = (int)fmax((double)strlen(canvas->top), (double)strlen(canvas->bottom));
  canvas->rows = style.is_tall ? TALL_ROWS : USUAL_ROWS;
  int room = style.width && style.width < PICTURE_COLUMNS ? (int)style.width - canvas->margin - AXIS_WIDTH
                                                          : MOST_COLUMNS;
  canvas->columns = room < LEAST_COLUMNS ? LEAST_COLUMNS : room < MOST_COLUMNS ? room : MOST_COLUMNS;
}

static void write_canvas(Buffer *out, const Canvas *canvas) {
  for (int row = 0; row < canvas->rows; row++) {
    if (row == canvas->rows - 1 || (!row && canvas->bounds.top > canvas->bounds.bottom))
      buffer_format(out, "%*s ┤", canvas->margin, row ? canvas->bottom : canvas->top);
    else
      buffer_format(out, "%*s │", canvas->margin, "");
    for (int column = 0; column < canvas->columns; column++) {
      uint32_t dots = canvas->dots[row][column];
      utf8_append(out, canvas->points[row][column] ? U'●' : dots ? BRAILLE + dots : ' ');
    }
    buffer_add_char(out, '\n');
  }
  buffer_format(out, "%*s%s", canvas->margin + AXIS_WIDTH, "", canvas->left);
  if (*canvas->right)
    buffer_format(out, " %*s", canvas->columns - 1 - (int)strlen(canvas->left), canvas->right);
}

/* After the axis, or below its end if there is no room. */
static void write_x_name(Buffer *out, const Canvas *canvas, PlotStyle style) {
  size_t end = (size_t)canvas->margin + AXIS_WIDTH + (size_t)canvas->columns,
         width = line_width(style.x_name);
  if (style.width && end + strlen("  ") + width > style.width)
    buffer_format(out, "\n%*s%s", end > width ? (int)(end - width) : 0, "", style.x_name);
  else
    buffer_format(out, "  %s", style.x_name);
}

void plot_draw(Buffer *out, Value points, Value lines, PlotStyle style) {
  PlotVertices vertices = plot_vertices(points, lines);
  if (vertices.count) {
    PlotBounds bounds = plot_bounds(&vertices);
    Canvas canvas = {.bounds = style.reversed
                                   ? (PlotBounds){bounds.right, bounds.left, bounds.bottom, bounds.top}
                                   : bounds};
    lay_out(&canvas, style);
    draw_vertices(&canvas, &vertices);
    if (style.y_name) buffer_format(out, "%s\n", style.y_name);
    write_canvas(out, &canvas);
    if (style.x_name) write_x_name(out, &canvas, style);
  }
  ARRAY_FREE(&vertices);
}
