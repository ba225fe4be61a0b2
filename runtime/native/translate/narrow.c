/* Loops that are filtered before they start. Where the first tests after a `for` read only its element and a
   few values besides, the evaluator applies them now, for each of those values. A constant then becomes a
   table of short lists, and a set is masked. */
#include "lang/passes/filters.h"
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

enum { SHORTEST_NARROWED = 12, MOST_TESTS = 1 << 18, MOST_TESTS_IN_ALL = 1 << 20 };

static bool is_bound_by(IrClauses clauses, uint32_t slot) {
  for (size_t i = 0; i < clauses.count; i++)
    if (clauses.items[i].kind != IR_CLAUSE_IF && clauses.items[i].slot == slot) return true;
  return false;
}

/* Translates the `let`s from outside the loop that the expression is sure to read, as one may have far fewer
   values than the state that it comes from. False if the code does not run on. */
static bool compute_lets(Translator *t, IrClauses clauses, const IrExpr *expr) {
  if (!expr || expr->clauses.count) return true;
  if (expr->op == IR_MODEL_LET || (expr->op == IR_LAZY && !is_bound_by(clauses, expr->index)))
    return translate(t, expr);
  bool may_stop = expr->op == IR_AND || expr->op == IR_OR || expr->op == IR_IF;
  for (size_t i = 0; i < (may_stop ? 1 : expr->operand_count); i++)
    if (!compute_lets(t, clauses, expr->operands[i])) return false;
  return true;
}

/* Gives `loop` the clauses up to the last test that can be tabulated, of which the start of an `and` may be
   all that is taken. False if there is none. */
static bool take_tests(Translator *t, IrExpr *loop, IrClauses clauses, double most_cases) {
  IrClause *taken = arena_copy(&t->arena, clauses.items, clauses.count, sizeof *taken);
  uint32_t count = 0;
  loop->clauses.items = taken;
  for (uint32_t i = 1; i < clauses.count && taken[i].kind != IR_CLAUSE_FOR; i++) {
    if (taken[i].kind != IR_CLAUSE_IF) continue;
    loop->clauses.count = i + 1;
    bool fits;
    while (!(fits = tabulate_cases(t, loop) <= most_cases) && taken[i].expr->op == IR_AND)
      taken[i].expr = taken[i].expr->operands[0];
    if (fits) count = i + 1;
    if (!fits || taken[i].expr != clauses.items[i].expr) break;
  }
  loop->clauses.count = count;
  return count;
}

static IrClauses without_tests(Translator *t, IrClauses clauses, IrClauses taken) {
  IrClauses rest = {translator_new(t, clauses.count, sizeof(IrClause)), 0};
  for (size_t i = 0; i < clauses.count; i++)
    if (i >= taken.count || taken.items[i].kind != IR_CLAUSE_IF ||
        taken.items[i].expr != clauses.items[i].expr)
      rest.items[rest.count++] = clauses.items[i];
  return rest;
}

/* A loop that would be unrolled is narrowed only if that leaves far less. */
static const Term *short_lists(Translator *t, const IrExpr *loop, Value constant) {
  size_t length = collection_count(constant), kept = 0;
  bool unrolls = length <= t->unroll_limit;
  double cases = tabulate_cases(t, loop);
  if (unrolls && cases == 1) return &TERM_UNHANDLED;
  t->tests_ahead += (size_t)cases * length;
  Term which;
  Value *lists = tabulate_loop(t, loop, &constant, 1, &which);
  for (size_t i = 0; lists && i < which.count; i++)
    kept += value_is_none(lists[i]) ? length : collection_count(lists[i]);
  if (!lists || kept * (unrolls && !t->machine->budget->eager ? 3 : 1) >= length * which.count)
    return &TERM_UNHANDLED;
  t->narrowed_unrolled |= unrolls;
  return term_of_cases(t, which, lists);
}

/* A loop that gives `operand` for each pass; it has no clauses yet. */
static IrExpr loop_of(Translator *t, IrReducer reducer, const IrExpr *operand) {
  return (IrExpr){.op = IR_LOOP,
                  .reducer = reducer,
                  .operands = arena_copy(&t->arena, (const void *)&operand, 1, sizeof(IrExpr *)),
                  .operand_count = 1,
                  .span = operand->span};
}

static const Term *by_tests(Translator *t, const Term *collection, IrClauses *clauses) {
  bool is_set = collection->kind == TERM_SET;
  size_t length = is_set ? collection_count(collection->value) : 0;
  if (collection->kind == TERM_CONSTANT && term_value_kind(collection) != VALUE_MAP)
    term_fixed_length(collection, &length);
  if (length < (t->machine->budget->eager ? 2 : SHORTEST_NARROWED) || length > MOST_TESTS ||
      clauses->count < 2 || t->tests_ahead > MOST_TESTS_IN_ALL ||
      (!is_set && length <= t->unroll_limit && t->keeps_unrolled))
    return collection;
  if (!is_set && clauses->items[1].kind == IR_CLAUSE_IF && !compute_lets(t, *clauses, clauses->items[1].expr))
    return NULL;
  IrExpr element = {.op = IR_LOCAL,
                    .index = clauses->items->slot,
                    .reads = IR_READS_FRAME,
                    .span = clauses->items->expr->span};
  IrExpr loop = loop_of(t, is_set ? IR_REDUCE_SET : IR_REDUCE_LIST, &element);
  size_t most_tests = is_set || length <= t->unroll_limit ? MOST_ELEMENT_CASES : MOST_TESTS;
  if (!take_tests(t, &loop, *clauses, (double)most_tests / (double)length)) return collection;
  const Term *narrowed = is_set ? set_loop(t, &loop, collection) : short_lists(t, &loop, collection->value);
  if (narrowed == &TERM_UNHANDLED) return collection;
  *clauses = without_tests(t, *clauses, loop.clauses);
  return narrowed;
}

/* ---- Too many tests: where the first is `key == probe`, the elements are filed by their keys ---- */

/* The list of each element's key; VALUE_NONE if they are not known now. */
static Value keys_of(Translator *t, Value constant, IrClauses clauses, const IrExpr *key) {
  IrExpr loop = loop_of(t, IR_REDUCE_LIST, key);
  loop.clauses = (IrClauses){clauses.items, 1};
  for (; loop.clauses.count < clauses.count && clauses.items[loop.clauses.count].kind >= IR_CLAUSE_LET;
       loop.clauses.count++)
    t->frame.slots[clauses.items[loop.clauses.count].slot] = NULL; /* the probe must not find an old term */
  Term which;
  const Value *keys = tabulate_cases(t, &loop) == 1 ? tabulate_loop(t, &loop, &constant, 1, &which) : NULL;
  return keys ? *keys : VALUE_NONE;
}

static const Term *filed(Translator *t, Value constant, const Compound *keys, const Term *probe) {
  size_t count;
  const Value *wanted = term_values(probe, &count);
  if (!values_have_shape_of(keys->items[0], keys->items, keys->count) ||
      !values_have_shape_of(keys->items[0], wanted, count))
    return &TERM_UNHANDLED;
  Pool pool = {0};
  Values *groups = translator_new(t, keys->count, sizeof *groups);
  for (size_t i = 0; i < keys->count; i++) {
    Values *group = &groups[pool_add(&pool, keys->items[i])];
    ARRAY_PUSH(group, collection_at(constant, i));
  }
  Value *lists = translator_new(t, keys->count + count, sizeof *lists), *cases = lists + keys->count;
  for (size_t i = 0; i < pool.values.count; i++) lists[i] = translator_keep(t, list_take(&groups[i]));
  Value none = translator_keep(t, list_of(lists, 0));
  for (size_t i = 0; i < count; i++) {
    size_t group = pool_find(&pool, wanted[i]);
    cases[i] = group == NOT_FOUND ? none : lists[group];
  }
  pool_free(&pool);
  return term_choice(t, probe->code, probe->least, cases, count);
}

static const Term *by_key(Translator *t, Value constant, IrClauses clauses) {
  const IrCondition *test = clauses.items->filter->condition;
  while (test->kind == IR_CONDITION_BOTH) test = test->parts[0];
  Value keys = test->kind == IR_CONDITION_EQUAL && !test->is_negated
                   ? keys_of(t, constant, clauses, test->key)
                   : VALUE_NONE;
  if (value_is_none(keys)) return &TERM_UNHANDLED;
  const Term *probe = term_listed_among(t, translate(t, test->probe), keys);
  return probe ? filed(t, constant, value_compound(keys), probe) : NULL;
}

const Term *narrow_loop(Translator *t, const Term *collection, IrClauses *clauses) {
  const Term *narrowed = by_tests(t, collection, clauses);
  size_t length;
  if (narrowed != collection || !clauses->items->filter || collection->kind != TERM_CONSTANT ||
      !term_fixed_length(collection, &length) || length <= t->unroll_limit || length > MOST_LOOKED_UP ||
      term_value_kind(collection) == VALUE_MAP)
    return narrowed;
  narrowed = by_key(t, collection->value, *clauses);
  if (narrowed != &TERM_UNHANDLED) return narrowed;
  return length > 4 * LONGEST_SCAN
             ? emit_untranslated_as(t, "it searches this long collection faster than a kernel would")
             : collection;
}
