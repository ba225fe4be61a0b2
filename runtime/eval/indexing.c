/* x[i], x[i, j], slices and patterns; and the same places as the targets of `next`. */
#include "runtime/eval/handlers.h"
#include "runtime/value/rolling.h"
#include "runtime/value/text.h"

typedef struct Indexer {
  Machine *machine;
  Span span;
  Span whole_span; /* of the expression that is indexed, unless it has a `name` */
  const char *name;
  size_t depth; /* how many levels have been entered */
  Path *path;   /* of a target; NULL when reading */
  bool ends_in_text;
} Indexer;

static Value descend(Indexer *indexer, Value container, const Value *indices, size_t count);

/* "`weight`", or for an inner level "the list [1, 2] in `grid`". */
static const char *name_of(const Indexer *indexer, Value container) {
  Machine *machine = indexer->machine;
  Buffer text = {0};
  if (indexer->depth) buffer_format(&text, "%s in ", machine_describe(machine, container));
  buffer_format(&text, "`%s`", indexer->name ? indexer->name : machine_quote(machine, indexer->whole_span));
  return machine_keep(machine, &text);
}

static Value refuse_index(const Indexer *indexer, Value container, Value index) {
  Machine *machine = indexer->machine;
  if (!value_is_integer(index)) {
    machine_fail(machine, indexer->span, "an index must be a whole number, but this is %s",
                 machine_describe(machine, index));
    if (value_kind(index) == VALUE_SET)
      return machine_help(machine, "a list of indices takes several elements: write `xs[list(s)]`");
    if (!value_is_number(index)) return VALUE_NONE;
    return machine_help(machine, number_is_infinite(value_number(index))
                                     ? "`len(xs)` is the last index"
                                     : "`/` is exact; `div` divides and rounds down");
  }
  Value length = value_of_number(collection_length(container));
  if (length.bits == VALUE_ZERO.bits)
    machine_fail(machine, indexer->span, "%s is empty, so it has no element %s", name_of(indexer, container),
                 machine_show(machine, index));
  else
    machine_fail(machine, indexer->span, "%s has no element %s: its indices are 1..%s",
                 name_of(indexer, container), machine_show(machine, index), machine_show(machine, length));
  value_release(length);
  if (index.bits == VALUE_ZERO.bits) return machine_help(machine, "lists count from 1, not from 0");
  if (number_sign(value_number(index)) < 0) return machine_help(machine, "`last(xs)` gives the last element");
  return machine_help(
      machine,
      "keep the index within the length, `len(…)`; in a decision, a `when` line above can rule the case out");
}

static Value refuse_container(const Indexer *indexer, Value container) {
  Machine *machine = indexer->machine;
  if (indexer->depth)
    return machine_fail(machine, indexer->span, "there is one index too many: %s has no elements",
                        name_of(indexer, container));
  machine_fail(machine, indexer->span, "%s is %s, which cannot be indexed", name_of(indexer, container),
               machine_describe(machine, container));
  if (value_kind(container) != VALUE_SET) return VALUE_NONE;
  return machine_help(machine,
                      "`x in s` asks whether a set holds `x`; `list(s)` lists it in ascending order");
}

static Value refuse_key(const Indexer *indexer, Value map, Value key) {
  Machine *machine = indexer->machine;
  machine_fail(machine, indexer->span, "%s has no key %s", name_of(indexer, map), machine_show(machine, key));
  Value set = collection_rebuild(map, set_of);
  diagnostic_context(machine->error, "its keys are %s", machine_show(machine, set));
  value_release(set);
  return machine_help(machine, "`key in map` asks whether a key is there");
}

/* Takes `element`, which lies at `position`, and goes on with the other indices. */
static Value enter(Indexer *indexer, Value element, size_t position, const Value *indices, size_t count) {
  if (indexer->path) ARRAY_PUSH(indexer->path, position);
  indexer->depth++;
  if (count && !value_is_none(element)) value_replace(&element, descend(indexer, element, indices, count));
  return element;
}

/* x[(i, j), …] as x[i, j, …]. */
static Value spread(Indexer *indexer, Value container, const Value *indices, size_t count) {
  if (!evaluate_has_stack(indexer->machine, indexer->span)) return VALUE_NONE;
  size_t width = collection_count(indices[0]);
  Value *all = memory_new(width + count, sizeof *all);
  for (size_t i = 0; i < width; i++) all[i] = collection_at(indices[0], i);
  for (size_t i = 1; i < count; i++) all[width + i - 1] = indices[i];
  Value element = descend(indexer, container, all, width + count - 1);
  value_release_all(all, width);
  free(all);
  return element;
}

static Value descend_map(Indexer *indexer, Value map, const Value *indices, size_t count) {
  size_t position = collection_find(map, indices[0]), used = 1;
  if (position == NOT_FOUND) {
    size_t width = map_key_width(map);
    bool is_tuple = value_kind(indices[0]) == VALUE_TUPLE;
    if (is_tuple && !width && collection_count(map)) return spread(indexer, map, indices, count);
    if (is_tuple || !width || width > count) return refuse_key(indexer, map, indices[0]);
    for (used = 0; used < width; used++) value_retain(indices[used]);
    Value key = tuple_of(indices, width);
    position = collection_find(map, key);
    if (position == NOT_FOUND) refuse_key(indexer, map, key);
    value_release(key);
    if (position == NOT_FOUND) return VALUE_NONE;
  }
  return enter(indexer, value_retain(map_value(map, position)), position, indices + used, count - used);
}

static bool is_index_of(Value container, Value index) {
  if (!value_is_integer(index)) return false;
  Number length = collection_length(container);
  bool inside = number_sign(value_number(index)) > 0 && !number_less(length, value_number(index));
  number_release(length);
  return inside;
}

/* Of a range, whose indices may be of any size. */
static Number range_element(Value range, Number index) {
  Number position = number_subtract(index, NUMBER_ONE), element = range_at(range, position);
  number_release(position);
  return element;
}

static Value subrange(Value range, Range indices, Number last_index) {
  Number first = range_element(range, indices.first), last = range_element(range, last_index);
  Number step = number_multiply(range_parts(range).step, indices.step);
  Value part = range_of(first, last, step);
  number_release(first);
  number_release(last);
  number_release(step);
  return part;
}

static ALWAYS_INLINE Value plain_step(Value container, Value index) {
  if (LIKELY(value_is_small(index))) return evaluate_plain_element(container, value_small(index));
  if (!value_is_pair(index)) return VALUE_NONE;
  return evaluate_plain_element(evaluate_plain_element(container, pair_first(index)), pair_second(index));
}

/* [x[i] for i in list]; of a text, joined. */
static Value gather(const Indexer *indexer, Value container, Value list) {
  Machine *machine = indexer->machine;
  size_t count = collection_count(list);
  if (!evaluate_has_stack(machine, indexer->span) || !machine_spend(machine, indexer->span, count))
    return VALUE_NONE;
  /* To find one character of a text takes as long as to cut it all up. */
  bool is_text = value_kind(container) == VALUE_TEXT, fine = true;
  Value flat = is_text ? collection_flat(container) : value_retain(container);
  Values elements = {0};
  for (size_t i = 0; i < count && fine; i++) {
    Indexer inner = *indexer;
    Value index = collection_at(list, i), element = value_retain(plain_step(flat, index));
    if (value_is_none(element)) element = descend(&inner, container, &index, 1);
    value_release(index);
    fine = !value_is_none(element);
    if (fine) ARRAY_PUSH(&elements, element);
  }
  value_release(flat);
  Value part = list_take(&elements);
  if (!fine || is_text) value_replace(&part, fine ? text_joined(part) : VALUE_NONE);
  return part;
}

/* The elements `first..last` of a stored list or a text; VALUE_NONE for anything else, or if some are not
 * there. */
static Value plain_slice(Machine *machine, Value container, Value first, Value last) {
  bool is_list = value_is_stored_as(container, VALUE_LIST);
  if (!value_both_small(first, last) || (!is_list && value_kind(container) != VALUE_TEXT)) return VALUE_NONE;
  int64_t start = value_small(first), end = value_small(last);
  if (end < start) return is_list ? list_of(NULL, 0) : text_of("", 0);
  if (start < 1 || (uint64_t)end > collection_count(container)) return VALUE_NONE;
  size_t count = (size_t)(end - start + 1);
  bool is_copied = !slice_is_shared(count, collection_count(container));
  budget_deduct(machine->budget, is_copied ? count / 8 : 1);
  return (is_list ? list_slice : text_slice)(container, (size_t)start - 1, count);
}

/* A range of indices must give what the equal list gives, though it may be too long to go through. */
static Value slice(Indexer *indexer, Value container, Value range) {
  Machine *machine = indexer->machine;
  if (indexer->path) {
    machine_fail(machine, indexer->span, "`next` sets one element at a time, not a slice");
    return machine_help(machine, "write `next x[i] = … for i in …`");
  }
  size_t count = collection_count(range);
  if (!count || !value_is_stored_as(range, VALUE_RANGE)) return gather(indexer, container, range);
  /* If the first two and the last are indices, so are all between. */
  Range parts = range_parts(range);
  Value samples[] = {collection_at(range, 0), collection_at(range, count > 1),
                     value_of_number(range_last(range))};
  bool endless = samples[2].bits == NUMBER_INFINITY.bits && value_is_stored_as(container, VALUE_RANGE) &&
                 number_is_infinite(range_parts(container).length);
  size_t good = 0, needed = endless ? 2 : 3;
  while (good < needed && is_index_of(container, samples[good])) good++;
  Value part = parts.step.bits == NUMBER_ONE.bits ? plain_slice(machine, container, samples[0], samples[2])
                                                  : VALUE_NONE;
  if (value_is_none(part))
    part = good < needed                                ? refuse_index(indexer, container, samples[good])
           : value_is_stored_as(container, VALUE_RANGE) ? subrange(container, parts, value_number(samples[2]))
                                                        : gather(indexer, container, range);
  value_release_all(samples, COUNT_OF(samples));
  return part;
}

static Value descend(Indexer *indexer, Value container, const Value *indices, size_t count) {
  ValueKind kind = value_kind(container);
  if (kind == VALUE_MAP) return descend_map(indexer, container, indices, count);
  if (kind != VALUE_LIST && kind != VALUE_TUPLE && kind != VALUE_TEXT &&
      (kind != VALUE_DECISION || indexer->path))
    return refuse_container(indexer, container);
  if (value_kind(indices[0]) == VALUE_TUPLE) return spread(indexer, container, indices, count);
  if (value_kind(indices[0]) == VALUE_LIST) {
    if (count == 1) return slice(indexer, container, indices[0]);
    machine_fail(indexer->machine, indexer->span, "only the last index may be a range or a list");
    return machine_help(
        indexer->machine,
        "for one element, write `x[i, j]`; for a part of each row, `[row[c..d] for row in x[a..b]]`");
  }
  if (!is_index_of(container, indices[0])) return refuse_index(indexer, container, indices[0]);
  if (indexer->path &&
      !machine_allow_elements(indexer->machine, indexer->span, (double)collection_count(container)))
    return VALUE_NONE;
  indexer->ends_in_text = kind == VALUE_TEXT;
  size_t position = (size_t)value_small(indices[0]) - 1;
  Value element = value_is_stored_as(container, VALUE_RANGE)
                      ? value_of_number(range_element(container, value_number(indices[0])))
                      : collection_at(container, position);
  return enter(indexer, element, position, indices + 1, count - 1);
}

Value indexing_read(Frame *frame, const IrExpr *expr, Value container, const Value *indices, size_t count) {
  Indexer indexer = {.machine = frame->machine, .span = expr->span, .whole_span = expr->operands[0]->span};
  return descend(&indexer, container, indices, count);
}

/* An entry of a map, or a character of a text, by an index that needs no further thought. */
static Value other_plain_element(Value container, Value index) {
  ValueKind kind = value_kind(container);
  if (kind == VALUE_MAP) {
    size_t position = collection_find(container, index);
    return position == NOT_FOUND ? VALUE_NONE : value_retain(map_value(container, position));
  }
  if (kind != VALUE_TEXT || !value_is_small(index)) return VALUE_NONE;
  uint64_t position = (uint64_t)value_small(index) - 1;
  return position < collection_count(container) ? collection_at(container, position) : VALUE_NONE;
}

static NEVER_INLINE Value read_by_all_operands(Frame *frame, const IrExpr *expr) {
  size_t count = expr->operand_count;
  Value operands[count];
  if (!evaluate_each(frame, expr->operands, count, operands)) return VALUE_NONE;
  Value element = operands[0];
  for (size_t i = 1; i < count; i++) element = plain_step(element, operands[i]);
  element = value_is_none(element) ? indexing_read(frame, expr, operands[0], operands + 1, count - 1)
                                   : value_retain(element);
  value_release_all(operands, count);
  return element;
}

/* `x[a..b]`, without building the range unless it must. */
static NEVER_INLINE Value read_slice(Frame *frame, const IrExpr *expr, Value container) {
  Value first, last;
  if (!evaluate_both(frame, expr->operands[1], &first, &last)) return VALUE_NONE;
  Value part = plain_slice(frame->machine, container, first, last);
  if (!value_is_none(part)) return part;
  Value range = evaluate_range_from(frame, expr->operands[1], first, last);
  if (!value_is_none(range)) part = indexing_read(frame, expr, container, &range, 1);
  value_release(range);
  return part;
}

static NEVER_INLINE Value read_by_computed_index(Frame *frame, const IrExpr *expr, Value container) {
  const IrExpr *written = expr->operands[1];
  if (written->op == IR_RANGE && written->operand_count == 2) return read_slice(frame, expr, container);
  Value index = evaluate(frame, written);
  if (value_is_none(index)) return VALUE_NONE;
  Value element = value_retain(plain_step(container, index));
  if (value_is_none(element)) element = other_plain_element(container, index);
  if (value_is_none(element)) element = indexing_read(frame, expr, container, &index, 1);
  value_release(index);
  return element;
}

static NEVER_INLINE Value read_computed_container(Frame *frame, const IrExpr *expr) {
  Value container = evaluate(frame, expr->operands[0]);
  if (!value_is_none(container)) value_replace(&container, read_by_computed_index(frame, expr, container));
  return container;
}

/* The commonest cases, `xs[i]`, `xs[i, j]` and `xs[i][j]` of variables, call nothing. */
Value handle_index(Frame *frame, const IrExpr *expr) {
  Value container = evaluate_peek_indexed(frame, expr->operands[0]);
  Value element = plain_step(container, evaluate_peek(frame, expr->operands[1]));
  if (expr->operand_count == 3) element = plain_step(element, evaluate_peek(frame, expr->operands[2]));
  if (LIKELY(!value_is_none(element) && expr->operand_count <= 3)) return value_retain(element);
  if (expr->operand_count > 2) return read_by_all_operands(frame, expr);
  return value_is_none(container) ? read_computed_container(frame, expr)
                                  : read_by_computed_index(frame, expr, container);
}

Value indexing_unpack(Machine *machine, const IrExpr *expr, Value whole) {
  ValueKind kind = value_kind(whole);
  if ((kind == VALUE_TUPLE || kind == VALUE_LIST) && collection_count(whole) == (size_t)expr->integer)
    return collection_at(whole, expr->index);
  return machine_fail(machine, expr->span, "this pattern needs a tuple of %d values, but it gets %s",
                      (int)expr->integer, machine_describe(machine, whole));
}

Value handle_unpack(Frame *frame, const IrExpr *expr) {
  Value whole = evaluate(frame, expr->operands[0]);
  if (value_is_pair(whole) && expr->integer == 2)
    return value_of_int(expr->index ? pair_second(whole) : pair_first(whole));
  if (!value_is_none(whole)) value_replace(&whole, indexing_unpack(frame->machine, expr, whole));
  return whole;
}

/* The commonest target: an element of stored lists, by integers. */
static bool locate_plainly(Value whole, const Value *indices, size_t count, Path *path) {
  for (size_t i = 0; i < count; i++)
    if (!value_is_small(indices[i]) || value_is_none(whole = plain_step(whole, indices[i]))) return false;
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(path, (size_t)value_small(indices[i]) - 1);
  return true;
}

bool indexing_locate(Frame *frame, const IrAssignment *assignment, Value whole, Value replacement,
                     Path *path) {
  Machine *machine = frame->machine;
  Value indices[assignment->index_count];
  if (!evaluate_each(frame, assignment->indices, assignment->index_count, indices)) return false;
  if (locate_plainly(whole, indices, assignment->index_count, path)) return true;
  Indexer indexer = {.machine = machine,
                     .span = assignment->span,
                     .name = frame->scope->model->states[assignment->state]->name,
                     .path = path};
  Value old = descend(&indexer, whole, indices, assignment->index_count);
  value_release_all(indices, assignment->index_count);
  value_release(old);
  if (value_is_none(old)) return false;
  if (!indexer.ends_in_text ||
      (value_kind(replacement) == VALUE_TEXT && text_character_count(replacement) == 1))
    return true;
  machine_fail(machine, assignment->span, "a character of a text can only become another character, not %s",
               machine_describe(machine, replacement));
  return false;
}

Value indexing_replace(Value whole, const size_t *path, size_t length, Value replacement) {
  if (!length) {
    value_release(whole);
    return replacement;
  }
  Value inner = collection_value_at(whole, *path);
  return collection_with(whole, *path, indexing_replace(inner, path + 1, length - 1, replacement));
}
