/* Solves a game one subgame at a time, from the last to the first, as backward induction would.

   A subgame starts at a node if every situation lies wholly below it or wholly elsewhere. Once it is solved,
   it is a leaf of the subgame around it. So the linear programs are small, and play is optimal also in the
   subgames to which only a blunder leads.

   A blunder within a subgame may still lead where it does not matter to the value what is played. So at the
   end each move gives way to one that is surely at least as good, and may be better: nobody folds a winning
   hand. */
#include "runtime/engine/hidden/hidden.h"

#include "runtime/solve/minimax/branches.h"
#include "runtime/solve/sequence/solver.h"

/* Of Left's expected total, whatever is played outside the subgames that are solved. */
typedef struct TotalBounds {
  Number least, most;
} TotalBounds;

typedef struct Decomposition {
  const HiddenGame *game;
  const HiddenNode *nodes;
  Budget *budget;
  Number **behaviours;
  uint32_t *outermost; /* by node: the first node that is a fork between two of a situation at or below it */
  TotalBounds *bounds; /* by node */
  uint32_t *first_move[2]; /* by situation: that sequence's number in its subgame, or 0 until it is met */
} Decomposition;

/* ---- Finding the subgames ---- */

/* An ancestor has a lower number. */
static uint32_t common_ancestor(const HiddenNode *nodes, uint32_t a, uint32_t b, uint64_t *steps) {
  for (; a != b; ++*steps)
    if (a > b)
      a = nodes[a].parent;
    else
      b = nodes[b].parent;
  return a;
}

static bool find_forks(Decomposition *work) {
  const HiddenGame *game = work->game;
  for (uint32_t id = 0; id < game->nodes.count; id++) work->outermost[id] = id;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    ARRAY_EACH (situation, &game->situations[player]) {
      uint32_t fork = situation->nodes.items[0];
      uint64_t steps = 0;
      ARRAY_EACH (id, &situation->nodes) fork = common_ancestor(work->nodes, fork, *id, &steps);
      ARRAY_EACH (id, &situation->nodes) work->outermost[*id] = fork;
      if (!budget_spend(work->budget, steps / 8)) return false;
    }
  for (size_t id = game->nodes.count; --id;) {
    uint32_t *above = &work->outermost[work->nodes[id].parent];
    if (work->outermost[id] < *above) *above = work->outermost[id];
  }
  return true;
}

/* So does an end of play. */
static bool starts_subgame(const Decomposition *work, uint32_t id) {
  return work->outermost[id] == id;
}

/* ---- Solving one ---- */

typedef struct SubgameNode {
  uint32_t id, sequences[2];
  Number chance; /* since the subgame's start */
} SubgameNode;

/* `first_nodes` gets the first node of each of its situations. */
static SequenceForm form_of_subgame(Decomposition *work, uint32_t root, Indices *first_nodes) {
  SequenceForm form = sequence_form_new();
  ARRAY(SubgameNode) queue = {0};
  ARRAY_PUSH(&queue, {root, .chance = NUMBER_ONE});
  for (size_t i = 0; i < queue.count; i++) {
    SubgameNode at = queue.items[i];
    const HiddenNode *node = &work->nodes[at.id];
    if (i && starts_subgame(work, at.id)) {
      sequence_form_add_payoff(&form, at.sequences, at.chance, work->bounds[at.id].least);
    } else {
      const InformationSet *set = hidden_set(work->game, at.id);
      uint32_t *first = &work->first_move[node->mover][node->situation];
      if (!*first) {
        *first = form.sequences[node->mover];
        sequence_form_add_set(&form, node->mover, at.sequences[node->mover], set->end - set->first);
        ARRAY_PUSH(first_nodes, at.id);
      }
      for (uint32_t child = node->first_child; child < node->end_child; child++) {
        ARRAY_PUSH(&queue, {child,
                            {at.sequences[PLAYER_LEFT], at.sequences[PLAYER_RIGHT]},
                            number_multiply(at.chance, work->nodes[child].probability)});
        ARRAY_LAST(&queue).sequences[node->mover] = *first + work->nodes[child].move;
      }
    }
    number_release(at.chance);
  }
  ARRAY_FREE(&queue);
  return form;
}

static void set_value(TotalBounds *bounds, Number value) {
  *bounds = (TotalBounds){number_retain(value), number_retain(value)};
}

static bool solve_subgame(Decomposition *work, uint32_t root) {
  Indices first_nodes = {0};
  SequenceForm form = form_of_subgame(work, root, &first_nodes);
  SequenceSolution solution = {0};
  bool solved = sequence_form_solve(&form, work->budget, &solution);
  if (solved) set_value(&work->bounds[root], solution.worths[PLAYER_LEFT][0]);
  for (size_t i = 0; solved && i < first_nodes.count; i++) {
    const HiddenNode *node = &work->nodes[first_nodes.items[i]];
    const InformationSet *set = hidden_set(work->game, first_nodes.items[i]);
    const Number *share = solution.behaviours[node->mover] + work->first_move[node->mover][node->situation];
    for (uint32_t move = set->first; move < set->end; move++)
      work->behaviours[node->mover][move] = number_retain(*share++);
  }
  sequence_solution_free(&form, &solution);
  sequence_form_free(&form);
  ARRAY_FREE(&first_nodes);
  return solved;
}

/* ---- Dominated moves ---- */

static void bounds_free(TotalBounds *bounds, size_t count) {
  for (size_t i = 0; i < count; i++) {
    number_release(bounds[i].least);
    number_release(bounds[i].most);
  }
  free(bounds);
}

/* For each of the nodes in turn, those of each of its `count` moves. */
static TotalBounds *bounds_of_moves(const Decomposition *work, const uint32_t *ids, size_t nodes,
                                    size_t count) {
  TotalBounds *moves = memory_new(nodes * count, sizeof *moves);
  for (size_t i = 0; i < nodes * count; i++) set_value(&moves[i], NUMBER_ZERO);
  for (size_t i = 0; i < nodes; i++)
    for (uint32_t id = work->nodes[ids[i]].first_child; id < work->nodes[ids[i]].end_child; id++) {
      TotalBounds *move = &moves[i * count + work->nodes[id].move];
      number_add_product(&move->least, work->nodes[id].probability, work->bounds[id].least);
      number_add_product(&move->most, work->nodes[id].probability, work->bounds[id].most);
    }
  return moves;
}

static void bound_node(Decomposition *work, uint32_t id) {
  size_t count = situation_move_count(hidden_situation(work->game, id));
  TotalBounds *moves = bounds_of_moves(work, &id, 1, count), all = moves[0];
  for (size_t i = 1; i < count; i++)
    all = (TotalBounds){number_lesser(all.least, moves[i].least), number_greater(all.most, moves[i].most)};
  work->bounds[id] = (TotalBounds){number_retain(all.least), number_retain(all.most)};
  bounds_free(moves, count);
}

/* Whether the move `high` gives at least as much as `low` at every node, and may give more at some. */
static bool is_above(const TotalBounds *moves, size_t nodes, size_t count, size_t high, size_t low) {
  bool may_differ = false;
  for (const TotalBounds *at = moves; at < moves + nodes * count; at += count) {
    if (number_less(at[high].least, at[low].most)) return false;
    may_differ |= number_less(at[low].least, at[high].most);
  }
  return may_differ;
}

static bool avoid_dominated(Decomposition *work, Player player, const Situation *situation) {
  size_t count = situation_move_count(situation), nodes = situation->nodes.count;
  TotalBounds *moves = bounds_of_moves(work, situation->nodes.items, nodes, count);
  Number *shares = work->behaviours[player] + hidden_set(work->game, situation->nodes.items[0])->first;
  bool ok = true;
  for (uint32_t move = 0; ok && move < count; move++) {
    if (!number_sign(shares[move])) continue;
    uint32_t best = move;
    for (uint32_t other = 0; other < count; other++)
      if (player == PLAYER_LEFT ? is_above(moves, nodes, count, other, best)
                                : is_above(moves, nodes, count, best, other))
        best = other;
    if (best != move) sequence_shift(shares, move, best);
    ok = budget_spend(work->budget, count);
  }
  bounds_free(moves, nodes * count);
  return ok;
}

/* ---- The whole ---- */

static bool solve_all(Decomposition *work) {
  for (uint32_t id = (uint32_t)work->game->nodes.count; id--;) {
    if (work->nodes[id].situation == NO_NODE)
      set_value(&work->bounds[id], work->nodes[id].total);
    else if (!starts_subgame(work, id))
      bound_node(work, id);
    else if (!solve_subgame(work, id))
      return false;
  }
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    ARRAY_EACH (situation, &work->game->situations[player])
      if (!avoid_dominated(work, player, situation)) return false;
  return true;
}

bool hidden_solve_subgames(const HiddenGame *game, Number *behaviours[2]) {
  size_t count = game->nodes.count;
  Decomposition work = {game,
                        game->nodes.items,
                        game->graph.machine->budget,
                        behaviours,
                        memory_new(count, sizeof(uint32_t)),
                        .bounds = memory_zeroed(count, sizeof(TotalBounds))};
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    work.first_move[player] = memory_zeroed(game->situations[player].count, sizeof(uint32_t));
    behaviours[player] = memory_zeroed(game->form.sequences[player], sizeof(Number));
    behaviours[player][0] = NUMBER_ONE;
  }
  bool solved = find_forks(&work) && solve_all(&work);
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    free(work.first_move[player]);
    if (!solved) number_free_array(behaviours[player], game->form.sequences[player]);
  }
  bounds_free(work.bounds, count);
  free(work.outermost);
  return solved;
}
