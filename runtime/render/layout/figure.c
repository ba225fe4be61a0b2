/* The shapes of a figure, and the figure of a drawing that has only characters. */
#include "runtime/render/layout/layout.h"

#include <math.h>

#include "support/utf8.h"

Figure *figure_new(PageLayout *layout, double width, double height) {
  return arena_copy(&layout->arena, &(Figure){layout, width, height, .size = TYPE_SMALL}, 1, sizeof(Figure));
}

void figure_path(Figure *figure, FigurePartKind kind, Pen pen, const Point *points, size_t count) {
  Arena *arena = &figure->layout->arena;
  FigurePart *shape = arena_new(arena, 1, sizeof *shape);
  *shape = (FigurePart){kind, pen, arena_copy(arena, points, count, sizeof *points), .count = count};
  *(figure->last ? &figure->last->next : &figure->first) = shape;
  figure->last = shape;
}

void figure_line(Figure *figure, Pen pen, Point from, Point to) {
  figure_path(figure, SHAPE_LINE, pen, (Point[]){from, to}, 2);
}

void figure_box(Figure *figure, Pen pen, Point corner, double width, double height) {
  double right = corner.x + width, bottom = corner.y + height;
  figure_path(figure, SHAPE_POLYGON, pen,
              (Point[]){corner, {right, corner.y}, {right, bottom}, {corner.x, bottom}}, 4);
}

void figure_circle(Figure *figure, Pen pen, Point centre, double radius) {
  figure_path(figure, SHAPE_CIRCLE, pen, &centre, 1);
  figure->last->radius = radius;
}

void figure_text(Figure *figure, Pen pen, Point at, Anchor anchor, const char *text) {
  if (!text || !*text) return;
  figure_path(figure, SHAPE_TEXT, pen, &(Point){at.x, at.y + 0.32 * (pen.size > 0 ? pen.size : 1)}, 1);
  figure->last->text = text;
  figure->last->anchor = anchor;
}

/* ---- Characters ---- */

/* False unless the character is one of those that draw lines. */
static bool draw_arms(Figure *figure, const char *character, Point middle) {
  static const struct {
    const char *characters;
    Point towards;
  } ARMS[] = {{"─━═┐┘┤┬┴┼", {-1, 0}}, {"─━═┌└├┬┴┼", {1, 0}}, {"│┃║└┘├┤┴┼", {0, -1}}, {"│┃║┌┐├┤┬┼", {0, 1}},
              {"╲╳", {-1, -1}},       {"╲╳", {1, 1}},        {"╱╳", {1, -1}},        {"╱╳", {-1, 1}}};
  const FigurePart *before = figure->last;
  for (size_t i = 0; i < COUNT_OF(ARMS); i++)
    if (strstr(ARMS[i].characters, character))
      figure_line(figure, (Pen){.ink = INK_BLACK}, middle,
                  (Point){middle.x + ARMS[i].towards.x * TYPEWRITER_WIDTH / 2,
                          middle.y + ARMS[i].towards.y * LINE_HEIGHT / 2});
  return figure->last != before;
}

/* A run of ASCII or of one kind of block, or else one character. `at` is the middle of its left edge. */
static void draw_run(Figure *figure, const char *run, Point at, double width) {
  const char *rest = run;
  Character first = character_next(&rest);
  Point middle = {at.x + width / 2, at.y};
  if (first.code < 0x80)
    figure_text(figure, (Pen){INK_BLACK, .typewriter = true}, at, ANCHOR_START, run);
  else if (strstr("█░▏▄▀■", first.bytes))
    figure_box(figure,
               (Pen){.fill = first.code == U'░'   ? INK_WASH
                             : first.code == U'■' ? INK_GREY
                                                  : INK_BLUE},
               (Point){at.x, at.y - 0.35}, first.code == U'▏' ? 0.1 : width, 0.7);
  else if (first.code >> 8 == 0x28) /* Braille */
    figure_circle(figure, (Pen){.fill = INK_BLACK}, middle, 0.08);
  else if (!draw_arms(figure, first.bytes, middle))
    figure_text(figure, (Pen){.ink = INK_BLACK}, middle, ANCHOR_MIDDLE, run);
}

/* The columns from `first` up to `end`. */
static void draw_line(Figure *figure, const char *line, size_t first, size_t end, double y) {
  for (size_t column = 0; *line && *line != '\n' && column < end;) {
    const char *start = line;
    Character character = character_next(&line);
    size_t width = utf8_width(start, (size_t)(line - start));
    bool is_block = character.code == U'█' || character.code == U'░';
    for (; column >= first && column + width < end; width++) {
      if (is_block ? strncmp(line, character.bytes, 3) != 0
                   : character.code <= ' ' || character.code > '~' || *line <= ' ' || *line > '~')
        break;
      character_next(&line);
    }
    if (column >= first && character.code > ' ')
      draw_run(figure, layout_format(figure->layout, "%.*s", (int)(line - start), start),
               (Point){(double)(column - first) * TYPEWRITER_WIDTH, y}, (double)width * TYPEWRITER_WIDTH);
    column += width;
  }
}

/* What is too wide goes on in further figures. */
Figure *figures_of_characters(PageLayout *layout, const char *lines, double room) {
  size_t columns = lines_width(lines), across = (size_t)fmax(1, room / TYPEWRITER_WIDTH);
  Figure *figures = NULL, **last = &figures;
  for (size_t first = 0; first < columns; first += across) {
    Figure *figure = *last =
        figure_new(layout, fmin((double)(columns - first), (double)across) * TYPEWRITER_WIDTH, 0);
    for (const char *line = lines; *line; line = line_after(line)) {
      draw_line(figure, line, first, first + across, figure->height + LINE_HEIGHT / 2);
      figure->height += LINE_HEIGHT;
    }
    last = &figure->next;
  }
  return figures;
}
