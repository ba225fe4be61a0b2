/* Loops over each kind of term, and clauses. */
#include "runtime/native/translate/iterate.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/sorted.h"
#include "runtime/native/translate/term.h"

typedef struct LoopBody {
  ElementVisitor visit;
  void *context;
  bool searches; /* see iterate_search() */
} LoopBody;

/* A pass that cannot run on only ends the kernel for that element, so the loop as a whole runs on. */
static bool finish_loop(Translator *t, Loop loop, Element element, LoopBody body) {
  if (element.term) body.visit(t, &element, body.context);
  emit_loop_end(t, loop);
  return !t->abandoned;
}

static bool unroll(Translator *t, const Term *collection, size_t length, LoopBody body) {
  for (size_t i = 0; i < length; i++) {
    bool is_stored = collection->kind == TERM_STORED;
    Element element = is_stored ? shape_load_element(t, collection, code(t, "%zu", i))
                                : (Element){.term = term_element(t, collection, i)};
    if (!is_stored && term_value_kind(collection) == VALUE_MAP)
      element.mapped = collection->kind == TERM_ITEMS ? collection->items[i]
                                                      : term_constant(t, map_value(collection->value, i));
    if (t->abandoned || !element.term || !body.visit(t, &element, body.context)) return false;
  }
  return true;
}

static bool over_integers(Translator *t, const Term *range, LoopBody body) {
  const Term *first = term_within(t, range->items[0], NUMBER_SMALL_MIN, NUMBER_SMALL_MAX);
  const Term *last = first ? term_within(t, range->items[1], NUMBER_SMALL_MIN, NUMBER_SMALL_MAX) : NULL;
  if (!last) return false;
  int64_t step = range->least, least = step > 0 ? first->least : last->least,
          most = step > 0 ? last->most : first->most;
  if (least > most) return true;
  const char *name = code_name(t), *end = emit_value(t, "%s", last->code);
  int64_t steps = (most - least) / (step > 0 ? step : -step);
  Loop loop = emit_loop(t, (double)steps + 1,
                        code(t, "i64 %s = %s; %s %s %s; %s += %s", name, first->code, name,
                             step > 0 ? "<=" : ">=", end, name, code_of_int(t, step)));
  return finish_loop(t, loop, (Element){.term = term_integer(t, name, least, most)}, body);
}

static bool over_stored(Translator *t, const Term *list, LoopBody body) {
  const Shape *shape = list->shape;
  const char *name = code_name(t), *length = term_as_integer(t, term_length(t, list))->code;
  Loop loop =
      emit_loop(t, (double)shape->most, code(t, "i64 %s = 0; %s < %s; %s++", name, name, length, name));
  return finish_loop(t, loop, shape_load_element(t, list, name), body);
}

/* A search inside another loop often ends at the same element as last time, so that one is tried first, as
   word -1. But not if a pass can decline, since the evaluator might then meet an error on the way to it. */
static bool search_bits(Translator *t, const Term *set, LoopBody body) {
  const Compound *universe = value_compound(set->value);
  const char *array = code_name(t), *word = code_name(t), *bits = code_name(t), *first = code_name(t),
             *all = "";
  size_t words = set_word_count(set->value), declines = t->declines;
  for (size_t i = 0; i < words; i++) all = code(t, "%s%s, ", all, set->words[i]);
  if (set->code)
    array = set->code;
  else
    emit(t, "u64 %s[] = {%s};", array, all);
  Piece *present = emit_into(t, t->before_loops), *outside = t->before_loops;
  const char *last = emit_value(t, "0");
  emit_into(t, present);
  Loop outer = emit_loop(t, 2, code(t, "i64 %s = %s; %s < %zu; %s++", word, first, word, words, word));
  const char *base = emit_value(t, "%s < 0 ? %s & -64 : %s * 64", word, last, word),
             *start = code(t, "%s[%s >> 6] & (%s < 0 ? 1UL << (%s & 63) : ~0UL)", array, base, word, last);
  Loop inner =
      emit_loop(t, universe->count, code(t, "u64 %s = %s; %s; %s &= %s - 1", bits, start, bits, bits, bits));
  const char *position = emit_value(t, "%s + __builtin_ctzl(%s)", base, bits);
  emit(t, "%s = %s;", last, position);
  finish_loop(t, inner, (Element){.term = term_choice(t, position, 0, universe->items, universe->count)},
              body);
  present = emit_into(t, outside);
  emit(t, "enum { %s = %d };", first, t->declines == declines ? -1 : 0);
  emit_into(t, present);
  return finish_loop(t, outer, (Element){0}, body);
}

static bool over_bits(Translator *t, const Term *set, LoopBody body) {
  enum { FEWEST_SEARCHED = 24 };
  const Compound *universe = value_compound(set->value);
  if (!universe->count) return true;
  if (body.searches && t->before_loops && (universe->count >= FEWEST_SEARCHED || t->machine->budget->eager))
    return search_bits(t, set, body);
  size_t words = set_word_count(set->value);
  const char *word = words > 1 ? code_name(t) : "0", *bits = code_name(t),
             *present = words > 2   ? code(t, "%s[%s]", bits_array(t, set), word)
                        : words > 1 ? code(t, "%s ? %s : %s", word, set->words[1], set->words[0])
                                    : set->words[0];
  Loop outer =
      words > 1 ? emit_loop(t, 1, code(t, "i64 %s = 0; %s < %zu; %s++", word, word, words, word)) : (Loop){0};
  Loop inner = emit_loop(t, universe->count,
                         code(t, "u64 %s = %s; %s; %s &= %s - 1", bits, present, bits, bits, bits));
  const char *position = emit_value(t, "%s * 64 + __builtin_ctzl(%s)", word, bits);
  finish_loop(t, inner, (Element){.term = term_choice(t, position, 0, universe->items, universe->count)},
              body);
  return words > 1 ? finish_loop(t, outer, (Element){0}, body) : !t->abandoned;
}

/* The elements of all the collections that a choice may be, end to end in one table. */
static bool over_listed(Translator *t, const Term *listed, LoopBody body) {
  size_t count, total = 0, longest = 0;
  const Value *collections = term_values(listed, &count);
  int64_t *starts = translator_new(t, count + 1, sizeof *starts);
  for (size_t i = 0; i < count; i++) {
    size_t length = value_has_elements(collections[i]) ? collection_count(collections[i]) : SIZE_MAX;
    if (length > MOST_LOOKED_UP - total) return emit_untranslated_as(t, "the loop is too long");
    starts[i + 1] = (int64_t)(total += length);
    if (length > longest) longest = length;
  }
  ValueKind kind = term_value_kind(listed);
  if (kind == VALUE_RANGE) return emit_untranslated(t);
  if (!total) return true;
  Value *elements = translator_new(t, 2 * total, sizeof *elements), *mapped = elements + total;
  for (size_t i = 0; i < count; i++)
    for (size_t at = (size_t)starts[i], position = 0; at < (size_t)starts[i + 1]; at++, position++) {
      elements[at] = translator_keep(t, collection_at(collections[i], position));
      if (kind == VALUE_MAP) mapped[at] = map_value(collections[i], position);
    }
  const char *name = code_name(t),
             *end = emit_value(t, "%s", code_of_lookup(t, listed->code, listed->least, starts + 1, count));
  Loop loop = emit_loop(t, (double)longest,
                        code(t, "i64 %s = %s; %s < %s; %s++", name,
                             code_of_lookup(t, listed->code, listed->least, starts, count), name, end, name));
  Element element = {term_choice(t, name, 0, elements, total),
                     kind == VALUE_MAP ? term_choice(t, name, 0, mapped, total) : NULL};
  return finish_loop(t, loop, element, body);
}

static bool run_loop(Translator *t, const Term *collection, LoopBody body) {
  size_t length;
  if (!(collection = sorted_if_wide(t, collection))) return false;
  if (term_fixed_length(collection, &length) && (length <= t->unroll_limit || collection->kind == TERM_ITEMS))
    return unroll(t, collection, length, body);
  if (collection->kind == TERM_CONSTANT) collection = term_as_range(t, collection);
  switch (collection->kind) {
  case TERM_RANGE: return over_integers(t, collection, body);
  case TERM_STORED: return over_stored(t, collection, body);
  case TERM_SET: return over_bits(t, collection, body);
  case TERM_CONSTANT:
  case TERM_CHOICE: return over_listed(t, collection, body);
  default: return emit_decline(t);
  }
}

bool iterate(Translator *t, const Term *collection, ElementVisitor visit, void *context) {
  return run_loop(t, collection, (LoopBody){visit, context, false});
}

typedef struct RemainingClauses {
  IrClauses clauses; /* the first is the `for` */
  Pass pass;
  void *context;
  const IrExpr *outer; /* that the loop is part of */
} RemainingClauses;

static IrClauses after_first(IrClauses clauses) {
  return (IrClauses){clauses.items + 1, clauses.count - 1};
}

static bool bind_and_go_on(Translator *t, const Element *element, void *context) {
  const RemainingClauses *rest = context;
  t->expr = rest->outer;
  t->frame.slots[rest->clauses.items->slot] = element->term;
  return iterate_clauses(t, after_first(rest->clauses), rest->pass, rest->context);
}

const Term *iterate_collection(Translator *t, IrClauses clauses) {
  return clauses.count && clauses.items->kind == IR_CLAUSE_FOR ? translate(t, clauses.items->expr)
                                                               : &TERM_UNHANDLED;
}

bool iterate_clauses(Translator *t, IrClauses clauses, Pass pass, void *context) {
  return iterate_over(t, iterate_collection(t, clauses), clauses, pass, context);
}

static bool run_for(Translator *t, const Term *collection, RemainingClauses rest, bool searches) {
  if (!collection) return false;
  if (rest.clauses.items->implicit && term_value_kind(collection) == VALUE_MAP) return emit_decline(t);
  t->expr = rest.clauses.items->expr;
  collection = narrow_loop(t, collection, &rest.clauses);
  bool runs_on = run_loop(t, collection, (LoopBody){bind_and_go_on, &rest, searches});
  t->expr = rest.outer;
  return runs_on;
}

bool iterate_search(Translator *t, const Term *collection, IrClauses clauses, Pass pass, void *context) {
  return collection == &TERM_UNHANDLED
             ? iterate_over(t, collection, clauses, pass, context)
             : run_for(t, collection, (RemainingClauses){clauses, pass, context, t->expr}, true);
}

bool iterate_over(Translator *t, const Term *collection, IrClauses clauses, Pass pass, void *context) {
  if (!clauses.count) return pass(t, context);
  if (clauses.items->kind == IR_CLAUSE_FOR)
    return run_for(t, collection, (RemainingClauses){clauses, pass, context, t->expr}, false);
  JumpLabel skip = label_new(t);
  bool runs_on = true;
  for (; runs_on && clauses.count && clauses.items->kind != IR_CLAUSE_FOR; clauses = after_first(clauses))
    runs_on = clauses.items->kind == IR_CLAUSE_IF ? translate_jump(t, clauses.items->expr, false, &skip)
                                                  : translate_bindings(t, (IrClauses){clauses.items, 1});
  return emit_label(t, &skip, runs_on && iterate_clauses(t, clauses, pass, context));
}
