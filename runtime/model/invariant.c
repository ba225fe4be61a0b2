/* Proves intervals for the state variables, by induction over the `next` and `become` lines. It supposes that
   each variable stays as it starts: a number, whole, never negative. Whatever some line may break is dropped,
   until the rest holds. A last pass then narrows the intervals to what the lines can give. */
#include "runtime/model/range_analysis.h"

#include "runtime/model/traits.h"

/* What the lines may set each variable to. */
typedef struct Assigned {
  ValueInterval *intervals;
  bool *is_set;
} Assigned;

static void assign(Assigned *assigned, uint32_t variable, ValueInterval interval) {
  ValueInterval *all = &assigned->intervals[variable];
  *all = assigned->is_set[variable] ? interval_hull(*all, interval) : interval;
  assigned->is_set[variable] = true;
}

/* Other instances are left out: the proof of a floor supposes nothing of them, nor of the way back. */
static void read_target(AbstractFrame *frame, const IrExpr *position, Assigned *assigned) {
  const IrModel *model = frame->analysis->model;
  if (!traits_keeps_instance(model, position)) return;
  for (uint32_t i = 0; i < position->operand_count; i++) {
    const IrExpr *given = position->operands[i];
    if (model->arguments[i]->is_state)
      assign(assigned, model->arguments[i]->index, given ? analyse(frame, given) : interval_of_anything());
  }
}

static void read_become(AbstractFrame *frame, const IrExpr *expr, Assigned *assigned) {
  if (expr->op == IR_POSITION) {
    read_target(frame, expr, assigned);
  } else if (expr->op == IR_IF || expr->op == IR_ADD) {
    for (uint32_t i = expr->op == IR_IF; i < expr->operand_count; i++)
      read_become(frame, expr->operands[i], assigned);
  } else if (expr->op != IR_INTEGER) {
    for (uint32_t i = 0; i < frame->analysis->model->state_count; i++)
      assign(assigned, i, interval_of_anything());
  }
}

static void read_decision(RangeAnalysis *analysis, const IrDecision *decision, Assigned *assigned) {
  AbstractFrame frame =
      abstract_frame_of_lines(analysis, decision->steps, decision->step_count, decision->slot_count, true);
  for (uint32_t i = 0; i < decision->step_count; i++) {
    const IrStep *step = &decision->steps[i];
    if (step->kind == IR_STEP_BECOME) read_become(&frame, step->expr, assigned);
    for (uint32_t k = 0; k < step->assignment_count; k++) {
      const IrAssignment *assignment = &step->assignments[k];
      ValueInterval value = analyse_within(&frame, &step->clauses, assignment->value);
      assign(assigned, assignment->state, assignment->index_count ? interval_any_shape(value) : value);
    }
  }
  abstract_frame_free(&frame);
}

static void read_lines(RangeAnalysis *analysis, Assigned *assigned) {
  const IrModel *model = analysis->model;
  memset(assigned->is_set, 0, model->state_count * sizeof(bool));
  for (uint32_t i = 0; i < model->decision_count; i++)
    read_decision(analysis, &model->decisions[i], assigned);
  for (uint32_t i = 0; i < model->symmetry_count; i++) {
    const IrSymmetry *line = &model->symmetries[i];
    AbstractFrame frame = abstract_frame_of_lines(analysis, NULL, 0, line->value.slot_count, false);
    assign(assigned, line->state, analyse(&frame, line->value.expr));
    abstract_frame_free(&frame);
  }
}

static bool covers(ValueInterval outer, ValueInterval inner) {
  return !number_less(inner.least, outer.least) && !number_less(outer.most, inner.most) &&
         outer.is_number <= inner.is_number && outer.is_integer <= inner.is_integer;
}

/* Only the sign is kept of its ends. */
static ValueInterval widened(ValueInterval interval) {
  return (ValueInterval){.least = interval_never_negative(interval) ? NUMBER_ZERO : NUMBER_MINUS_INFINITY,
                         .most = NUMBER_INFINITY,
                         .is_number = interval.is_number,
                         .is_integer = interval.is_integer};
}

/* An end is left alone if the start lies beyond it, so that the result serves many starts. */
static void narrow_to(ValueInterval *interval, ValueInterval assigned, ValueInterval start) {
  if (!number_is_big(assigned.least) && !number_less(start.least, assigned.least))
    interval->least = assigned.least;
  if (!number_is_big(assigned.most) && !number_less(assigned.most, start.most))
    interval->most = assigned.most;
}

static ValueInterval interval_of_variable(Values *keep, Value position, size_t variable) {
  return interval_of_value(keep, value_retain(value_compound(position)->items[variable]));
}

ValueInterval *invariant_find(Machine *machine, Value position) {
  const IrModel *model = position_model(position);
  bool was_speculative = machine->limits.speculative;
  machine->limits.speculative = true;
  size_t count = model->state_count;
  ValueInterval *invariant = memory_new(count, sizeof *invariant);
  RangeAnalysis analysis = {
      .machine = machine, .instance = position_instance(position), .model = model, .invariant = invariant};
  Assigned assigned = {memory_new(count, sizeof(ValueInterval)), memory_new(count, sizeof(bool))};
  for (size_t i = 0; i < count; i++)
    invariant[i] = widened(interval_of_variable(&analysis.keep, position, i));
  for (bool holds = false; !holds;) {
    read_lines(&analysis, &assigned);
    holds = true;
    for (size_t i = 0; i < count; i++) {
      if (!assigned.is_set[i] || covers(invariant[i], assigned.intervals[i])) continue;
      invariant[i] = widened(interval_hull(invariant[i], assigned.intervals[i]));
      holds = false;
    }
  }
  for (size_t i = 0; i < count; i++)
    if (assigned.is_set[i])
      narrow_to(&invariant[i], assigned.intervals[i], interval_of_variable(&analysis.keep, position, i));
  machine->limits.speculative = was_speculative;
  free(assigned.intervals);
  free(assigned.is_set);
  values_free(&analysis.keep);
  return invariant;
}

bool invariant_holds(const ValueInterval *invariant, Value position) {
  Values keep = {0};
  bool holds = true;
  for (size_t i = 0; i < value_compound(position)->count && holds; i++)
    holds = covers(invariant[i], interval_of_variable(&keep, position, i));
  values_free(&keep);
  return holds;
}
