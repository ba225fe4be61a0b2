/* A match of a matrix game with two payoffs. No way of playing it is the optimal one, so the solver plays its
   part of an equilibrium, and a choice is judged against the opponent at hand. */
#include "runtime/tools/match.h"

static bool take_equilibrium(Match *match, Player player, Equilibria *equilibria) {
  const Agent *agent = &match->agents[player];
  if (!equilibria->count && !matrices_equilibria(match->session, match->span, match->start, equilibria))
    return false;
  if (agent->strategy >= equilibria->count) {
    machine_fail(match->machine, (Span){0}, "there is no player `%s`: the last is `equilibrium:%zu`",
                 agent->name, equilibria->count);
    machine_help(match->machine, "`solve` lists the equilibria with their numbers");
    return false;
  }
  const Equilibrium *equilibrium = &equilibria->items[agent->strategy];
  for (size_t i = 0; i < equilibrium->count[player]; i++)
    match->pairs.mixtures[player][i] = number_retain(equilibrium->strategy[player][i]);
  match->mixes[player] = sampler_new(equilibrium->strategy[player], equilibrium->count[player]);
  return true;
}

bool pairs_open(Match *match) {
  Equilibria equilibria = {0};
  bool ok = true;
  for (Player player = PLAYER_LEFT; ok && player <= PLAYER_RIGHT; player++) {
    const Agent *agent = &match->agents[player];
    if (agent->kind == AGENT_HUMAN) continue;
    size_t count = match->pairs.game.own[player].rows;
    Number *mixture = match->pairs.mixtures[player] = mixture_new(count);
    if (agent->kind == AGENT_OPTIMAL) ok = take_equilibrium(match, player, &equilibria);
    if (agent->kind == AGENT_PURE) mixture[agent->strategy] = NUMBER_ONE;
    for (size_t i = 0; agent->kind == AGENT_RANDOM && i < count; i++)
      mixture[i] = number_of_ratio(1, (int64_t)count);
  }
  equilibria_free(&equilibria);
  return ok;
}

void pairs_close(Match *match) {
  MatchPairs *pairs = &match->pairs;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    if (pairs->mixtures[player]) number_free_array(pairs->mixtures[player], pairs->game.own[player].rows);
  bimatrix_free(&pairs->game);
}

Number pairs_best_reply(const Match *match, Player player, const Number *mixture, size_t *reply) {
  const Matrix *own = &match->pairs.game.own[player];
  Number best = NUMBER_MINUS_INFINITY;
  for (size_t i = 0; i < own->rows; i++) {
    Number mean = matrix_expected(own, MATRIX_ROWS, i, mixture);
    if (number_less(best, mean)) number_replace(&best, number_retain(mean)), *reply = i;
    number_release(mean);
  }
  return best;
}
