#include "runtime/report/picture.h"

#include <math.h>

#include "runtime/eval/instance.h"
#include "runtime/report/sketch.h"
#include "runtime/value/text.h"
#include "support/utf8.h"

enum {
  CELL_BYTES = 40,
  BARS_IN_A_ROW = 4, /* more get a line each */
  PANEL_GAP = 4,
  SHORT_BAR = 12,
  LONG_BAR = 40,
  TALLEST_PEG = 6, /* pegs have room for all the discs, up to so many, and so keep their height in play */
};

static bool is_row(Value value) {
  return value_kind(value) == VALUE_LIST || value_kind(value) == VALUE_TUPLE;
}

/* ---- Lists and boards ---- */

void picture_write_plainly(Buffer *out, Value value, size_t most, NumberStyle style) {
  if (value_kind(value) == VALUE_TEXT)
    value_print(out, value);
  else
    value_write_in_style(out, value, most, style);
}

void picture_write_cell(Buffer *out, Value row, size_t position, NumberStyle style) {
  if (position >= collection_count(row)) return;
  Value cell = collection_at(row, position);
  if (value_is_bool(cell))
    buffer_add(out, value_is_true(cell) ? "■" : "·");
  else if (value_is_player(cell))
    buffer_add_char(out, value_member(cell)->name[0]);
  else
    picture_write_plainly(out, cell, CELL_BYTES, style);
  value_release(cell);
}

/* Each cell is set to the right of `width` columns. Gives the width of the widest. */
static size_t write_row(Buffer *out, Value row, size_t width, NumberStyle style) {
  size_t widest = 0;
  Buffer text = {0};
  for (size_t i = 0; i < size_min(collection_count(row), PICTURE_COLUMNS); i++) {
    buffer_truncate(&text, 0);
    picture_write_cell(&text, row, i, style);
    size_t taken = utf8_width(text.bytes, text.length);
    if (taken > widest) widest = taken;
    buffer_repeat(out, " ", (i > 0) + (width > taken ? width - taken : 0));
    buffer_add(out, buffer_string(&text));
  }
  buffer_free(&text);
  return widest;
}

static size_t write_rows(Buffer *out, Value board, size_t width, NumberStyle style) {
  size_t widest = 1;
  for (size_t i = 0; i < size_min(collection_count(board), PICTURE_LINES + 1); i++) {
    Value row = collection_at(board, i);
    size_t taken = write_row(out, row, width, style);
    if (taken > widest) widest = size_min(taken, CELL_BYTES);
    buffer_add_char(out, '\n');
    value_release(row);
  }
  return widest;
}

static void draw_board(Buffer *out, Value board, NumberStyle style) {
  Buffer trial = {0};
  write_rows(out, board, write_rows(&trial, board, 0, style), style);
  buffer_free(&trial);
}

static bool all_elements(Value collection, bool (*holds)(Value element)) {
  if (value_is_stored_as(collection, VALUE_RANGE) || value_is_pair(collection)) return false;
  const Compound *compound = value_compound(collection);
  for (size_t i = 0; i < compound->count; i++)
    if (!holds(compound->items[i])) return false;
  return compound->count > 0;
}

static bool is_cell(Value value) {
  return value_is_pair(value) && pair_first(value) >= 1 && pair_first(value) <= PICTURE_LINES &&
         pair_second(value) >= 1 && pair_second(value) <= PICTURE_COLUMNS / 2;
}

void picture_extent(Value cells, size_t *rows, size_t *columns) {
  const Compound *set = value_compound(cells);
  *rows = (size_t)pair_first(set->items[set->count - 1]);
  *columns = 1;
  for (size_t i = 0; i < set->count; i++)
    if ((size_t)pair_second(set->items[i]) > *columns) *columns = (size_t)pair_second(set->items[i]);
}

static void draw_cells(Buffer *out, Value cells) {
  size_t rows, columns;
  picture_extent(cells, &rows, &columns);
  for (int64_t row = 1; row <= (int64_t)rows; row++)
    for (int64_t column = 1; column <= (int64_t)columns; column++)
      buffer_format(out, "%s%c", collection_contains(cells, pair_of_fitting(row, column)) ? "■" : "·",
                    column < (int64_t)columns ? ' ' : '\n');
}

/* ---- Bars: "███░░ 3" ---- */

double picture_number_at(Value numbers, size_t position) {
  Value number = collection_at(numbers, position);
  double rough = number_to_double(value_number(number));
  value_release(number);
  return rough;
}

double picture_size_at(Value sizes, size_t position) {
  double rough = position < collection_count(sizes) ? picture_number_at(sizes, position) : 0;
  return rough > 0 && isfinite(rough) ? rough : 0;
}

/* A size above 0 gets at least one character. */
static size_t bar_length(double size, double largest, size_t longest) {
  bool unscaled = largest > 1 && largest <= (double)longest;
  return size > 0 ? (size_t)fmax(1, round(unscaled ? size : size / largest * (double)longest)) : 0;
}

static void draw_bars(Buffer *out, Value heights, Value tops, NumberStyle style) {
  size_t count = size_min(collection_count(heights), PICTURE_LINES + 1);
  bool in_a_row = count <= BARS_IN_A_ROW;
  double largest = 0;
  for (size_t i = 0; i < count; i++)
    largest = fmax(largest, fmax(picture_size_at(heights, i), picture_size_at(tops, i)));
  size_t longest = in_a_row ? SHORT_BAR : LONG_BAR;
  for (size_t i = 0; i < count; i++) {
    size_t full = bar_length(picture_size_at(heights, i), largest, longest);
    size_t top = bar_length(picture_size_at(tops, i), largest, longest);
    buffer_repeat(out, "█", full);
    buffer_repeat(out, "░", top > full ? top - full : 0);
    /* The label takes the room of the top's, so that the next bar stays in its place from step to step. */
    Buffer label = {0}, widest = {0};
    picture_write_cell(&label, heights, i, style);
    picture_write_cell(&widest, tops, i, style);
    buffer_format(out, " %-*s%s", (int)widest.length, buffer_string(&label), in_a_row ? "  " : "\n");
    buffer_free(&label);
    buffer_free(&widest);
  }
}

/* ---- Towers ---- */

typedef struct Towers {
  Value stacks[PICTURE_COLUMNS / 2];
  size_t count, height, width; /* of the room for each stack */
  bool numbered;               /* the discs are too large to draw, or not whole */
  NumberStyle style;
} Towers;

static void measure_towers(Towers *towers) {
  size_t radius = 1, digits = 1, discs = 0;
  for (size_t i = 0; i < towers->count; i++) {
    size_t height = size_min(collection_count(towers->stacks[i]), PICTURE_LINES);
    if (height > towers->height) towers->height = height;
    discs += height;
    for (size_t level = 0; level < height; level++) {
      double size = picture_size_at(towers->stacks[i], level);
      towers->numbered |= size < 1 || size > PICTURE_COLUMNS || size != floor(size);
      if (!towers->numbered && (size_t)size > radius) radius = (size_t)size;
      Buffer label = {0};
      picture_write_cell(&label, towers->stacks[i], level, towers->style);
      if (label.length > digits) digits = label.length;
      buffer_free(&label);
    }
  }
  if (towers->height < size_min(discs, TALLEST_PEG)) towers->height = size_min(discs, TALLEST_PEG);
  towers->numbered |= towers->count * (2 * radius + 2) > PICTURE_COLUMNS;
  towers->width = towers->numbered ? (digits + 2) | 1 : 2 * radius + 1;
}

static void draw_disc(Buffer *out, const Towers *towers, Value stack, size_t level) {
  Buffer disc = {0};
  if (level >= collection_count(stack))
    buffer_add(&disc, "│");
  else if (level == PICTURE_LINES - 2 && collection_count(stack) >= PICTURE_LINES)
    buffer_add(&disc, "…");
  else if (towers->numbered)
    picture_write_cell(&disc, stack, level, towers->style);
  else
    buffer_repeat(&disc, "▄", 2 * (size_t)picture_size_at(stack, level) + 1);
  size_t spare = towers->width - utf8_width(disc.bytes, disc.length);
  buffer_format(out, "%*s%s%*s ", (int)(spare / 2), "", disc.bytes, (int)(spare - spare / 2), "");
  buffer_free(&disc);
}

static void draw_towers(Buffer *out, Value stacks, NumberStyle style) {
  Towers towers = {
      .count = size_min(collection_count(stacks), COUNT_OF(towers.stacks)), .height = 1, .style = style};
  for (size_t i = 0; i < towers.count; i++) towers.stacks[i] = collection_at(stacks, i);
  measure_towers(&towers);
  for (size_t level = size_min(towers.height, PICTURE_LINES - 1); level--;) {
    for (size_t i = 0; i < towers.count; i++) draw_disc(out, &towers, towers.stacks[i], level);
    buffer_add_char(out, '\n');
  }
  for (size_t i = 0; i < towers.count; i++) {
    buffer_repeat(out, "─", towers.width / 2);
    buffer_add(out, "┴");
    buffer_repeat(out, "─", towers.width / 2);
    buffer_add_char(out, ' ');
  }
  value_release_all(towers.stacks, towers.count);
}

/* ---- Drawings, and pictures side by side ---- */

Value picture_plain(Value view) {
  bool has_plain =
      value_is_picture_of(view, PICTURE_DRAWING) && !value_is_empty_text(picture_arguments(view)[1]);
  return has_plain ? picture_arguments(view)[1] : VALUE_NONE;
}

static void draw_shapes(Buffer *out, Value view, PlotStyle style) {
  if (!value_is_none(picture_plain(view))) {
    picture_draw(out, picture_plain(view), style);
    return;
  }
  Sketch sketch = sketch_of(view, style.numbers);
  sketch_write_characters(out, &sketch);
  sketch_free(&sketch);
}

Value picture_untitled(Value panel, Value *title) {
  bool has_title = value_is_picture_of(panel, PICTURE_TITLED);
  *title = has_title ? picture_arguments(panel)[0] : VALUE_NONE;
  return has_title ? picture_arguments(panel)[1] : panel;
}

Value picture_without_repeats(Value view, Value before) {
  size_t count, old_count;
  const Value *panels = picture_panels(&view, &count), *old = picture_panels(&before, &old_count);
  Values items = {0};
  ARRAY_PUSH(&items, value_of_int(PICTURE_BESIDE));
  for (size_t i = 0; i < count; i++)
    if (!i || i >= old_count || !value_equal(panels[i], old[i])) ARRAY_PUSH(&items, value_retain(panels[i]));
  Value changed = compound_of(VALUE_PICTURE, NULL, items.items, items.count);
  ARRAY_FREE(&items);
  return changed;
}

/* The title of a single line goes before it. */
static void draw_panel(Buffer *out, Value panel, PlotStyle style) {
  Value title, view = picture_untitled(panel, &title);
  Buffer lines = {0};
  picture_draw(&lines, view, style);
  if (!value_is_none(title)) value_print(out, title);
  if (out->length) buffer_add(out, strchr(buffer_string(&lines), '\n') ? "\n" : ": ");
  buffer_add(out, buffer_string(&lines));
  buffer_free(&lines);
}

static void set_beside(Buffer *band, const char *right) {
  Buffer both = {0};
  const char *left = buffer_string(band);
  size_t column = *left ? lines_width(left) + PANEL_GAP : 0;
  for (; *left || *right; left = line_after(left), right = line_after(right)) {
    buffer_add_bytes(&both, left, line_length(left));
    buffer_repeat(&both, " ", *right ? column - line_width(left) : 0);
    buffer_add_bytes(&both, right, line_length(right));
    buffer_add_char(&both, '\n');
  }
  buffer_free(band);
  *band = both;
}

/* What does not fit beside the others goes below them. */
static void draw_several(Buffer *out, Value view, PlotStyle style) {
  size_t count, room = style.width ? size_min(style.width, PICTURE_COLUMNS) : PICTURE_COLUMNS;
  const Value *panels = picture_panels(&view, &count);
  Buffer band = {0};
  for (size_t i = 0; i < count; i++) {
    Buffer panel = {0};
    draw_panel(&panel, panels[i], style);
    if (band.length && lines_width(band.bytes) + PANEL_GAP + lines_width(buffer_string(&panel)) > room) {
      buffer_format(out, "%s\n", band.bytes);
      buffer_truncate(&band, 0);
    }
    set_beside(&band, buffer_string(&panel));
    buffer_free(&panel);
  }
  buffer_add(out, buffer_string(&band));
  buffer_free(&band);
}

/* ---- Any view ---- */

PictureKind picture_kind(Value view) {
  ValueKind kind = value_kind(view);
  if (kind == VALUE_PICTURE)
    return picture_form(view) <= PICTURE_PLOT      ? (PictureKind)picture_form(view)
           : picture_form(view) == PICTURE_NETWORK ? PICTURE_OF_NETWORK
           : picture_form(view) <= PICTURE_CAPTION ? PICTURE_OF_SHAPES
                                                   : PICTURE_OF_SEVERAL;
  if (kind == VALUE_LIST) return all_elements(view, is_row) ? PICTURE_OF_ROWS : PICTURE_OF_ONE_ROW;
  return kind == VALUE_SET && all_elements(view, is_cell) ? PICTURE_OF_CELLS : PICTURE_OF_TEXT;
}

static void draw_uncut(Buffer *out, Value view, PlotStyle style) {
  switch (picture_kind(view)) {
  case PICTURE_OF_BARS:
    draw_bars(out, value_compound(view)->items[1], value_compound(view)->items[2], style.numbers);
    break;
  case PICTURE_OF_TOWERS: draw_towers(out, value_compound(view)->items[1], style.numbers); break;
  case PICTURE_OF_PLOT:
    plot_draw(out, value_compound(view)->items[1], value_compound(view)->items[2], style);
    break;
  case PICTURE_OF_NETWORK: sketch_write_network(out, view, style.numbers); break;
  case PICTURE_OF_SHAPES: draw_shapes(out, view, style); break;
  case PICTURE_OF_SEVERAL: draw_several(out, view, style); break;
  case PICTURE_OF_ROWS: draw_board(out, view, style.numbers); break;
  case PICTURE_OF_ONE_ROW: write_row(out, view, 1, style.numbers); break;
  case PICTURE_OF_CELLS: draw_cells(out, view); break;
  case PICTURE_OF_TEXT: picture_write_plainly(out, view, PICTURE_COLUMNS, style.numbers); break;
  }
}

static void write_cut_line(Buffer *out, const char *line, size_t length) {
  while (length && line[length - 1] == ' ') length--;
  bool cut = utf8_width(line, length) > PICTURE_COLUMNS;
  if (cut) length = size_min(length, 4 * PICTURE_COLUMNS);
  while (cut && (utf8_continues(line[length]) || utf8_width(line, length) >= PICTURE_COLUMNS)) length--;
  buffer_add_bytes(out, line, length);
  if (cut) buffer_add(out, "…");
}

void picture_draw(Buffer *out, Value view, PlotStyle style) {
  Buffer uncut = {0};
  draw_uncut(&uncut, view, style);
  const char *line = buffer_string(&uncut);
  for (size_t number = 1; *line && number <= PICTURE_LINES; number++) {
    const char *next = line_after(line);
    if (number > 1) buffer_add_char(out, '\n');
    if (number == PICTURE_LINES && *next)
      buffer_add(out, "…");
    else
      write_cut_line(out, line, line_length(line));
    line = next;
  }
  buffer_free(&uncut);
}

bool picture_exists(Value position) {
  return value_is_stored_as(position, VALUE_POSITION) && position_model(position)->view.expr;
}

/* The model's own start for the same parameters, or VALUE_NONE if it has none. */
static Value default_start(Machine *machine, Value position) {
  const IrModel *model = position_model(position);
  Value *arguments = memory_zeroed(model->argument_count + 1, sizeof *arguments);
  for (size_t i = 0; i < model->argument_count; i++)
    if (!model->arguments[i]->is_state || !model->arguments[i]->value.expr)
      arguments[i] = position_argument(position, model->arguments[i]);
  Value start = position_new(machine, model->span, model, arguments);
  if (value_is_none(start)) machine_drop_error(machine);
  free(arguments);
  return start;
}

static void widen(BoardSize *board, BoardSize other) {
  if (other.rows > board->rows) board->rows = other.rows;
  if (other.columns > board->columns) board->columns = other.columns;
}

static bool widen_to(Value cells, BoardSize *board) {
  if (picture_kind(cells) != PICTURE_OF_CELLS) return false;
  BoardSize own = {0};
  picture_extent(cells, &own.rows, &own.columns);
  widen(board, own);
  return true;
}

/* The board is a variable's domain, or without one what it starts as. False if no domain gives it. */
static bool find_board(Machine *machine, Value position, const IrVariable *state, Value view,
                       BoardSize *own) {
  bool has_domain = false;
  for (size_t i = 0; i < position_model(position)->state_count; i++) {
    Value held = value_compound(position)->items[i];
    bool is_drawn = state ? state->index == i : collection_count(view) || value_equal(held, view);
    if (value_kind(held) != VALUE_SET || !is_drawn) continue;
    const Domain *domain = position_instance(position)->domains[i];
    if (domain->kind == DOMAIN_SET && domain->element->kind == DOMAIN_MEMBERS) {
      has_domain |= widen_to(domain->element->members, own);
    } else {
      Value start = default_start(machine, position);
      if (!value_is_none(start)) widen_to(value_compound(start)->items[i], own);
      value_release(start);
    }
  }
  return has_domain;
}

static bool may_be_cells(Value view) {
  return value_kind(view) == VALUE_SET && (!collection_count(view) || picture_kind(view) == PICTURE_OF_CELLS);
}

Value picture_on_board(Machine *machine, Value position, const IrVariable *state, Value view,
                       BoardSize *board) {
  if (!may_be_cells(view)) return value_retain(view);
  BoardSize own = {0};
  bool has_domain = find_board(machine, position, state, view, &own);
  uint64_t bit = state && state->index < 64 ? (uint64_t)1 << state->index : 0;
  BoardSize size = own;
  widen_to(view, &size);
  if (size.rows > own.rows || size.columns > own.columns) {
    widen(board, size);
    board->variables |= bit;
    has_domain = false;
  }
  if (!has_domain && (size.rows || !state || board->variables & bit)) widen(&size, *board);
  size_t rows = size.rows, columns = size.columns;
  Values squares = {0};
  for (int64_t row = 1; row <= (int64_t)rows; row++) {
    Values cells = {0};
    for (int64_t column = 1; column <= (int64_t)columns; column++)
      ARRAY_PUSH(&cells, value_of_bool(collection_contains(view, pair_of_fitting(row, column))));
    ARRAY_PUSH(&squares, list_take(&cells));
  }
  return rows ? list_take(&squares) : value_retain(view);
}

static Value panel_on_board(Machine *machine, Value position, Value panel, BoardSize *board) {
  Value title, view = picture_on_board(machine, position, NULL, picture_untitled(panel, &title), board);
  if (value_is_none(title)) return view;
  return compound_of(VALUE_PICTURE, NULL, (Value[]){value_of_int(PICTURE_TITLED), value_retain(title), view},
                     3);
}

Value picture_view(Machine *machine, Value position, BoardSize *board) {
  Value view = position_evaluate(machine, position, &position_model(position)->view);
  if (value_is_none(view)) return VALUE_NONE;
  size_t count;
  const Value *panels = picture_panels(&view, &count);
  Compound *several = count > 1 ? compound_new(VALUE_PICTURE, NULL, 1 + count) : NULL;
  for (size_t i = 0; several && i <= count; i++)
    several->items[i] =
        i ? panel_on_board(machine, position, panels[i - 1], board) : value_of_int(PICTURE_BESIDE);
  value_replace(&view,
                several ? value_of_compound(several) : panel_on_board(machine, position, panels[0], board));
  return view;
}

bool picture_fit_board(Machine *machine, Value position, BoardSize *board) {
  if (!value_is_stored_as(position, VALUE_POSITION)) return true;
  const IrModel *model = position_model(position);
  Value view = model->view.expr ? position_evaluate(machine, position, &model->view) : VALUE_NONE;
  if (model->view.expr && value_is_none(view)) return false;
  size_t count = model->state_count;
  const Value *panels = model->view.expr ? picture_panels(&view, &count) : value_compound(position)->items;
  bool has_cells = false;
  for (size_t i = 0; i < count; i++) {
    Value title, panel = picture_untitled(panels[i], &title);
    has_cells |= may_be_cells(panel);
    value_release(
        picture_on_board(machine, position, model->view.expr ? NULL : model->states[i], panel, board));
  }
  value_release(view);
  return has_cells;
}
