/* Ranges, and collections that are written out or gathered by a comprehension. */
#include "runtime/eval/handlers.h"

static Value refuse_end(Machine *machine, Span span, Value end) {
  machine_fail(machine, span, "a range is made of numbers, but this is %s", machine_describe(machine, end));
  const char *source = machine_quote(machine, span);
  if (value_is_collection(end))
    return machine_help(machine, "`len(%s)` is its length, and `max(%s)` its largest element", source,
                        source);
  return machine_help(machine,
                      "write a number without quotes; list other things one by one, as in `[\"a\", \"b\"]`");
}

static Value checked_range(Machine *machine, const IrExpr *expr, const Value *parts) {
  for (size_t i = 0; i < expr->operand_count; i++) {
    Span span = expr->operands[i]->span;
    if (!value_is_number(parts[i])) return refuse_end(machine, span, parts[i]);
    if (i != 1 && number_is_infinite(value_number(parts[i])))
      return machine_fail(machine, span, "only the end of a range may be infinite, not its %s",
                          i ? "step" : "start");
    if (i == 2 && parts[i].bits == VALUE_ZERO.bits)
      return machine_fail(machine, span, "the step of a range may not be 0");
  }
  return range_of(value_number(parts[0]), value_number(parts[1]), value_number(parts[2]));
}

Value evaluate_range_from(Frame *frame, const IrExpr *expr, Value first, Value last) {
  Value parts[] = {first, last,
                   expr->operand_count == 3 ? evaluate(frame, expr->operands[2]) : value_of_int(1)};
  Value range = value_is_none(parts[2]) ? VALUE_NONE : checked_range(frame->machine, expr, parts);
  value_release_all(parts, COUNT_OF(parts));
  return range;
}

Value handle_range(Frame *frame, const IrExpr *expr) {
  Value first, last;
  return evaluate_both(frame, expr, &first, &last) ? evaluate_range_from(frame, expr, first, last)
                                                   : VALUE_NONE;
}

/* Whether a `chance` line draws from this set or map. */
static bool is_drawn_from(const IrExpr *expr) {
  return expr->index == 1;
}

static Value finish_map(Machine *machine, const IrExpr *expr, Value *entries, size_t entry_count) {
  if (is_drawn_from(expr)) entry_count = entries_add_up(entries, entry_count);
  Value repeated = VALUE_NONE, map = map_of(entries, entry_count, &repeated);
  if (value_is_none(map))
    machine_fail(machine, expr->span, "the key %s occurs twice in this map", machine_show(machine, repeated));
  value_release(repeated);
  return map;
}

static Value finish_set(Machine *machine, const IrExpr *expr, const Value *items, size_t count) {
  Value set = set_of(items, count);
  if (!is_drawn_from(expr) || collection_count(set) == count) return set;
  Diagnostic *warning = machine_warn(
      machine, expr->span, "this set merges %zu outcomes into %zu, which then count as equally likely", count,
      collection_count(set));
  if (warning) diagnostic_help(warning, "write a list, […] instead of {…}, so that repeats count");
  if (machine->error) value_replace(&set, VALUE_NONE);
  return set;
}

Value building_finish(Machine *machine, const IrExpr *expr, ValueKind kind, size_t base) {
  size_t count = machine->scratch.count - base;
  Value none = VALUE_NONE, *items = count ? machine->scratch.items + base : &none;
  machine->scratch.count = base;
  switch (kind) {
  case VALUE_TUPLE: return tuple_of(items, count);
  case VALUE_SET: return finish_set(machine, expr, items, count);
  case VALUE_MAP: return finish_map(machine, expr, items, count / 2);
  default: return compound_of(kind, kind == VALUE_DECISION ? expr->decision : NULL, items, count);
  }
}

Value handle_collection(Frame *frame, const IrExpr *expr) {
  Values *scratch = &frame->machine->scratch;
  size_t base = scratch->count;
  for (size_t i = 0; i < expr->operand_count; i++) {
    Value item = evaluate(frame, expr->operands[i]);
    if (value_is_none(item)) {
      values_truncate(scratch, base);
      return VALUE_NONE;
    }
    ARRAY_PUSH(scratch, item);
  }
  ValueKind kind = expr->op == IR_LIST    ? VALUE_LIST
                   : expr->op == IR_TUPLE ? VALUE_TUPLE
                   : expr->op == IR_SET   ? VALUE_SET
                   : expr->op == IR_MAP   ? VALUE_MAP
                                          : VALUE_DECISION;
  return building_finish(frame->machine, expr, kind, base);
}
