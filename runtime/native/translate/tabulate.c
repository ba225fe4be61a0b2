/* Operations on operands with few values: the evaluator works out every case now, and the kernel looks
   it up. */
#include "runtime/native/translate/translator.h"

#include <math.h>

enum { MOST_INPUTS = 16, MOST_NODES_READ = 2000 };
static const double SECONDS_FOR_A_TABLE = 0.02;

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
  return tabulate_operation(t, &literal, elements, MOST_LOOKED_UP);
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
      term->kind == TERM_RATIO ? tabulate_operation(t, &quotient, (const Term *[]){term->numerator, term_of_int(t, term->denominator)}, MOST_LOOKED_UP) :
      term->kind != TERM_RANGE
          ? list_sequence(t, term)
          : tabulate_operation(t, &range,
                               (const Term *[]){term->items[0], term->items[1], term_of_int(t, term->least)},
                               MOST_TABULATED);
  return listed == &TERM_UNHANDLED ? emit_untranslated(t) : listed;
}

/* ---- Running the evaluator on cases that may never occur ---- */

/* A variable that the expression reads: a slot or a state. */
typedef struct Input {
  bool is_state;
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
    if (input->is_state)
      scope.state[input->index] = values[entry / input->stride % count];
    else
      frame.slots[input->index] = value_retain(values[entry / input->stride % count]);
  }
  Value value = budget_spend(t->machine->budget, 16) ? evaluate(&frame, inputs->expr) : VALUE_NONE;
  frame_close(&frame, inputs->slot_count);
  scope_close(t->machine, &scope);
  machine_drop_error(t->machine);
  return translator_keep(t, value);
}

/* On a budget of its own. False if that runs out. */
static bool evaluate_cases(Translator *t, const Inputs *inputs, Value *values, size_t count) {
  Machine *machine = t->machine;
  Budget *real_budget = machine->budget;
  Budget budget =
      budget_start(real_budget->host, SECONDS_FOR_A_TABLE * (1 + (double)count / (4 * MOST_TABULATED)),
                   real_budget->memory_limit);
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

static bool same_selector(const Term *a, const Term *b) {
  return a->kind == b->kind && term_is_listed(a) &&
         (a->kind == TERM_CONSTANT ||
          (a->least == b->least && a->count == b->count && !strcmp(a->code, b->code)));
}

/* The first input that has this one's selector. */
static Input *leader_of(Inputs *inputs, Input *input) {
  Input *leader = inputs->items;
  while (leader < input && !same_selector(leader->term, input->term)) leader++;
  return leader;
}

static double table_size(Inputs *inputs) {
  double size = 1;
  for (Input *input = inputs->items; input < inputs->items + inputs->count; input++)
    if (leader_of(inputs, input) == input) size *= term_cardinality(input->term);
  return size;
}

/* One selector for all inputs together; a lone one is kept, so that later tables can share it. */
static Term join_selectors(Translator *t, Inputs *inputs) {
  Term joined = TERM_ONE_CASE;
  for (Input *input = inputs->items; input < inputs->items + inputs->count; input++) {
    const Term *term = input->term;
    Input *leader = leader_of(inputs, input);
    input->stride = leader == input ? joined.count : leader->stride;
    if (leader != input || term->kind == TERM_CONSTANT) continue;
    if (joined.count == 1) {
      joined = *term;
      continue;
    }
    joined.code = emit_value(t, "%s - %s + (%s - %s) * %zu", joined.code, code_of_int(t, joined.least),
                             term->code, code_of_int(t, term->least), joined.count);
    joined.least = 0;
    joined.count *= term->count;
  }
  return joined;
}

/* Declines the cases that failed, and leaves those at either end out of the table. */
static const Term *without_failures(Translator *t, Term selector, Value *values) {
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

static bool can_list(Inputs *inputs, size_t most) {
  for (size_t i = 0; i < inputs->count; i++)
    if (inputs->items[i].term->kind != TERM_INTEGER && !term_is_listed(inputs->items[i].term) &&
        term_cardinality(inputs->items[i].term) > MOST_TABULATED)
      return false;
  return table_size(inputs) <= (double)most;
}

static bool list_inputs(Translator *t, Inputs *inputs) {
  for (size_t i = 0; i < inputs->count; i++)
    if (!(inputs->items[i].term = term_listed(t, inputs->items[i].term))) return false;
  return true;
}

static const Term *tabulate(Translator *t, Inputs *inputs, size_t most) {
  if (!can_list(inputs, most)) return &TERM_UNHANDLED;
  if (!list_inputs(t, inputs)) return NULL;
  Term selector = join_selectors(t, inputs);
  Value *values = translator_new(t, selector.count, sizeof *values);
  return evaluate_cases(t, inputs, values, selector.count) ? without_failures(t, selector, values)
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
    if (operands[i]) inputs.items[inputs.count++] = (Input){.index = i, .term = operands[i]};
  }
  return tabulate(t, &inputs, most);
}

/* ---- Finding what an expression reads ---- */

typedef struct InputFinder {
  Translator *t;
  Inputs inputs;
  bool *bound_inside; /* for each slot */
  size_t nodes;
} InputFinder;

static bool add_input(InputFinder *finder, bool is_state, uint32_t index, const Term *term) {
  Inputs *inputs = &finder->inputs;
  for (size_t i = 0; i < inputs->count; i++)
    if (inputs->items[i].is_state == is_state && inputs->items[i].index == index) return true;
  if (!term || inputs->count == MOST_INPUTS) return false;
  inputs->items[inputs->count++] = (Input){.is_state = is_state, .index = index, .term = term};
  return true;
}

static bool read_slot(InputFinder *finder, const IrExpr *expr);

/* In a `def` or a model's `let`, which have frames of their own, only the state counts. */
static bool read_inputs(InputFinder *finder, const IrExpr *expr, bool own_frame) {
  Translator *t = finder->t;
  if (!expr || !(expr->reads & (IR_READS_STATE | (own_frame ? IR_READS_FRAME : 0)))) return true;
  if (++finder->nodes > MOST_NODES_READ || expr->op == IR_STUCK) return false;
  if (expr->op == IR_STATE) return add_input(finder, true, expr->index, t->scope.state[expr->index]);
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
  return expr->op == IR_LAZY && !known ? read_inputs(finder, expr->definition, true)
                                       : add_input(finder, false, expr->index, known);
}

const Term *tabulate_expression(Translator *t, const IrExpr *expr) {
  InputFinder finder = {t,
                        {.expr = expr, .slot_count = t->frame.slot_count},
                        translator_new(t, t->frame.slot_count, sizeof(bool)),
                        0};
  return read_inputs(&finder, expr, true) ? tabulate(t, &finder.inputs, MOST_TABULATED) : &TERM_UNHANDLED;
}

const Value *tabulate_elements(Translator *t, const IrExpr *loop, Value universe, Term *which) {
  uint32_t slot = t->frame.slot_count; /* an extra one, for the collection */
  size_t count = collection_count(universe);
  IrExpr alone = *loop, collection = {.op = IR_LOCAL, .index = slot, .span = loop->span};
  alone.reads = IR_READS_STATE | IR_READS_FRAME;
  alone.clauses.items = arena_copy(&t->arena, loop->clauses.items, loop->clauses.count, sizeof(IrClause));
  alone.clauses.items->expr = &collection;
  InputFinder finder = {
      t, {.expr = &alone, .slot_count = slot + 1}, translator_new(t, slot, sizeof(bool)), 0};
  Inputs *inputs = &finder.inputs;
  if (!read_inputs(&finder, &alone, true) || inputs->count == MOST_INPUTS ||
      !can_list(inputs, 4 * (size_t)MOST_TABULATED / count) || !list_inputs(t, inputs))
    return NULL;
  *which = join_selectors(t, inputs);
  Term singletons = {.kind = TERM_CHOICE, .values = bits_singletons(t, universe), .count = count};
  inputs->items[inputs->count++] = (Input){.index = slot, .term = &singletons, .stride = which->count};
  Value *values = translator_new(t, count * which->count, sizeof *values);
  return evaluate_cases(t, inputs, values, count * which->count) ? values : NULL;
}
