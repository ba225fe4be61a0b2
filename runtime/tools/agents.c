/* The moves that agents choose. */
#include "runtime/tools/agents.h"

#include "runtime/value/rolling.h"

/* Takes the decision, which is VALUE_NONE after an error. */
static bool find_move(Match *match, const LegalMoves *legal, Span span, Value decision, size_t *move) {
  if (value_is_none(decision)) return false;
  *move = 0;
  while (*move < legal->count && !value_equal(legal_decision(legal, *move), decision)) ++*move;
  if (*move == legal->count) moves_refuse(match->machine, span, legal->position, decision, VALUE_NONE);
  value_release(decision);
  return *move < legal->count;
}

static bool draw_from_mix(Match *match, Player player, size_t *move) {
  Sampler *mix = &match->mixes[player];
  if (!mix->count) {
    MatrixSolution solution;
    if (!matrices_solution(match->session, match->span, match->start, &solution)) return false;
    *mix = sampler_new(solution.strategy[player], solution.count[player]);
    matrix_solution_free(&solution);
  }
  *move = sampler_draw(mix, &match->random);
  return true;
}

static bool choose_optimally(Match *match, const LegalMoves *legal, size_t *move) {
  if (match->rules.kind == PLAY_MATRIX) return draw_from_mix(match, legal->mover, move);
  Value decision = match->rules.is_combinatorial
                       ? game_play_choice(match->session, match->span, legal->position, legal->mover)
                       : session_ask(match->session, match->span, BUILTIN_CHOICE, &legal->position, 1);
  return find_move(match, legal, match->span, decision, move);
}

/* Some of them may only wait, but one nears the end, and is drawn sooner or later. */
static bool choose_any_best(Match *match, const LegalMoves *legal, size_t *move) {
  if (match->rules.kind == PLAY_MATRIX) return choose_optimally(match, legal, move);
  bool has_sides = match->rules.is_combinatorial && game_play_is_partizan(legal->position);
  Value arguments[] = {legal->position, has_sides ? value_of_player(legal->mover) : VALUE_NONE};
  Value best = session_ask(match->session, match->span, BUILTIN_BEST, arguments, 1 + has_sides);
  if (value_is_none(best)) return false;
  size_t count = collection_count(best);
  bool found = count ? find_move(match, legal, match->span,
                                 collection_at(best, random_below(&match->random, count)), move)
                     : choose_optimally(match, legal, move);
  value_release(best);
  return found;
}

/* Takes what a policy gives: a decision, or a mixture to draw one from, all of which must be available. In a
   sum, `part` is where it moves. */
static bool take_given(Match *match, const LegalMoves *legal, Span span, Value part, Value given,
                       size_t *move) {
  if (!value_is_stored_as(given, VALUE_MAP))
    return find_move(match, legal, span,
                     value_is_none(part) || value_is_none(given) ? given : pair_of(part, given), move);
  size_t count = collection_count(given);
  Number *probabilities = memory_new(count, sizeof *probabilities);
  for (size_t i = 0; i < count; i++) probabilities[i] = value_number(map_value(given, i));
  Sampler sampler = sampler_new(probabilities, count);
  bool found = true;
  for (size_t i = 0, drawn = sampler_draw(&sampler, &match->random), other; found && i < count; i++)
    found = take_given(match, legal, span, part, collection_at(given, i), i == drawn ? move : &other);
  sampler_free(&sampler);
  free(probabilities);
  value_release(given);
  return found;
}

/* In a sum of games, it moves in the first part of its own game in which it can. */
static bool follow_policy(Match *match, const IrPolicy *policy, const LegalMoves *legal, size_t *move) {
  size_t count;
  const Value *parts = sum_parts(&legal->position, &count);
  for (size_t i = 0; i < legal->count; i++) {
    Value number = count > 1 ? collection_at(legal_decision(legal, i), 0) : value_of_int(1);
    Value part = parts[value_small(number) - 1];
    if (value_kind(part) != VALUE_POSITION || position_model(part) != policy->model) continue;
    Value given = moves_ask_policy(match->machine, policy, part, legal->mover);
    return take_given(match, legal, policy->rule.expr->span, count > 1 ? number : VALUE_NONE, given, move);
  }
  return choose_optimally(match, legal, move);
}

/* ---- Looking ahead in an impartial or partizan game ---- */

/* A win scores more than any estimate, and more the sooner it comes. */
enum { SCORE_WIN = 1 << 20, SCORE_BEYOND = 1 << 21 };

typedef struct Lookahead {
  Match *match;
  bool random_estimate;
  uint64_t seed;
} Lookahead;

static int estimate(const Lookahead *lookahead, Value position) {
  Random random = {hash_join(lookahead->seed, value_seed(position))};
  return lookahead->random_estimate ? (int)random_between(&random, 1 - SCORE_WIN, SCORE_WIN - 1) : 0;
}

/* Negamax with alpha-beta cut-offs: the score is the mover's. Most of these positions are never played, so
   they stay out of the match's graph. Only the root has a `choice`. These games have no estimate, so most
   moves tie, and each of the best is then equally likely. */
static int score(const Lookahead *lookahead, Value position, Player mover, int depth, int alpha, int beta,
                 size_t *choice) {
  Match *match = lookahead->match;
  Moves moves = {0};
  if (moves_list(match->machine, match->span, position, &moves))
    machine_spend(match->machine, match->span, 1 + moves.tree.move_count);
  Player listed = mover == PLAYER_RIGHT && game_play_is_partizan(position) ? PLAYER_RIGHT : PLAYER_LEFT;
  int best = -SCORE_BEYOND;
  size_t ordinal = 0, ties = 0;
  for (size_t move = 0; move < moves.tree.move_count && best < beta && !match->machine->error; move++) {
    if (moves.tree.moves.items[move].player != listed) continue;
    int sure = choice ? best - 1 : best > alpha ? best : alpha;
    int own = !depth ? estimate(lookahead, position)
                     : -score(lookahead, moves_position(&moves, moves_outcome(&moves, move)),
                              player_opponent(mover), depth - 1, -beta, -sure, NULL);
    if (own > best) best = own, ties = 0;
    if (choice && own == best && !random_below(&match->random, ++ties)) *choice = ordinal;
    if (!depth) break;
    ordinal++;
  }
  moves_free(&moves);
  return best > -SCORE_BEYOND ? best : (match->rules.misere ? 1 : -1) * (SCORE_WIN + depth);
}

static bool search(Match *match, const Agent *agent, const LegalMoves *legal, size_t *move) {
  if (match->rules.is_combinatorial) {
    Lookahead lookahead = {match, agent->random_estimate, random_word(&match->random)};
    score(&lookahead, legal->position, legal->mover, (int)agent->depth, -SCORE_BEYOND, SCORE_BEYOND, move);
    return !match->machine->error;
  }
  SearcherSettings player = {.depth = agent->depth,
                             .random_estimate = agent->random_estimate,
                             .seed = agent->random_estimate ? random_word(&match->random) : 0,
                             .ties = &match->random};
  Value decision = minimax_search_decision(match->session, match->span, legal->position, player);
  return find_move(match, legal, match->span, decision, move);
}

/* ---- Any agent ---- */

static bool choose_by_kind(Match *match, const Agent *agent, const MatchState *state, const LegalMoves *legal,
                           size_t *move) {
  switch (agent->kind) {
  case AGENT_RANDOM: *move = legal->count > 1 ? random_below(&match->random, legal->count) : 0; return true;
  case AGENT_PURE: *move = agent->strategy; return true;
  case AGENT_POLICY: return follow_policy(match, agent->policy, legal, move);
  case AGENT_SEARCH: return search(match, agent, legal, move);
  case AGENT_MCTS: return mcts_choose(match, legal->count > 1 ? agent->effort : 1, state, move);
  case AGENT_Q_LEARNING:
    return (match->is_learning || q_learning_train(match, agent->table, agent->effort)) &&
           q_learning_choose(match, agent->table, state, move);
  default: return (agent->varies ? choose_any_best : choose_optimally)(match, legal, move);
  }
}

/* The solver's move depends on the position alone. So where the total is the best amount, or a product that
   has become 0, it could go round and round for what it already has. Sets `move` to one that heads for the
   end if nothing more can be gained, and else to NOT_FOUND. */
static bool finish_if_no_gain(Match *match, const Agent *agent, const MatchState *state, size_t *move) {
  *move = NOT_FOUND;
  if (agent->kind != AGENT_OPTIMAL || match_adds(match)) return true;
  bool has_no_gain = match->rules.objective.total == IR_TOTAL_PRODUCT && !number_sign(state->total);
  if (match_keeps_best(match) && !number_is_infinite(state->total)) {
    Value later = session_ask(match->session, match->span, BUILTIN_VALUE, &state->position, 1);
    if (value_is_none(later)) return false;
    has_no_gain = !match_prefers(match, PLAYER_LEFT, value_number(later), state->total);
    value_release(later);
  }
  return !has_no_gain || variant_quickest_move(match->session, match->span, state->position, move);
}

/* Where the mover's choice in this position is kept. NULL on an error. */
static size_t *kept_choice(Match *match, const MatchState *state) {
  const LegalMoves *legal = match_state_moves(state, match);
  if (!legal) return NULL;
  while (match->choices.count < 2 * ((size_t)legal->id + 1)) ARRAY_PUSH(&match->choices, NOT_FOUND);
  return &match->choices.items[2 * legal->id + legal->mover];
}

/* A run that never ends comes by the same positions hundreds of times, so there a tree search keeps to its
   choices until the next run. */
bool agent_choose(Match *match, const Agent *agent, const MatchState *state, size_t *move) {
  if (match->hidden) return secrets_choose(match, agent, state, move);
  bool keeps_for_run = agent->kind == AGENT_MCTS && match_is_endless(match);
  if (keeps_for_run && !state->steps) match->choices.count = 0;
  size_t *kept = kept_choice(match, state);
  if (!kept || !finish_if_no_gain(match, agent, state, move)) return false;
  bool is_own = agent == &match->agents[state->mover];
  if (*move == NOT_FOUND && is_own) *move = *kept;
  if (*move != NOT_FOUND) return true;
  Random before = match->random;
  if (!choose_by_kind(match, agent, state, match_state_moves(state, match), move)) return false;
  bool is_settled = before.state == match->random.state && !match->is_learning;
  if (!is_own || !(is_settled || keeps_for_run)) return true;
  kept = kept_choice(match, state);
  if (kept) *kept = *move;
  return kept;
}
