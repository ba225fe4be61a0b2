/* Runs the lines of one decision, and adds a leaf to the expansion for each way through them. */
#include "runtime/eval/games.h"
#include "runtime/model/draws_shared.h"

Value walk_decision(const DecisionWalk *walk) {
  const IrDecision *decision = walk->decision;
  Compound *made = compound_new(VALUE_DECISION, decision->name, decision->argument_count);
  for (size_t i = 0; i < made->count; i++)
    made->items[i] = value_retain(walk->frame.slots[decision->argument_slots[i]]);
  return value_of_compound(made);
}

static inline void start_move(DecisionWalk *walk) {
  walk->sink->expansion->move_count++;
  if (walk->sink->decisions) ARRAY_PUSH(walk->sink->decisions, walk_decision(walk));
}

size_t walk_add_outcome(DecisionWalk *walk, OutcomeKind kind) {
  Expansion *expansion = walk->sink->expansion;
  size_t node = expansion->outcomes.count;
  if (!walk->draws) {
    start_move(walk);
    ARRAY_PUSH(&expansion->moves, {.outcome = (uint32_t)node, .player = walk->player});
  }
  Number probability = walk->draws ? expansion_keep(expansion, number_retain(walk->probability)) : NUMBER_ONE;
  ARRAY_PUSH(&expansion->outcomes,
             {.kind = kind, .size = 1, .probability = probability, .amount = NUMBER_ZERO});
  return node;
}

static bool check_amount(const DecisionWalk *walk) {
  Machine *machine = walk->frame.machine;
  const IrModel *model = walk->frame.scope->model;
  const IrObjective *objective = &model->objective;
  bool infinite = number_is_infinite(walk->amount);
  if (objective->total == IR_TOTAL_PRODUCT && (infinite || number_sign(walk->amount) < 0)) {
    machine_fail(machine, walk->amount_step->span,
                 "the factors of a product must be finite and not negative, but this is %s",
                 machine_show(machine, value_of_number(walk->amount)));
    return false;
  }
  if (!infinite || model->kind != IR_MODEL || objective->total == IR_TOTAL_MAX ||
      objective->total == IR_TOTAL_MIN || (number_sign(walk->amount) < 0) == objective->maximize)
    return true;
  machine_fail(machine, walk->amount_step->span, "an amount of %s makes the total unbounded",
               machine_show(machine, value_of_number(walk->amount)));
  machine_help(machine, "`min` of nothing is inf, and `max` of nothing is -inf");
  return false;
}

/* In the sign that the sink wants; NUMBER_NONE on an error. */
static Number final_amount(const DecisionWalk *walk) {
  const IrModel *model = walk->frame.scope->model;
  Number amount = walk->amount;
  if (number_is_none(amount)) {
    bool counts = walk->decision && model->kind == IR_MODEL && model->objective.amount == IR_AMOUNT_STEPS;
    amount = counts ? NUMBER_ONE : model_neutral_amount(model);
  } else if (!(number_is_small(amount) && number_small(amount) >= 0) && !check_amount(walk)) {
    return NUMBER_NONE;
  }
  if (!walk->sink->for_solver) return number_retain(amount);
  return walk->decision ? model_flip_step(model, amount) : model_flip(model, amount);
}

static bool add_built_state(DecisionWalk *walk) {
  const Scope *scope = walk->frame.scope;
  size_t count = scope->model->state_count;
  Value next[count + 1];
  bool fine =
      changes_apply(walk->changes, &walk->frame, next) && walk->sink->add_state(walk->sink, scope, next);
  value_release_all(next, count);
  return fine;
}

static bool add_changed_state(DecisionWalk *walk) {
  MoveSink *sink = walk->sink;
  return (sink->try_changes && sink->try_changes(sink, walk->changes)) || add_built_state(walk);
}

/* In a minimax game the turn, which is the last state, passes unless a line sets it. */
static bool add_next_state(DecisionWalk *walk) {
  const Scope *scope = walk->frame.scope;
  Changes *changes = walk->changes;
  size_t count = changes->list.count;
  if (count > 1 && !changes_check_overlaps(changes, &walk->frame)) return false;
  if (scope->model->kind != IR_MINIMAX) return add_changed_state(walk);
  IrAssignment passing = {.state = scope->model->state_count - 1};
  ARRAY_EACH (change, &changes->list)
    if (change->assignment->state == passing.state) return add_changed_state(walk);
  Value opponent = value_opponent(scope->state[passing.state]);
  ARRAY_PUSH(&changes->list, {&passing, changes->paths.count, 0, opponent});
  bool fine = add_changed_state(walk);
  changes_truncate(changes, count);
  return fine;
}

static bool add_successors(DecisionWalk *walk) {
  const IrStep *ending = walk->ending;
  if (!ending) return add_next_state(walk);
  if (ending->kind == IR_STEP_FINISH) return walk->sink->add_position(walk->sink, VALUE_ZERO);
  Value position = evaluate(&walk->frame, ending->expr);
  bool fine =
      !value_is_none(position) &&
      sum_check_become(walk->frame.machine, ending->expr->span, walk->frame.scope->instance, position) &&
      walk->sink->add_position(walk->sink, position);
  value_release(position);
  return fine;
}

static LoopControl add_leaf(DecisionWalk *walk) {
  MoveSink *sink = walk->sink;
  Expansion *expansion = sink->expansion;
  size_t first_part = sink->part_count;
  if (UNLIKELY(first_part + expansion->outcomes.count > 2 * (size_t)LIMIT_ELEMENTS)) {
    machine_fail(walk->frame.machine, walk->decision->span,
                 "this state has too many decisions and outcomes to list");
    machine_help(walk->frame.machine, "give each argument of the decision a finite range");
    return LOOP_ERROR;
  }
  if (walk->decision && !add_successors(walk)) return LOOP_ERROR;
  Number amount = expansion_keep(expansion, final_amount(walk));
  if (number_is_none(amount)) return LOOP_ERROR;
  if (!walk->decision) {
    expansion->terminal_amount = amount;
  } else if (sink->simple) {
    start_move(walk);
    ARRAY_PUSH(&expansion->amounts, amount);
  } else {
    size_t node = walk_add_outcome(walk, OUTCOME_CERTAIN);
    Outcome *leaf = &expansion->outcomes.items[node];
    leaf->amount = amount;
    leaf->first_part = (uint32_t)first_part;
    leaf->part_count = (uint32_t)(sink->part_count - first_part);
  }
  return LOOP_CONTINUE;
}

typedef struct EffectLine {
  DecisionWalk *walk;
  const IrStep *step;
} EffectLine;

static inline LoopControl pass_amount(Frame *frame, void *context) {
  DecisionWalk *walk = ((EffectLine *)context)->walk;
  const IrStep *step = ((EffectLine *)context)->step;
  bool is_cost = step->kind == IR_STEP_COST;
  Value term = evaluate(frame, step->expr);
  if (!value_is_small(term))
    term = value_of_number(
        evaluate_as_number(frame->machine, step->expr->span, term, is_cost ? "a cost" : "a reward"));
  if (value_is_none(term)) return LOOP_ERROR;
  bool adds = is_cost == (frame->scope->model->objective.amount == IR_AMOUNT_COST);
  Value total = term;
  if (!adds || !number_is_none(walk->amount)) {
    Value before = number_is_none(walk->amount) ? VALUE_ZERO : value_of_number(walk->amount);
    total = arithmetic_apply(frame->machine, step->span, adds ? IR_ADD : IR_SUBTRACT, before, term);
    value_release(term);
  }
  number_replace(&walk->amount, value_number(total));
  walk->amount_step = step;
  return value_is_none(total) ? LOOP_ERROR : LOOP_CONTINUE;
}

static inline LoopControl pass_next(Frame *frame, void *context) {
  const EffectLine *line = context;
  for (size_t i = 0; i < line->step->assignment_count; i++)
    if (!changes_add(line->walk->changes, frame, &line->step->assignments[i])) return LOOP_ERROR;
  return LOOP_CONTINUE;
}

/* The argument that this `for` of the header must give; VALUE_NONE if any will do. */
static Value wanted_argument(const DecisionWalk *walk, uint32_t slot) {
  if (value_is_none(walk->sink->wanted)) return VALUE_NONE;
  size_t i = 0;
  while (i < walk->decision->argument_count && walk->decision->argument_slots[i] != slot) i++;
  INVARIANT(i < walk->decision->argument_count);
  return value_compound(walk->sink->wanted)->items[i];
}

static LoopControl fail_at(DecisionWalk *walk, const IrStep *step) {
  if (!walk->failed_at) walk->failed_at = step;
  return LOOP_ERROR;
}

static bool is_filter(const IrStep *step) {
  return step->kind == IR_STEP_CLAUSE && step->clause.kind != IR_CLAUSE_FOR;
}

static LoopControl walk_effects(DecisionWalk *walk, const IrStep *step);
static LoopControl walk_loop(DecisionWalk *walk, const IrStep *step);

/* Most walks end at a `when`, so the lines up to the first loop or effect are run without a call. */
static ALWAYS_INLINE LoopControl walk_on(DecisionWalk *walk, const IrStep *step) {
  for (; step < walk->end && is_filter(step); step++) {
    LoopControl control = clause_run(&walk->frame, &step->clause);
    if (control != LOOP_CONTINUE) return control == LOOP_BREAK ? LOOP_CONTINUE : fail_at(walk, step);
  }
  return step < walk->end && step->kind == IR_STEP_CLAUSE ? walk_loop(walk, step) : walk_effects(walk, step);
}

LoopControl walk_steps(DecisionWalk *walk, const IrStep *step) {
  return walk_on(walk, step);
}

static LoopControl walk_loop(DecisionWalk *walk, const IrStep *step) {
  Frame *frame = &walk->frame;
  Value *slot = &frame->slots[step->clause.slot], wanted = wanted_argument(walk, step->clause.slot);
  Iterator elements;
  if (!clause_iterator(frame, &step->clause, &elements)) return fail_at(walk, step);
  LoopControl control = LOOP_CONTINUE;
  while (control == LOOP_CONTINUE && elements.remaining) {
    value_replace(slot, iterator_next(&elements));
    if (UNLIKELY(!machine_spend(frame->machine, step->span, 1))) {
      control = fail_at(walk, step);
    } else if (LIKELY(value_is_none(wanted))) {
      control = walk_on(walk, step + 1);
    } else if (value_equal(*slot, wanted)) {
      control = walk_steps(walk, step + 1);
      break;
    }
  }
  iterator_free(&elements);
  return control;
}

/* A line that does not branch: LOOP_BREAK if it is a `when` that does not hold. */
static ALWAYS_INLINE LoopControl run_line(DecisionWalk *walk, const IrStep *step) {
  Frame *frame = &walk->frame;
  if (step->kind == IR_STEP_CLAUSE) return clause_run(frame, &step->clause);

  if (step->kind == IR_STEP_BECOME || step->kind == IR_STEP_FINISH) {
    walk->ending = step;
    return LOOP_CONTINUE;
  }
  EffectLine line = {walk, step};
  bool is_next = step->kind == IR_STEP_NEXT;
  if (step->clauses.count) return clauses_run(frame, step->clauses, is_next ? pass_next : pass_amount, &line);
  return is_next ? pass_next(frame, &line) : pass_amount(frame, &line);
}

LoopControl walk_line(DecisionWalk *walk, const IrStep *step) {
  return run_line(walk, step);
}

static inline LoopControl run_lines(DecisionWalk *walk, const IrStep *step) {
  LoopControl control = LOOP_CONTINUE;
  for (; step < walk->end && !step_is_draw(step); step++)
    if ((control = run_line(walk, step)) != LOOP_CONTINUE)
      return control == LOOP_BREAK ? LOOP_CONTINUE : fail_at(walk, step);

  control = step == walk->end                     ? add_leaf(walk)
            : walk->sink->sharing && !walk->draws ? sharing_walk_draw(walk->sink->sharing, walk, step)
                                                  : walk_draw(walk, step);
  return control == LOOP_ERROR ? fail_at(walk, step) : control;
}

/* Runs the body of the decision from `step` on; then takes its amounts and changes back. */
static LoopControl walk_effects(DecisionWalk *walk, const IrStep *step) {
  Number amount = number_retain(walk->amount);
  size_t change_count = walk->changes ? walk->changes->list.count : 0;
  LoopControl control = run_lines(walk, step);
  number_replace(&walk->amount, amount);
  if (walk->changes) changes_truncate(walk->changes, change_count);
  return control;
}
