#include "lang/passes/filters.h"

#include "lang/passes/passes.h"

/* Longer filters, and keys or probes with more nodes, are not worth the analysis. */
enum { MOST_CLAUSES = 32, MOST_NODES = 1000 };

typedef ARRAY(const IrClause *) ClauseList;
typedef ARRAY(const IrExpr *) ExprList;

typedef struct FilterFinder {
  IrProgram *program;
  Arena *arena;
  CodeOwner owner;

  /* Of the loop at hand. */
  uint32_t slot;
  ClauseList bindings, inner_loops;
  ARRAY(const IrCondition *) keyed;
  ExprList inputs, costly;
  bool reads_params;
  bool is_first;    /* nothing so far can keep the loop from evaluating what comes next */
  bool is_selected; /* an earlier condition is useful */
  unsigned tests;   /* how many have been looked at */
  unsigned nodes;   /* how many more may be looked at */
} FilterFinder;

/* ---- What an expression depends on ---- */

static bool binds(ClauseList clauses, uint32_t slot) {
  ARRAY_EACH (clause, &clauses)
    if ((*clause)->slot == slot) return true;
  return false;
}

static const IrExpr *part_of(const IrExpr *expr, uint32_t i) {
  return i < expr->clauses.count ? expr->clauses.items[i].expr : expr->operands[i - expr->clauses.count];
}

static uint32_t part_count(const IrExpr *expr) {
  return expr->clauses.count + expr->operand_count;
}

static bool take_node(FilterFinder *finder) {
  return finder->nodes && finder->nodes--;
}

enum { ON_ELEMENT = 1, ON_UNKNOWN = 2 };

static unsigned dependence(FilterFinder *finder, const IrExpr *expr) {
  if (!expr || !(expr->reads & IR_READS_FRAME)) return 0;
  if (!take_node(finder)) return ON_UNKNOWN;
  if (expr->op == IR_LAZY) return expr->index > finder->slot ? dependence(finder, expr->definition) : 0;
  if (expr->op == IR_LOCAL && binds(finder->inner_loops, expr->index)) return ON_UNKNOWN;
  if (expr->op == IR_LOCAL) return expr->index == finder->slot || binds(finder->bindings, expr->index);
  unsigned found = 0;
  for (uint32_t i = 0; i < part_count(expr); i++) found |= dependence(finder, part_of(expr, i));
  return found;
}

/* The expression of a `let`, or NULL for any other node. */
static const IrExpr *definition_of(const FilterFinder *finder, const IrExpr *expr) {
  if (expr->op == IR_CONSTANT) return finder->program->constants[expr->index]->value.expr;
  if (expr->op == IR_MODEL_LET) return finder->owner.model->lets[expr->index]->value.expr;
  return expr->op == IR_LAZY ? expr->definition : NULL;
}

/* Keys and probes are evaluated where the loop might never have come to them, so they must be sure to end
   soon. A `let` for which that is not so joins `costly`, unless it is in another frame than the loop's. */
static bool is_cheap(FilterFinder *finder, const IrExpr *expr, bool is_in_frame, bool may_loop) {
  if (!expr) return true;
  if (!take_node(finder) || expr->op == IR_STUCK || (expr->op == IR_LOOP && !may_loop) ||
      (expr->op == IR_BUILTIN && expr->builtin >= BUILTIN_FIRST_QUESTION))
    return false;
  const IrExpr *definition = definition_of(finder, expr);
  if (definition) {
    size_t costly_count = finder->costly.count;
    unsigned kept_back = finder->nodes / 2;
    bool is_lazy = expr->op == IR_LAZY;
    finder->nodes -= kept_back;
    bool cheap = is_cheap(finder, definition, is_in_frame && is_lazy, may_loop);
    finder->nodes += kept_back;
    if (cheap) return true;
    if (is_lazy && (!is_in_frame || expr->index > finder->slot)) return false;
    finder->costly.count = costly_count;
    ARRAY_PUSH(&finder->costly, expr);
    return true;
  }
  if (expr->op == IR_CALL) {
    const IrFunction *function = expr->function;
    if (function->recursive || !is_cheap(finder, function->body.expr, false, may_loop)) return false;
    for (uint32_t i = 0; i < expr->operand_count; i++)
      if (!expr->operands[i] && !is_cheap(finder, function->defaults[i], false, may_loop)) return false;
  }
  for (uint32_t i = 0; i < part_count(expr); i++)
    if (!is_cheap(finder, part_of(expr, i), is_in_frame, may_loop)) return false;
  return true;
}

/* Notes what else a key reads. That might change often, so it may not spoil a filter that is useful already.
 */
static bool add_inputs(FilterFinder *finder, const IrExpr *expr) {
  if (!expr) return true;
  if (!take_node(finder)) return false;
  finder->reads_params |= expr->reads & IR_READS_PARAM;
  if (!(expr->reads & (IR_READS_FRAME | IR_READS_STATE))) return true;
  if (expr->op == IR_CALL && expr->function->reads & IR_READS_STATE) return false;
  bool is_local = expr->op == IR_LOCAL || expr->op == IR_LAZY;
  if (is_local && expr->index >= finder->slot)
    return expr->op == IR_LOCAL || add_inputs(finder, expr->definition);
  if (is_local || expr->op == IR_STATE || expr->op == IR_MODEL_LET) {
    ARRAY_EACH (input, &finder->inputs)
      if ((*input)->op == expr->op && (*input)->index == expr->index) return true;
    ARRAY_PUSH(&finder->inputs, expr);
    return !finder->is_selected && finder->inputs.count <= FILTER_MOST_INPUTS;
  }
  for (uint32_t i = 0; i < part_count(expr); i++)
    if (!add_inputs(finder, part_of(expr, i))) return false;
  return true;
}

static bool accept_key(FilterFinder *finder, const IrExpr *key) {
  return is_cheap(finder, key, true, false) && add_inputs(finder, key);
}

/* ---- Conditions ---- */

static bool selects(const IrCondition *condition) {
  switch (condition->kind) {
  case IR_CONDITION_BOTH: return condition->parts[0]->selects || condition->parts[1]->selects;
  case IR_CONDITION_EITHER: return condition->parts[0]->selects && condition->parts[1]->selects;
  case IR_CONDITION_EQUAL:
  case IR_CONDITION_KEY_HAS:
  case IR_CONDITION_PAIR_IN: return !condition->is_negated;
  /* A range, or a set in the state, tends to hold many of the keys. */
  case IR_CONDITION_PROBE_HAS:
    return !condition->is_negated && condition->probe->op != IR_RANGE && condition->probe->op != IR_STATE;
  default: return false;
  }
}

static IrCondition *keep(FilterFinder *finder, IrCondition condition) {
  condition.selects = selects(&condition);
  return arena_copy(finder->arena, &condition, 1, sizeof condition);
}

static IrCondition *both(FilterFinder *finder, const IrCondition *first, const IrCondition *second) {
  return keep(finder, (IrCondition){IR_CONDITION_BOTH, .parts = {first, second}});
}

static IrCondition *leaf(FilterFinder *finder, IrCondition condition) {
  if ((condition.key && !accept_key(finder, condition.key)) ||
      !is_cheap(finder, condition.probe, true, finder->is_first))
    return NULL;
  finder->is_first = false;
  condition.key_index = (uint32_t)finder->keyed.count;
  IrCondition *kept = keep(finder, condition);
  if (condition.key) ARRAY_PUSH(&finder->keyed, kept);
  return kept;
}

static IrCondition *comparison(FilterFinder *finder, const IrExpr *expr, bool is_negated) {
  unsigned left = dependence(finder, expr->operands[0]), right = dependence(finder, expr->operands[1]);
  if (left + right != ON_ELEMENT) return NULL;
  IrConditionKind kind = expr->op <= IR_NOT_EQUAL ? IR_CONDITION_EQUAL
                         : expr->op < IR_IN       ? IR_CONDITION_ORDER
                         : right                  ? IR_CONDITION_KEY_HAS
                                                  : IR_CONDITION_PROBE_HAS;
  is_negated ^= expr->op == IR_NOT_EQUAL || expr->op == IR_NOT_IN;
  return leaf(finder,
              (IrCondition){kind, is_negated, .key = expr->operands[right], .probe = expr->operands[left]});
}

static bool varies(const IrExpr *expr) {
  return expr->reads & (IR_READS_FRAME | IR_READS_STATE);
}

/* Whether it reads both the element and another variable. */
static bool is_mixed(FilterFinder *finder, const IrExpr *expr) {
  if (!dependence(finder, expr) || !finder->nodes) return false;
  if (expr->op == IR_LAZY) return is_mixed(finder, expr->definition);
  for (uint32_t i = 0; i < expr->operand_count; i++) {
    const IrExpr *part = expr->operands[i];
    if (part && varies(part) && (!dependence(finder, part) || is_mixed(finder, part))) return true;
  }
  return false;
}

/* `(at, to) in edges`, where one of the two is of the element. NULL for anything else. */
static const IrExpr *key_of_pair(FilterFinder *finder, const IrExpr *test) {
  const IrExpr *pair = test->op == IR_IN || test->op == IR_NOT_IN ? test->operands[0] : NULL;
  if (!pair || (pair->op != IR_TUPLE && pair->op != IR_LIST) || pair->operand_count != 2 ||
      varies(test->operands[1]))
    return NULL;
  for (size_t side = 0; side < 2; side++)
    if (varies(pair->operands[side]) && !dependence(finder, pair->operands[side]))
      return pair->operands[!side];
  return NULL;
}

static IrCondition *pair_in_table(FilterFinder *finder, const IrExpr *test, const IrExpr *key,
                                  bool is_negated) {
  const IrExpr *pair = test->operands[0], *table = test->operands[1];
  if (!accept_key(finder, table)) return NULL;
  return leaf(finder,
              (IrCondition){IR_CONDITION_PAIR_IN, is_negated != (test->op == IR_NOT_IN), .key = key,
                            .probe = pair->operands[pair->operands[0] == key], .pair = pair, .table = table});
}

/* Whether only +, - and * join the element with other variables, as in `time + r["hours"] <= 8`. */
static bool is_arithmetic(FilterFinder *finder, const IrExpr *expr, bool is_comparison) {
  if (!is_mixed(finder, expr)) return true;
  if (expr->op == IR_LAZY) return is_arithmetic(finder, expr->definition, false);
  return (is_comparison || (expr->op >= IR_ADD && expr->op <= IR_MULTIPLY)) &&
         is_arithmetic(finder, expr->operands[0], false) && is_arithmetic(finder, expr->operands[1], false);
}

/* Such a test selects nothing, but its terms show that it cannot fail, so a later one may select. */
static IrCondition *terms_of(FilterFinder *finder, const IrExpr *expr) {
  if (!is_mixed(finder, expr))
    return leaf(finder, dependence(finder, expr) ? (IrCondition){IR_CONDITION_NUMBER, .key = expr}
                                                 : (IrCondition){IR_CONDITION_NUMBER, .probe = expr});
  if (expr->op == IR_LAZY) return terms_of(finder, expr->definition);
  const IrCondition *first = terms_of(finder, expr->operands[0]);
  const IrCondition *second = first ? terms_of(finder, expr->operands[1]) : NULL;
  return second ? both(finder, first, second) : NULL;
}

/* A copy of a `def`'s body with the call's arguments in it; NULL if it binds names, which need its own frame.
 */
static IrExpr *substituted(FilterFinder *finder, const IrExpr *body, const IrExpr *call) {
  if (body->op == IR_LOCAL) return call->operands[body->index];
  if (body->clauses.count || !take_node(finder)) return NULL;
  IrExpr *copy = arena_copy(finder->arena, body, 1, sizeof *body);
  copy->operands = arena_copy(finder->arena, body->operands, body->operand_count, sizeof *body->operands);
  copy->reads &= (uint8_t)~IR_READS_FRAME;
  for (uint32_t i = 0; i < body->operand_count; i++) {
    if (!body->operands[i]) continue;
    if (!(copy->operands[i] = substituted(finder, body->operands[i], call))) return NULL;
    copy->reads |= copy->operands[i]->reads;
  }
  return copy;
}

static bool cannot_fail(const FilterFinder *finder, const IrExpr *expr) {
  if (expr->op == IR_STATE) return expr->index < finder->owner.model->state_count;
  return expr->op <= IR_POLICY || expr->op == IR_PARAM || expr->op == IR_LOCAL;
}

/* Sees through `when leaves(road, at)` and a `let` of the loop. A call evaluates even the arguments that its
 * body does not use. */
static const IrExpr *inlined(FilterFinder *finder, const IrExpr *expr) {
  if (expr->op == IR_LAZY && expr->index > finder->slot && take_node(finder))
    return inlined(finder, expr->definition);
  if (expr->op != IR_CALL || expr->function->recursive) return expr;
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (!expr->operands[i] || !cannot_fail(finder, expr->operands[i])) return expr;
  const IrExpr *body = substituted(finder, expr->function->body.expr, expr);
  return body ? body : expr;
}

static bool is_connective(const IrExpr *expr) {
  return expr->op == IR_AND || expr->op == IR_OR;
}

static IrCondition *condition_of(FilterFinder *finder, const IrExpr *expr, bool is_negated) {
  if (!take_node(finder)) return NULL;
  expr = inlined(finder, expr);
  if (expr->op == IR_NOT) return condition_of(finder, expr->operands[0], !is_negated);
  if (is_connective(expr)) {
    const IrCondition *first = condition_of(finder, expr->operands[0], is_negated);
    const IrCondition *second = first ? condition_of(finder, expr->operands[1], is_negated) : NULL;
    IrConditionKind kind = (expr->op == IR_AND) != is_negated ? IR_CONDITION_BOTH : IR_CONDITION_EITHER;
    return second ? keep(finder, (IrCondition){kind, .parts = {first, second}}) : NULL;
  }
  unsigned depends = dependence(finder, expr);
  if (depends & ON_UNKNOWN) return NULL;
  if (!depends) return leaf(finder, (IrCondition){IR_CONDITION_PROBE, is_negated, .probe = expr});
  const IrExpr *key = key_of_pair(finder, expr);
  if (key) return pair_in_table(finder, expr, key, is_negated);
  if (expr->op >= IR_LESS && expr->op <= IR_GREATER_EQUAL &&
      (is_mixed(finder, expr->operands[0]) || is_mixed(finder, expr->operands[1])) &&
      is_arithmetic(finder, expr, true))
    return terms_of(finder, expr);
  bool compares = expr->op >= IR_EQUAL && expr->op <= IR_NOT_IN;
  for (size_t side = 0; compares && side < 2; side++) {
    const IrExpr *other = expr->operands[side];
    if (varies(other) && !dependence(finder, other)) return comparison(finder, expr, is_negated);
  }
  return leaf(finder, (IrCondition){IR_CONDITION_KEY, is_negated, .key = expr});
}

/* ---- Filters ---- */

/* A filter as it grows, and as it was after the last useful condition. */
typedef struct FilterDraft {
  const IrCondition *condition;
  IrFilter useful;
} FilterDraft;

static bool add_condition(FilterFinder *finder, FilterDraft *draft, IrCondition *next) {
  if (!next) return false;
  next->is_guard = next->kind == IR_CONDITION_KEY;
  draft->condition = draft->condition ? both(finder, draft->condition, next) : next;
  if (!next->selects) return true;
  finder->is_selected = true;
  draft->useful = (IrFilter){.condition = draft->condition,
                             .keyed_count = (uint32_t)finder->keyed.count,
                             .binding_count = (uint32_t)finder->bindings.count,
                             .input_count = (uint32_t)finder->inputs.count,
                             .costly_count = (uint32_t)finder->costly.count,
                             .reads_params = finder->reads_params};
  return true;
}

/* Takes the sides of an `and` one by one, so that those before an unfit one still serve. */
static bool add_test(FilterFinder *finder, FilterDraft *draft, const IrExpr *test, bool is_negated) {
  finder->nodes = MOST_NODES;
  if (finder->tests++ >= MOST_CLAUSES) return false;
  test = inlined(finder, test);
  if (test->op == IR_NOT) return add_test(finder, draft, test->operands[0], !is_negated);
  if (is_connective(test) && (test->op == IR_AND) != is_negated)
    return add_test(finder, draft, test->operands[0], is_negated) &&
           add_test(finder, draft, test->operands[1], is_negated);
  return add_condition(finder, draft, condition_of(finder, test, is_negated));
}

static bool add_clause(FilterFinder *finder, FilterDraft *draft, const IrClause *clause) {
  if (clause->kind == IR_CLAUSE_IF) return add_test(finder, draft, clause->expr, false);
  finder->nodes = MOST_NODES;
  unsigned depends = clause->kind == IR_CLAUSE_LET ? 0 : dependence(finder, clause->expr);
  if (depends & ON_UNKNOWN) return false;
  if (clause->kind == IR_CLAUSE_FOR) {
    ARRAY_PUSH(&finder->inner_loops, clause);
    IrCondition loop = {IR_CONDITION_LOOP, .key = depends ? clause->expr : NULL,
                        .probe = depends ? NULL : clause->expr};
    return add_condition(finder, draft, leaf(finder, loop));
  }
  if (clause->kind == IR_CLAUSE_BIND && !(depends && accept_key(finder, clause->expr))) return false;
  ARRAY_PUSH(&finder->bindings, clause);
  return true;
}

#define KEEP_FIRST(finder, array, count)                                                                     \
  arena_copy((finder)->arena, (array).items, count, sizeof *(array).items)

/* `reduction` is the IR_LOOP whose clauses end with `after`, or NULL. */
static void find_filter(FilterFinder *finder, IrClause *loop, ClauseList after, const IrExpr *reduction) {
  finder->slot = loop->slot;
  finder->bindings.count = finder->inner_loops.count = finder->keyed.count = 0;
  finder->inputs.count = finder->costly.count = 0;
  finder->reads_params = finder->is_selected = false;
  finder->is_first = true;
  finder->tests = 0;
  FilterDraft draft = {0};
  size_t taken = 0;
  while (taken < after.count && add_clause(finder, &draft, after.items[taken])) taken++;
  IrReducer reducer = reduction ? reduction->reducer : IR_REDUCE_LIST;
  bool is_quantifier = reducer == IR_REDUCE_ALL || reducer == IR_REDUCE_ANY;
  if (taken == after.count && taken < MOST_CLAUSES && (is_quantifier || reducer == IR_REDUCE_COUNT))
    add_test(finder, &draft, reduction->operands[0], reducer == IR_REDUCE_ALL);
  IrFilter filter = draft.useful;
  if (!filter.condition) return;
  filter.index = finder->program->filter_count++;
  filter.slot = loop->slot;
  filter.stops_early = is_quantifier || reducer == IR_REDUCE_FIRST;
  filter.keyed = KEEP_FIRST(finder, finder->keyed, filter.keyed_count);
  filter.bindings = KEEP_FIRST(finder, finder->bindings, filter.binding_count);
  filter.inputs = KEEP_FIRST(finder, finder->inputs, filter.input_count);
  filter.costly = KEEP_FIRST(finder, finder->costly, filter.costly_count);
  loop->filter = arena_copy(finder->arena, &filter, 1, sizeof filter);
}

static void find_in_clauses(FilterFinder *finder, IrClauses clauses, const IrExpr *reduction) {
  for (uint32_t i = 0; i < clauses.count; i++) {
    if (clauses.items[i].kind != IR_CLAUSE_FOR) continue;
    const IrClause *items[MOST_CLAUSES];
    ClauseList after = {.items = items};
    for (uint32_t at = i + 1; at < clauses.count && after.count < MOST_CLAUSES; at++)
      items[after.count++] = &clauses.items[at];
    find_filter(finder, &clauses.items[i], after, reduction);
  }
}

static void find_in_expression(void *context, IrExpr *expr) {
  if (expr->op == IR_LOOP) find_in_clauses(context, expr->clauses, expr);
}

static void find_in_steps(FilterFinder *finder, IrStep *steps, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    find_in_clauses(finder, steps[i].clauses, NULL);
    if (steps[i].kind != IR_STEP_CLAUSE || steps[i].clause.kind != IR_CLAUSE_FOR) continue;
    const IrClause *items[MOST_CLAUSES];
    ClauseList after = {.items = items};
    for (uint32_t at = i + 1; at < count && steps[at].kind == IR_STEP_CLAUSE && after.count < MOST_CLAUSES;
         at++)
      items[after.count++] = &steps[at].clause;
    find_filter(finder, &steps[i].clause, after, NULL);
  }
}

void find_filters(IrProgram *program, Arena *arena) {
  FilterFinder finder = {program, .arena = arena};
  walk_program(program, &finder.owner, find_in_expression, &finder);
  for (uint32_t i = 0; i < program->model_count; i++) {
    const IrModel *model = program->models[i];
    finder.owner = (CodeOwner){.model = model};
    for (uint32_t at = 0; at < model->decision_count; at++)
      find_in_steps(&finder, model->decisions[at].steps, model->decisions[at].step_count);
  }
  ARRAY_FREE(&finder.bindings);
  ARRAY_FREE(&finder.inner_loops);
  ARRAY_FREE(&finder.keyed);
  ARRAY_FREE(&finder.inputs);
  ARRAY_FREE(&finder.costly);
}
