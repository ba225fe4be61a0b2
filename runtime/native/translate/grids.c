/* `regions`, `home`, `images` and `mirrors` of a set of cells. The rectangle round its universe is one word,
   row after row, so that a step to a neighbour is a shift. */
#include <inttypes.h>

#include "runtime/native/translate/translator.h"

/* As in eval/builtins/grids.c: an image is made by the transposition, if any, and then the flips. */
enum { FLIPS_COLUMNS = 1, FLIPS_ROWS = 2, TRANSPOSES = 4, FARTHEST_CELL = 1 << 20 };

typedef struct Rectangle {
  int64_t top, left, height, width;
} Rectangle;

/* False unless the universe is made of cells that lie within a word. */
static bool rectangle_round(Value universe, Rectangle *box) {
  const Compound *cells = value_compound(universe);
  int64_t left = INT64_MAX, right = INT64_MIN;
  for (const Value *cell = cells->items; cell < cells->items + cells->count; cell++) {
    if (!value_is_pair(*cell) || llabs(pair_first(*cell)) > FARTHEST_CELL ||
        llabs(pair_second(*cell)) > FARTHEST_CELL)
      return false;
    if (pair_second(*cell) < left) left = pair_second(*cell);
    if (pair_second(*cell) > right) right = pair_second(*cell);
  }
  if (!cells->count) return false;
  int64_t top = pair_first(cells->items[0]);
  *box = (Rectangle){top, left, pair_first(cells->items[cells->count - 1]) - top + 1, right - left + 1};
  return box->height * box->width <= SET_WORD_BITS && box->height < SET_WORD_BITS &&
         box->width < SET_WORD_BITS;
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

static const Term *image_at_home(Translator *t, const Term *set, Rectangle box, size_t image) {
  const Compound *cells = value_compound(set->value);
  bool transposes = image & TRANSPOSES;
  Rectangle home = {1, 1, transposes ? box.width : box.height, transposes ? box.height : box.width};
  int64_t *targets = translator_new(t, cells->count, sizeof *targets);
  for (size_t i = 0; i < cells->count; i++) {
    int64_t down = pair_first(cells->items[i]) - box.top, across = pair_second(cells->items[i]) - box.left,
            row = transposes ? across : down, column = transposes ? down : across;
    if (image & FLIPS_ROWS) row = home.height - 1 - row;
    if (image & FLIPS_COLUMNS) column = home.width - 1 - column;
    targets[i] = (int64_t)((uint64_t)1 << (row * home.width + column));
  }
  const char *moved = bits_fold(t, set, (ElementTable){&TERM_ONE_CASE, targets}, false);
  INVARIANT(moved);
  const char *word = code(t, "home(%s, %s)", moved, code_of_rectangle(t, home));
  return term_as_image(t, term_set_of_words(t, cells_of(t, home), &word), set);
}

static const Term *regions(Translator *t, const Term *set, Rectangle box) {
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
  if (builtin == BUILTIN_REGIONS) return regions(t, set, box);
  if (builtin == BUILTIN_HOME) return image_at_home(t, set, box, 0);
  const Term *images[2 * TRANSPOSES];
  size_t count = builtin == BUILTIN_IMAGES ? 2 * TRANSPOSES : TRANSPOSES;
  for (size_t i = 0; i < count; i++) images[i] = image_at_home(t, set, box, i);
  return term_items(t, VALUE_LIST, images, count);
}
