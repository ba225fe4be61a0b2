#include "runtime/engine/replay.h"

#include "runtime/solve/total.h"
#include "runtime/value/collection.h"
#include "support/invariant.h"

Replay replay_start(Machine *machine, Span span, Value start) {
  return (Replay){.machine = machine,
                  .span = span,
                  .start = start,
                  .position = value_retain(start),
                  .total = model_neutral_amount(position_model(start)),
                  .weight = NUMBER_ONE,
                  .is_legal = true};
}

void replay_free(Replay *replay) {
  value_release(replay->position);
  number_release(replay->total);
  number_release(replay->weight);
  moves_free(&replay->moves);
}

Number replay_join(Value start, Number amount, Number rest) {
  return total_combine((Total)position_model(start)->objective.total, amount,
                       position_instance(start)->discount, rest);
}

static void replay_add(Replay *replay, Number amount) {
  Total kind = (Total)position_model(replay->start)->objective.total;
  replay->amount = amount;
  if (!number_is_none(replay->total))
    number_replace(&replay->total, total_combine(kind, replay->total, replay->weight, amount));
}

/* A draw with one branch is certain too. In preorder, a tree has one leaf if its first leaf is its last node.
 */
static bool is_certain(const Outcome *root) {
  const Outcome *leaf = root;
  while (leaf->kind != OUTCOME_CERTAIN) leaf++;
  return leaf + 1 == root + root->size;
}

bool replay_move(Replay *replay, size_t move) {
  Moves *moves = &replay->moves;
  if (!moves_list(replay->machine, replay->span, replay->position, moves)) return false;
  if (move >= moves->tree.move_count || !is_certain(moves_outcome(moves, move)))
    return replay->is_legal = false;
  const Outcome *root = moves_outcome(moves, move), *leaf = root + root->size - 1;
  replay->decision = moves->decisions.items[move];
  value_replace(&replay->position, value_retain(moves_position(moves, leaf)));
  replay_add(replay, leaf->amount);
  number_replace(&replay->weight,
                 number_multiply(replay->weight, position_instance(replay->start)->discount));
  return true;
}

bool replay_end(Replay *replay) {
  replay->amount = model_neutral_amount(position_model(replay->start));
  if (sum_is_empty(replay->position)) return true;
  if (!moves_list(replay->machine, replay->span, replay->position, &replay->moves)) return false;
  if (!replay->moves.tree.terminal) return replay->is_legal = false;
  replay_add(replay, replay->moves.tree.terminal_amount);
  return true;
}

void replay_enter_part(Replay *replay, Value part, Number weight) {
  value_replace(&replay->position, value_retain(part));
  number_replace(&replay->weight, number_retain(weight));
}

bool replay_steps(Replay *replay, const Plan *plan, size_t length, size_t head, size_t tail,
                  ReplaySteps *steps) {
  for (size_t step = 0; step <= length; step++) {
    Value before = value_retain(replay->position);
    bool moved = !step || replay_move(replay, plan->steps.items[step - 1].move);
    if (moved && (step < head || step >= tail))
      ARRAY_PUSH(steps, {value_retain(replay->decision), value_retain(replay->position),
                         number_retain(replay->amount), number_retain(replay->total), value_retain(before)});
    value_release(before);
    if (!moved) return false;
  }
  return true;
}

void replay_steps_free(ReplaySteps *steps) {
  ARRAY_EACH (step, steps)
    value_release_all((Value[]){step->decision, step->position, value_of_number(step->amount),
                                value_of_number(step->total), step->before},
                      5);
  ARRAY_FREE(steps);
}

/* ---- Checking ---- */

bool replay_confirm(const Replay *replay, const ModelSpace *space, Number value) {
  Machine *machine = replay->machine;
  if (machine->error) return false;
  bool has_total = replay->is_legal && !number_is_none(replay->total);
  if (has_total && number_equal(replay->total, value)) return true;
  unsigned aids = model_space_aids(space);
  if (!aids) invariant_fail("the plan is legal, and gives the value", __FILE__, __LINE__);
  machine_fail(machine, replay->span,
               "the model's %s is wrong: with it %s is worth %s, but the plan for that %s%s",
               aids_phrase(machine, aids, "or"), machine_show(machine, replay->start),
               machine_show(machine, value_of_number(value)),
               has_total ? "comes to " : "cannot be followed to the end",
               has_total ? machine_show(machine, value_of_number(replay->total)) : "");
  machine_help(machine, "run with `%s` to see the first state where it is wrong",
               machine_word(machine, ORMSC_WORD_VERIFY));
  return false;
}

/* A split whose parts' plans are being replayed. */
typedef struct OpenSplit {
  Value sum;
  Number weight;
  size_t next_part;
  size_t first_element; /* of the list that holds the parts' lists */
} OpenSplit;

/* The lists of a nested plan that are still being filled lie on one stack, the innermost from `first` on. */
typedef struct NestedPlan {
  Replay replay;
  Values elements;
  size_t first;
  ARRAY(OpenSplit) splits;
} NestedPlan;

static void close_list(NestedPlan *nested, size_t first) {
  Value list = list_of(nested->elements.items + first, nested->elements.count - first);
  nested->elements.count = first;
  ARRAY_PUSH(&nested->elements, list);
}

static void close_split(NestedPlan *nested) {
  OpenSplit split = ARRAY_POP(&nested->splits);
  value_release(split.sum);
  number_release(split.weight);
  close_list(nested, split.first_element);
}

/* Closes the splits that have no part left, and starts on the next part, if there is one. */
static void enter_next_part(NestedPlan *nested) {
  for (; nested->splits.count; close_split(nested)) {
    OpenSplit *split = &ARRAY_LAST(&nested->splits);
    if (split->next_part == value_compound(split->sum)->count) continue;
    replay_enter_part(&nested->replay, value_compound(split->sum)->items[split->next_part++], split->weight);
    nested->first = nested->elements.count;
    return;
  }
}

static bool add_step(NestedPlan *nested, PlanStep step) {
  Replay *replay = &nested->replay;
  if (step.move != NO_MOVE) {
    if (!replay_move(replay, step.move)) return false;
    ARRAY_PUSH(&nested->elements, value_retain(replay->decision));
  }
  if (step.part_count == 1) return true;
  if (step.part_count) {
    size_t count;
    sum_parts(&replay->position, &count);
    if (count != step.part_count) return replay->is_legal = false;
    ARRAY_PUSH(&nested->splits,
               {value_retain(replay->position), number_retain(replay->weight), 0, nested->first});
  } else {
    if (!replay_end(replay)) return false;
    close_list(nested, nested->first);
  }
  enter_next_part(nested);
  return true;
}

/* A main line that meets chance goes no further than the name of that move, which brings the mean of the
 * rest. */
static bool add_chance_move(NestedPlan *nested, uint32_t move, Number rest) {
  Replay *replay = &nested->replay;
  if (!moves_list(replay->machine, replay->span, replay->position, &replay->moves)) return false;
  if (move >= replay->moves.tree.move_count) return replay->is_legal = false;
  ARRAY_PUSH(&nested->elements, value_retain(replay->moves.decisions.items[move]));
  replay_add(replay, rest);
  return true;
}

Value replay_plan(const ModelSpace *space, Value start, const Result *result) {
  const Plan *plan = &result->plan;
  NestedPlan nested = {.replay = replay_start(space->machine, space->span, start)};
  ARRAY_RESERVE(&nested.elements, 1);
  size_t certain = plan->steps.count - (plan->end == PLAN_MEETS_CHANCE);
  bool ok = machine_allow_elements(nested.replay.machine, nested.replay.span, (double)plan->steps.count);
  for (size_t i = 0; ok && i < certain; i++) ok = add_step(&nested, plan->steps.items[i]);
  if (ok && plan->end == PLAN_MEETS_CHANCE)
    add_chance_move(&nested, ARRAY_LAST(&plan->steps).move, plan->rest);
  if (plan->end != PLAN_ENDS)
    close_list(&nested, 0);
  else
    nested.replay.is_legal &= !nested.splits.count && !ARRAY_LAST(&plan->steps).part_count;
  Value list =
      replay_confirm(&nested.replay, space, result->lower) ? ARRAY_POP(&nested.elements) : VALUE_NONE;
  while (nested.splits.count) close_split(&nested);
  ARRAY_FREE(&nested.splits);
  values_free(&nested.elements);
  replay_free(&nested.replay);
  return list;
}
