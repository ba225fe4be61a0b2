/* A figure that is wider than the page, cut into strips. A cut avoids text and small shapes, and lines and
   polygons that cross it are clipped. */
#include "runtime/render/layout/layout.h"

#include <math.h>

enum { MOST_STRIPS = 12, TRIED_CUTS = 200 };

static void span_of(const FigurePart *part, double *left, double *right) {
  double reach = part->radius;
  if (part->kind == SHAPE_TEXT)
    reach = measure_text(part->text) * (part->pen.size > 0 ? part->pen.size : 1) / 2;
  *left = INFINITY;
  *right = -INFINITY;
  for (size_t i = 0; i < part->count; i++) {
    *left = fmin(*left, part->points[i].x - reach);
    *right = fmax(*right, part->points[i].x + reach);
  }
}

/* Text and circles cannot be clipped, so they count for more than any number of polygons. */
static size_t damage_of_cut(const Figure *figure, double x) {
  size_t damage = 0;
  for (const FigurePart *part = figure->first; part; part = part->next) {
    double left, right;
    span_of(part, &left, &right);
    if (left + 1e-6 < x && x < right - 1e-6 && part->kind != SHAPE_LINE)
      damage += part->kind == SHAPE_POLYGON ? 1 : 100000;
  }
  return damage;
}

/* It is tried at the right edge of each shape in the strip's second half. */
static double best_cut(const Figure *figure, double start, double room) {
  if (figure->width - start <= room) return figure->width;
  double best = start + room;
  size_t least = damage_of_cut(figure, best), tried = 0;
  for (const FigurePart *part = figure->first; part && tried < TRIED_CUTS; part = part->next) {
    double left, x;
    span_of(part, &left, &x);
    if (x < start + room / 2 || x > start + room) continue;
    size_t damage = damage_of_cut(figure, x);
    tried++;
    if (damage > least || (damage == least && x <= best)) continue;
    least = damage;
    best = x;
  }
  return best;
}

typedef ARRAY(Point) Points;

/* Adds the points at which a segment enters and leaves the strip, with what lies outside pressed against its
   edges; false if all of it does. */
static bool clip_segment(Points *points, Point a, Point b, double start, double end) {
  const Point ends[] = {a, b};
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    double x = fmax(start, fmin(end, ends[i].x));
    double y =
        fabs(b.x - a.x) < 1e-9 ? ends[i].y : a.y + (b.y - a.y) * fmax(0, fmin(1, (x - a.x) / (b.x - a.x)));
    ARRAY_PUSH(points, {x - start, y});
  }
  return fmax(a.x, b.x) >= start && fmin(a.x, b.x) <= end;
}

static void add_clipped(Figure *strip, const FigurePart *part, double start, double end) {
  Points points = {0};
  bool is_closed = part->kind == SHAPE_POLYGON;
  for (size_t i = 0; i + !is_closed < part->count; i++) {
    if (!clip_segment(&points, part->points[i], part->points[(i + 1) % part->count], start, end))
      points.count -= 2;
    if (is_closed || !points.count) continue;
    figure_path(strip, SHAPE_LINE, part->pen, points.items, points.count);
    points.count = 0;
  }
  if (points.count) figure_path(strip, SHAPE_POLYGON, part->pen, points.items, points.count);
  ARRAY_FREE(&points);
}

static Figure *strip_of(const Figure *figure, double start, double end) {
  Figure *strip = figure_new(figure->layout, end - start, figure->height);
  for (const FigurePart *part = figure->first; part; part = part->next) {
    double left, right;
    span_of(part, &left, &right);
    if (part->kind == SHAPE_LINE || part->kind == SHAPE_POLYGON) {
      if (right > start + 1e-6 && left < end - 1e-6) add_clipped(strip, part, start, end);
    } else if (start <= part->points->x && part->points->x < end) {
      figure_path(strip, part->kind, part->pen, &(Point){part->points->x - start, part->points->y}, 1);
      strip->last->radius = part->radius;
      strip->last->text = part->text;
      strip->last->anchor = part->anchor;
    }
  }
  return strip;
}

Figure *figure_in_strips(Figure *figure, double room) {
  if (figure->width <= room + 1e-6) return figure;
  if (figure->width > MOST_STRIPS * room) return NULL;
  Figure *strips = NULL, **last = &strips;
  double end = 0;
  while (end < figure->width) {
    double start = end;
    end = best_cut(figure, start, room);
    *last = strip_of(figure, start, end);
    /* At the full width, each stands under the one before. */
    (*last)->width = room;
    last = &(*last)->next;
  }
  return strips;
}
