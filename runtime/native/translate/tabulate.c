#include "runtime/native/translate/tabulate.h"

#include <float.h>
#include <math.h>

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/term.h"

enum { MOST_INPUTS = 16, MOST_NODES_READ = 2000 };
enum { WORK_FOR_A_TABLE = 1 << 19, WORK_IN_LAST_RESORT = 1 << 23, WORK_FOR_AN_ENTRY = 64 };

double term_cardinality(const Term *term) {
  double cardinality = 1;
  switch (term->kind) {
  case TERM_CONSTANT: return 1;
  case TERM_CHOICE: return (double)term->count;
  case TERM_INTEGER:
    return term->least < NUMBER_SMALL_MIN || term->most > NUMBER_SMALL_MAX
               ? INFINITY
               : (double)(term->most - term->least) + 1;
  case TERM_SET: return pow(2, (double)collection_count(term->value));
  case TERM_RATIO: return term->denominator ? term_cardinality(term->numerator) : INFINITY;
  case TERM_STORED: return shape_cardinality(term->shape);
  default:
    for (size_t i = 0; i < term->count; i++) cardinality *= term_cardinality(term->items[i]);
    return term->container == VALUE_MAP ? INFINITY : cardinality;
  }
}

static const Term *list_subsets(Translator *t, const Term *set) {
  const Compound *universe = value_compound(set->value);
  size_t count = (size_t)1 << universe->count;
  Value *subsets = translator_new(t, count, sizeof *subsets);
  for (size_t bits = 0; bits < count; bits++) {
    Values elements = {0};
    for (size_t i = 0; i < universe->count; i++)
      if (bits >> i & 1) ARRAY_PUSH(&elements, value_retain(universe->items[i]));
    subsets[bits] = translator_keep(t, set_take(&elements));
  }
  return term_choice(t, set->count ? set->cells[0] : "0", 0, subsets, count);
}

static const Term *list_sequence(Translator *t, const Term *sequence) {
  size_t length;
  term_fixed_length(sequence, &length);
  const Term **elements = translator_new(t, length, sizeof *elements);
  for (size_t i = 0; i < length; i++)
    if (!(elements[i] = term_element(t, sequence, i))) return NULL;
  IrExpr literal = {.op = term_value_kind(sequence) == VALUE_TUPLE ? IR_TUPLE : IR_LIST,
                    .operand_count = (uint32_t)length,
                    .span = t->model->span};
  const Term *listed = tabulate_operation(t, &literal, elements, MOST_LOOKED_UP);
  return term_value_kind(sequence) == VALUE_TEXT && listed != &TERM_UNHANDLED ? texts_join(t, listed)
                                                                              : listed;
}

const Term *term_listed(Translator *t, const Term *term) {
  if (!term || term_is_listed(term)) return term;
  bool is_plain = term_value_kind(term) == VALUE_NUMBER || term_value_kind(term) == VALUE_TUPLE;
  if (term_cardinality(term) > (is_plain ? MOST_LOOKED_UP : MOST_TABULATED)) return emit_untranslated(t);
  if (term->kind == TERM_SET) return list_subsets(t, term);
  if (term->kind == TERM_INTEGER) {
    size_t count = (size_t)term_cardinality(term);
    Value *values = translator_new(t, count, sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = value_of_int(term->least + (int64_t)i);
    return term_choice(t, term->code, term->least, values, count);
  }
  IrExpr range = {.op = IR_RANGE, .operand_count = 3, .span = t->model->span},
         quotient = {.op = IR_DIVIDE, .operand_count = 2, .span = t->model->span};
  const Term *listed =
      term->kind == TERM_RATIO
          ? tabulate_operation(t, &quotient,
                               (const Term *[]){term->numerator, term_of_int(t, term->denominator)},
                               MOST_LOOKED_UP)
      : term->kind != TERM_RANGE
          ? list_sequence(t, term)
          : tabulate_operation(t, &range,
                               (const Term *[]){term->items[0], term->items[1], term_of_int(t, term->least)},
                               MOST_TABULATED);
  return listed == &TERM_UNHANDLED ? emit_untranslated(t) : listed;
}

/* ---- Running the evaluator on cases that may never occur ---- */

/* A variable that the expression reads: a slot, a state or a model's `let`. */
typedef struct Input {
  IrOp kind; /* IR_LOCAL, IR_STATE or IR_MODEL_LET */
  uint32_t index;
  const Term *term;
  size_t stride; /* of its selector, in the table */
} Input;

typedef struct Inputs {
  Input items[MOST_INPUTS];
  size_t count;
  const IrExpr *expr;
  uint32_t slot_count;
} Inputs;

static Value evaluate_case(Translator *t, const Inputs *inputs, size_t entry) {
  SCOPE_OPEN(scope, t->model, t->space->instance, NULL);
  FRAME_OPEN(frame, t->machine, &scope, inputs->slot_count);
  for (const Input *input = inputs->items; input < inputs->items + inputs->count; input++) {
    size_t count;
    const Value *values = term_values(input->term, &count);
    Value value = values[entry / input->stride % count];
    if (input->kind == IR_STATE)
      scope.state[input->index] = value;
    else
      (input->kind == IR_LOCAL ? frame.slots : scope.lets)[input->index] = value_retain(value);
  }
  Value value = budget_spend(t->machine->budget, 16) ? evaluate(&frame, inputs->expr) : VALUE_NONE;
  frame_close(&frame, inputs->slot_count);
  scope_close(t->machine, &scope);
  machine_drop_error(t->machine);
  return translator_keep(t, value);
}

/* On a budget of its own. False if that runs out. */
static bool evaluate_cases(Translator *t, const Inputs *inputs, Value *values, size_t count, uint64_t work) {
  Machine *machine = t->machine;
  Budget *real_budget = machine->budget;
  /* Work is counted, so that a busy machine gets the same kernel. */
  Budget budget = budget_start(real_budget->host, fmax(t->deadline - budget_now(real_budget), DBL_MIN),
                               real_budget->memory_limit);
  budget.work_limit = work + (uint64_t)count * WORK_FOR_AN_ENTRY;
  budget.cancelled = real_budget->cancelled;
  bool was_speculative = machine->limits.speculative;
  machine->budget = &budget;
  machine->limits.speculative = true;
  for (size_t entry = 0; entry < count && !budget.overrun; entry++)
    values[entry] = evaluate_case(t, inputs, entry);
  machine->budget = real_budget;
  machine->limits.speculative = was_speculative;
  t->abandoned |= budget_now(real_budget) > t->deadline;
  return !budget.overrun;
}

bool term_same_selector(const Term *a, const Term *b) {
  return a->kind == b->kind && term_is_listed(a) &&
         (a->kind == TERM_CONSTANT ||
          (a->least == b->least && a->count == b->count && !strcmp(a->code, b->code)));
}

/* The first input that has this one's selector. */
static Input *leader_of(Inputs *inputs, Input *input) {
  Input *leader = inputs->items;
  while (leader < input && !term_same_selector(leader->term, input->term)) leader++;
  return leader;
}

static double table_size(Inputs *inputs) {
  double size = 1;
  for (Input *input = inputs->items; input < inputs->items + inputs->count; input++)
    if (leader_of(inputs, input) == input) size *= term_cardinality(input->term);
  return size;
}

/* One selector for all inputs together; a lone one is kept, so that later tables can share it. The last
   input, which is usually that of the innermost loop, varies fastest. */
static Term join_selectors(Translator *t, Inputs *inputs) {
  Term joined = TERM_ONE_CASE;
  for (size_t i = inputs->count; i--;) {
    Input *input = &inputs->items[i];
    const Term *term = input->term;
    input->stride = joined.count;
    if (leader_of(inputs, input) != input || term->kind == TERM_CONSTANT) continue;
    if (joined.count == 1) {
      joined = *term;
      continue;
    }
    joined.code = emit_value(t, "%s - %s + (%s - %s) * %zu", joined.code, code_of_int(t, joined.least),
                             term->code, code_of_int(t, term->least), joined.count);
    joined.least = 0;
    joined.count *= term->count;
  }
  for (Input *input = inputs->items; input < inputs->items + inputs->count; input++)
    input->stride = leader_of(inputs, input)->stride;
  return joined;
}

/* The errors at either end are left out of the table. */
const Term *term_of_cases(Translator *t, Term selector, Value *values) {
  size_t first = 0, end = selector.count;
  while (first < end && value_is_none(values[first])) first++;
  while (first < end && value_is_none(values[end - 1])) end--;
  if (first == end) return emit_decline(t);
  int64_t *failed = translator_new(t, selector.count, sizeof *failed), failures = 0,
          least = selector.least + (int64_t)first;
  for (size_t i = first; i < end; i++)
    if ((failed[i] = value_is_none(values[i]))) {
      values[i] = values[first];
      failures++;
    }
  if (end - first < selector.count)
    emit_decline_if(t, "(u64)(%s - %s) >= %zu", selector.code, code_of_int(t, least), end - first);
  if (failures)
    emit_decline_if(t, "%s", code_of_lookup(t, selector.code, least, failed + first, end - first));
  return term_choice(t, selector.code, least, values + first, end - first);
}

static double count_cases(Inputs *inputs) {
  for (size_t i = 0; i < inputs->count; i++)
    if (inputs->items[i].term->kind != TERM_INTEGER && !term_is_listed(inputs->items[i].term) &&
        term_cardinality(inputs->items[i].term) > MOST_TABULATED)
      return INFINITY;
  return table_size(inputs);
}

static bool list_inputs(Translator *t, Inputs *inputs) {
  for (size_t i = 0; i < inputs->count; i++)
    if (!(inputs->items[i].term = term_listed(t, inputs->items[i].term))) return false;
  return true;
}

static const Term *tabulate(Translator *t, Inputs *inputs, size_t most) {
  if (count_cases(inputs) > (double)most) return &TERM_UNHANDLED;
  if (!list_inputs(t, inputs)) return NULL;
  Term selector = join_selectors(t, inputs);
  Value *values = translator_new(t, selector.count, sizeof *values);
  uint64_t work = most == MOST_IN_LAST_RESORT ? WORK_IN_LAST_RESORT : WORK_FOR_A_TABLE;
  return evaluate_cases(t, inputs, values, selector.count, work) ? term_of_cases(t, selector, values)
                                                                 : &TERM_UNHANDLED;
}

const Term *tabulate_operation(Translator *t, const IrExpr *expr, const Term *const *operands, size_t most) {
  if (expr->operand_count > MOST_INPUTS) return &TERM_UNHANDLED;
  IrExpr operation = *expr, reads[MOST_INPUTS], *pointers[MOST_INPUTS];
  Inputs inputs = {.expr = &operation, .slot_count = expr->operand_count};
  operation.operands = pointers;
  for (uint32_t i = 0; i < expr->operand_count; i++) {
    reads[i] = (IrExpr){.op = IR_LOCAL, .index = i, .span = expr->span};
    pointers[i] = operands[i] ? &reads[i] : NULL;
    if (operands[i])
      inputs.items[inputs.count++] = (Input){.kind = IR_LOCAL, .index = i, .term = operands[i]};
  }
  return tabulate(t, &inputs, most);
}

/* ---- Finding what an expression reads ---- */

typedef struct InputFinder {
  Translator *t;
  Inputs inputs;
  bool *bound_inside; /* for each slot */
  size_t nodes;
  /* Whether `let`s that are known are inputs, in place of what they read. */
  bool stops_at_model_lets, stops_at_local_lets;
} InputFinder;

static bool add_input(InputFinder *finder, IrOp kind, uint32_t index, const Term *term) {
  Inputs *inputs = &finder->inputs;
  for (size_t i = 0; i < inputs->count; i++)
    if (inputs->items[i].kind == kind && inputs->items[i].index == index) return true;
  if (!term || inputs->count == MOST_INPUTS) return false;
  inputs->items[inputs->count++] = (Input){.kind = kind, .index = index, .term = term};
  return true;
}

static bool read_slot(InputFinder *finder, const IrExpr *expr);

/* In a `def` or a model's `let`, which have frames of their own, only the state counts. */
static bool read_inputs(InputFinder *finder, const IrExpr *expr, bool own_frame) {
  Translator *t = finder->t;
  if (!expr || !(expr->reads & (IR_READS_STATE | (own_frame ? IR_READS_FRAME : 0)))) return true;
  if (++finder->nodes > MOST_NODES_READ || expr->op == IR_STUCK) return false;
  if (expr->op == IR_STATE) return add_input(finder, IR_STATE, expr->index, t->scope.state[expr->index]);
  if (expr->op == IR_MODEL_LET && finder->stops_at_model_lets && t->scope.lets[expr->index])
    return add_input(finder, IR_MODEL_LET, expr->index, t->scope.lets[expr->index]);
  if (expr->op == IR_MODEL_LET) return read_inputs(finder, t->model->lets[expr->index]->value.expr, false);
  if (expr->op == IR_LOCAL || expr->op == IR_LAZY) return !own_frame || read_slot(finder, expr);
  for (size_t i = 0; i < expr->clauses.count; i++) {
    if (own_frame && expr->clauses.items[i].kind != IR_CLAUSE_IF)
      finder->bound_inside[expr->clauses.items[i].slot] = true;
    if (!read_inputs(finder, expr->clauses.items[i].expr, own_frame)) return false;
  }
  for (size_t i = 0; i < expr->operand_count; i++) {
    bool by_default = expr->op == IR_CALL && !expr->operands[i];
    if (!read_inputs(finder, by_default ? expr->function->defaults[i] : expr->operands[i],
                     own_frame && !by_default))
      return false;
  }
  return expr->op != IR_CALL || read_inputs(finder, expr->function->body.expr, false);
}

static bool read_slot(InputFinder *finder, const IrExpr *expr) {
  const Term *known = finder->t->frame.slots[expr->index];
  if (finder->bound_inside[expr->index]) return true;
  return expr->op == IR_LAZY && !(known && finder->stops_at_local_lets)
             ? read_inputs(finder, expr->definition, true)
             : add_input(finder, IR_LOCAL, expr->index, known);
}

/* The inputs with the fewest cases, and their number. */
static double find_inputs(Translator *t, const IrExpr *expr, Inputs *inputs) {
  double fewest = INFINITY;
  *inputs = (Inputs){0};
  for (int way = 0; way < 3 && fewest > (way < 2 ? 1 : MOST_TABULATED); way++) {
    if (way == 1 && !t->model->let_count) continue;
    InputFinder finder = {.t = t,
                          .inputs = {.expr = expr, .slot_count = t->frame.slot_count},
                          .bound_inside = translator_new(t, t->frame.slot_count, sizeof(bool)),
                          .stops_at_model_lets = way == 1,
                          .stops_at_local_lets = way < 2};
    double cases = read_inputs(&finder, expr, true) ? count_cases(&finder.inputs) : INFINITY;
    if (cases < fewest) *inputs = finder.inputs;
    fewest = fmin(fewest, cases);
  }
  return fewest;
}

const Term *tabulate_expression(Translator *t, const IrExpr *expr, size_t most) {
  Inputs inputs;
  return find_inputs(t, expr, &inputs) <= (double)most ? tabulate(t, &inputs, most) : &TERM_UNHANDLED;
}

/* The loop, with its first collection taken from an extra slot. */
static const IrExpr *with_extra_slot(Translator *t, const IrExpr *loop) {
  IrExpr *copy = arena_copy(&t->arena, loop, 1, sizeof *loop),
         slot = {.op = IR_LOCAL, .index = t->frame.slot_count, .span = loop->span};
  copy->reads = IR_READS_STATE | IR_READS_FRAME;
  copy->clauses.items = arena_copy(&t->arena, loop->clauses.items, loop->clauses.count, sizeof(IrClause));
  *copy->clauses.items = (IrClause){.kind = IR_CLAUSE_FOR,
                                    .slot = loop->clauses.items->slot,
                                    .expr = arena_copy(&t->arena, &slot, 1, sizeof slot)};
  return copy;
}

double tabulate_cases(Translator *t, const IrExpr *loop) {
  Inputs inputs;
  double cases = find_inputs(t, with_extra_slot(t, loop), &inputs);
  return inputs.count < MOST_INPUTS ? cases : INFINITY;
}

Value *tabulate_loop(Translator *t, const IrExpr *loop, const Value *collections, size_t count, Term *which) {
  Inputs inputs;
  find_inputs(t, with_extra_slot(t, loop), &inputs);
  if (!list_inputs(t, &inputs)) return NULL;
  *which = join_selectors(t, &inputs);
  Term choice = {.kind = TERM_CHOICE, .values = collections, .count = count};
  inputs.items[inputs.count++] = (Input){IR_LOCAL, inputs.slot_count++, &choice, which->count};
  Value *values = translator_new(t, count * which->count, sizeof *values);
  return evaluate_cases(t, &inputs, values, count * which->count, WORK_FOR_A_TABLE) ? values : NULL;
}
