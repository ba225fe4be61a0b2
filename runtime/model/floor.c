/* Shows, where it can, that no step of a model improves its total: costs are never negative, say, or the
   factors of a reliability never above 1. A solver may then stop at the first plan that nothing is left to
   beat, even if the states are infinitely many. */
#include "runtime/model/guess.h"
#include "runtime/model/range_analysis.h"
#include "runtime/model/traits.h"

typedef struct FloorProof {
  RangeAnalysis analysis;
  ARRAY(const IrModel *) others; /* the models that `become` leads to, with any parameters */
  Number neutral;                /* the amount that changes no total, in the solvers' sign */
  Number floor;                  /* the least of that and of the endings so far; borrowed */
} FloorProof;

static bool add_other(void *context, const IrExpr *target) {
  FloorProof *proof = context;
  if (target->op != IR_POSITION || traits_keeps_instance(proof->analysis.model, target)) return true;
  ARRAY_EACH (other, &proof->others)
    if (*other == target->model) return true;
  ARRAY_PUSH(&proof->others, target->model);
  return true;
}

/* What a `cost` or `reward` line adds to a step's amount, in the solvers' sign. */
static ValueInterval amount_of_line(AbstractFrame *frame, const IrStep *step) {
  IrObjective objective = frame->analysis->model->objective;
  ValueInterval amount = step->clauses.count
                             ? interval_repeated(analyse_within(frame, &step->clauses, step->expr))
                             : analyse_amount(frame, step->expr);
  amount.is_number = true;
  bool raises_total = (step->kind == IR_STEP_COST) == (objective.amount == IR_AMOUNT_COST);
  return raises_total != objective.maximize ? amount : interval_negate(&frame->analysis->keep, amount);
}

static bool has_step(const IrStep *steps, uint32_t step_count, IrStepKind kind) {
  for (uint32_t i = 0; i < step_count; i++)
    if (steps[i].kind == kind) return true;
  return false;
}

/* The least amount of a decision or a `terminal` line, borrowed; -inf if it cannot be told where play goes
   on. */
static Number least_amount(FloorProof *proof, const IrStep *steps, uint32_t step_count, uint32_t slot_count,
                           bool is_decision) {
  AbstractFrame frame = abstract_frame_of_lines(&proof->analysis, steps, step_count, slot_count, is_decision);
  ValueInterval total = interval_of_numbers(NUMBER_ZERO, NUMBER_ZERO);
  bool known = true;
  for (const IrStep *step = steps; step < steps + step_count; step++) {
    if (step->kind == IR_STEP_COST || step->kind == IR_STEP_REWARD)
      total = interval_add(&proof->analysis.keep, total, amount_of_line(&frame, step));
    if (step->kind == IR_STEP_BECOME)
      known = traits_follow_become(proof->analysis.machine->program, proof->analysis.model, step->expr,
                                   add_other, proof);
  }
  abstract_frame_free(&frame);
  if (!known) return NUMBER_MINUS_INFINITY;
  return has_step(steps, step_count, IR_STEP_COST) || has_step(steps, step_count, IR_STEP_REWARD)
             ? total.least
             : proof->neutral;
}

/* What a step's amount comes to if it is had for ever, borrowed. Under a discount, the total of a plan is a
   weighted mean of such numbers and of its ending. */
static Number for_ever(FloorProof *proof, Number amount) {
  Number loss = number_subtract(NUMBER_ONE, proof->analysis.instance->discount);
  Number total = number_is_infinite(amount) ? amount : number_divide(amount, loss);
  number_release(loss);
  ARRAY_PUSH(&proof->analysis.keep, value_of_number(total));
  return total;
}

static bool no_step_improves(FloorProof *proof, const IrModel *model) {
  if (model->objective.maximize && model->objective.amount == IR_AMOUNT_STEPS) return false;
  proof->analysis.model = model;
  for (uint32_t i = 0; i < model->decision_count; i++) {
    const IrDecision *decision = &model->decisions[i];
    Number least = least_amount(proof, decision->steps, decision->step_count, decision->slot_count, true);
    if (has_step(decision->steps, decision->step_count, IR_STEP_FINISH))
      proof->floor = number_lesser(proof->floor, least);
    else if (number_less(proof->analysis.instance->discount, NUMBER_ONE))
      proof->floor = number_lesser(proof->floor, for_ever(proof, least));
    else if (number_less(least, proof->neutral))
      return false;
  }
  for (uint32_t i = 0; i < model->terminal_count; i++) {
    const IrTerminal *terminal = &model->terminals[i];
    Number least = least_amount(proof, terminal->steps, terminal->step_count, terminal->slot_count, false);
    proof->floor = number_lesser(proof->floor, least);
  }
  /* A floor of 0 under a product is always true, and would let no search stop early. */
  return !number_is_infinite(proof->floor) &&
         (number_sign(proof->neutral) <= 0 || number_sign(proof->floor) > 0);
}

static Number floor_given(Machine *machine, Instance *instance, const ValueInterval *invariant) {
  Objective objective = instance_objective(instance);
  if (objective.total != TOTAL_SUM && objective.total != TOTAL_PRODUCT) return NUMBER_NONE;
  FloorProof proof = {.analysis = {.machine = machine, .instance = instance, .invariant = invariant},
                      .neutral = objective.empty,
                      .floor = objective.empty};
  bool holds = no_step_improves(&proof, instance->key.model);
  proof.analysis.is_other_instance = true;
  for (size_t i = 0; holds && i < proof.others.count; i++)
    holds = no_step_improves(&proof, proof.others.items[i]);
  Number floor = holds ? number_retain(proof.floor) : NUMBER_NONE;
  ARRAY_FREE(&proof.others);
  values_free(&proof.analysis.keep);
  return floor;
}

Number analyse_floor(Machine *machine, Instance *instance) {
  return floor_given(machine, instance, NULL);
}

Number analyse_floor_from(Machine *machine, Value position, ValueInterval **invariant) {
  Instance *instance = position_instance(position);
  Number floor = analyse_floor(machine, instance);
  Objective objective = instance_objective(instance);
  bool may_have_floor = objective.total == TOTAL_SUM || objective.total == TOTAL_PRODUCT;
  if (!may_have_floor || number_equal(floor, objective.empty) || !guess_is_needed(instance)) return floor;
  ValueInterval *found = invariant_find(machine, position);
  Number better = floor_given(machine, instance, found);
  bool is_better = !number_is_none(better) && (number_is_none(floor) || number_less(floor, better));
  if (is_better)
    *invariant = found;
  else
    free(found);
  number_release(is_better ? floor : better);
  return is_better ? better : floor;
}
