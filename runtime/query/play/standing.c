#include "runtime/query/play/standing.h"

#include <math.h>

#include "runtime/eval/position.h"
#include "runtime/query/minimax.h"
#include "runtime/query/play/draws.h"
#include "runtime/value/order.h"

static void count_amount(Standing *standing, const Match *match, Number amount) {
  if (match->rounds_off)
    standing->rounded_total +=
        number_to_double(amount) * pow(number_to_double(match->discount), (double)standing->depth);
  else
    number_replace(&standing->total, match_combine(match, standing->total, amount, standing->depth));
  /* Where a step without an amount has the infinite one, that is no dead end. */
  if (match->kind == MATCH_MODEL && !match_keeps_best(match) && number_equal(amount, match_infeasible(match)))
    standing->ending = ENDING_DEAD_END;
}

/* Goes on to the next part in which there is something to decide. */
static bool take_up_next_part(Standing *standing, Match *match) {
  while (!standing->ending && standing->waiting.count) {
    WaitingPart part = ARRAY_POP(&standing->waiting);
    value_replace(&standing->position, part.position);
    standing->depth = part.depth;
    const Scene *scene = standing_scene(standing, match);
    if (!scene) return false;
    if (scene->moves.tree.terminal)
      count_amount(standing, match, scene->moves.tree.terminal_amount);
    else if (!scene->count)
      standing->ending = ENDING_DEAD_END;
    else if (match->horizon && part.depth >= match->horizon)
      standing->passed_horizon = true;
    else
      return true;
  }
  if (!standing->ending) standing->ending = ENDING_FINISHED;
  return true;
}

static bool arrive_in_model(Standing *standing, Match *match, uint64_t depth) {
  size_t count;
  const Value *parts = sum_parts(&standing->position, &count);
  while (count--) ARRAY_PUSH(&standing->waiting, {value_retain(parts[count]), depth});
  return take_up_next_part(standing, match);
}

static bool arrive_in_game(Standing *standing, Match *match) {
  if (match->kind != MATCH_GAME && value_equal(standing->position, VALUE_ZERO)) {
    standing->ending = ENDING_FINISHED;
    return true;
  }
  if (match->kind == MATCH_MINIMAX) standing->mover = minimax_mover(standing->position);
  const Scene *scene = standing_scene(standing, match);
  if (!scene || scene->count) return scene;
  count_amount(standing, match,
               match->kind == MATCH_GAME ? match_payoff_if_stuck(match, standing->mover)
                                         : scene->moves.tree.terminal_amount);
  standing->ending = ENDING_FINISHED;
  return true;
}

bool standing_start(Standing *standing, Match *match) {
  *standing = (Standing){.position = value_retain(match->start), .mover = match->first, .total = NUMBER_ZERO};
  if (match->kind != MATCH_MODEL) return arrive_in_game(standing, match);
  size_t count;
  standing->total = model_neutral_amount(position_model(sum_parts(&match->start, &count)[0]));
  return arrive_in_model(standing, match, 0);
}

bool standing_step(Standing *standing, Match *match, size_t move, Turn *turn) {
  if (turn) *turn = (Turn){.move = move, .probability = NUMBER_ONE};
  Scene *scene = standing_scene(standing, match);
  const Outcome *leaf = scene ? draws_follow(match, scene, scene_outcome(scene, move), turn) : NULL;
  if (!leaf || !machine_spend(match->machine, match->span, 4)) return false;
  value_replace(&standing->position, value_retain(moves_position(&scene->moves, leaf)));
  standing->steps++;
  if (match->kind != MATCH_GAME) count_amount(standing, match, leaf->amount);
  if (turn) {
    turn->decision = value_retain(scene_decision(scene, move));
    turn->result = value_retain(standing->position);
    turn->amount = number_retain(leaf->amount);
  }
  if (match->kind == MATCH_MODEL) return arrive_in_model(standing, match, standing->depth + 1);
  standing->mover = player_opponent(standing->mover);
  value_replace(&standing->position, match_without_spent_parts(match, standing->position));
  return !value_is_none(standing->position) && arrive_in_game(standing, match);
}

Standing standing_copy(const Standing *standing) {
  Standing copy = *standing;
  copy.waiting = (__typeof__(copy.waiting)){0};
  value_retain(copy.position);
  number_retain(copy.total);
  ARRAY_EACH (part, &standing->waiting)
    ARRAY_PUSH(&copy.waiting, {value_retain(part->position), part->depth});
  return copy;
}

void standing_free(Standing *standing) {
  ARRAY_EACH (part, &standing->waiting) value_release(part->position);
  ARRAY_FREE(&standing->waiting);
  value_release(standing->position);
  number_release(standing->total);
  *standing = (Standing){0};
}

void turn_free(Turn *turn) {
  value_release(turn->decision);
  value_release(turn->result);
  number_release(turn->amount);
  number_release(turn->probability);
}
