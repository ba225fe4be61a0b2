/* The figure of a view: a board, bars, towers, a plot or a sketch. One that is too wide for its labels is
   cut into strips, and as a last resort drawn from its characters. */
#include "runtime/render/layout/layout.h"

#include <math.h>
#include <string.h>

#include "runtime/report/picture.h"
#include "runtime/report/sketch.h"

typedef struct PictureFrame {
  PageLayout *layout;
  double room;
  bool compact;
  NumberStyle numbers;
} PictureFrame;

/* Beside a table's row there is no height to spare for strips. */
static Figure *fitted(PictureFrame frame, Figure *figure) {
  return frame.compact && figure->width > frame.room + 1e-6 ? NULL : figure_in_strips(figure, frame.room);
}

static const char *label_at(PictureFrame frame, Value row, size_t position) {
  Buffer label = {0};
  picture_write_cell(&label, row, position, frame.numbers);
  return layout_take(frame.layout, &label);
}

/* ---- Boards ---- */

static bool is_piece(const char *label) {
  static const char *const PIECES[] = {"", ".", "·", "#", "■", "●", "○", "♛"};
  for (size_t i = 0; i < COUNT_OF(PIECES); i++)
    if (strcmp(label, PIECES[i]) == 0) return true;
  return false;
}

static void draw_crown(Figure *figure, Point middle, double side) {
  Point points[] = {{-.26, .3}, {-.38, -.22}, {-.16, .02}, {0, -.34}, {.16, .02}, {.38, -.22}, {.26, .3}};
  for (size_t i = 0; i < COUNT_OF(points); i++)
    points[i] = (Point){middle.x + points[i].x * side, middle.y + points[i].y * side};
  figure_path(figure, SHAPE_POLYGON, (Pen){.fill = INK_BLACK}, points, COUNT_OF(points));
}

static void draw_square(Figure *figure, const char *label, Point corner, Point size) {
  if (!*label) return;
  Point middle = {corner.x + size.x / 2, corner.y + size.y / 2};
  bool is_filled = strcmp(label, "#") == 0 || strcmp(label, "■") == 0;
  figure_box(figure, (Pen){.ink = INK_RULE, .fill = is_filled ? INK_GREY : INK_WHITE}, corner, size.x,
             size.y);
  if (strcmp(label, "●") == 0 || strcmp(label, "○") == 0)
    figure_circle(figure, (Pen){.ink = INK_BLACK, .fill = strcmp(label, "●") ? INK_WHITE : INK_BLACK}, middle,
                  0.3 * size.y);
  else if (strcmp(label, "♛") == 0)
    draw_crown(figure, middle, size.y);
  else if (!is_piece(label))
    figure_text(figure, (Pen){.ink = INK_BLACK}, middle, ANCHOR_MIDDLE, label);
}

/* `labels` are row after row. Pieces can shrink, and text cannot. */
static Figure *draw_squares(PictureFrame frame, const char **labels, size_t rows, size_t columns) {
  double widest = 0;
  for (size_t i = 0; i < rows * columns; i++)
    if (!is_piece(labels[i])) widest = fmax(widest, measure_text(labels[i]) + 0.3);
  double side =
      fmin(frame.compact ? 1.1 : 1.7, fmin(frame.room / (double)columns, FIGURE_MOST_HEIGHT / (double)rows));
  if (widest > 0 && side < 1) side = 1.2;
  Point size = {fmax(side, widest), widest > side && widest < 1.4 * side ? widest : side};
  if (widest > 0 && (size.x > frame.room || size.y * (double)rows > FIGURE_MOST_HEIGHT + 1e-6)) return NULL;
  Figure *figure = figure_new(frame.layout, size.x * (double)columns, size.y * (double)rows);
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column++)
      draw_square(figure, labels[row * columns + column],
                  (Point){size.x * (double)column, size.y * (double)row}, size);
  return fitted(frame, figure);
}

static Value row_of(Value view, PictureKind kind, size_t row) {
  return kind == PICTURE_OF_ROWS ? collection_at(view, row) : value_retain(view);
}

static Figure *draw_board(PictureFrame frame, Value view, PictureKind kind) {
  size_t rows = kind == PICTURE_OF_ROWS ? collection_count(view) : 1, columns = 0;
  for (size_t row = 0; row < rows && rows <= PICTURE_LINES; row++) {
    Value cells = row_of(view, kind, row);
    if (collection_count(cells) > columns) columns = collection_count(cells);
    value_release(cells);
  }
  if (!columns || columns > PICTURE_COLUMNS) return NULL;
  const char **labels = arena_new(&frame.layout->arena, rows * columns, sizeof *labels);
  for (size_t row = 0; row < rows; row++) {
    Value cells = row_of(view, kind, row);
    for (size_t column = 0; column < columns; column++)
      labels[row * columns + column] = label_at(frame, cells, column);
    value_release(cells);
  }
  return draw_squares(frame, labels, rows, columns);
}

static Figure *draw_cells(PictureFrame frame, Value cells) {
  size_t rows, columns;
  picture_extent(cells, &rows, &columns);
  const char **labels = arena_new(&frame.layout->arena, rows * columns, sizeof *labels);
  for (size_t i = 0; i < rows * columns; i++)
    labels[i] =
        collection_contains(cells, pair_of_fitting((int64_t)(i / columns) + 1, (int64_t)(i % columns) + 1))
            ? "■"
            : "·";
  return draw_squares(frame, labels, rows, columns);
}

/* ---- Bars and towers ---- */

static Figure *draw_bars(PictureFrame frame, Value heights, Value tops) {
  size_t count = collection_count(heights);
  double largest = 0, pitch = frame.compact ? 1.5 : 2.2, tallest = frame.compact ? 1.7 : 6;
  for (size_t i = 0; i < count && count <= PICTURE_COLUMNS; i++) {
    largest = fmax(largest, fmax(picture_size_at(heights, i), picture_size_at(tops, i)));
    pitch = fmax(
        pitch, fmax(measure_text(label_at(frame, heights, i)), measure_text(label_at(frame, tops, i))) + 0.5);
  }
  if (!count || count > PICTURE_COLUMNS || pitch > frame.room) return NULL;
  Figure *figure = figure_new(frame.layout, pitch * (double)count, tallest + 1.1);
  for (size_t i = 0; i < count; i++) {
    double middle = pitch * ((double)i + 0.5), width = fmin(pitch - 0.4, 2);
    double top = largest > 0 ? picture_size_at(tops, i) / largest * tallest : 0;
    double full = largest > 0 ? picture_size_at(heights, i) / largest * tallest : 0;
    figure_box(figure, (Pen){.fill = INK_PALE_BLUE}, (Point){middle - width / 2, tallest - full}, width,
               full);
    figure_box(figure, (Pen){.ink = INK_GREY}, (Point){middle - width / 2, tallest - top}, width, top);
    figure_text(figure, (Pen){.ink = INK_BLACK}, (Point){middle, tallest + 0.6}, ANCHOR_MIDDLE,
                label_at(frame, heights, i));
  }
  return fitted(frame, figure);
}

static Figure *draw_towers(PictureFrame frame, Value view) {
  const Compound *stacks = value_compound(view);
  double largest = 0;
  size_t discs = 0;
  for (size_t i = 0; i < stacks->count; i++)
    for (size_t level = 0; level < collection_count(stacks->items[i]) && discs <= PICTURE_LINES;
         level++, discs++)
      largest = fmax(largest, picture_size_at(stacks->items[i], level));
  double thickness = frame.compact ? 0.36 : 0.7;
  double pitch = fmin(frame.compact ? 3.6 : 7, frame.room / fmax(1, stacks->count));
  if (!stacks->count || discs > PICTURE_LINES || largest > PICTURE_LINES || pitch < 2) return NULL;
  Figure *figure = figure_new(frame.layout, pitch * stacks->count, thickness * (double)(discs + 1));
  for (size_t i = 0; i < stacks->count; i++) {
    double middle = pitch * ((double)i + 0.5);
    figure_line(figure, (Pen){.ink = INK_GREY}, (Point){middle, 0}, (Point){middle, figure->height});
    for (size_t level = 0; level < collection_count(stacks->items[i]); level++) {
      double width = (pitch - 0.3) * (picture_size_at(stacks->items[i], level) + 0.5) / (largest + 0.5);
      figure_box(figure, (Pen){.ink = INK_BLUE, .fill = INK_PALE_BLUE},
                 (Point){middle - width / 2, figure->height - thickness * (double)(level + 1)}, width,
                 thickness);
    }
  }
  figure_line(figure, (Pen){.ink = INK_BLACK}, (Point){0, figure->height},
              (Point){figure->width, figure->height});
  return figure;
}

/* ---- Drawings and networks ---- */

#define TALLEST_BESIDE_ROW 14.0
#define LEAST_TEXT 0.9 /* \footnotesize, in a figure's \small */

static Ink ink_of(Colour colour) {
  static const Ink INKS[COLOUR_COUNT] = {
      [COLOUR_INK] = INK_BLACK,           [COLOUR_BLACK] = INK_JET,
      [COLOUR_WHITE] = INK_CHALK,         [COLOUR_GREY] = INK_GREY,
      [COLOUR_BLUE] = INK_BLUE,           [COLOUR_RED] = INK_RED,
      [COLOUR_GREEN] = INK_GREEN,         [COLOUR_GOLD] = INK_GOLD,
      [COLOUR_BROWN] = INK_BROWN,         [COLOUR_PAPER] = INK_WHITE,
      [COLOUR_PALE_GREY] = INK_WASH,      [COLOUR_PALE_BLUE] = INK_PALE_BLUE,
      [COLOUR_PALE_RED] = INK_PALE_RED,   [COLOUR_PALE_GREEN] = INK_PALE_GREEN,
      [COLOUR_PALE_GOLD] = INK_PALE_GOLD, [COLOUR_PALE_BROWN] = INK_PALE_BROWN};
  return INKS[colour];
}

/* A sketch leaves room for the wider type of a page, so here its text can be larger. */
static double text_size_of(const SketchShape *shape) {
  return 1.25 * shape->text_size;
}

static void draw_shape(Figure *figure, const SketchShape *shape, double scale) {
  Point *points = arena_new(&figure->layout->arena, shape->count, sizeof *points);
  for (size_t i = 0; i < shape->count; i++)
    points[i] = (Point){shape->points[i].x * scale, shape->points[i].y * scale};
  Point size = {shape->size.x * scale, shape->size.y * scale};
  Pen pen = {ink_of(shape->ink), ink_of(shape->fill), .size = fmax(0.04, 0.7 * shape->stroke * scale)};
  if (shape->text && shape->fill == COLOUR_GOLD)
    pen.fill = INK_PALE_GOLD; /* a handout's gold is too dark to write on */
  if (shape->ink == COLOUR_PALE_GREY) pen.ink = INK_RULE;
  if (shape->form == SKETCH_LINE)
    figure_path(figure, shape->fill ? SHAPE_POLYGON : SHAPE_LINE, pen, points, shape->count);
  if (shape->form == SKETCH_CIRCLE) figure_circle(figure, pen, *points, size.x / 2);
  if (shape->form == SKETCH_BOX)
    figure_box(figure, pen, (Point){points->x - size.x / 2, points->y - size.y / 2}, size.x, size.y);
  if (shape->text && strcmp(shape->text, "♛") == 0) /* which LaTeX's fonts lack */
    draw_crown(figure, *points, text_size_of(shape) * scale);
  else
    figure_text(figure,
                (Pen){shape->fill == COLOUR_GOLD ? INK_BLACK : ink_of(sketch_text_colour(shape)),
                      .size = fmax(LEAST_TEXT, text_size_of(shape) * scale)},
                *points, ANCHOR_MIDDLE,
                shape->text ? layout_format(figure->layout, "%s", shape->text) : NULL);
}

/* It is drawn no smaller than its smallest text allows. */
static Figure *draw_sketch(PictureFrame frame, Value view) {
  Sketch sketch = sketch_of(view, frame.numbers);
  Figure *figure = NULL;
  double least = 0;
  ARRAY_EACH (shape, &sketch.shapes)
    if (shape->text) least = fmax(least, LEAST_TEXT / fmax(1e-6, text_size_of(shape)));
  double tallest = sketch.shapes.count ? FIGURE_MOST_HEIGHT / sketch.size.y : 0;
  if (tallest > 0.85 * least) {
    double widest = frame.room / sketch.size.x, scale = fmin(tallest, fmax(least, frame.compact ? 1.2 : 2.2));
    if (widest > 0.85 * least) scale = fmin(scale, widest);
    figure = figure_new(frame.layout, sketch.size.x * scale, sketch.size.y * scale);
    ARRAY_EACH (shape, &sketch.shapes) draw_shape(figure, shape, scale);
  }
  sketch_free(&sketch);
  return figure ? fitted(frame, figure) : NULL;
}

/* ---- Any picture ---- */

static Figure *draw_view(PictureFrame frame, Value view, PlotStyle style) {
  PictureKind kind = picture_kind(view);
  switch (kind) {
  case PICTURE_OF_ROWS:
  case PICTURE_OF_ONE_ROW: return draw_board(frame, view, kind);
  case PICTURE_OF_CELLS: return draw_cells(frame, view);
  case PICTURE_OF_BARS:
    return draw_bars(frame, value_compound(view)->items[1], value_compound(view)->items[2]);
  case PICTURE_OF_TOWERS: return draw_towers(frame, value_compound(view)->items[1]);
  case PICTURE_OF_PLOT:
    return figure_of_plot(frame.layout, value_compound(view)->items[1], value_compound(view)->items[2], style,
                          frame.room, frame.compact);
  case PICTURE_OF_NETWORK: return draw_sketch(frame, view);
  case PICTURE_OF_SHAPES: {
    Figure *figure = draw_sketch(frame, view);
    bool suits = figure && (!frame.compact || figure->height <= TALLEST_BESIDE_ROW);
    Figure *plain =
        suits || value_is_none(picture_plain(view)) ? NULL : draw_view(frame, picture_plain(view), style);
    return plain ? plain : figure;
  }
  default: return NULL;
  }
}

static Figure *joined(Figure *first, Figure *second) {
  Figure **last = &first;
  while (*last) last = &(*last)->next;
  *last = second;
  return first;
}

/* The figure grows downwards, and if need be on both sides. */
static void add_title(Figure *figure, const char *title, double room) {
  Lines lines = measure_wrap(figure->layout, title, fmin(room, fmax(figure->width, 12)));
  double margin = fmax(0, lines.width - figure->width) / 2;
  for (FigurePart *shape = figure->first; shape; shape = shape->next) {
    Point *points = arena_copy(&figure->layout->arena, shape->points, shape->count, sizeof *points);
    for (size_t i = 0; i < shape->count; i++) points[i].x += margin;
    shape->points = points;
  }
  figure->width += 2 * margin;
  for (size_t i = 0; i < lines.count; i++) {
    figure_text(figure, (Pen){.ink = INK_GREY}, (Point){figure->width / 2, figure->height + 0.7},
                ANCHOR_MIDDLE, lines.items[i]);
    figure->height += LINE_HEIGHT;
  }
}

static Figure *draw_panel(PictureFrame frame, Value panel, PlotStyle style) {
  Value title, view = picture_untitled(panel, &title);
  Figure *figures = draw_view(frame, view, style);
  Buffer text = {0};
  if (!figures) {
    picture_draw(&text, view, style);
    figures = figures_of_characters(frame.layout, layout_take(frame.layout, &text), frame.room);
  }
  if (!figures || value_is_none(title)) return figures;
  picture_write_plainly(&text, title, PICTURE_COLUMNS, style.numbers);
  Figure *last = figures;
  while (last->next) last = last->next;
  add_title(last, layout_take(frame.layout, &text), frame.room);
  return figures;
}

Figure *figures_of_picture(PageLayout *layout, const Picture *picture, double room, bool compact) {
  if (value_is_none(picture->view)) return figures_of_characters(layout, picture->lines, room);
  Figure *figures = NULL;
  double width = 0; /* of the panel before */
  size_t count;
  const Value *panels = picture_panels(&picture->view, &count);
  for (size_t i = 0; i < count; i++) {
    Figure *panel =
        draw_panel((PictureFrame){layout, room, compact, picture->style.numbers}, panels[i], picture->style);
    if (!panel) continue;
    if (figures && width + panel->width < room) figures = joined(figures, figure_new(layout, 0.5, 0.1));
    figures = joined(figures, panel);
    width = panel->width;
  }
  if (!picture->before && !picture->negated) return figures;
  Figure *sign = figure_new(layout, 1, LINE_HEIGHT);
  figure_text(sign, (Pen){.ink = INK_BLACK}, (Point){0.5, LINE_HEIGHT / 2}, ANCHOR_MIDDLE,
              picture->negated ? "−" : "+");
  sign->next = figures;
  return joined(picture->before ? figures_of_picture(layout, picture->before, room, compact) : NULL, sign);
}

Figure *figures_of_block(PageLayout *layout, const DocumentBlock *block) {
  double room = layout_room(layout, TYPE_SMALL);
  return block->picture ? figures_of_picture(layout, block->picture, room, false)
                        : figures_of_characters(layout, block->text, room);
}
