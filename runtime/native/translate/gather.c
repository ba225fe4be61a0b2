/* Comprehensions and reducers. The shape of the result is known only when all passes have been written, so
   each pass leaves a site, where the code that adds its term is put afterwards. */
#include <math.h>

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/sorted.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

Gathering gathering_start(Translator *t) {
  return (Gathering){.start = emit_later(t), .forks = t->forks, .passes = t->passes, .certain = true};
}

bool gathering_add(Translator *t, Gathering *gathering, const Term *term) {
  if (!term) return false;
  gathering->certain &= t->forks == gathering->forks;
  /* The bounds of a sum rest on this count, so it must not come out a hair too low. */
  double passes = round(t->passes / gathering->passes);
  ARRAY_PUSH(&gathering->sites, {emit_later(t), term, fmin(passes, KERNEL_FUEL)});
  return true;
}

bool gathering_visit(Translator *t, const Element *element, void *context) {
  return gathering_add(t, context, element->term);
}

static double most_terms(const Gathering *gathering) {
  double count = 0;
  ARRAY_EACH (site, &gathering->sites) count += site->passes;
  return count;
}

static const Term *stored_list(Translator *t, const Gathering *gathering) {
  const Shape *element = sites_shape(t, gathering->sites.items, gathering->sites.count);
  /* A list that outgrows its room declines. */
  double room = element ? (double)(MOST_CELLS - 1) / (double)(element->cells + 1) : 0,
         most = most_terms(gathering);
  const Shape *shape = shape_of_sequence(t, VALUE_LIST, 0, (int64_t)(most < room ? most : room), element);
  if (!element || !shape || !shape->most) return emit_untranslated(t);
  Piece *present = emit_into(t, gathering->start);
  const char *cells = emit_array(t, shape->cells), *length = emit_value(t, "0");
  ARRAY_EACH (site, &gathering->sites) {
    emit_into(t, site->piece);
    if (most > (double)shape->most) emit_decline_if(t, "%s == %s", length, code_of_int(t, shape->most));
    if (shape_store(t, element, shape_element_at(t, shape, cells, length), site->term))
      emit(t, "%s++;", length);
  }
  emit_into(t, present);
  emit(t, "%s[0] = %s;", cells, length);
  return shape_load(t, shape, cells);
}

static const Term **terms_of(Translator *t, const Gathering *gathering) {
  const Term **terms = translator_new(t, gathering->sites.count, sizeof *terms);
  for (size_t i = 0; i < gathering->sites.count; i++) terms[i] = gathering->sites.items[i].term;
  return terms;
}

static const Term *as_list(Translator *t, const Gathering *gathering) {
  return gathering->certain ? term_items(t, VALUE_LIST, terms_of(t, gathering), gathering->sites.count)
                            : stored_list(t, gathering);
}

static const Term *combine(Translator *t, IrReducer reducer, const Term *a, const Term *b) {
  /* `*` would scale a tuple, which `product` refuses. */
  if (reducer == IR_REDUCE_PRODUCT && term_value_kind(b) != VALUE_NUMBER) return emit_untranslated(t);
  if (reducer == IR_REDUCE_SUM || reducer == IR_REDUCE_PRODUCT)
    return term_operate(t, reducer == IR_REDUCE_SUM ? IR_ADD : IR_MULTIPLY, a, b);
  IrExpr pair = {.op = IR_REDUCE, .reducer = reducer, .operand_count = 2, .span = t->model->span};
  return term_apply(t, &pair, (const Term *[]){a, b});
}

/* A sum over a known denominator, as most are; TERM_UNHANDLED for another. */
static const Term *plain_sum(Translator *t, const Gathering *gathering) {
  int64_t denominator = 1;
  for (int round = 0; round < 2; round++) /* the second checks the early terms against the final one */
    ARRAY_EACH (site, &gathering->sites) denominator = ratios_denominator(site->term, denominator);
  if (!denominator) return &TERM_UNHANDLED;
  Piece *present = emit_into(t, gathering->start);
  const char *total = emit_value(t, "0");
  const Term **terms = translator_new(t, gathering->sites.count, sizeof *terms);
  double least = 0, most = 0;
  for (size_t i = 0; i < gathering->sites.count; i++) {
    const Site *site = &gathering->sites.items[i];
    emit_into(t, site->piece);
    if (!(terms[i] = term_as_integer(t, ratios_numerator(t, site->term, denominator)))) continue;
    if (terms[i]->least < 0) least += site->passes * (double)terms[i]->least;
    if (terms[i]->most > 0) most += site->passes * (double)terms[i]->most;
  }
  bool is_wide = least < -0x1p50 || most > 0x1p50;
  for (size_t i = 0; i < gathering->sites.count; i++) {
    emit_into(t, gathering->sites.items[i].piece);
    if (terms[i] && is_wide)
      emit_decline_if(t, "__builtin_add_overflow(%s, %s, &%s)", total, terms[i]->code, total);
    else if (terms[i])
      emit(t, "%s += %s;", total, terms[i]->code);
  }
  emit_into(t, present);
  return term_over(
      t, term_integer(t, total, is_wide ? INT64_MIN : (int64_t)least, is_wide ? INT64_MAX : (int64_t)most),
      denominator);
}

/* NULL for min and max. */
static const Term *neutral(Translator *t, IrReducer reducer) {
  return reducer == IR_REDUCE_MIN || reducer == IR_REDUCE_MAX ? NULL
                                                              : term_of_int(t, reducer == IR_REDUCE_PRODUCT);
}

static const Shape *shape_of_fold(Translator *t, const Gathering *gathering, IrReducer reducer) {
  const Shape *shape = sites_shape(t, gathering->sites.items, gathering->sites.count);
  if (!shape || !neutral(t, reducer)) return shape;
  if (shape->kind == SHAPE_INTEGER)
    return shape_of(t, term_integer(t, "", reducer == IR_REDUCE_XOR ? 0 : INT64_MIN, INT64_MAX));
  return shape_join(t, shape_of(t, term_ratio(t, "")), shape);
}

static void fold_at(Translator *t, const Site *site, IrReducer reducer, const Shape *shape, const char *cells,
                    const char *started) {
  emit_into(t, site->piece);
  if (!neutral(t, reducer)) {
    JumpLabel ready = label_new(t);
    emit_jump(t, started, &ready);
    emit(t, "%s = 1;", started);
    emit_label(t, &ready, shape_store(t, shape, cells, site->term));
  }
  /* The result may still read the cells, so it is stored by way of a copy. */
  const Term *result = combine(t, reducer, shape_load(t, shape, cells), site->term);
  const char *copy = emit_array(t, shape->cells);
  if (result && shape_store(t, shape, copy, result))
    for (size_t i = 0; i < shape->cells; i++) emit(t, "%s[%zu] = %s[%zu];", cells, i, copy, i);
}

static const Term *fold_in_variable(Translator *t, const Gathering *gathering, IrReducer reducer) {
  const Shape *shape = shape_of_fold(t, gathering, reducer);
  if (!shape) return emit_untranslated(t);
  const Term *start = neutral(t, reducer);
  Piece *present = emit_into(t, gathering->start);
  const char *cells = emit_array(t, shape->cells), *started = emit_value(t, "0");
  if (start) shape_store(t, shape, cells, start);
  ARRAY_EACH (site, &gathering->sites) fold_at(t, site, reducer, shape, cells, started);
  emit_into(t, present);
  if (!start) emit_decline_if(t, "!%s", started); /* the result is infinite */
  return shape_load(t, shape, cells);
}

static const Term *fold(Translator *t, const Gathering *gathering, IrReducer reducer) {
  const Term *result = neutral(t, reducer);
  if (!gathering->certain) {
    result = reducer == IR_REDUCE_SUM ? plain_sum(t, gathering) : &TERM_UNHANDLED;
    return result != &TERM_UNHANDLED ? result : fold_in_variable(t, gathering, reducer);
  }
  if (!result && !gathering->sites.count)
    return term_constant(t,
                         value_of_number(reducer == IR_REDUCE_MIN ? NUMBER_INFINITY : NUMBER_MINUS_INFINITY));
  const Term *board =
      result ? &TERM_UNHANDLED
             : boards_extreme(t, reducer == IR_REDUCE_MIN, gathering->sites.items, gathering->sites.count);
  if (board != &TERM_UNHANDLED) return board;
  /* Starting from the neutral term, or the first one twice, checks the first term's kind too. */
  const Term **terms = terms_of(t, gathering);
  size_t count = gathering->sites.count;
  if (reducer == IR_REDUCE_SUM) count = packed_terms(t, terms, count);
  bool adds_tuples = reducer == IR_REDUCE_SUM && count && term_value_kind(*terms) == VALUE_TUPLE;
  if (!result || adds_tuples) result = *terms;
  for (size_t i = adds_tuples; result && i < count; i++) result = combine(t, reducer, result, terms[i]);
  return result;
}

/* A word has a bit for each number that is met; a mex that needs more declines. */
static const Term *least_excluded(Translator *t, const Gathering *gathering) {
  enum { BITS = 63 };
  Piece *present = emit_into(t, gathering->start);
  const char *met = emit_value(t, "0");
  ARRAY_EACH (site, &gathering->sites) {
    emit_into(t, site->piece);
    const Term *natural = term_within(t, site->term, 0, INT64_MAX);
    if (natural) emit(t, "%s |= (i64)(%s < %d) << (%s & 63);", met, natural->code, BITS, natural->code);
  }
  emit_into(t, present);
  return term_within(t, term_integer(t, emit_value(t, "__builtin_ctzl(~%s)", met), 0, BITS), 0, BITS - 1);
}

static const Term *as_set(Translator *t, const Gathering *gathering) {
  ARRAY_EACH (site, &gathering->sites)
    if (sorted_is_wanted(t, site->term)) return sorted_gather(t, gathering, NULL);
  if (!gathering->certain)
    return sets_gather(t, gathering->start, gathering->sites.items, gathering->sites.count);
  return term_as_own_set(t, as_list(t, gathering));
}

const Term *gathering_reduce(Translator *t, Gathering *gathering, IrReducer reducer, bool runs_on) {
  const Term *result = !runs_on                    ? NULL
                       : reducer == IR_REDUCE_LIST ? as_list(t, gathering)
                       : reducer == IR_REDUCE_SET  ? as_set(t, gathering)
                       : reducer == IR_REDUCE_MEX  ? least_excluded(t, gathering)
                                                   : fold(t, gathering, reducer);
  ARRAY_FREE(&gathering->sites);
  return result;
}

typedef struct TermFilter {
  IrOp op;
  const Term *other;
  Gathering kept;
} TermFilter;

static bool keep_if(Translator *t, const Element *element, void *context) {
  TermFilter *filter = context;
  JumpLabel skip = label_new(t);
  return emit_label(t, &skip,
                    term_jump(t, term_operate(t, filter->op, element->term, filter->other), false, &skip) &&
                        gathering_add(t, &filter->kept, element->term));
}

const Term *gathering_filter(Translator *t, const Term *all, IrOp op, const Term *other, IrReducer reducer) {
  TermFilter filter = {op, other, gathering_start(t)};
  return gathering_reduce(t, &filter.kept, reducer, iterate(t, all, keep_if, &filter));
}

/* ---- The IR's loops ---- */

typedef struct TermReduction {
  const IrExpr *expr, *element;
  Gathering gathering;
  Gathering candidates; /* for `argmin`, `argmax` and a map's values; the keys are in `gathering` */
  JumpLabel found;      /* for `first` */
} TermReduction;

/* The integer, or 0 where the jump is taken. */
static const Term *unless_jumped(Translator *t, const Term *term, const OpenJump *jump) {
  const Term *test = jump->test;
  size_t count;
  const Value *values = term_values(term, &count);
  if (test && test->kind == TERM_CHOICE && (term->kind == TERM_CONSTANT || term_same_selector(term, test))) {
    Value *masked = translator_new(t, test->count, sizeof *masked);
    for (size_t i = 0; i < test->count; i++)
      masked[i] = value_is_true(test->values[i]) == jump->when ? VALUE_ZERO : values[i % count];
    return term_choice(t, test->code, test->least, masked, test->count);
  }
  term = term_as_integer(t, term);
  return term_integer(t, code(t, "(%s & -(i64)!(%s))", term->code, jump->condition),
                      term->least < 0 ? term->least : 0, term->most > 0 ? term->most : 0);
}

/* A term of a sum that a test has just let through is added in any case, as 0 if need be: that takes no
 * branch. */
static bool add_masked(Translator *t, Gathering *gathering, const Term *term) {
  OpenJump jump;
  Piece *before = term && term_is_integer(term) ? emit_before_jump(t, &jump) : NULL;
  if (!before) return gathering_add(t, gathering, term);
  bool is_certain = gathering->certain && jump.is_first && t->forks == gathering->forks + 1;
  gathering_add(t, gathering, unless_jumped(t, term, &jump));
  ARRAY_LAST(&gathering->sites).piece = before;
  gathering->certain = is_certain;
  return true;
}

static const Term *as_count(Translator *t, const Term *condition, const char *truth) {
  const Term *table = condition->as_table ? condition->as_table : condition;
  if (table->kind != TERM_CHOICE || table->count > MOST_TABULATED) return term_integer(t, truth, 0, 1);
  Value *counts = translator_new(t, table->count, sizeof *counts);
  for (size_t i = 0; i < table->count; i++) counts[i] = value_of_int(value_is_true(table->values[i]));
  return term_choice(t, table->code, table->least, counts, table->count);
}

static bool pass_element(Translator *t, void *context) {
  TermReduction *reduction = context;
  const Term *term = translate(t, reduction->element);
  if (reduction->expr->reducer == IR_REDUCE_COUNT) {
    const char *truth = term_truth(t, term);
    term = truth ? as_count(t, term, truth) : NULL;
  }
  if (reduction->expr->reducer == IR_REDUCE_COUNT || reduction->expr->reducer == IR_REDUCE_SUM)
    return add_masked(t, &reduction->gathering, term);
  if (!gathering_add(t, &reduction->gathering, term)) return false;
  if (reduction->expr->reducer >= IR_REDUCE_ARGMIN)
    return gathering_add(t, &reduction->candidates, t->frame.slots[reduction->expr->clauses.items->slot]);
  if (reduction->expr->reducer != IR_REDUCE_FIRST) return true;
  emit_jump(t, NULL, &reduction->found);
  return false;
}

/* The candidate that stands where the best key first does. */
static const Term *best_candidate(Translator *t, TermReduction *reduction, bool runs_on) {
  const Term *keys = gathering_reduce(t, &reduction->gathering, IR_REDUCE_LIST, runs_on);
  const Term *candidates = gathering_reduce(t, &reduction->candidates, IR_REDUCE_LIST, keys);
  if (!candidates) return NULL;
  Gathering each = gathering_start(t);
  IrReducer extreme = reduction->expr->reducer == IR_REDUCE_ARGMIN ? IR_REDUCE_MIN : IR_REDUCE_MAX;
  const Term *best = gathering_reduce(t, &each, extreme, iterate(t, keys, gathering_visit, &each));
  return term_operate(t, IR_INDEX, candidates, term_call(t, BUILTIN_INDEX, (const Term *[]){keys, best}, 2));
}

/* The evaluator warns where a set that chance draws from merges outcomes. */
static const Term *distinct_outcomes(Translator *t, const Term *list) {
  const Term *set = sorted_or_bits(t, list);
  if (!set) return NULL;
  const Term *merged = term_operate(t, IR_SUBTRACT, term_length(t, list), term_call(t, BUILTIN_LEN, &set, 1));
  return term_within(t, merged, 0, 0) ? set : NULL;
}

static bool pass_entry(Translator *t, void *context) {
  TermReduction *reduction = context;
  const Term *key = translate(t, reduction->expr->operands[0]);
  return key && gathering_add(t, &reduction->candidates, translate(t, reduction->expr->operands[1])) &&
         gathering_add(t, &reduction->gathering, key);
}

static const Term *as_map(Translator *t, const Gathering *keys, const Gathering *values) {
  const Term **entries = translator_new(t, 2 * keys->sites.count, sizeof *entries);
  for (size_t i = 0; i < keys->sites.count; i++) {
    entries[2 * i] = keys->sites.items[i].term;
    entries[2 * i + 1] = values->sites.items[i].term;
  }
  const Term *map = keys->certain ? maps_of_entries(t, entries, keys->sites.count) : &TERM_UNHANDLED;
  return map == &TERM_UNHANDLED ? sorted_gather(t, keys, values) : map;
}

static const Term *map_comprehension(Translator *t, const IrExpr *expr) {
  TermReduction reduction = {.expr = expr, .gathering = gathering_start(t)};
  reduction.candidates = reduction.gathering;
  const Term *map = iterate_clauses(t, expr->clauses, pass_entry, &reduction)
                        ? as_map(t, &reduction.gathering, &reduction.candidates)
                        : NULL;
  ARRAY_FREE(&reduction.gathering.sites);
  ARRAY_FREE(&reduction.candidates.sites);
  return map;
}

const Term *translate_reduction(Translator *t, const IrExpr *expr) {
  IrReducer reducer = expr->reducer;
  if (reducer == IR_REDUCE_MAP) return map_comprehension(t, expr);
  const Term *collection = iterate_collection(t, expr->clauses),
             *whole = collection ? set_loop(t, expr, collection) : NULL;
  if (whole != &TERM_UNHANDLED) return whole;
  TermReduction reduction = {.expr = expr, .gathering = gathering_start(t), .found = label_new(t)};
  reduction.candidates = reduction.gathering;
  bool runs_on = true;
  for (size_t i = 0; i < expr->operand_count && runs_on; i++) {
    reduction.element = expr->operands[i];
    runs_on = iterate_over(t, collection, expr->clauses, pass_element, &reduction);
  }
  Gathering *gathering = &reduction.gathering;
  if (reducer >= IR_REDUCE_ARGMIN) return best_candidate(t, &reduction, runs_on);
  if (reducer == IR_REDUCE_SET && expr->index)
    return distinct_outcomes(t, gathering_reduce(t, gathering, IR_REDUCE_LIST, runs_on));
  if (reducer != IR_REDUCE_FIRST)
    return gathering_reduce(t, gathering, reducer == IR_REDUCE_COUNT ? IR_REDUCE_SUM : reducer, runs_on);
  if (runs_on) emit_decline(t);
  const Term *first = emit_label(t, &reduction.found, false)
                          ? sites_merge(t, gathering->start, gathering->sites.items, gathering->sites.count)
                          : NULL;
  ARRAY_FREE(&gathering->sites);
  return first;
}
