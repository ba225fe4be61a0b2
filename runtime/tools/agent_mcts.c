/* Monte Carlo tree search, by UCT. Each playout goes down the tree by upper confidence bounds, adds a node,
   plays on at random, and credits its total to the moves that it took in the tree. A move has a child for
   each position that nature has drawn after it. The move that was tried most is played.

   A model's totals have no known range, so each node scales them by the least and greatest that it has seen.
   In a puzzle, which has one player and no nature, any playout can be repeated. So a move counts by its best
   total and not by its mean; the best playout is followed, and is the first that the next search tries. */
#include "runtime/tools/agents.h"

#include "runtime/model/traits.h"

enum { LONGEST_PLAYOUT = 1000, AVERAGED_STEPS = 100 };
static const double NEGLIGIBLE_WEIGHT = 0.001;
/* Finite totals are scaled to -1..1, and an infinite one, such as a dead end's, counts as this. */
static const double INFINITE_SCORE = 3;
static const double EXPLORATION = 1.5;

typedef struct MctsMove {
  uint64_t visits, finite_count;
  double finite_sum, infinite_sum; /* the latter is scaled already */
  double best;                     /* of the finite totals */
} MctsMove;

typedef struct MctsNode {
  Player mover;
  size_t first_move, move_count;
  uint64_t visits;
  double least, greatest;
} MctsNode;

typedef struct MctsStep {
  size_t node, move;
  double gathered; /* before the step, and so not to its credit */
} MctsStep;

typedef struct Mcts {
  Match *match;
  bool is_puzzle;
  Ordinals line, given; /* the moves of the present playout, and those that it must start with */
  double best_merit;    /* of a puzzle's playouts */
  size_t best_move;
  Pool keys; /* of the nodes */
  ARRAY(MctsNode) nodes;
  ARRAY(MctsMove) moves;
  ARRAY(MctsStep) path; /* of the present playout */
} Mcts;

/* ---- Selection and expansion ---- */

/* What a move that has been tried is worth to the player who makes it, scaled. */
static double score_of(const Mcts *mcts, const MctsNode *node, const MctsMove *move) {
  double middle = node->least / 2 + node->greatest / 2, reach = node->greatest / 2 - node->least / 2;
  double sign = player_sign(mcts->match, node->mover);
  if (mcts->is_puzzle && move->finite_count) return reach > 0 ? sign * (move->best - middle) / reach : 0;
  double finite = reach > 0 ? (move->finite_sum - middle * (double)move->finite_count) / reach : 0;
  return sign * (finite + move->infinite_sum) / (double)move->visits;
}

static size_t select_move(const Mcts *mcts, const MctsNode *node) {
  BestMove best = {0};
  double logarithm = log((double)node->visits + 1);
  for (size_t i = 0; i < node->move_count; i++) {
    const MctsMove *move = &mcts->moves.items[node->first_move + i];
    double bound = move->visits
                       ? score_of(mcts, node, move) + EXPLORATION * sqrt(logarithm / (double)move->visits)
                       : INFINITY;
    best_move_offer(&best, &mcts->match->random, i, bound);
  }
  return best.move;
}

/* Adds the node if it is new. Paths that reach a position at the same depth share its node, unless the total
   depends on the path too. */
static size_t node_at(Mcts *mcts, const MatchState *state, const LegalMoves *legal) {
  bool shares = !mcts->path.count || (match_adds(mcts->match) && !state->waiting.count);
  int64_t context = shares ? (int64_t)state->steps : -1 - (int64_t)ARRAY_LAST(&mcts->path).move;
  Value key = pair_of(value_retain(legal->position), value_of_int(context));
  size_t node = pool_add(&mcts->keys, key);
  value_release(key);
  if (node < mcts->nodes.count) return node;
  ARRAY_PUSH(&mcts->nodes,
             {legal->mover, mcts->moves.count, legal->count, .least = INFINITY, .greatest = -INFINITY});
  for (size_t i = 0; i < legal->count; i++) ARRAY_PUSH(&mcts->moves, {0});
  return node;
}

/* ---- A playout ---- */

static bool take_step(Mcts *mcts, MatchState *state) {
  Match *match = mcts->match;
  const LegalMoves *legal = match_state_moves(state, match);
  if (!legal) return false;
  bool is_in_tree = !mcts->path.count || mcts->moves.items[ARRAY_LAST(&mcts->path).move].visits;
  size_t node = is_in_tree ? node_at(mcts, state, legal) : 0, move;
  if (state->steps < mcts->given.count && mcts->given.items[state->steps] < legal->count)
    move = mcts->given.items[state->steps];
  else
    move =
        is_in_tree ? select_move(mcts, &mcts->nodes.items[node]) : random_below(&match->random, legal->count);
  if (is_in_tree)
    ARRAY_PUSH(&mcts->path, {node, mcts->nodes.items[node].first_move + move, state->rounded_total});
  ARRAY_PUSH(&mcts->line, (uint32_t)move);
  return machine_spend(match->machine, match->span, legal->count) &&
         match_state_step(state, match, move, NULL);
}

/* A model that has to end and has not is as bad as one at a dead end. Otherwise a cheap cycle would beat
   every plan. */
static double total_of(const Match *match, const MatchState *end) {
  bool must_end = match->rules.kind == PLAY_MODEL && !match_is_endless(match);
  double total = match->rounds_off ? end->rounded_total : number_to_double(end->total);
  bool failed = end->ending == ENDING_DEAD_END || (must_end && !end->ending) || isnan(total);
  return failed ? number_to_double(match->rules.infeasible) : total;
}

static void back_up(Mcts *mcts, double total) {
  ARRAY_EACH (step, &mcts->path) {
    MctsNode *node = &mcts->nodes.items[step->node];
    MctsMove *move = &mcts->moves.items[step->move];
    double rest = total - step->gathered;
    node->visits++;
    move->visits++;
    if (!isfinite(rest)) {
      move->infinite_sum += copysign(INFINITE_SCORE, total);
      continue;
    }
    if (!move->finite_count++ || player_sign(mcts->match, node->mover) * (rest - move->best) > 0)
      move->best = rest;
    move->finite_sum += rest;
    node->least = fmin(node->least, rest);
    node->greatest = fmax(node->greatest, rest);
  }
}

/* The other parts of a model's sum do not bear on this one. Nor does what has been gathered, if amounts add.
 */
static bool play_out(Mcts *mcts, const MatchState *root, uint64_t most_steps) {
  MatchState state = {value_retain(root->position), root->mover, .total = number_retain(root->total)};
  bool ok = true;
  mcts->path.count = mcts->line.count = 0;
  while (ok && !state.ending && state.steps < most_steps) ok = take_step(mcts, &state);
  double total = total_of(mcts->match, &state), merit = player_sign(mcts->match, PLAYER_LEFT) * total;
  if (ok) back_up(mcts, total);
  if (ok && mcts->is_puzzle && merit > mcts->best_merit) {
    Ordinals *kept = &mcts->match->best_line;
    mcts->best_merit = merit;
    mcts->best_move = mcts->line.items[0];
    kept->count = 0;
    for (size_t i = 1; i < mcts->line.count; i++) ARRAY_PUSH(kept, mcts->line.items[i]);
  }
  mcts->given.count = 0;
  match_state_free(&state);
  return ok;
}

/* ---- The search ---- */

/* The score only decides between moves that were tried equally often. */
static size_t most_tried(const Mcts *mcts) {
  const MctsNode *root = mcts->nodes.items;
  BestMove best = {0};
  for (size_t i = 0; i < root->move_count; i++) {
    const MctsMove *move = &mcts->moves.items[i];
    if (!move->visits) continue;
    double score = score_of(mcts, root, move) / (3 * INFINITE_SCORE);
    best_move_offer(&best, &mcts->match->random, i, (double)move->visits + score);
  }
  return best.move;
}

bool mcts_choose(Match *match, uint64_t playouts, const MatchState *state, size_t *move) {
  Traits traits = traits_of(match->machine->program, state->position);
  bool is_puzzle = match->rules.kind == PLAY_MODEL && !traits.has_chance && !traits.has_adversary;
  Mcts mcts = {match, is_puzzle, .given = match->best_line, .best_merit = -INFINITY};
  match->best_line = (Ordinals){0};
  if (!state->steps) mcts.given.count = 0;
  uint64_t most_steps =
      match_is_average(match) ? AVERAGED_STEPS : steps_that_count(match, NEGLIGIBLE_WEIGHT, LONGEST_PLAYOUT);
  bool rounds_off = match->rounds_off, ok = true;
  match->rounds_off = match_adds(match);
  do ok = play_out(&mcts, state, most_steps);
  while (ok && --playouts);
  match->rounds_off = rounds_off;
  if (ok) *move = mcts.best_merit > -INFINITY ? mcts.best_move : most_tried(&mcts);
  pool_free(&mcts.keys);
  ARRAY_FREE(&mcts.nodes);
  ARRAY_FREE(&mcts.moves);
  ARRAY_FREE(&mcts.path);
  ARRAY_FREE(&mcts.line);
  ARRAY_FREE(&mcts.given);
  return ok;
}
