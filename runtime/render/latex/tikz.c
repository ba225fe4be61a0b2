/* A figure in TikZ, which needs none of its libraries. */
#include "runtime/render/latex/latex.h"

const char *latex_size(TypeSize size) {
  return size == TYPE_NORMAL ? "" : size == TYPE_SMALL ? "\\small" : "\\footnotesize";
}

static void write_text(Buffer *out, const FigurePart *shape) {
  static const char *const ANCHORS[] = {"base west", "base", "base east"};
  buffer_format(out, "\\node[anchor=%s,text=ormsc%d", ANCHORS[shape->anchor], shape->pen.ink);
  if (shape->pen.size > 0) buffer_format(out, ",scale=%.2f", shape->pen.size);
  buffer_format(out, "] at (%.2f,%.2f) {{%s", shape->points->x, shape->points->y,
                shape->pen.typewriter ? "\\ttfamily "
                : shape->pen.bold     ? "\\bfseries\\boldmath "
                                      : "");
  (shape->pen.typewriter ? latex_typewriter : latex_text)(out, shape->text);
  buffer_add(out, "}};\n"); /* TikZ cannot take what \boldmath leaves after its group */
}

static void write_path(Buffer *out, const FigurePart *shape) {
  buffer_add(out, shape->pen.bold ? "\\path[thick" : "\\path[thin");
  if (shape->pen.size > 0) buffer_format(out, ",line width=%.2fem,line cap=round", shape->pen.size);
  if (shape->pen.ink) buffer_format(out, ",draw=ormsc%d", shape->pen.ink);
  if (shape->pen.fill) buffer_format(out, ",fill=ormsc%d", shape->pen.fill);
  for (size_t i = 0; i < shape->count; i++)
    buffer_format(out, "%s(%.2f,%.2f)",
                  !i      ? "] "
                  : i % 6 ? " -- "
                          : "\n  -- ",
                  shape->points[i].x, shape->points[i].y);
  if (shape->kind == SHAPE_CIRCLE) buffer_format(out, " circle (%.2fem)", shape->radius);
  buffer_add(out, shape->kind == SHAPE_POLYGON ? " -- cycle;\n" : ";\n");
}

void latex_figures(Buffer *out, const Figure *figures) {
  for (const Figure *figure = figures; figure; figure = figure->next) {
    buffer_format(out,
                  "\\begin{tikzpicture}[x=1em,y=-1em,inner sep=0,outer sep=0,line "
                  "join=round,baseline=%.2fem]\n\\useasboundingbox (0,-.35) rectangle (%.2f,%.2f);\n",
                  -figure->height / 2 - 0.3, figure->width, figure->height + 0.35);
    for (const FigurePart *shape = figure->first; shape; shape = shape->next)
      (shape->kind == SHAPE_TEXT ? write_text : write_path)(out, shape);
    buffer_add(out, figure->next ? "\\end{tikzpicture}\\hspace{.35em}%\n" : "\\end{tikzpicture}%\n");
  }
}
