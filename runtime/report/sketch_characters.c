/* A sketch in a terminal. Level and upright lines are drawn with box characters, and the others with Braille
   dots. A shape too small for an outline is its text in brackets, which are square if it has a strong fill.
 */
#include <math.h>

#include "runtime/report/picture.h"
#include "runtime/report/sketch.h"
#include "support/utf8.h"

enum { ARM_LEFT = 1, ARM_RIGHT = 2, ARM_UP = 4, ARM_DOWN = 8, BRAILLE = 0x2800 };
enum { COLUMNS = PICTURE_COLUMNS, ROWS = PICTURE_LINES };

typedef struct CharacterCell {
  const char *text; /* what starts here; "" where that goes on */
  uint8_t arms, dots;
  bool is_label;
} CharacterCell;

typedef struct CharacterGrid {
  CharacterCell cells[ROWS][COLUMNS];
  CharacterCell outside;
  Arena arena;
  double scale; /* rows in a unit; there are twice as many columns */
  bool has_clash;
} CharacterGrid;

static CharacterCell *cell_at(CharacterGrid *grid, long column, long row) {
  if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS) return &grid->cells[row][column];
  grid->outside = (CharacterCell){0};
  return &grid->outside;
}

/* In columns and rows, with whole numbers at the middles of characters. */
static SketchPoint on_grid(const CharacterGrid *grid, double x, double y) {
  return (SketchPoint){2 * grid->scale * x + 1, grid->scale * y};
}

static void put_arms(CharacterGrid *grid, long column, long row, unsigned arms) {
  CharacterCell *cell = cell_at(grid, column, row);
  cell->arms |= (uint8_t)arms;
  if (!cell->is_label) cell->text = NULL;
}

static void put_dot(CharacterGrid *grid, SketchPoint at) {
  static const uint8_t DOTS[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
  long x = lround(floor(2 * at.x + 1)), y = lround(floor(4 * at.y + 2));
  if (x >= 0 && y >= 0) cell_at(grid, x / 2, y / 4)->dots |= DOTS[y % 4][x % 2];
}

static void draw_segment(CharacterGrid *grid, SketchPoint a, SketchPoint b, bool may_use_arms) {
  long left = lround(fmin(a.x, b.x)), right = lround(fmax(a.x, b.x));
  long top = lround(fmin(a.y, b.y)), bottom = lround(fmax(a.y, b.y));
  if (may_use_arms && fabs(a.y - b.y) < 1e-6) {
    for (long column = left; column <= right; column++)
      put_arms(grid, column, top, (column > left ? ARM_LEFT : 0) | (column < right ? ARM_RIGHT : 0));
  } else if (may_use_arms && fabs(a.x - b.x) < 1e-6) {
    for (long row = top; row <= bottom; row++)
      put_arms(grid, left, row, (row > top ? ARM_UP : 0) | (row < bottom ? ARM_DOWN : 0));
  } else {
    long steps = 1 + lround(fmax(2 * fabs(b.x - a.x), 4 * fabs(b.y - a.y)));
    for (long i = 0; i <= steps; i++) {
      double share = (double)i / (double)steps;
      put_dot(grid, (SketchPoint){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share});
    }
  }
}

static void put_label(CharacterGrid *grid, SketchPoint middle, const char *text) {
  long width = (long)line_width(text), first = lround(fmax(0, middle.x - (double)(width - 1) / 2));
  bool is_free = true;
  for (long i = 0; i < width; i++) {
    const CharacterCell *cell = cell_at(grid, first + i, lround(middle.y));
    is_free &= !cell->is_label && cell != &grid->outside;
  }
  grid->has_clash |= !is_free;
  for (long i = 0; is_free && i < width; i++)
    *cell_at(grid, first + i, lround(middle.y)) = (CharacterCell){i ? "" : text, .is_label = true};
}

static void draw_arrowhead(CharacterGrid *grid, const SketchPoint *corners) {
  static const char *const ARROWS[3][3] = {{"↖", "↑", "↗"}, {"←", "→", "→"}, {"↙", "↓", "↘"}};
  SketchPoint base = {(corners[1].x + corners[2].x) / 2, (corners[1].y + corners[2].y) / 2};
  double dx = corners[0].x - base.x, dy = corners[0].y - base.y, slight = 0.38 * hypot(dx, dy);
  SketchPoint at = on_grid(grid, (base.x + corners[0].x) / 2, (base.y + corners[0].y) / 2);
  put_label(grid, at, ARROWS[1 + (dy > slight) - (dy < -slight)][1 + (dx > slight) - (dx < -slight)]);
}

static void draw_line(CharacterGrid *grid, const SketchShape *line) {
  for (size_t i = 0; (line->ink || line->fill) && i < line->count - !line->fill; i++) {
    SketchPoint from = line->points[i], to = line->points[(i + 1) % line->count];
    draw_segment(grid, on_grid(grid, from.x, from.y), on_grid(grid, to.x, to.y), true);
  }
}

static void draw_box(CharacterGrid *grid, const SketchShape *box) {
  SketchPoint centre = box->points[0], half = {box->size.x / 2, box->size.y / 2};
  SketchPoint a = on_grid(grid, centre.x - half.x, centre.y - half.y),
              b = on_grid(grid, centre.x + half.x, centre.y + half.y);
  SketchPoint corners[] = {a, {b.x, a.y}, b, {a.x, b.y}};
  for (long row = lround(a.y) + 1; box->fill && row < lround(b.y); row++)
    for (long column = lround(a.x) + 1; column < lround(b.x); column++)
      if (!cell_at(grid, column, row)->is_label)
        *cell_at(grid, column, row) = (CharacterCell){.text = colour_is_strong(box->fill) ? "░" : NULL};
  for (size_t i = 0; (box->ink || box->fill) && i < 4; i++)
    draw_segment(grid, corners[i], corners[(i + 1) % 4], true);
}

static void draw_ring(CharacterGrid *grid, const SketchShape *circle) {
  double radius = circle->size.x / 2;
  long steps = lround(40 * radius * grid->scale);
  for (long i = 0; (circle->ink || circle->fill) && i < steps; i++) {
    double angle = 6.283185307179586 * (double)i / (double)steps;
    put_dot(grid,
            on_grid(grid, circle->points->x + radius * cos(angle), circle->points->y + radius * sin(angle)));
  }
}

static const char *small_shape(CharacterGrid *grid, const SketchShape *shape) {
  bool is_solid = colour_is_strong(shape->fill);
  if (!shape->text && !shape->ink && !shape->fill) return "";
  if (!shape->text) return shape->form == SKETCH_CIRCLE ? (is_solid ? "●" : "○") : is_solid ? "■" : "□";
  if (!shape->ink && !is_solid) return shape->text;
  Buffer text = {0};
  buffer_format(&text, is_solid ? "[%s]" : "(%s)", shape->text);
  const char *kept = arena_string(&grid->arena, text.bytes, text.length);
  buffer_free(&text);
  return kept;
}

static void draw_shape(CharacterGrid *grid, const SketchShape *shape) {
  const char *label = shape->text;
  if (shape->is_arrowhead)
    draw_arrowhead(grid, shape->points);
  else if (shape->form == SKETCH_LINE)
    draw_line(grid, shape);
  else if (shape->form == SKETCH_BOX &&
           (shape->text ? shape->size.y : fmax(shape->size.x, shape->size.y)) >= 0.8)
    draw_box(grid, shape);
  else if (shape->form == SKETCH_CIRCLE && shape->size.y > 1)
    draw_ring(grid, shape);
  else if (shape->form != SKETCH_CAPTION)
    label = small_shape(grid, shape);
  if (label) put_label(grid, on_grid(grid, shape->points->x, shape->points->y), label);
}

static void write_grid(Buffer *out, const CharacterGrid *grid) {
  static const char *const JOINTS[] = {" ", "─", "─", "─", "│", "┘", "└", "┴",
                                       "│", "┐", "┌", "┬", "│", "┤", "├", "┼"};
  size_t top = ROWS, bottom = 0, left = COLUMNS;
  for (size_t row = 0; row < ROWS; row++)
    for (size_t column = 0; column < COLUMNS; column++) {
      const CharacterCell *cell = &grid->cells[row][column];
      if (!cell->text && !cell->arms && !cell->dots) continue;
      if (row < top) top = row;
      if (column < left) left = column;
      bottom = row;
    }
  for (size_t row = top; row <= bottom; row++) {
    for (const CharacterCell *cell = grid->cells[row] + left; cell < grid->cells[row] + COLUMNS; cell++) {
      if (cell->text || cell->arms || !cell->dots)
        buffer_add(out, cell->text ? cell->text : JOINTS[cell->arms]);
      else
        utf8_append(out, BRAILLE + cell->dots);
    }
    buffer_add_char(out, '\n');
  }
}

/* It grows until no text covers another, as far as there is room. */
bool sketch_write_characters(Buffer *out, const Sketch *sketch) {
  if (!sketch->shapes.count) return true;
  double largest = fmin((COLUMNS - 3) / (2 * sketch->size.x), (ROWS - 1) / sketch->size.y);
  CharacterGrid *grid = memory_zeroed(1, sizeof *grid);
  for (int halves = 4; halves <= 8 && (grid->scale <= 0 || grid->has_clash); halves++) {
    memset(grid->cells, 0, sizeof grid->cells);
    grid->scale = fmin(halves / 2.0, largest);
    grid->has_clash = false;
    ARRAY_EACH (shape, &sketch->shapes) draw_shape(grid, shape);
  }
  write_grid(out, grid);
  bool is_clear = !grid->has_clash;
  arena_free(&grid->arena);
  free(grid);
  return is_clear;
}
