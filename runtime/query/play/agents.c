#include "runtime/query/play/agents.h"

#include "runtime/eval/position.h"
#include "runtime/query/game/play.h"
#include "runtime/query/matrices.h"
#include "runtime/query/minimax/search.h"
#include "runtime/query/play/worth.h"
#include "runtime/value/order.h"

/* Takes the decision, which is VALUE_NONE after an error. */
static bool find_move(Match *match, const Scene *scene, Span span, Value decision, size_t *move) {
  if (value_is_none(decision)) return false;
  *move = scene_find(scene, decision);
  if (*move == NOT_FOUND) moves_refuse(match->machine, span, scene->position, decision, VALUE_NONE);
  value_release(decision);
  return *move != NOT_FOUND;
}

static bool draw_from_mix(Match *match, Player player, size_t *move) {
  Lottery *mix = &match->mixes[player];
  if (!mix->count) {
    MatrixSolution solution;
    if (!matrices_solution(match->session, match->span, match->start, &solution)) return false;
    *mix = lottery_new(solution.strategy[player], solution.count[player]);
    matrix_solution_free(&solution);
  }
  *move = lottery_draw(mix, &match->random);
  return true;
}

static bool choose_optimally(Match *match, const Scene *scene, size_t *move) {
  if (match->kind == MATCH_MATRIX) return draw_from_mix(match, scene->mover, move);
  Value decision = match->kind == MATCH_GAME
                       ? game_play_choice(match->session, match->span, scene->position, scene->mover)
                       : session_ask(match->session, match->span, BUILTIN_CHOICE, &scene->position, 1);
  return find_move(match, scene, match->span, decision, move);
}

/* In a sum of games, it moves in the first part of its own game in which it can. */
static bool follow_policy(Match *match, const IrPolicy *policy, const Scene *scene, size_t *move) {
  size_t count;
  const Value *parts = sum_parts(&scene->position, &count);
  for (size_t i = 0; i < scene->count; i++) {
    Value number = count > 1 ? collection_at(scene_decision(scene, i), 0) : value_of_int(1);
    Value part = parts[value_small(number) - 1];
    if (value_kind(part) != VALUE_POSITION || position_model(part) != policy->model) continue;
    Value decision = moves_ask_policy(match->machine, policy, part, scene->mover);
    if (count > 1 && !value_is_none(decision)) decision = pair_of(number, decision);
    return find_move(match, scene, policy->rule.expr->span, decision, move);
  }
  return choose_optimally(match, scene, move);
}

/* ---- Looking ahead in an impartial or partizan game ---- */

/* A win scores more than any estimate, and more the sooner it comes. */
enum { SCORE_WIN = 1 << 20, SCORE_BEYOND = 1 << 21 };

typedef struct Lookahead {
  Match *match;
  bool random_estimate;
  uint64_t seed;
  bool failed;
} Lookahead;

static int estimate(const Lookahead *lookahead, Value position) {
  Random random = {hash_join(lookahead->seed, value_hash(position))};
  return lookahead->random_estimate ? (int)random_between(&random, 1 - SCORE_WIN, SCORE_WIN - 1) : 0;
}

static Value result_of(const Scene *scene, size_t move) {
  return moves_position(&scene->moves, scene_outcome(scene, move));
}

/* Negamax with alpha-beta cut-offs: the score is the mover's. */
static int score(Lookahead *lookahead, Value position, Player mover, int depth, int alpha, int beta) {
  Match *match = lookahead->match;
  Scene scene;
  lookahead->failed = !scene_open(&scene, match, position, mover) ||
                      !machine_spend(match->machine, match->span, 1 + scene.count);
  int best = !scene.count ? (match->misere ? 1 : -1) * (SCORE_WIN + depth)
             : depth      ? -SCORE_BEYOND
                          : estimate(lookahead, position);
  for (size_t move = 0; depth && move < scene.count && best < beta && !lookahead->failed; move++) {
    int reply = score(lookahead, result_of(&scene, move), player_opponent(mover), depth - 1, -beta,
                      best > alpha ? -best : -alpha);
    if (-reply > best) best = -reply;
  }
  scene_close(&scene);
  return best;
}

/* These games have no estimate, so most moves tie. Each of the best is then equally likely. */
static bool look_ahead(Match *match, const Agent *agent, const Scene *scene, size_t *choice) {
  Lookahead lookahead = {match, agent->random_estimate, random_word(&match->random), false};
  int best = -SCORE_BEYOND;
  for (size_t move = 0, ties = 0; move < scene->count && !lookahead.failed; move++) {
    int own = -score(&lookahead, result_of(scene, move), player_opponent(scene->mover), (int)agent->depth - 1,
                     -SCORE_BEYOND, 1 - best);
    if (own > best) best = own, ties = 0;
    if (own == best && !random_below(&match->random, ++ties)) *choice = move;
  }
  return !lookahead.failed;
}

static bool search(Match *match, const Agent *agent, const Scene *scene, size_t *move) {
  if (match->kind == MATCH_GAME) return look_ahead(match, agent, scene, move);
  SearchPlayer player = {agent->depth, agent->random_estimate,
                         agent->random_estimate ? random_word(&match->random) : 0};
  Value decision = minimax_search_decision(match->session, match->span, scene->position, player);
  return find_move(match, scene, match->span, decision, move);
}

/* ---- Any agent ---- */

static bool choose_in_scene(Match *match, const Agent *agent, const Scene *scene, size_t *move) {
  switch (agent->kind) {
  case AGENT_RANDOM: *move = scene->count > 1 ? random_below(&match->random, scene->count) : 0; return true;
  case AGENT_PURE: *move = agent->strategy; return true;
  case AGENT_POLICY: return follow_policy(match, agent->policy, scene, move);
  case AGENT_SEARCH: return search(match, agent, scene, move);
  default: return choose_optimally(match, scene, move);
  }
}

/* The solver's move depends on the position alone. So where the total is the best amount, or a product that
   has become 0, it could go round and round for what it already has. Sets `move` to one that heads for the
   end if nothing more can be gained, and else to NOT_FOUND. */
static bool leave_if_content(Match *match, const Agent *agent, const Standing *standing, size_t *move) {
  *move = NOT_FOUND;
  if (agent->kind != AGENT_OPTIMAL || match_adds(match)) return true;
  bool is_content = match->objective.total == IR_TOTAL_PRODUCT && !number_sign(standing->total);
  if (match_keeps_best(match) && !number_is_infinite(standing->total)) {
    Value later = session_ask(match->session, match->span, BUILTIN_VALUE, &standing->position, 1);
    if (value_is_none(later)) return false;
    is_content = !match_prefers(match, PLAYER_LEFT, value_number(later), standing->total);
    value_release(later);
  }
  return !is_content || worth_quickest_move(match, standing->position, move);
}

bool agent_choose(Match *match, const Agent *agent, const Standing *standing, size_t *move) {
  Scene *scene = standing_scene(standing, match);
  if (!scene || !leave_if_content(match, agent, standing, move)) return false;
  bool is_seated = agent == &match->agents[scene->mover];
  if (*move == NOT_FOUND && is_seated) *move = scene->choice;
  if (*move != NOT_FOUND) return true;
  Random before = match->random;
  if (!choose_in_scene(match, agent, scene, move)) return false;
  if (is_seated && before.state == match->random.state) scene->choice = *move;
  return true;
}
