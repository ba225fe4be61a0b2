/* A figure in SVG. Its size is in em, so that it follows the type around it. */
#include "runtime/render/html/html.h"

/* Browsers have a least size of type, which they may apply before they scale. */
enum { UNITS_IN_EM = 16 };
#define LEAST_SCALE 0.7 /* on a narrow screen: any smaller, and its labels could not be read */

/* The style has a color of each name for light, dark and paper. */
static void write_ink(Buffer *out, const char *attribute, Ink ink) {
  static const char *const NAMES[INK_COUNT] = {[INK_NONE] = "none",
                                               [INK_BLACK] = "ink",
                                               [INK_GREY] = "grey",
                                               [INK_RULE] = "rule",
                                               [INK_WASH] = "wash",
                                               [INK_WHITE] = "paper",
                                               [INK_BLUE] = "blue",
                                               [INK_PALE_BLUE] = "pale-blue",
                                               [INK_RED] = "red",
                                               [INK_GREEN] = "green",
                                               [INK_GOLD] = "gold",
                                               [INK_JET] = "jet",
                                               [INK_CHALK] = "chalk",
                                               [INK_BROWN] = "brown",
                                               [INK_PALE_RED] = "pale-red",
                                               [INK_PALE_GREEN] = "pale-green",
                                               [INK_PALE_GOLD] = "pale-gold",
                                               [INK_PALE_BROWN] = "pale-brown"};
  buffer_format(out, ink ? " %s=\"var(--%s)\"" : " %s=\"%s\"", attribute, NAMES[ink]);
}

static void write_text(Buffer *out, const FigurePart *shape) {
  static const char *const ANCHORS[] = {"start", "middle", "end"};
  buffer_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"%s", shape->points->x * UNITS_IN_EM,
                shape->points->y * UNITS_IN_EM, ANCHORS[shape->anchor],
                shape->pen.typewriter ? " class=\"typewriter\""
                : shape->pen.bold     ? " font-weight=\"bold\""
                                      : "");
  write_ink(out, "fill", shape->pen.ink);
  if (shape->pen.size > 0) buffer_format(out, " style=\"font-size:%.1fpx\"", shape->pen.size * UNITS_IN_EM);
  buffer_add_char(out, '>');
  (shape->pen.typewriter ? html_escape : html_text)(out, shape->text);
  buffer_add(out, "</text>\n");
}

static void write_path(Buffer *out, const FigurePart *shape) {
  if (shape->kind == SHAPE_CIRCLE) {
    buffer_format(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"", shape->points->x * UNITS_IN_EM,
                  shape->points->y * UNITS_IN_EM, shape->radius * UNITS_IN_EM);
  } else {
    for (size_t i = 0; i < shape->count; i++)
      buffer_format(out, "%s%.1f %.1f", i ? "L" : "<path d=\"M", shape->points[i].x * UNITS_IN_EM,
                    shape->points[i].y * UNITS_IN_EM);
    buffer_add(out, shape->kind == SHAPE_POLYGON ? "Z\"" : "\"");
  }
  write_ink(out, "stroke", shape->pen.ink);
  write_ink(out, "fill", shape->pen.fill);
  if (shape->pen.size > 0)
    buffer_format(out, " stroke-width=\"%.1f\" stroke-linecap=\"round\"", shape->pen.size * UNITS_IN_EM);
  buffer_add(out, shape->pen.bold ? " stroke-width=\"1.8\"/>\n" : "/>\n");
}

void html_figures(Buffer *out, const Figure *figures, const char *description) {
  buffer_add(out, "<div class=\"figures\" role=\"img\" aria-label=\"");
  html_escape(out, description);
  buffer_add(out, "\">");
  for (const Figure *figure = figures; figure; figure = figure->next) {
    buffer_format(out, "<svg viewBox=\"0 0 %.1f %.1f\" style=\"width:%.2fem;min-width:%.2fem\">\n",
                  figure->width * UNITS_IN_EM, figure->height * UNITS_IN_EM, figure->width,
                  LEAST_SCALE * figure->width);
    for (const FigurePart *shape = figure->first; shape; shape = shape->next)
      (shape->kind == SHAPE_TEXT ? write_text : write_path)(out, shape);
    buffer_add(out, "</svg>");
  }
  buffer_add(out, "</div>");
}
