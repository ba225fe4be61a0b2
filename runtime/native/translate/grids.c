/* Sets of cells. For `regions`, `home`, `images` and `mirrors`, the rectangle round a set's universe is one
   word, row after row, so that a step to a neighbour is a shift. On a larger board the kernel goes from cell
   to cell. */
#include <inttypes.h>

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/term.h"

/* As in eval/builtins/grids.c: an image is made by the transposition, if any, and then the flips. */
enum { FLIPS_COLUMNS = 1, FLIPS_ROWS = 2, TRANSPOSES = 4, FARTHEST_CELL = 1 << 20 };

typedef struct Rectangle {
  int64_t top, left, height, width;
} Rectangle;

/* False unless the flat collection has cells, and nothing else. */
static bool rectangle_round(Value collection, Rectangle *box) {
  const Compound *cells = value_compound(collection);
  int64_t top = FARTHEST_CELL, left = FARTHEST_CELL, bottom = -FARTHEST_CELL, right = -FARTHEST_CELL;
  for (const Value *cell = cells->items; cell < cells->items + cells->count; cell++) {
    if (!value_is_pair(*cell) || llabs(pair_first(*cell)) > FARTHEST_CELL ||
        llabs(pair_second(*cell)) > FARTHEST_CELL)
      return false;
    if (pair_first(*cell) < top) top = pair_first(*cell);
    if (pair_first(*cell) > bottom) bottom = pair_first(*cell);
    if (pair_second(*cell) < left) left = pair_second(*cell);
    if (pair_second(*cell) > right) right = pair_second(*cell);
  }
  *box = (Rectangle){top, left, bottom - top + 1, right - left + 1};
  return cells->count;
}

static bool fits_word(Rectangle box) {
  return box.height * box.width <= SET_WORD_BITS && box.height < SET_WORD_BITS && box.width < SET_WORD_BITS;
}

static Value cells_of(Translator *t, Rectangle box) {
  Values cells = {0};
  for (int64_t i = 0; i < box.height * box.width; i++)
    ARRAY_PUSH(&cells, pair_of_fitting(box.top + i / box.width, box.left + i % box.width));
  return translator_keep(t, set_take(&cells));
}

/* The arguments that tell the prelude's functions a rectangle: its width, and the bits of its left column. */
static const char *code_of_rectangle(Translator *t, Rectangle box) {
  uint64_t column = 0;
  for (int64_t row = 0; row < box.height; row++) column |= (uint64_t)1 << row * box.width;
  return code(t, "%" PRId64 ", %" PRIu64 "UL", box.width, column);
}

/* A new array with these words; with zeros, if they are NULL. */
static const char *array_of_words(Translator *t, const char *const *words, size_t count) {
  const char *array = emit_array(t, count);
  for (size_t i = 0; i < count; i++) emit(t, "%s[%zu] = %s;", array, i, words ? words[i] : "0");
  return array;
}

static const Term *set_in_array(Translator *t, Value universe, const char *array) {
  const char **words = translator_new(t, set_word_count(universe), sizeof *words);
  for (size_t i = 0; i < set_word_count(universe); i++) words[i] = code(t, "%s[%zu]", array, i);
  return term_set_of_words(t, universe, words);
}

/* `places` has a row and a column of `home` for each element, both from 0. */
static const Term *home_by_shifts(Translator *t, const Term *set, const int64_t *places, Rectangle home) {
  size_t count = collection_count(set->value);
  int64_t *targets = translator_new(t, count, sizeof *targets);
  for (size_t i = 0; i < count; i++)
    targets[i] = (int64_t)((uint64_t)1 << (places[2 * i] * home.width + places[2 * i + 1]));
  const char *moved = bits_fold(t, set, (ElementTable){&TERM_ONE_CASE, targets}, false);
  INVARIANT(moved);
  const char *word = code(t, "home(%s, %s)", moved, code_of_rectangle(t, home));
  return term_set_of_words(t, cells_of(t, home), &word);
}

static const Term *home_by_cells(Translator *t, const Term *set, const int64_t *places, Rectangle home) {
  Value universe = cells_of(t, home);
  size_t words = set_word_count(set->value);
  const char *from = array_of_words(t, set->words, words),
             *to = array_of_words(t, NULL, set_word_count(universe));
  emit(t, "home_by_cells(%s, %s, %zu, %s, %" PRId64 ");", to, from, words,
       code_of_table(t, places, 2 * collection_count(set->value)), home.width);
  return set_in_array(t, universe, to);
}

static const Term *image_at_home(Translator *t, const Term *set, Rectangle box, size_t image) {
  const Compound *cells = value_compound(set->value);
  bool transposes = image & TRANSPOSES;
  Rectangle home = {1, 1, transposes ? box.width : box.height, transposes ? box.height : box.width};
  int64_t *places = translator_new(t, 2 * (size_t)cells->count, sizeof *places);
  for (size_t i = 0; i < cells->count; i++) {
    int64_t down = pair_first(cells->items[i]) - box.top, across = pair_second(cells->items[i]) - box.left,
            row = transposes ? across : down, column = transposes ? down : across;
    places[2 * i] = image & FLIPS_ROWS ? home.height - 1 - row : row;
    places[2 * i + 1] = image & FLIPS_COLUMNS ? home.width - 1 - column : column;
  }
  return term_as_image(t, (fits_word(box) ? home_by_shifts : home_by_cells)(t, set, places, home), set);
}

/* The positions of four for each cell. One that is missing is the cell itself. */
static const char *code_of_neighbours(Translator *t, Value universe) {
  static const int STEPS[4][2] = {{-1, 0}, {0, -1}, {0, 1}, {1, 0}};
  size_t count = 4 * collection_count(universe);
  int64_t *table = translator_new(t, count, sizeof *table);
  for (size_t i = 0; i < count; i++) {
    Value cell = value_compound(universe)->items[i / 4];
    size_t position = collection_find(
        universe, pair_of_fitting(pair_first(cell) + STEPS[i % 4][0], pair_second(cell) + STEPS[i % 4][1]));
    table[i] = (int64_t)(position == NOT_FOUND ? i / 4 : position);
  }
  return code_of_table(t, table, count);
}

static const Term *regions_by_cells(Translator *t, const Term *set, Rectangle box) {
  size_t words = set_word_count(set->value), count = collection_count(set->value);
  const char *rest = array_of_words(t, set->words, words), *region = emit_array(t, words),
             *stack = emit_array(t, count);
  int64_t most = (box.height * box.width + 1) / 2;
  Gathering found = gathering_start(t);
  Loop loop = emit_loop(t, most < (int64_t)count ? (double)most : (double)count,
                        code(t, "; take_region(%s, %s, %zu, %s, %s);", region, rest, words,
                             code_of_neighbours(t, set->value), stack));
  gathering_add(t, &found, set_in_array(t, set->value, region));
  emit_loop_end(t, loop);
  return gathering_reduce(t, &found, IR_REDUCE_LIST, true);
}

static const Term *regions_by_shifts(Translator *t, const Term *set, Rectangle box) {
  if (!(set = term_as_set(t, set, cells_of(t, box), false))) return NULL;
  Gathering found = gathering_start(t);
  const char *rest = code_name(t), *word = code(t, "first_region(%s, %s)", rest, code_of_rectangle(t, box));
  int64_t most = (box.height * box.width + 1) / 2;
  Loop loop = emit_loop(t, (double)most, code(t, "u64 %s = %s; %s;", rest, set->words[0], rest));
  const Term *region = term_set_of_words(t, set->value, &word);
  gathering_add(t, &found, region);
  emit(t, "%s ^= %s;", rest, region->words[0]);
  emit_loop_end(t, loop);
  return gathering_reduce(t, &found, IR_REDUCE_LIST, true);
}

const Term *grids_builtin(Translator *t, Builtin builtin, const Term *set) {
  Rectangle box;
  if (builtin < BUILTIN_REGIONS || builtin > BUILTIN_MIRRORS || !rectangle_round(set->value, &box))
    return &TERM_UNHANDLED;
  if (builtin == BUILTIN_REGIONS) return (fits_word(box) ? regions_by_shifts : regions_by_cells)(t, set, box);
  if (box.height * box.width > MOST_SET_ELEMENTS) return &TERM_UNHANDLED;
  if (builtin == BUILTIN_HOME) return image_at_home(t, set, box, 0);
  const Term *images[2 * TRANSPOSES];
  size_t count = builtin == BUILTIN_IMAGES ? 2 * TRANSPOSES : TRANSPOSES;
  for (size_t i = 0; i < count; i++) images[i] = image_at_home(t, set, box, i);
  return term_items(t, VALUE_LIST, images, count);
}

/* A table has a bit for each cell of the rectangle, and then one for all that lie outside. */
const Term *grids_have_cell(Translator *t, Value cells, const Term *cell) {
  enum { MOST_BITS = 1 << 24 };
  Rectangle box;
  if (cell->kind != TERM_ITEMS || cell->container != VALUE_TUPLE || cell->count != 2 ||
      !term_is_integer(cell->items[0]) || !term_is_integer(cell->items[1]) || !rectangle_round(cells, &box) ||
      box.height * box.width > MOST_BITS)
    return &TERM_UNHANDLED;
  int64_t outside = box.height * box.width;
  size_t count = (size_t)outside / SET_WORD_BITS + 1;
  int64_t *table = translator_new(t, count, sizeof *table);
  for (size_t i = 0; i < collection_count(cells); i++) {
    Value own = value_compound(cells)->items[i];
    int64_t bit = (pair_first(own) - box.top) * box.width + pair_second(own) - box.left;
    table[bit / SET_WORD_BITS] |= (int64_t)((uint64_t)1 << bit % SET_WORD_BITS);
  }
  const char *down = emit_word(t, code(t, "(u64)%s - %s", term_as_integer(t, cell->items[0])->code,
                                       code_of_int(t, box.top))),
             *across = emit_word(t, code(t, "(u64)%s - %s", term_as_integer(t, cell->items[1])->code,
                                         code_of_int(t, box.left))),
             *bit = emit_value(t, "%s < %" PRId64 " & %s < %" PRId64 " ? %s * %" PRId64 " + %s : %" PRId64,
                               down, box.height, across, box.width, down, box.width, across, outside);
  const char *word = code_of_lookup(t, code(t, "(%s >> 6)", bit), 0, table, count);
  return term_bool(t, emit_value(t, "%s >> (%s & 63) & 1", word, bit));
}
