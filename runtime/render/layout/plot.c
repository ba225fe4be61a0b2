/* The figure of a plot: two axes with ticks at round numbers, the curves with their names, and the points. */
#include "runtime/render/layout/layout.h"

#include <math.h>

#include "runtime/report/picture.h"

enum { MOST_TICKS = 12, WIDEST_NAME = 9 };

/* Maps the values from `least` to `most` on the page's lengths from `start` to `end`. */
typedef struct Axis {
  double least, most, start, end;
  double ticks[MOST_TICKS];
  const char *labels[MOST_TICKS];
  size_t count;
  double widest; /* of the labels */
} Axis;

static double place(const Axis *axis, double value) {
  return axis->start +
         (axis->end - axis->start) *
             (axis->most > axis->least ? (value - axis->least) / (axis->most - axis->least) : 0.5);
}

/* About `wanted` of them, 1, 2 or 5 times a power of ten apart. */
static void choose_ticks(PageLayout *layout, Axis *axis, double wanted) {
  double rough = (axis->most - axis->least) / wanted, power = pow(10, floor(log10(rough)));
  double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
  bool has_step = step > 1e-9 * fmax(fabs(axis->least), fabs(axis->most));
  double first = has_step ? ceil(axis->least / step - 1e-9) : 0;
  do {
    double tick = has_step ? (first + (double)axis->count) * step + 0.0 : axis->least;
    if (axis->count && tick > axis->most + 1e-9 * step) break;
    axis->ticks[axis->count] = tick;
    axis->labels[axis->count] = layout_format(layout, "%.9g", tick);
    axis->widest = fmax(axis->widest, measure_text(axis->labels[axis->count++]));
  } while (has_step && axis->count < MOST_TICKS);
}

static void draw_axes(Figure *figure, const Axis *x, const Axis *y) {
  double left = fmin(x->start, x->end) - 0.4, right = fmax(x->start, x->end) + 0.4, bottom = y->start + 0.4;
  Pen grey = {.ink = INK_GREY};
  for (size_t i = 0; i < y->count; i++) {
    double at = place(y, y->ticks[i]);
    figure_line(figure, (Pen){.ink = INK_WASH}, (Point){left, at}, (Point){right, at});
    figure_line(figure, grey, (Point){left - 0.25, at}, (Point){left, at});
    figure_text(figure, grey, (Point){left - 0.5, at}, ANCHOR_END, y->labels[i]);
  }
  for (size_t i = 0; i < x->count; i++) {
    double at = place(x, x->ticks[i]);
    figure_line(figure, grey, (Point){at, bottom}, (Point){at, bottom + 0.25});
    figure_text(figure, grey, (Point){at, bottom + 0.9}, ANCHOR_MIDDLE, x->labels[i]);
  }
  figure_path(figure, SHAPE_LINE, grey, (Point[]){{left, y->end - 0.4}, {left, bottom}, {right, bottom}}, 3);
}

static const char *name_of(PageLayout *layout, const char *name, double room) {
  Lines lines = measure_wrap(layout, name, room);
  return lines.count > 1 ? layout_format(layout, "%s…", lines.items[0]) : lines.count ? name : "";
}

typedef struct PlotDrawing {
  Figure *figure;
  Axis x, y;
  PlotStyle style;
  ARRAY(Point) names; /* where they stand */
} PlotDrawing;

/* Moves it up until it is clear of the others, and leaves it out if there is no such place. */
static void draw_name(PlotDrawing *plot, const char *name, Point end, Ink ink) {
  Point at = {end.x + 0.5, end.y};
  for (size_t i = 0, tries = 0; i < plot->names.count; i++) {
    Point other = plot->names.items[i];
    if (fabs(other.y - at.y) >= 1 || fabs(other.x - at.x) > measure_text(name) + 1) continue;
    if (++tries > 6) return;
    at.y = end.y + (tries % 2 ? -0.55 : 0.55) * (double)(tries + 1);
    i = SIZE_MAX;
  }
  ARRAY_PUSH(&plot->names, at);
  figure_text(plot->figure, (Pen){.ink = ink}, at, ANCHOR_START, name);
}

static void draw_curve(PlotDrawing *plot, const PlotVertex *vertices, size_t count) {
  static const Ink INKS[] = {INK_BLUE, INK_RED, INK_GREEN, INK_GOLD, INK_GREY};
  size_t curve = vertices->curve, kept = 0;
  Point *points = arena_new(&plot->figure->layout->arena, count, sizeof *points);
  for (size_t i = 0; i < count; i++) {
    Point point = {place(&plot->x, vertices[i].x), place(&plot->y, vertices[i].y)};
    if (!kept || i + 1 == count || hypot(point.x - points[kept - 1].x, point.y - points[kept - 1].y) > 0.1)
      points[kept++] = point;
  }
  bool is_bold = curve + 1 == plot->style.bold_line;
  Pen pen = {is_bold ? INK_BLACK : INKS[curve % COUNT_OF(INKS)], .bold = is_bold || !plot->style.bold_line};
  figure_path(plot->figure, SHAPE_LINE, pen, points, kept);
  if (plot->style.line_names)
    draw_name(plot, name_of(plot->figure->layout, plot->style.line_names[curve], WIDEST_NAME),
              points[kept - 1], pen.ink);
}

static void draw_data(PlotDrawing *plot, const PlotVertices *vertices) {
  for (size_t first = 0, end; first < vertices->count; first = end) {
    for (end = first + 1; end < vertices->count && vertices->items[end].stroke == STROKE_CONTINUE;) end++;
    if (vertices->items[first].stroke == STROKE_START) draw_curve(plot, &vertices->items[first], end - first);
  }
  /* Points that would cover each other are drawn once, which keeps a large plot within TeX's memory. */
  enum { CELLS = 80 };
  bool taken[CELLS + 1][CELLS + 1] = {0};
  ARRAY_EACH (vertex, vertices) {
    Point at = {place(&plot->x, vertex->x), place(&plot->y, vertex->y)};
    bool *cell =
        &taken[lround(at.x / plot->figure->width * CELLS)][lround(at.y / plot->figure->height * CELLS / 2)];
    if (vertex->stroke != STROKE_POINT || *cell) continue;
    *cell = true;
    figure_circle(plot->figure, (Pen){.fill = INK_BLACK}, at, 0.2);
  }
}

Figure *figure_of_plot(PageLayout *layout, Value points, Value curves, PlotStyle style, double room,
                       bool compact) {
  PlotVertices vertices = plot_vertices(points, curves);
  if (!vertices.count) return NULL;
  PlotBounds bounds = plot_bounds(&vertices);
  Axis x = {.least = bounds.left, .most = bounds.right}, y = {.least = bounds.bottom, .most = bounds.top};
  choose_ticks(layout, &x, compact ? 3 : 7);
  choose_ticks(layout, &y, compact ? 2.5 : 6);
  double width = fmin(room, compact ? 15 : 31), names = x.widest / 2;
  for (size_t i = 0; style.line_names && i < collection_count(curves); i++)
    names = fmax(names, measure_text(name_of(layout, style.line_names[i], WIDEST_NAME)));
  double left = fmax(y.widest + 1, x.widest / 2), right = fmax(left + 1, width - names - 0.6);
  x.start = style.reversed ? right : left;
  x.end = style.reversed ? left : right;
  y.end = style.y_name ? 2.2 : 0.7;
  y.start = y.end + (compact ? 3.2 : 12);
  PlotDrawing plot = {
      figure_new(layout, fmax(width, right), y.start + (style.x_name ? 3.2 : 1.9)), x, y, style, {0}};
  Pen black = {.ink = INK_BLACK};
  draw_axes(plot.figure, &x, &y);
  figure_text(plot.figure, black, (Point){0, 0.6}, ANCHOR_START, name_of(layout, style.y_name, width - 2));
  figure_text(plot.figure, black, (Point){(left + right) / 2, y.start + 2.6}, ANCHOR_MIDDLE,
              name_of(layout, style.x_name, right - left));
  draw_data(&plot, &vertices);
  ARRAY_FREE(&plot.names);
  ARRAY_FREE(&vertices);
  return plot.figure;
}
