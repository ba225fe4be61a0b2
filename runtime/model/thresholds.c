/* The numbers at which a variable may stop growing: those with which it is compared, or clamped, and the
   lengths of the tables that it indexes. They are hints, so this need not be sound. */
#include <math.h>

#include "lang/passes/passes.h"
#include "runtime/model/guess.h"
#include "runtime/model/range_analysis.h"

enum { MOST_VISITS = 100000 };

typedef struct ThresholdSearch {
  RangeAnalysis analysis;
  Thresholds *thresholds;
  Pool *universes;
  uint32_t slot_count; /* of the code that is being read */
  bool *is_read;       /* for each function */
  bool *mentioned;     /* for each state variable, and then always true for the whole model */
  size_t visits;
} ThresholdSearch;

static const IrExpr *meaning_of(const ThresholdSearch *search, const IrExpr *expr) {
  if (expr->op == IR_LAZY) return expr->definition;
  return expr->op == IR_MODEL_LET ? search->analysis.model->lets[expr->index]->value.expr : NULL;
}

static void note_mention(void *context, IrExpr *expr) {
  ThresholdSearch *search = context;
  if (expr->op == IR_STATE) search->mentioned[expr->index] = true;
  if (++search->visits < MOST_VISITS && expr->reads & IR_READS_STATE)
    walk_expression((IrExpr *)meaning_of(search, expr), note_mention, search);
}

static void mention_none(ThresholdSearch *search) {
  size_t count = search->analysis.model->state_count;
  for (size_t i = 0; i <= count; i++) search->mentioned[i] = i == count;
}

static void add_threshold(ThresholdSearch *search, Number number) {
  if (number_is_infinite(number)) return;
  double threshold = number_to_double(number);
  for (size_t i = 0; i <= search->analysis.model->state_count; i++) {
    Thresholds *own = &search->thresholds[i];
    if (search->mentioned[i]) *own = (Thresholds){fmin(own->least, threshold), fmax(own->most, threshold)};
  }
}

static bool is_small_enough(Value constant) {
  size_t count = collection_count(constant);
  if (count <= OBSERVED_MOST_VALUES) return true;
  if (count > THRESHOLDS_MOST_NAMES || value_kind(constant) == VALUE_TEXT) return false;
  Value first = collection_at(constant, 0);
  bool are_names = value_kind(first) == VALUE_TEXT;
  value_release(first);
  return are_names;
}

static void add_universe(ThresholdSearch *search, Value candidates) {
  if (value_is_none(candidates) || collection_count(candidates) != 1) return;
  Value constant = value_compound(candidates)->items[0];
  if (!value_has_elements(constant) || !is_small_enough(constant)) return;
  Value universe = collection_rebuild(constant, set_of);
  pool_add(search->universes, universe);
  value_release(universe);
}

static ValueInterval interval_of(ThresholdSearch *search, const IrExpr *expr) {
  AbstractFrame frame = abstract_frame_new(&search->analysis, search->slot_count);
  search->analysis.work = 0;
  ValueInterval interval = analyse(&frame, expr);
  search->visits += search->analysis.work;
  abstract_frame_free(&frame);
  add_universe(search, interval.candidates);
  return interval;
}

static void add_ends(ThresholdSearch *search, const IrExpr *expr) {
  ValueInterval interval = interval_of(search, expr);
  add_threshold(search, interval.least);
  add_threshold(search, interval.most);
}

static void read_operands(ThresholdSearch *search, const IrExpr *expr) {
  mention_none(search);
  for (uint32_t i = 0; i < expr->operand_count; i++) walk_expression(expr->operands[i], note_mention, search);
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (expr->operands[i]) add_ends(search, expr->operands[i]);
}

static void read_indices(ThresholdSearch *search, const IrExpr *expr) {
  ValueInterval table = interval_of(search, expr->operands[0]);
  for (uint32_t i = 1; i < expr->operand_count && !value_is_none(table.candidates); i++) {
    if (i > 1)
      table = interval_of_item(&search->analysis.keep, table, interval_of_numbers(NUMBER_ONE, NUMBER_ONE));
    if (value_is_none(table.candidates) || !collection_count(table.candidates)) return;
    Value first = value_compound(table.candidates)->items[0];
    if (!value_has_elements(first)) return;
    mention_none(search);
    walk_expression(expr->operands[i], note_mention, search);
    Number length = collection_length(first);
    add_threshold(search, length);
    number_release(length);
  }
}

static void read_code(ThresholdSearch *search, const IrCode *code);

static void read_expression(void *context, IrExpr *expr) {
  ThresholdSearch *search = context;
  if (++search->visits > MOST_VISITS || !(expr->reads & ~IR_READS_PARAM)) return;
  bool is_clamp = expr->op == IR_REDUCE && (expr->reducer == IR_REDUCE_MIN || expr->reducer == IR_REDUCE_MAX);
  if (is_clamp || (expr->op >= IR_EQUAL && expr->op <= IR_NOT_IN) || expr->op == IR_MODULO ||
      expr->op == IR_CALL)
    read_operands(search, expr);
  if (expr->op == IR_INDEX) read_indices(search, expr);
  if (expr->op == IR_LAZY) walk_expression((IrExpr *)expr->definition, read_expression, search);
  if (expr->op == IR_CALL && !search->is_read[expr->function->index]) {
    search->is_read[expr->function->index] = true;
    read_code(search, &expr->function->body);
  }
}

static void read_code(ThresholdSearch *search, const IrCode *code) {
  uint32_t outer = search->slot_count;
  search->slot_count = code->slot_count;
  walk_expression(code->expr, read_expression, search);
  search->slot_count = outer;
}

/* `to in 0..n - x` and the like bound what a decision's argument adds to a variable. */
static void read_range(void *context, IrExpr *expr) {
  ThresholdSearch *search = context;
  if (expr->op == IR_SUBTRACT && search->visits < MOST_VISITS) read_operands(search, expr);
}

static void read_decision(ThresholdSearch *search, const IrDecision *decision) {
  search->slot_count = decision->slot_count;
  walk_in_steps(decision->steps, decision->step_count, read_expression, search);
  for (uint32_t i = 0; i < decision->step_count; i++) {
    const IrClause *clause = &decision->steps[i].clause;
    if (!clause->expr || clause->kind != IR_CLAUSE_FOR) continue;
    interval_of(search, clause->expr);
    walk_expression(clause->expr, read_range, search);
  }
}

void thresholds_find(Machine *machine, Instance *instance, Thresholds *thresholds, Pool *universes) {
  const IrModel *model = instance->key.model;
  ThresholdSearch search = {.analysis = {.machine = machine, .instance = instance, .model = model},
                            .thresholds = thresholds,
                            .universes = universes,
                            .is_read = memory_zeroed(machine->program->function_count, sizeof(bool)),
                            .mentioned = memory_new((size_t)model->state_count + 1, sizeof(bool))};
  for (size_t i = 0; i <= model->state_count; i++) thresholds[i] = (Thresholds){INFINITY, -INFINITY};
  for (size_t i = 0; i < model->terminal_count; i++)
    read_code(&search, &(IrCode){model->terminals[i].condition, model->terminals[i].slot_count});
  for (size_t i = 0; i < model->decision_count; i++) read_decision(&search, &model->decisions[i]);
  for (size_t i = 0; i < model->let_count; i++) read_code(&search, &model->lets[i]->value);
  values_free(&search.analysis.keep);
  free(search.is_read);
  free(search.mentioned);
}
