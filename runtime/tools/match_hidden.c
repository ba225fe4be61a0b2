/* A match in a game with secrets. It follows play through the game's tree, so that an agent can be asked
   about its situation, and never about the position. */
#include "runtime/tools/match.h"

bool secrets_open(Match *match) {
  MatchSecrets *secrets = &match->secrets;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    const IrPolicy *policy = match->agents[player].policy;
    if (policy && !(secrets->policies[player] = hidden_follow_policy(match->hidden, policy, player)))
      return false;
  }
  return true;
}

void secrets_close(Match *match) {
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    if (match->secrets.policies[player])
      number_free_array(match->secrets.policies[player], match->hidden->form.sequences[player]);
  ARRAY_FREE(&match->secrets.order);
  hidden_free(match->hidden);
}

/* The position's own order could give it away. */
const LegalMoves *secrets_arrange(Match *match, const MatchState *state) {
  LegalMoves *legal = &match->recent;
  Ordinals *order = &match->secrets.order;
  ARRAY_RESERVE(order, legal->count);
  for (uint32_t move = 0; move < legal->count; move++) {
    Value decision = situation_decision(hidden_situation(match->hidden, state->node), move);
    uint32_t *own = &order->items[move];
    for (*own = move; !value_equal(match->graph.moves.items[legal->first + *own].decision, decision);)
      *own = (uint32_t)((*own + 1) % legal->count);
  }
  legal->order = order->items;
  return legal;
}

bool secrets_choose(Match *match, const Agent *agent, const MatchState *state, size_t *move) {
  HiddenGame *game = match->hidden;
  const InformationSet *set = hidden_set(game, state->node);
  size_t count = set->end - set->first;
  if (count == 1 || agent->kind == AGENT_RANDOM) {
    *move = count > 1 ? random_below(&match->random, count) : 0;
    return true;
  }
  INVARIANT(agent->kind == AGENT_OPTIMAL || agent->kind == AGENT_POLICY);
  if (!agent->policy && !hidden_solve(game)) return false;
  Number *const *behaviours = agent->policy ? match->secrets.policies : game->solution.behaviours;
  Sampler sampler = sampler_new(behaviours[state->mover] + set->first, count);
  *move = sampler_draw(&sampler, &match->random);
  sampler_free(&sampler);
  return true;
}

bool secrets_judge(Match *match, const MatchState *state, size_t move, MoveJudgement *judgement) {
  HiddenGame *game = match->hidden;
  *judgement = (MoveJudgement){0};
  if (!hidden_solve(game)) return false;
  const InformationSet *set = hidden_set(game, state->node);
  uint32_t best = sequence_best(set, state->mover, game->solution.worths[state->mover]);
  judgement->best = hidden_move_value(game, state->node, best - set->first);
  judgement->chosen = hidden_move_value(game, state->node, move);
  judgement->optimal = number_equal(judgement->best, judgement->chosen);
  return true;
}
