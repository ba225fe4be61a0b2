/* Which states can keep clear of dead ends, and which can make sure that play ends. These are questions about
   the graph alone, and are answered by working backwards from the ends. */
#include "runtime/solve/mdp/process.h"

/* ---- Dead ends ---- */

static bool has_allowed_move(const Process *process, uint32_t state) {
  EACH_MOVE (move, process, state)
    if (process->allowed[move]) return true;
  return false;
}

static bool only_waits(const Process *process, uint32_t move) {
  const Outcome *root = trees_root(&process->trees, move);
  for (const Outcome *leaf = root; leaf < root + root->size; leaf++)
    if (leaf->kind == OUTCOME_CERTAIN &&
        (!leaf->part_count || process->trees.parts.items[leaf->first_part] != process->state_of[move]))
      return false;
  return true;
}

/* Whether the move keeps its state feasible. Where play must end, a move that only waits does not; noticing
 * that here lets one pass rule out a long row of such states. */
static bool keeps_feasible(const Process *process, uint32_t move, bool must_end) {
  return process->allowed[move] && !(must_end && only_waits(process, move));
}

/* Disallows the moves into states without an allowed move, again and again, and clears the choices. */
static bool spread_dead_ends(Process *process, bool must_end) {
  uint32_t *moves_left = memory_zeroed(process->count, sizeof *moves_left);
  for (uint32_t move = 0; move < process->move_count; move++)
    moves_left[process->state_of[move]] += keeps_feasible(process, move, must_end);
  Indices dead = {0};
  for (uint32_t state = 0; state < process->count; state++) {
    process->choices[state] = NO_MOVE;
    if (!moves_left[state]) ARRAY_PUSH(&dead, state);
  }
  while (dead.count) {
    uint32_t state = ARRAY_POP(&dead);
    EACH_EDGE (use, &process->uses, state) {
      uint32_t move = process->move_of[process->uses.targets.items[use]];
      if (keeps_feasible(process, move, must_end) && !--moves_left[process->state_of[move]])
        ARRAY_PUSH(&dead, process->state_of[move]);
      process->allowed[move] = false;
    }
  }
  free(moves_left);
  ARRAY_FREE(&dead);
  return budget_spend(process->budget, process->move_count);
}

bool ending_avoid_dead_ends(Process *process) {
  if (!spread_dead_ends(process, false)) return false;
  process_choose_first(process, process->allowed);
  return true;
}

/* ---- Nearing the end ---- */

/* A leaf is near the end once all its parts are, a draw by chance once any branch is, a resisting adversary's
   once all are, and a state once any of its moves is. States are found layer by layer. */
typedef struct EndAttractor {
  Process *process;
  const bool *moves; /* that may be used; NULL for the present choices */
  AdversaryMode mode;
  uint32_t *wanted; /* for each outcome, how many more of its parts or branches must be near */
  uint32_t *toward; /* for each state, the first move in its layer, or NO_MOVE */
  bool *closed;     /* for each state: its layer is complete */
  Indices found;
} EndAttractor;

static bool may_use(const EndAttractor *attractor, uint32_t move) {
  const Process *process = attractor->process;
  return attractor->moves ? attractor->moves[move] : process->choices[process->state_of[move]] == move;
}

static void reach_root(EndAttractor *attractor, uint32_t move) {
  uint32_t state = attractor->process->state_of[move], *toward = &attractor->toward[state];
  if (*toward == NO_MOVE) ARRAY_PUSH(&attractor->found, state);
  if (!attractor->closed[state] && move < *toward) *toward = move;
}

static void reach_outcome(EndAttractor *attractor, uint32_t at) {
  Process *process = attractor->process;
  for (uint32_t draw; (draw = process->draw_of[at]) != at; at = draw) {
    bool adversary = process->has_adversary && process->trees.outcomes.items[draw].kind == OUTCOME_ADVERSARY;
    if (adversary && attractor->mode == ADVERSARY_AS_PICKED && draw + process->picks[draw] != at) return;
    if (!attractor->wanted[draw] || --attractor->wanted[draw]) return;
    if (adversary && attractor->mode == ADVERSARY_HELPS) process->picks[draw] = at - draw;
  }
  reach_root(attractor, process->move_of[at]);
}

static uint32_t wanted_by(const Outcome *outcome, AdversaryMode mode) {
  if (outcome->kind == OUTCOME_CERTAIN) return outcome->part_count;
  if (outcome->kind == OUTCOME_CHANCE || mode != ADVERSARY_RESISTS) return 1;
  uint32_t branches = 0;
  EACH_BRANCH (branch, outcome) branches++;
  return branches;
}

static void start_move(EndAttractor *attractor, uint32_t move) {
  const Trees *trees = &attractor->process->trees;
  uint32_t root = trees->moves.items[move].outcome;
  for (uint32_t at = root; at < root + trees->outcomes.items[root].size; at++) {
    attractor->wanted[at] = wanted_by(&trees->outcomes.items[at], attractor->mode);
    if (!attractor->wanted[at]) reach_outcome(attractor, at);
  }
}

static void spread(EndAttractor *attractor) {
  const Process *process = attractor->process;
  for (size_t next = 0, layer_end = 0; next < attractor->found.count; next++) {
    if (next == layer_end)
      while (layer_end < attractor->found.count)
        attractor->closed[attractor->found.items[layer_end++]] = true;
    uint32_t state = attractor->found.items[next];
    EACH_EDGE (use, &process->uses, state) {
      uint32_t leaf = process->uses.targets.items[use];
      if (attractor->wanted[leaf] && !--attractor->wanted[leaf]) reach_outcome(attractor, leaf);
    }
  }
}

/* With `moves`, each state that can near the end chooses one that does. `stray` is the first feasible state
   that cannot. */
static bool attract(Process *process, const bool *moves, AdversaryMode mode, uint32_t *stray) {
  EndAttractor attractor = {process,
                            moves,
                            mode,
                            .wanted = memory_zeroed(process->trees.outcomes.count, sizeof(uint32_t)),
                            .toward = memory_new(process->count, sizeof(uint32_t)),
                            .closed = memory_zeroed(process->count, sizeof(bool))};
  for (uint32_t state = 0; state < process->count; state++) attractor.toward[state] = NO_MOVE;
  for (uint32_t move = 0; move < process->move_count; move++)
    if (may_use(&attractor, move)) start_move(&attractor, move);
  spread(&attractor);
  *stray = process->count;
  for (uint32_t state = process->count; state--;) {
    if (attractor.toward[state] == NO_MOVE && has_allowed_move(process, state)) *stray = state;
    if (attractor.toward[state] != NO_MOVE && moves) process->choices[state] = attractor.toward[state];
  }
  free(attractor.wanted);
  free(attractor.toward);
  free(attractor.closed);
  ARRAY_FREE(&attractor.found);
  return budget_spend(process->budget, process->move_count);
}

bool ending_choose_among(Process *process, const bool *moves, uint32_t *stray) {
  return attract(process, moves, ADVERSARY_RESISTS, stray);
}

bool ending_check(Process *process, AdversaryMode mode, uint32_t *stray) {
  return attract(process, NULL, mode, stray);
}

/* A state that cannot near the end is as bad as a dead end; without the moves that risk it, others may be
   too. */
bool ending_make_sure(Process *process) {
  for (uint32_t stray = 0; stray < process->count;) {
    if (!spread_dead_ends(process, true)) return false;
    if (!ending_choose_among(process, process->allowed, &stray)) return false;
    for (uint32_t move = 0; move < process->move_count; move++)
      if (process->choices[process->state_of[move]] == NO_MOVE) process->allowed[move] = false;
  }
  return true;
}
