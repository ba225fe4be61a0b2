#include "runtime/engine/model/foresee.h"

enum { MOST_WORK = 20000, DEEPEST = 200 };

static Extent never_negative(void) {
  return extent_of_numbers(NUMBER_ZERO, NUMBER_INFINITY);
}

static Extent any_number(void) {
  return extent_of_numbers(NUMBER_MINUS_INFINITY, NUMBER_INFINITY);
}

Setting setting_new(Foresight *foresight, uint32_t slot_count) {
  Setting setting = {
      .foresight = foresight, .slots = memory_new(slot_count, sizeof(Extent)), .slot_count = slot_count};
  for (uint32_t slot = 0; slot < slot_count; slot++) setting.slots[slot] = extent_of_anything();
  return setting;
}

void setting_free(Setting *setting) {
  free(setting->slots);
  ARRAY_FREE(&setting->facts);
}

/* ---- Facts ---- */

static const IrCode *code_of_let(const Setting *setting, const IrExpr *let) {
  return &setting->foresight->model->lets[let->index]->value;
}

/* What a `let` stands for. */
static const IrExpr *resolve(const Setting *setting, const IrExpr *expr) {
  for (size_t depth = 0; depth < DEEPEST && (expr->op == IR_LAZY || expr->op == IR_MODEL_LET); depth++)
    expr = expr->op == IR_LAZY ? expr->definition : code_of_let(setting, expr)->expr;
  return expr;
}

/* Facts about the state alone hold in the frame of a model's `let` too. */
static void share_facts(const Setting *from, size_t first, Setting *to) {
  for (size_t i = first; i < from->facts.count; i++) {
    Fact fact = from->facts.items[i];
    if (!((fact.greater->reads | fact.lesser->reads) & IR_READS_FRAME)) ARRAY_PUSH(&to->facts, fact);
  }
}

static Setting setting_of_let(const Setting *outer, const IrExpr *let) {
  Setting setting = setting_new(outer->foresight, code_of_let(outer, let)->slot_count);
  share_facts(outer, 0, &setting);
  return setting;
}

static Extent of_let(const Setting *outer, const IrExpr *let, Extent (*look)(Setting *, const IrExpr *)) {
  Setting setting = setting_of_let(outer, let);
  Extent extent = look(&setting, code_of_let(outer, let)->expr);
  setting_free(&setting);
  return extent;
}

/* Whether two expressions of one frame surely have the same value. */
static bool same(const Setting *setting, const IrExpr *a, const IrExpr *b) {
  a = resolve(setting, a);
  b = resolve(setting, b);
  if (a == b) return true;
  if (++setting->foresight->work > MOST_WORK) return false;
  if (a->op != b->op || a->index != b->index || a->operand_count != b->operand_count) return false;
  if (a->op == IR_INTEGER || a->op == IR_BOOL) return a->integer == b->integer;
  bool is_variable = a->op == IR_LITERAL || (a->op >= IR_CONSTANT && a->op <= IR_LOCAL);
  if (!is_variable && (a->op < IR_NEGATE || a->op > IR_POWER) && a->op != IR_INDEX) return false;
  for (uint32_t i = 0; i < a->operand_count; i++)
    if (!same(setting, a->operands[i], b->operands[i])) return false;
  return true;
}

static void add_fact(Setting *setting, const IrExpr *greater, const IrExpr *lesser) {
  Fact fact = {resolve(setting, greater), resolve(setting, lesser), foresee(setting, greater),
               foresee(setting, lesser)};
  /* Lists and sets are ordered in other ways. */
  if (fact.of_greater.is_number || fact.of_lesser.is_number) ARRAY_PUSH(&setting->facts, fact);
}

static void assume(Setting *setting, const IrExpr *condition, bool holds);

static void assume_let(Setting *outer, const IrExpr *let, bool holds) {
  Setting setting = setting_of_let(outer, let);
  size_t shared = setting.facts.count;
  assume(&setting, code_of_let(outer, let)->expr, holds);
  share_facts(&setting, shared, outer);
  setting_free(&setting);
}

static void assume(Setting *setting, const IrExpr *condition, bool holds) {
  if (++setting->foresight->work > MOST_WORK) return;
  IrExpr *const *operands = condition->operands;
  switch (condition->op) {
  case IR_LAZY: assume(setting, condition->definition, holds); break;
  case IR_MODEL_LET: assume_let(setting, condition, holds); break;
  case IR_NOT: assume(setting, operands[0], !holds); break;
  case IR_AND:
  case IR_OR:
    for (uint32_t i = 0; holds == (condition->op == IR_AND) && i < condition->operand_count; i++)
      assume(setting, operands[i], holds);
    break;
  case IR_BLOCK:
    for (uint32_t i = 0; i < condition->clauses.count; i++)
      foresee_clause(setting, &condition->clauses.items[i]);
    assume(setting, operands[0], holds);
    break;
  case IR_LESS:
  case IR_LESS_EQUAL: add_fact(setting, operands[holds], operands[!holds]); break;
  case IR_GREATER:
  case IR_GREATER_EQUAL: add_fact(setting, operands[!holds], operands[holds]); break;
  default: break;
  }
}

static Extent narrow(const Setting *setting, const IrExpr *expr, Extent extent) {
  for (size_t i = 0; i < setting->facts.count; i++) {
    const Fact *fact = &setting->facts.items[i];
    if (same(setting, fact->greater, expr)) {
      extent.is_number = true;
      if (number_less(extent.least, fact->of_lesser.least)) extent.least = fact->of_lesser.least;
    }
    if (same(setting, fact->lesser, expr)) {
      extent.is_number = true;
      if (number_less(fact->of_greater.most, extent.most)) extent.most = fact->of_greater.most;
    }
    if (expr->op == IR_SUBTRACT && !extent_never_negative(extent) &&
        same(setting, fact->greater, expr->operands[0]) && same(setting, fact->lesser, expr->operands[1]))
      extent.least = NUMBER_ZERO;
  }
  return extent;
}

void foresee_clause(Setting *setting, const IrClause *clause) {
  if (clause->kind == IR_CLAUSE_IF) assume(setting, clause->expr, true);
  if (clause->kind != IR_CLAUSE_FOR && clause->kind != IR_CLAUSE_BIND) return;
  Extent extent = foresee(setting, clause->expr);
  if (clause->kind == IR_CLAUSE_FOR) {
    extent = extent_of_element(&setting->foresight->keep, extent);
    extent.is_number |= clause->expr->op == IR_RANGE;
  }
  setting->slots[clause->slot] = extent;
}

Extent foresee_within(Setting *setting, const IrClauses *clauses, const IrExpr *expr) {
  size_t fact_count = setting->facts.count;
  for (uint32_t i = 0; i < clauses->count; i++) foresee_clause(setting, &clauses->items[i]);
  Extent extent = foresee(setting, expr);
  setting->facts.count = fact_count;
  return extent;
}

/* ---- Expressions ---- */

static bool is_constant(const Foresight *foresight, const IrExpr *expr) {
  return foresight->is_other_instance ? expr->op <= IR_CONSTANT : !(expr->reads & ~IR_READS_PARAM);
}

/* An error here may lie where play never comes, so it is left for the solver to meet. */
static Extent of_constant(Setting *setting, const IrExpr *expr) {
  Foresight *foresight = setting->foresight;
  Value value = instance_evaluate(foresight->machine, foresight->instance, expr, setting->slot_count);
  if (!value_is_none(value)) return extent_of_value(&foresight->keep, value);
  machine_drop_error(foresight->machine);
  return extent_of_anything();
}

static Extent of_branch(Setting *setting, const IrExpr *expr, bool holds) {
  size_t fact_count = setting->facts.count;
  assume(setting, expr->operands[0], holds);
  Extent extent = foresee(setting, expr->operands[holds ? 1 : 2]);
  setting->facts.count = fact_count;
  return extent;
}

static Extent of_choice(Setting *setting, const IrExpr *expr) {
  if (is_constant(setting->foresight, expr->operands[0])) {
    Value decided = foresee(setting, expr->operands[0]).candidates;
    if (value_is_none(decided)) return extent_of_anything();
    return foresee(setting, expr->operands[value_is_true(value_compound(decided)->items[0]) ? 1 : 2]);
  }
  Extent first = of_branch(setting, expr, true);
  return extent_either(first, of_branch(setting, expr, false));
}

/* A recursive call is taken to be never negative. That is sound by induction, if the body then turns out to
   be so for any arguments. */
static Extent of_call(Setting *setting, const IrExpr *expr) {
  const IrFunction *function = expr->function;
  for (const Setting *open = setting; open; open = open->caller)
    if (open->function == function) return extent_loosened(never_negative());
  Setting callee = setting_new(setting->foresight, function->body.slot_count);
  callee.function = function;
  callee.caller = setting;
  for (uint32_t i = 0; !function->recursive && i < function->parameter_count; i++)
    callee.slots[i] =
        expr->operands[i] ? foresee(setting, expr->operands[i]) : foresee(&callee, function->defaults[i]);
  Extent extent = foresee(&callee, function->body.expr);
  setting_free(&callee);
  if (!function->recursive) return extent;
  return extent_never_negative(extent) ? extent_loosened(never_negative()) : extent_of_anything();
}

static Extent of_operands(Setting *setting, const IrExpr *expr, uint32_t count) {
  Extent extent = {.least = NUMBER_ZERO, .most = NUMBER_ZERO};
  for (uint32_t i = 0; i < count; i++) {
    if (!expr->operands[i]) continue;
    Extent operand = foresee(setting, expr->operands[i]);
    extent = i ? extent_either(extent, operand) : operand;
  }
  return extent_loosened(extent);
}

static Extent keeping_sign(bool is_never_negative, bool is_number) {
  Extent extent = is_never_negative ? never_negative() : any_number();
  extent.is_number = is_number;
  return extent;
}

static Extent of_builtin(Setting *setting, const IrExpr *expr) {
  switch (expr->builtin) {
  case BUILTIN_ABS:
  case BUILTIN_GCD:
  case BUILTIN_FACTORIAL:
  case BUILTIN_SQRT:
  case BUILTIN_EXP:
  case BUILTIN_PI:
  case BUILTIN_LEN:
  case BUILTIN_INDEX:
  case BUILTIN_ERROR: return never_negative();
  case BUILTIN_SIGN:
  case BUILTIN_FLOOR:
  case BUILTIN_CEIL:
  case BUILTIN_ROUND:
  case BUILTIN_BINOMIAL: return keeping_sign(extent_never_negative(of_operands(setting, expr, 1)), true);
  case BUILTIN_LAST:
  case BUILTIN_SORT:
  case BUILTIN_REVERSE:
  case BUILTIN_LIST:
  case BUILTIN_SET:
  case BUILTIN_KEYS:
  case BUILTIN_VALUES:
  case BUILTIN_TRANSPOSE:
  case BUILTIN_PERMUTATIONS:
  case BUILTIN_SUBSETS:
  case BUILTIN_FILL: return of_operands(setting, expr, 1);
  case BUILTIN_ZIP:
  case BUILTIN_INTERSECTION:
  case BUILTIN_REPLACE: return of_operands(setting, expr, expr->operand_count);
  default: return extent_of_anything();
  }
}

static Extent of_reduction(IrReducer reducer, Extent term, bool may_be_empty) {
  term.candidates = VALUE_NONE;
  switch (reducer) {
  case IR_REDUCE_LIST:
  case IR_REDUCE_SET: return extent_loosened(term);
  case IR_REDUCE_SUM: return extent_repeated(term);
  case IR_REDUCE_PRODUCT:
  case IR_REDUCE_XOR: return keeping_sign(extent_never_negative(term), term.is_number);
  case IR_REDUCE_MIN:
    return may_be_empty ? extent_either(term, extent_of_numbers(NUMBER_INFINITY, NUMBER_INFINITY)) : term;
  case IR_REDUCE_MAX:
    return may_be_empty ? extent_either(term, extent_of_numbers(NUMBER_MINUS_INFINITY, NUMBER_MINUS_INFINITY))
                        : term;
  case IR_REDUCE_FIRST: return term;
  case IR_REDUCE_MEX:
  case IR_REDUCE_COUNT: return never_negative();
  default: return extent_of_anything();
  }
}

static Extent of_several(Setting *setting, const IrExpr *expr) {
  Extent all = foresee(setting, expr->operands[0]);
  for (uint32_t i = 1; i < expr->operand_count; i++) {
    Extent next = foresee(setting, expr->operands[i]), either = extent_either(all, next);
    if (all.is_number || next.is_number) {
      if (expr->reducer == IR_REDUCE_MAX)
        either.least = number_less(all.least, next.least) ? next.least : all.least;
      if (expr->reducer == IR_REDUCE_MIN)
        either.most = number_less(all.most, next.most) ? all.most : next.most;
      either.is_number = true;
    }
    all = either;
  }
  return of_reduction(expr->reducer, all, false);
}

/* Without a step, a range that would run backwards is empty. */
static Extent of_range(Setting *setting, const IrExpr *expr) {
  if (expr->operand_count > 2) return of_operands(setting, expr, 2);
  Number least = foresee(setting, expr->operands[0]).least, most = foresee(setting, expr->operands[1]).most;
  return (Extent){.least = least, .most = number_less(most, least) ? least : most};
}

static Extent of_index(Setting *setting, const IrExpr *expr) {
  Extent extent = foresee(setting, expr->operands[0]);
  for (uint32_t i = 1; i < expr->operand_count; i++)
    extent = extent_of_item(&setting->foresight->keep, extent, foresee(setting, expr->operands[i]));
  return extent;
}

static Extent of_arithmetic(Setting *setting, const IrExpr *expr) {
  Values *keep = &setting->foresight->keep;
  Extent a = foresee(setting, expr->operands[0]), b = foresee(setting, expr->operands[1]);
  bool is_even = number_equal(b.least, b.most) && number_is_small(b.least) && number_small(b.least) % 2 == 0;
  switch (expr->op) {
  case IR_ADD: return extent_add(keep, a, b);
  case IR_SUBTRACT: return extent_subtract(keep, a, b);
  case IR_MULTIPLY:
    return same(setting, expr->operands[0], expr->operands[1]) ? never_negative()
                                                               : extent_multiply(keep, a, b);
  case IR_MODULO: return keeping_sign(extent_never_negative(b), a.is_number);
  case IR_POWER: return keeping_sign(is_even || extent_never_negative(a), true);
  default: return keeping_sign(extent_never_negative(a) && extent_never_negative(b), a.is_number);
  }
}

static Extent of_operation(Setting *setting, const IrExpr *expr) {
  Foresight *foresight = setting->foresight;
  Values *keep = &foresight->keep;
  if (expr->op >= IR_ADD && expr->op <= IR_POWER) return of_arithmetic(setting, expr);
  switch (expr->op) {
  case IR_STATE:
    return foresight->is_other_instance ? extent_of_anything()
                                        : extent_of_domain(keep, foresight->instance->domains[expr->index]);
  case IR_MODEL_LET: return of_let(setting, expr, foresee);
  case IR_LOCAL: return setting->slots[expr->index];
  case IR_LAZY: return foresee(setting, expr->definition);
  case IR_NEGATE: return extent_negate(keep, foresee(setting, expr->operands[0]));
  case IR_IF: return of_choice(setting, expr);
  case IR_RANGE: return of_range(setting, expr);
  case IR_LIST:
  case IR_TUPLE:
  case IR_SET:
  case IR_MAP: return of_operands(setting, expr, expr->operand_count);
  case IR_INDEX: return of_index(setting, expr);
  case IR_UNPACK: {
    Number index = number_of_small((int64_t)expr->index + 1);
    return extent_of_item(keep, foresee(setting, expr->operands[0]), extent_of_numbers(index, index));
  }
  case IR_CALL: return of_call(setting, expr);
  case IR_BUILTIN: return of_builtin(setting, expr);
  case IR_BLOCK: return foresee_within(setting, &expr->clauses, expr->operands[0]);
  case IR_LOOP:
    return of_reduction(expr->reducer, foresee_within(setting, &expr->clauses, expr->operands[0]), true);
  case IR_REDUCE: return of_several(setting, expr);
  default: return extent_of_anything();
  }
}

Extent foresee(Setting *setting, const IrExpr *expr) {
  Foresight *foresight = setting->foresight;
  if (++foresight->work > MOST_WORK || foresight->depth == DEEPEST) return extent_of_anything();
  foresight->depth++;
  Extent extent = is_constant(foresight, expr) ? of_constant(setting, expr)
                                               : narrow(setting, expr, of_operation(setting, expr));
  foresight->depth--;
  return extent;
}

Extent foresee_amount(Setting *setting, const IrExpr *expr) {
  Foresight *foresight = setting->foresight;
  Extent extent = foresee(setting, expr);
  if (extent_never_negative(extent) || foresight->work > MOST_WORK) return extent;
  if (expr->op == IR_LAZY) return foresee_amount(setting, expr->definition);
  if (expr->op == IR_MODEL_LET) return of_let(setting, expr, foresee_amount);
  if (expr->op == IR_LOOP && expr->reducer == IR_REDUCE_MAX)
    extent.least = foresee_within(setting, &expr->clauses, expr->operands[0]).least;
  if (expr->op != IR_ADD) return extent;
  Extent first = foresee_amount(setting, expr->operands[0]);
  return extent_add(&foresight->keep, first, foresee_amount(setting, expr->operands[1]));
}
