#include "runtime/tools/match.h"

#include <math.h>

/* Valid until a later draw's is asked for. */
static DrawCache *cache_of(Match *match, const Outcome *draw) {
  size_t index = (size_t)(draw - match->graph.outcomes.items);
  while (match->draws.count <= index) ARRAY_PUSH(&match->draws, {.worst = 0});
  return &match->draws.items[index];
}

/* ---- The adversary ---- */

static Number leaf_value(Match *match, const Outcome *leaf) {
  Number later = agent_value_for_adversary(match, match_successor(match, leaf));
  if (number_is_none(later)) return later;
  if (match_is_average(match)) number_replace(&later, number_multiply(later, variant_far_discount()));
  number_replace(&later, rules_combine(&match->rules, leaf->amount, later, 1));
  return later;
}

/* NUMBER_NONE on an error. It recurses once for each draw that the decision has. */
static Number outcome_value(Match *match, const Outcome *outcome) {
  if (outcome->kind == OUTCOME_CERTAIN) return leaf_value(match, outcome);
  Number result = NUMBER_ZERO;
  const Outcome *worst = NULL;
  EACH_BRANCH (branch, outcome) {
    Number value = outcome_value(match, branch);
    if (number_is_none(value)) {
      number_release(result);
      return value;
    }
    if (outcome->kind == OUTCOME_CHANCE) {
      number_add_product(&result, branch->probability, value);
      if (number_is_none(result)) result = match->rules.infeasible; /* inf - inf */
    } else if (!worst || match_prefers(match, PLAYER_LEFT, result, value)) {
      worst = branch;
      number_replace(&result, number_retain(value));
    }
    number_release(value);
  }
  if (worst) cache_of(match, outcome)->worst = (uint32_t)(worst - outcome);
  return result;
}

/* ---- Chance ---- */

static Sampler sampler_of(const Outcome *draw) {
  ARRAY(Number) probabilities = {0};
  EACH_BRANCH (branch, draw) ARRAY_PUSH(&probabilities, branch->probability);
  Sampler sampler = sampler_new(probabilities.items, probabilities.count);
  ARRAY_FREE(&probabilities);
  return sampler;
}

static const Outcome *draw_by_chance(Match *match, const Outcome *draw, Sampler *sampler) {
  if (!sampler->count) *sampler = sampler_of(draw);
  size_t index = sampler_draw(sampler, &match->random);
  match->waste -= (int64_t)sampler->count;
  const Outcome *branch = draw + 1;
  if (draw->size == sampler->count + 1) return branch + index;
  while (index--) branch += branch->size;
  return branch;
}

/* From a move's outcome to the leaf that happens; NULL on an error. `transition` may be NULL. */
static const Outcome *follow_draws(Match *match, const Outcome *outcome, MatchTransition *transition) {
  while (outcome && outcome->kind != OUTCOME_CERTAIN) {
    if (outcome->size == outcome[1].size + 1) {
      outcome++;
    } else if (outcome->kind == OUTCOME_CHANCE) {
      outcome = draw_by_chance(match, outcome, &cache_of(match, outcome)->sampler);
      if (transition)
        number_replace(&transition->probability,
                       number_multiply(transition->probability, outcome->probability));
    } else {
      if (!cache_of(match, outcome)->worst) number_release(outcome_value(match, outcome));
      if (transition) transition->by_adversary = true;
      uint32_t worst = cache_of(match, outcome)->worst;
      outcome = worst ? outcome + worst : NULL;
    }
  }
  return outcome;
}

/* For a move whose draws were skipped. The leaf is valid until moves are listed again; NULL on an error. */
static const Outcome *draw_afresh(Match *match, const LegalMoves *legal, size_t move) {
  Moves *moves = &match->graph.listed;
  MoveFilter filter = {.skips_draws = true, .lottery = &(Lottery){move, &match->random, sampler_draw_once}};
  if (!moves_filter(match->machine, match->span, legal->position, filter, moves)) return NULL;
  Outcome *leaf = &moves->tree.outcomes.items[moves->tree.moves.items[move].outcome];
  leaf += leaf->size - 1;
  return position_graph_add(&match->graph, moves_position(moves, leaf), &leaf->first_part) ? leaf : NULL;
}

/* ---- The state ---- */

static void count_amount(MatchState *state, const Match *match, Number amount) {
  if (match->rounds_off)
    state->rounded_total +=
        number_to_double(amount) * pow(number_to_double(match->rules.discount), (double)state->depth);
  else
    number_replace(&state->total, rules_combine(&match->rules, state->total, amount, state->depth));
  /* Under `minimize min` and `maximize max` that amount only stands for a step that has none. */
  if (!match_keeps_best(match) && rules_is_infeasible(&match->rules, amount)) state->ending = ENDING_DEAD_END;
}

/* Goes on to the next part in which there is something to decide. */
static bool take_up_next_part(MatchState *state, Match *match) {
  while (!state->ending && state->waiting.count) {
    WaitingPart part = ARRAY_POP(&state->waiting);
    value_replace(&state->position, part.position);
    state->depth = part.depth;
    const LegalMoves *legal = match_state_moves(state, match);
    if (!legal) return false;
    if (match->graph.nodes.items[legal->id].terminal)
      count_amount(state, match, match->graph.nodes.items[legal->id].terminal_amount);
    else if (!legal->count)
      state->ending = ENDING_DEAD_END;
    else if (match->horizon && part.depth >= match->horizon)
      state->passed_horizon = true;
    else
      return true;
  }
  if (!state->ending) state->ending = ENDING_FINISHED;
  return true;
}

static bool arrive_in_model(MatchState *state, Match *match, uint64_t depth) {
  size_t count;
  const Value *parts = sum_parts(&state->position, &count);
  while (count--) ARRAY_PUSH(&state->waiting, {value_retain(parts[count]), depth});
  return take_up_next_part(state, match);
}

static bool arrive_in_game(MatchState *state, Match *match) {
  if (!match->rules.is_combinatorial && value_equal(state->position, VALUE_ZERO)) {
    state->ending = ENDING_FINISHED;
    return true;
  }
  if (match->rules.kind == PLAY_MINIMAX) state->mover = minimax_mover(state->position);
  const LegalMoves *legal = match_state_moves(state, match);
  if (!legal || legal->count) return legal;
  count_amount(state, match,
               match->rules.is_combinatorial ? match_payoff_if_stuck(match, state->mover)
                                             : match->graph.nodes.items[legal->id].terminal_amount);
  state->ending = ENDING_FINISHED;
  return true;
}

bool match_state_start(MatchState *state, Match *match) {
  match->reached = 0; /* the start, unless the graph has been emptied */
  *state = (MatchState){
      .position = value_retain(match->start), .mover = match->first, .total = match->rules.neutral};
  return match->rules.kind == PLAY_MODEL ? arrive_in_model(state, match, 0) : arrive_in_game(state, match);
}

bool match_state_step(MatchState *state, Match *match, size_t move, MatchTransition *transition) {
  if (transition) *transition = (MatchTransition){.move = move, .probability = NUMBER_ONE};
  const LegalMoves *legal = match_state_moves(state, match);
  INVARIANT(!state->ending && (!legal || move < legal->count));
  if (!legal) return false;
  const Outcome *root = legal_outcome(legal, move);
  bool was_skipped = match->graph.skips_draws && root->kind != OUTCOME_CERTAIN;
  const Outcome *leaf = was_skipped ? draw_afresh(match, legal, move) : follow_draws(match, root, transition);
  match->waste -= (int64_t)legal->count;
  if (!leaf || !machine_spend(match->machine, match->span, 4)) return false;
  value_replace(&state->position, value_retain(match_successor(match, leaf)));
  match->reached = leaf->first_part;
  if (match->hidden)
    state->node = hidden_child(match->hidden, state->node, move, state->position, leaf->amount);
  state->steps++;
  if (!match->rules.is_combinatorial) count_amount(state, match, leaf->amount);
  if (transition) {
    transition->leaf = was_skipped ? 0 : (size_t)(leaf - root);
    transition->decision = value_retain(legal_decision(legal, move));
    transition->result = value_retain(state->position);
    transition->amount = number_retain(leaf->amount);
  }
  if (match->rules.kind == PLAY_MODEL) return arrive_in_model(state, match, state->depth + 1);
  state->mover = player_opponent(state->mover);
  value_replace(&state->position, graph_without_ended_parts(&match->graph, state->position));
  return !value_is_none(state->position) && arrive_in_game(state, match);
}

MatchState match_state_copy(const MatchState *state) {
  MatchState copy = *state;
  copy.waiting = (__typeof__(copy.waiting)){0};
  value_retain(copy.position);
  number_retain(copy.total);
  ARRAY_EACH (part, &state->waiting) ARRAY_PUSH(&copy.waiting, {value_retain(part->position), part->depth});
  return copy;
}

void match_state_free(MatchState *state) {
  ARRAY_EACH (part, &state->waiting) value_release(part->position);
  ARRAY_FREE(&state->waiting);
  value_release(state->position);
  number_release(state->total);
  *state = (MatchState){0};
}

void transition_free(MatchTransition *transition) {
  value_release(transition->decision);
  value_release(transition->result);
  number_release(transition->amount);
  number_release(transition->probability);
}
