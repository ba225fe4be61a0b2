/* A `pick` that names nothing in the picture would silently keep its move off it. The keys here are those
   that web/scene.js gives to a picture's slots. */
#include "runtime/tools/page/page.h"

#include "runtime/eval/instance.h"
#include "runtime/report/sketch.h"
#include "runtime/value/text.h"

enum { MOST_COUNTERS = 40, MOST_CHECKED = 500 };

static void add_key(Pool *keys, Value text) {
  pool_add(keys, text);
  value_release(text);
}

static Value key_of(Value value) {
  Buffer text = {0};
  value_print(&text, value);
  return text_take(&text);
}

/* Of bars, pegs or counters; or with a `row`, of its cells and their columns. */
static void add_items(Pool *keys, size_t count, size_t row) {
  for (size_t i = 1; i <= count && i <= MOST_VIEW_ELEMENTS; i++) {
    add_key(keys, key_of(value_of_int((int64_t)i)));
    if (row) add_key(keys, key_of(pair_of_fitting((int64_t)row, (int64_t)i)));
  }
}

static void add_keys(Pool *keys, Value view) {
  switch (picture_kind(view)) {
  case PICTURE_OF_BARS:
  case PICTURE_OF_TOWERS: add_items(keys, collection_count(picture_arguments(view)[0]), 0); break;
  case PICTURE_OF_ROWS:
    for (size_t r = 0; r < collection_count(view) && keys->values.count <= 2 * MOST_VIEW_ELEMENTS; r++)
      add_items(keys, collection_count(value_compound(view)->items[r]), r + 1);
    break;
  case PICTURE_OF_CELLS: {
    size_t rows, columns;
    picture_extent(view, &rows, &columns);
    for (size_t r = 1; r <= rows; r++) add_items(keys, columns, r);
    break;
  }
  case PICTURE_OF_NETWORK:
  case PICTURE_OF_SHAPES: {
    Sketch sketch = sketch_of(view, (NumberStyle){0});
    ARRAY_EACH (shape, &sketch.shapes)
      for (size_t i = 0; i < COUNT_OF(shape->keys) && shape->keys[i]; i++)
        add_key(keys, text_of_string(shape->keys[i]));
    sketch_free(&sketch);
    break;
  }
  case PICTURE_OF_SEVERAL: {
    size_t count;
    Value title;
    const Value *panels = picture_panels(&view, &count);
    for (size_t i = 0; i < count; i++) add_keys(keys, picture_untitled(panels[i], &title));
    break;
  }
  default:
    if (value_kind(view) == VALUE_LIST || value_kind(view) == VALUE_TUPLE)
      add_items(keys, collection_count(view), 1);
  }
}

static void add_keys_of_variables(Pool *keys, Machine *machine, Value position, BoardSize board) {
  const IrModel *model = position_model(position);
  for (size_t i = 0; i < caption_state_count(model); i++) {
    Value view =
        picture_on_board(machine, position, model->states[i], value_compound(position)->items[i], &board);
    bool is_count = caption_state_count(model) == 1 && value_is_small(view) && value_small(view) >= 0;
    if (is_count && value_small(view) <= MOST_COUNTERS) add_items(keys, (size_t)value_small(view), 0);
    add_keys(keys, view);
    value_release(view);
  }
}

/* The key of a pick or of one of its elements that is not among them, or VALUE_NONE. */
static Value find_missing(const Pool *keys, Value pick, bool may_be_set) {
  Value missing = key_of(pick);
  bool is_set = may_be_set && value_kind(pick) == VALUE_SET, is_there = pool_find(keys, missing) != NOT_FOUND;
  if (is_there || is_set) value_replace(&missing, VALUE_NONE);
  for (size_t i = 0; !is_there && is_set && value_is_none(missing) && i < collection_count(pick); i++) {
    Value element = collection_at(pick, i);
    missing = find_missing(keys, element, false);
    value_release(element);
  }
  return missing;
}

static void warn(Machine *machine, const IrDecision *decision, Value move, Value position, Value missing) {
  const IrWording *line = decision->wordings.items;
  while (line->kind != IR_WORDING_PICK) line++;
  Buffer key = {0};
  value_print(&key, missing);
  Diagnostic *warning =
      diagnostic_new(SEVERITY_WARNING, line->span, "%s picks `%s`, which is not in the picture of %s",
                     machine_show(machine, move), buffer_string(&key), machine_show(machine, position));
  diagnostic_help(warning,
                  "pick a cell (row, column), the number of a bar or a peg, a node, or a shape's `name`; "
                  "until then the move is made from the list");
  ARRAY_PUSH(&machine->messages.warnings, warning);
  buffer_free(&key);
}

bool picks_check(PickCheck *check, Machine *machine, Value part, Value move, const Values *picks) {
  Value position = sum_unsigned_part(part);
  if (!picks->count) return true;
  const IrModel *model = position_model(position);
  const IrDecision *decision = model_decision(model, move);
  /* A module's heap may be too large to draw, which its user cannot mend. */
  if (model->span.source != machine->program->source && !picture_exists(position)) return true;
  ARRAY_EACH (warned, &check->warned)
    if (*warned == decision) return true;
  if (value_is_none(check->position) || !value_equal(check->position, position)) {
    if (check->checked++ >= MOST_CHECKED) return true;
    value_replace(&check->position, value_retain(position));
    pool_free(&check->keys);
    if (picture_exists(position)) {
      BoardSize board = check->board;
      Value view = picture_view(machine, position, &board);
      if (value_is_none(view)) return false;
      add_keys(&check->keys, view);
      value_release(view);
    } else {
      add_keys_of_variables(&check->keys, machine, position, check->board);
    }
  }
  ARRAY_EACH (pick, picks) {
    Value missing = find_missing(&check->keys, *pick, true);
    if (value_is_none(missing)) continue;
    warn(machine, decision, move, position, missing);
    value_release(missing);
    ARRAY_PUSH(&check->warned, decision);
    break;
  }
  return true;
}

void picks_free(PickCheck *check) {
  value_release(check->position);
  pool_free(&check->keys);
  ARRAY_FREE(&check->warned);
}
