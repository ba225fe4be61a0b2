#include "runtime/engine/replay.h"

#include "runtime/eval/position.h"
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

static Number total_with(const Replay *replay, Number amount) {
  IrTotal kind = position_model(replay->start)->objective.total;
  if (kind == IR_TOTAL_PRODUCT) return number_multiply(replay->total, amount);
  if (kind != IR_TOTAL_SUM)
    return number_retain(number_less(replay->total, amount) == (kind == IR_TOTAL_MAX) ? amount
                                                                                      : replay->total);
  Number total = number_multiply(replay->weight, amount);
  number_replace(&total, number_add(replay->total, total));
  return total;
}

void replay_add(Replay *replay, Number amount) {
  replay->amount = amount;
  if (!number_is_none(replay->total)) number_replace(&replay->total, total_with(replay, amount));
}

/* In preorder, a tree has only one leaf if its first leaf is its last node. */
bool replay_is_certain(const Replay *replay, size_t move) {
  const Outcome *root = moves_outcome(&replay->moves, move), *leaf = root;
  while (leaf->kind != OUTCOME_CERTAIN) leaf++;
  return leaf + 1 == root + root->size;
}

bool replay_move(Replay *replay, size_t move) {
  Moves *moves = &replay->moves;
  if (!moves_list(replay->machine, replay->span, replay->position, moves)) return false;
  if (move >= moves->tree.move_count || !replay_is_certain(replay, move)) return replay->is_legal = false;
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

bool replay_confirm(const Replay *replay, const ModelSpace *space, Number value) {
  Machine *machine = replay->machine;
  if (machine->error) return false;
  bool has_total = replay->is_legal && !number_is_none(replay->total);
  if (has_total && number_equal(replay->total, value)) return true;
  bool has_symmetry = model_space_met_symmetry(space), has_bound = space_of(space)->bound;
  if (!has_symmetry && !has_bound)
    invariant_fail("the plan is legal, and gives the value", __FILE__, __LINE__);
  machine_fail(machine, replay->span,
               "the model's %s is wrong: with it %s is worth %s, but the plan for that %s%s",
               !has_symmetry ? "`bound`"
               : has_bound   ? "`bound` or `symmetry`"
                             : "`symmetry`",
               machine_show(machine, replay->start), machine_show(machine, value_of_number(value)),
               has_total ? "comes to " : "cannot be played to the end",
               has_total ? machine_show(machine, value_of_number(replay->total)) : "");
  machine_help(machine, "run with `--verify` to see the first state where it is wrong");
  return false;
}
