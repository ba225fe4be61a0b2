/* Grids: sets of (row, column) cells, and boards, which are lists of rows.

   A cell is an inline pair, so a set of cells is an array of words in reading order, and a step to a
   neighbour is an addition. Shifts and mirrors keep or reverse that order, and so need no sorting. The small
   boards of games are handled faster by value/bitboard.h. */
#include "runtime/eval/builtins/builtins.h"

#include "runtime/value/bitboard.h"
#include "runtime/value/text.h"

static const uint64_t COLUMN_STEP = (uint64_t)1 << VALUE_TAG_BITS;
static const uint64_t ROW_STEP = (uint64_t)1 << (VALUE_TAG_BITS + PAIR_BITS);

/* An image's number says how it is made: first the transposition, if any, then the flips. */
enum { FLIP_COLUMNS = 1, FLIP_ROWS = 2, TRANSPOSED = 4, MIRROR_COUNT = 4, IMAGE_COUNT = 8 };

/* ---- Sets of cells ---- */

/* The argument as a set of inline pairs, none of them so far out that a shift could overflow. */
static Value cells_argument(const Call *call) {
  static const char wanted[] = "a set of (row, column) cells, with whole numbers of at most 8 digits";
  enum { FARTHEST = 99999999 };
  Value cells = call->arguments[0];
  if (value_kind(cells) != VALUE_SET && value_kind(cells) != VALUE_LIST)
    return call_refuse(call, 0, "a set of (row, column) cells");
  cells = argument_as_set(call, 0, cells);
  if (value_is_none(cells)) return VALUE_NONE;
  const Compound *set = value_compound(cells);
  for (size_t i = 0; i < set->count; i++) {
    Value cell = set->items[i];
    if (LIKELY(value_is_pair(cell) && llabs(pair_first(cell)) <= FARTHEST &&
               llabs(pair_second(cell)) <= FARTHEST))
      continue;
    value_replace(&cells, argument_refuse_part(call, 0, wanted, cell));
    return VALUE_NONE;
  }
  if (!machine_spend(call->machine, call->span, 1 + set->count / 4)) value_replace(&cells, VALUE_NONE);
  return cells;
}

static bool in_one_row(Value a, Value b) {
  return a.bits / ROW_STEP == b.bits / ROW_STEP;
}

typedef struct CellShape {
  Compound *cells; /* shifted so that the top row and the left column are 1 */
  int64_t height, width;
} CellShape;

static CellShape shape_of(const Compound *set) {
  CellShape shape = {compound_new(VALUE_SET, NULL, set->count), 0, 0};
  if (!set->count) return shape;
  int64_t top = pair_first(set->items[0]), left = INT64_MAX, right = INT64_MIN;
  for (size_t i = 0; i < set->count; i++) {
    int64_t column = pair_second(set->items[i]);
    if (column < left) left = column;
    if (column > right) right = column;
  }
  uint64_t shift = pair_of_fitting(1, 1).bits - pair_of_fitting(top, left).bits;
  for (size_t i = 0; i < set->count; i++) shape.cells->items[i].bits = set->items[i].bits + shift;
  shape.height = pair_first(set->items[set->count - 1]) - top + 1;
  shape.width = right - left + 1;
  return shape;
}

static CellShape shape_transposed(CellShape shape) {
  Compound *cells = compound_new(VALUE_SET, NULL, shape.cells->count);
  for (size_t i = 0; i < cells->count; i++)
    cells->items[i] = pair_of_fitting(pair_second(shape.cells->items[i]), pair_first(shape.cells->items[i]));
  value_sort(cells->items, cells->count);
  return (CellShape){cells, shape.width, shape.height};
}

/* Each row is read backwards. */
static CellShape shape_flipped(CellShape shape) {
  Compound *cells = compound_new(VALUE_SET, NULL, shape.cells->count);
  const Value *old = shape.cells->items;
  for (size_t start = 0, end = 0, count = cells->count; start < count;) {
    while (end < count && in_one_row(old[start], old[end])) end++;
    for (size_t from = end; start < end; start++) {
      Value cell = old[--from];
      cells->items[start].bits =
          cell.bits + (uint64_t)(shape.width + 1 - 2 * pair_second(cell)) * COLUMN_STEP;
    }
  }
  return (CellShape){cells, shape.height, shape.width};
}

/* The whole set is read backwards, from the opposite corner. */
static Value half_turn(CellShape shape) {
  size_t count = shape.cells->count;
  Compound *cells = compound_new(VALUE_SET, NULL, count);
  uint64_t corners = pair_of_fitting(1, 1).bits + pair_of_fitting(shape.height, shape.width).bits;
  for (size_t i = 0; i < count; i++) cells->items[i].bits = corners - shape.cells->items[count - 1 - i].bits;
  return value_of_compound(cells);
}

/* Takes the shape's cells. */
static void set_mirrors(Value mirrors[MIRROR_COUNT], CellShape shape) {
  CellShape flipped = shape_flipped(shape);
  mirrors[0] = value_of_compound(shape.cells);
  mirrors[FLIP_COLUMNS] = value_of_compound(flipped.cells);
  mirrors[FLIP_ROWS] = half_turn(flipped);
  mirrors[FLIP_ROWS | FLIP_COLUMNS] = half_turn(shape);
}

static Bitboard bitboard_argument(const Call *call) {
  return value_is_stored_as(call->arguments[0], VALUE_SET) ? bitboard_of(call->arguments[0]) : BITBOARD_NONE;
}

static Value mirrors_of_bitboard(Bitboard cells) {
  Compound *mirrors = compound_new(VALUE_LIST, NULL, MIRROR_COUNT);
  Bitboard flipped = bitboard_flip_columns(cells);
  for (size_t image = 0; image < MIRROR_COUNT; image++) {
    Bitboard mirror = image & FLIP_COLUMNS ? flipped : cells;
    mirrors->items[image] =
        bitboard_set(bitboard_home(image & FLIP_ROWS ? bitboard_flip_rows(mirror) : mirror));
  }
  return value_of_compound(mirrors);
}

static Value images_of_cells(const Call *call, size_t count) {
  if (count == MIRROR_COUNT && bitboard_argument(call) != BITBOARD_NONE)
    return mirrors_of_bitboard(bitboard_argument(call));
  Value cells = cells_argument(call);
  if (value_is_none(cells)) return VALUE_NONE;
  CellShape shape = shape_of(value_compound(cells));
  value_release(cells);
  Compound *images = compound_new(VALUE_LIST, NULL, count);
  set_mirrors(images->items, shape);
  if (count == IMAGE_COUNT) set_mirrors(images->items + TRANSPOSED, shape_transposed(shape));
  return value_of_compound(images);
}

Value builtin_home(const Call *call) {
  Value cells = cells_argument(call);
  if (!value_is_none(cells)) value_replace(&cells, value_of_compound(shape_of(value_compound(cells)).cells));
  return cells;
}

/* ---- Regions, by union-find. A cell's parent never comes after it. ---- */

static uint32_t find_root(uint32_t *parents, uint32_t cell) {
  while (parents[cell] != cell) cell = parents[cell] = parents[parents[cell]];
  return cell;
}

/* One sweep joins each cell to its neighbours on the left and above. Gives the number of regions. */
static size_t join_neighbours(const Compound *set, uint32_t *parents) {
  const Value *cells = set->items;
  size_t regions = 0;
  for (uint32_t i = 0, above = 0, root = 0; i < set->count; i++) {
    if (!i || cells[i - 1].bits + COLUMN_STEP != cells[i].bits) {
      root = i;
      regions++;
    }
    parents[i] = root;
    while (cells[above].bits + ROW_STEP < cells[i].bits) above++;
    if (cells[above].bits + ROW_STEP != cells[i].bits) continue;
    uint32_t other = find_root(parents, above), earlier = other < root ? other : root;
    regions -= other != root;
    parents[other] = parents[root] = earlier;
    root = earlier;
  }
  return regions;
}

/* `parents` turns into each cell's region. `sizes` is room for a count for each region. */
static void group_cells(Compound *regions, const Compound *set, uint32_t *parents, uint32_t *sizes) {
  for (size_t region = 0; region < regions->count; region++) sizes[region] = 0;
  for (uint32_t i = 0, found = 0; i < set->count; i++) {
    parents[i] = parents[i] == i ? found++ : parents[parents[i]];
    sizes[parents[i]]++;
  }
  for (size_t region = 0; region < regions->count; region++)
    regions->items[region] = value_of_compound(compound_new(VALUE_SET, NULL, sizes[region]));
  for (size_t i = set->count; i--;)
    value_compound(regions->items[parents[i]])->items[--sizes[parents[i]]] = set->items[i];
}

static Value regions_of_bitboard(Value set) {
  enum { MOST_REGIONS = 32 };
  Value regions[MOST_REGIONS];
  size_t count = 0;
  for (Bitboard all = bitboard_of(set), rest = all, region; rest; rest &= ~region) {
    region = bitboard_first_region(rest);
    regions[count++] = region == all ? value_retain(set) : bitboard_set(region);
  }
  return list_of(regions, count);
}

Value builtin_regions(const Call *call) {
  enum { FEW_CELLS = 128 };
  if (bitboard_argument(call) != BITBOARD_NONE) return regions_of_bitboard(call->arguments[0]);
  Value cells = cells_argument(call);
  if (value_is_none(cells)) return VALUE_NONE;
  const Compound *set = value_compound(cells);
  uint32_t few[2 * FEW_CELLS];
  uint32_t *room = set->count <= FEW_CELLS ? few : memory_new(set->count, 2 * sizeof *room);
  Compound *regions = compound_new(VALUE_LIST, NULL, join_neighbours(set, room));
  if (regions->count == 1)
    regions->items[0] = value_retain(cells);
  else
    group_cells(regions, set, room, room + set->count);
  if (room != few) free(room);
  value_release(cells);
  return value_of_compound(regions);
}

/* ---- Boards ---- */

typedef struct Board {
  Value rows; /* a list of flat rows */
  size_t height, width;
  bool of_text; /* every row was given as text */
} Board;

static bool check_row(const Call *call, Board *board, size_t position) {
  Value row = value_compound(board->rows)->items[position];
  ValueKind kind = value_kind(row);
  /* To images(), a list of tuples is more likely to be cells than rows. */
  if (kind != VALUE_LIST && kind != VALUE_TEXT &&
      (kind != VALUE_TUPLE || call->builtin != BUILTIN_TRANSPOSE)) {
    argument_refuse_part(call, 0, "a list of rows, each of them a list", row);
    if (kind == VALUE_TUPLE) machine_help(call->machine, "give cells as a set, with `set(…)`");
    return false;
  }
  board->of_text &= kind == VALUE_TEXT;
  if (!position) board->width = collection_count(row);
  if (!position)
    return machine_allow_elements(call->machine, call->span, (double)board->height * (double)board->width);
  if (collection_count(row) == board->width) return true;
  machine_fail(call->machine, call_span(call, 0),
               "`%s` needs rows of one length, but row 1 has length %zu and row %zu is %s",
               builtin_name(call->builtin), board->width, position + 1, machine_show(call->machine, row));
  return false;
}

static bool read_board(const Call *call, Board *board) {
  *board = (Board){.rows = argument_copy(call, 0, call->arguments[0]), .of_text = true};
  if (value_is_none(board->rows)) return false;
  Value *rows = value_compound(board->rows)->items;
  board->height = value_compound(board->rows)->count;
  for (size_t i = 0; i < board->height; i++) {
    if (!check_row(call, board, i)) {
      value_release(board->rows);
      return false;
    }
    value_replace(&rows[i], collection_flat(rows[i]));
  }
  return true;
}

static Value board_image(const Board *board, size_t image) {
  const Value *rows = value_compound(board->rows)->items;
  bool transposed = image & TRANSPOSED;
  size_t height = transposed ? board->width : board->height,
         width = transposed ? board->height : board->width;
  Compound *result = compound_new(VALUE_LIST, NULL, height);
  for (size_t i = 0; i < height; i++) {
    Compound *row = compound_new(VALUE_LIST, NULL, width);
    for (size_t j = 0; j < width; j++) {
      size_t r = image & FLIP_ROWS ? height - 1 - i : i, c = image & FLIP_COLUMNS ? width - 1 - j : j;
      row->items[j] = value_retain(value_compound(rows[transposed ? c : r])->items[transposed ? r : c]);
    }
    result->items[i] = value_of_compound(row);
    if (board->of_text) value_replace(&result->items[i], text_joined(result->items[i]));
  }
  return value_of_compound(result);
}

Value builtin_transpose(const Call *call) {
  Board board;
  if (value_kind(call->arguments[0]) != VALUE_LIST) return call_refuse(call, 0, "a list of rows");
  if (!read_board(call, &board)) return VALUE_NONE;
  Value transposed = board_image(&board, TRANSPOSED);
  value_release(board.rows);
  return transposed;
}

static Value first_images(const Call *call, size_t count) {
  Board board;
  if (value_is_stored_as(call->arguments[0], VALUE_SET)) return images_of_cells(call, count);
  if (value_kind(call->arguments[0]) != VALUE_LIST)
    return call_refuse(call, 0, "a set of (row, column) cells or a list of rows");
  if (!read_board(call, &board)) return VALUE_NONE;
  Compound *images = compound_new(VALUE_LIST, NULL, count);
  for (size_t image = 0; image < count; image++) images->items[image] = board_image(&board, image);
  value_release(board.rows);
  return value_of_compound(images);
}

Value builtin_mirrors(const Call *call) {
  return first_images(call, MIRROR_COUNT);
}

Value builtin_images(const Call *call) {
  return first_images(call, IMAGE_COUNT);
}
