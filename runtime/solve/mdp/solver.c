#include "runtime/solve/mdp/solver.h"

#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/mdp/results.h"

MdpSolver *mdp_new(const Space *space) {
  return memory_copy(&(MdpSolver){.objective = space->objective, .table = table_new(space)}, 1,
                     sizeof(MdpSolver));
}

void mdp_free(MdpSolver *mdp) {
  if (!mdp) return;
  table_free(&mdp->table);
  ARRAY_FREE(&mdp->marks);
  ARRAY_FREE(&mdp->choices);
  number_free_array(mdp->values.items, mdp->values.count);
  number_free_array(mdp->biases.items, mdp->biases.count);
  number_free_array(mdp->denominators.items, mdp->denominators.count);
  ARRAY_EACH (worth, &mdp->shared.worths) worth_release(*worth);
  ARRAY_FREE(&mdp->shared.worths);
  ARRAY_FREE(&mdp->shared.marks);
  ARRAY_FREE(&mdp->rounding.states);
  ARRAY_FREE(&mdp->rounding.shared);
  free(mdp);
}

static bool value_moves(MdpSolver *mdp, SolveContext *context, StateId id, Request request, Result *result) {
  NumberedMoves lookup = {.expansion.may_share = true};
  bool going = results_expand(mdp, context, id, &lookup) && induction_solve_successors(mdp, context, &lookup);
  Valuation valuation = results_valuation(mdp);
  for (uint32_t move = 0; going && move < lookup.choices.count; move++) {
    Worth worth = worth_of_tree(&valuation, choices_tree(&lookup.choices, move), lookup.choices.parts);
    bool is_feasible = !number_is_none(worth.gain);
    if (is_feasible && !worth_compare(worth, results_worth(mdp, id))) ARRAY_PUSH(&result->best, move);
    ARRAY_PUSH(&result->move_values, is_feasible ? number_retain(worth.gain) : NUMBER_INFINITY);
    if (request.wants & WANT_MOVE_VALUE && move == request.move)
      result_settle(result, number_retain(worth.gain));
    going = solve_spend(context, number_is_big(worth.gain) ? number_size(worth.gain) / 8 : 1);
    worth_release(worth);
  }
  results_free_lookup(&lookup);
  return going;
}

uint64_t mdp_count_states(const MdpSolver *mdp, SolveContext *context, StateId id, const Word *state) {
  if (!id && !mdp->has_later_starts) return mdp->table.count;
  StateTable table = table_new(context->space);
  uint64_t count = reach_within(context, state, mdp->table.count, &table) ? table.count : mdp->table.count;
  table_free(&table);
  return count;
}

static bool solve_values(MdpSolver *mdp, SolveContext *context, const Word *state, StateId *id) {
  size_t known_before = mdp->table.count;
  *id = results_id(mdp, state);
  mdp->has_later_starts |= *id && !results_ready(mdp, *id);
  bool solved = induction_solve(mdp, context, *id);
  context->method = mdp->cyclic_method ? mdp->cyclic_method : METHOD_BACKWARD_INDUCTION;
  context->states += mdp->table.count - known_before;
  return solved;
}

/* The worth of the requested move, or that of the best one if no other comes near it. Else unknown. */
static Ball round_moves(MdpSolver *mdp, SolveContext *context, StateId id, Request request, uint32_t *best) {
  NumberedMoves lookup = {.expansion.may_share = true};
  Ball value = rounding_value(mdp, id), found = BALL_UNKNOWN;
  bool going = results_expand(mdp, context, id, &lookup) && induction_solve_successors(mdp, context, &lookup);
  size_t count = 0;
  for (uint32_t move = 0; going && move < lookup.choices.count; move++) {
    Ball worth = rounding_move(mdp, choices_tree(&lookup.choices, move), lookup.choices.parts);
    if (request.wants & WANT_BEST ? ball_less(value, worth) : move != request.move) continue;
    count++;
    found = worth;
    *best = move;
  }
  results_free_lookup(&lookup);
  return count == 1 ? found : BALL_UNKNOWN;
}

MdpRounded mdp_solve_rounded(MdpSolver *mdp, SolveContext *context, const Word *state, Request request,
                             Result *result) {
  Rounding *rounding = &mdp->rounding;
  if (rounding->is_over || request.method || mdp->objective.total != TOTAL_SUM) return MDP_DECLINES;
  rounding->is_allowed = true;
  rounding->may_skip_cycles = request.aim > 0;
  mdp->by_values = false;
  StateId id;
  uint32_t move = NO_MOVE;
  Ball ball = BALL_UNKNOWN;
  if (solve_values(mdp, context, state, &id) && rounding->has_begun)
    ball = request.wants ? round_moves(mdp, context, id, request, &move) : rounding_value(mdp, id);
  rounding->is_allowed = rounding->may_skip_cycles = false;
  if (context->failure) {
    /* A cycle that was skipped may have a fault that comes first. */
    if (context->failure == FAILURE_MODEL && rounding->has_skipped_cycles) solve_forget_error(context);
    return MDP_DECLINES;
  }
  if (!ball_is_known(ball) || isinf(ball.middle))
    return rounding->has_skipped_cycles && request.aim > 0 ? MDP_HAS_CYCLES : MDP_DECLINES;
  result_settle(result, ball_middle(ball));
  result->exact = ball_is_exact(ball);
  result->error = ball.radius;
  result->method = context->method;
  if (request.wants & WANT_BEST) ARRAY_PUSH(&result->best, move);
  return MDP_ROUNDED;
}

/* Backward induction is taken wherever it suffices. For cycles only a discount leaves a choice of method, but
   one that would not be right is still refused. */
bool mdp_solve(MdpSolver *mdp, SolveContext *context, const Word *state, Request request, Result *result) {
  if (mdp->rounding.has_begun) rounding_end(mdp);
  mdp->by_values = request.method == METHOD_VALUE_ITERATION;
  StateId id;
  if (!solve_values(mdp, context, state, &id) || !symmetry_copy_choice(mdp, context, id)) return false;
  if (request.method == METHOD_BACKWARD_INDUCTION && mdp->cyclic_method) {
    context->objection = "a state can come up again";
    return solve_fault(context, FAULT_METHOD, NULL);
  }
  result_settle(result, number_retain(mdp->values.items[id]));
  number_replace(&result->bias, number_retain(results_worth(mdp, id).bias));
  result->method = context->method;
  result->state_count =
      request.wants & WANT_STATE_COUNT ? mdp_count_states(mdp, context, id, state) : mdp->table.count;
  result->choice = mdp->choices.items[id];
  result->needs_memory = mdp->needs_memory;
  if (request.wants & (WANT_BEST | WANT_MOVE_VALUE) && !value_moves(mdp, context, id, request, result))
    return false;
  if (request.wants & WANT_ROUNDS && result->feasible && (mdp->cyclic_method || request.method))
    return rounds_record(context, state, request, result);
  if (!(request.wants & WANT_POLICY)) return true;
  return result->feasible
             ? mdp_policy_states(mdp, context, state, request.wants & WANT_EVERY_STATE, &result->states)
             : mdp_find_obstacle(mdp, context, state, &result->obstacle);
}
