#include "runtime/solve/nature/ending.h"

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

/* Where play must end, a move that only waits saves no state. Noticing that here lets a long row of such
   states fall in one pass. */
static bool saves(const Process *process, uint32_t move, bool must_end) {
  return process->allowed[move] && !(must_end && only_waits(process, move));
}

static bool spread_doom(Process *process, bool must_end) {
  uint32_t *moves_left = memory_zeroed(process->count, sizeof *moves_left);
  for (uint32_t move = 0; move < process->move_count; move++)
    moves_left[process->state_of[move]] += saves(process, move, must_end);
  Indices doomed = {0};
  for (uint32_t state = 0; state < process->count; state++) {
    process->choices[state] = NO_MOVE;
    if (!moves_left[state]) ARRAY_PUSH(&doomed, state);
  }
  while (doomed.count) {
    uint32_t state = ARRAY_POP(&doomed);
    EACH_EDGE (use, &process->uses, state) {
      uint32_t move = process->move_of[process->uses.targets.items[use]];
      if (saves(process, move, must_end) && !--moves_left[process->state_of[move]])
        ARRAY_PUSH(&doomed, process->state_of[move]);
      process->allowed[move] = false;
    }
  }
  free(moves_left);
  ARRAY_FREE(&doomed);
  return budget_spend(process->budget, process->move_count);
}

bool ending_avoid_dead_ends(Process *process) {
  if (!spread_doom(process, false)) return false;
  process_choose_first(process, process->allowed);
  return true;
}

/* ---- Nearing the end ---- */

/* A leaf is near the end once all its parts are, a draw by chance once any branch is, a resisting adversary's
   once all are, and a state once any of its moves is. States are found layer by layer. */
typedef struct Attraction {
  Process *process;
  const bool *moves; /* that may be used; NULL for the present choices */
  Stance stance;
  uint32_t *wanted; /* for each outcome, how many more of its parts or branches must be near */
  uint32_t *toward; /* for each state, the first move in its layer, or NO_MOVE */
  bool *closed;     /* for each state: its layer is complete */
  Indices found;
} Attraction;

static bool may_use(const Attraction *attraction, uint32_t move) {
  const Process *process = attraction->process;
  return attraction->moves ? attraction->moves[move] : process->choices[process->state_of[move]] == move;
}

static void reach_root(Attraction *attraction, uint32_t move) {
  uint32_t state = attraction->process->state_of[move], *toward = &attraction->toward[state];
  if (*toward == NO_MOVE) ARRAY_PUSH(&attraction->found, state);
  if (!attraction->closed[state] && move < *toward) *toward = move;
}

static void reach_outcome(Attraction *attraction, uint32_t at) {
  Process *process = attraction->process;
  for (uint32_t draw; (draw = process->draw_of[at]) != at; at = draw) {
    bool adversary = process->has_adversary && process->trees.outcomes.items[draw].kind == OUTCOME_ADVERSARY;
    if (adversary && attraction->stance == ADVERSARY_AS_PICKED && draw + process->picks[draw] != at) return;
    if (!attraction->wanted[draw] || --attraction->wanted[draw]) return;
    if (adversary && attraction->stance == ADVERSARY_HELPS) process->picks[draw] = at - draw;
  }
  reach_root(attraction, process->move_of[at]);
}

static uint32_t wanted_by(const Outcome *outcome, Stance stance) {
  if (outcome->kind == OUTCOME_CERTAIN) return outcome->part_count;
  if (outcome->kind == OUTCOME_CHANCE || stance != ADVERSARY_RESISTS) return 1;
  uint32_t branches = 0;
  EACH_BRANCH (branch, outcome) branches++;
  return branches;
}

static void start_move(Attraction *attraction, uint32_t move) {
  const Trees *trees = &attraction->process->trees;
  uint32_t root = trees->moves.items[move].outcome;
  for (uint32_t at = root; at < root + trees->outcomes.items[root].size; at++) {
    attraction->wanted[at] = wanted_by(&trees->outcomes.items[at], attraction->stance);
    if (!attraction->wanted[at]) reach_outcome(attraction, at);
  }
}

static void spread(Attraction *attraction) {
  const Process *process = attraction->process;
  for (size_t next = 0, layer_end = 0; next < attraction->found.count; next++) {
    if (next == layer_end)
      while (layer_end < attraction->found.count)
        attraction->closed[attraction->found.items[layer_end++]] = true;
    uint32_t state = attraction->found.items[next];
    EACH_EDGE (use, &process->uses, state) {
      uint32_t leaf = process->uses.targets.items[use];
      if (attraction->wanted[leaf] && !--attraction->wanted[leaf]) reach_outcome(attraction, leaf);
    }
  }
}

/* For each state a move that nears the end, or NO_MOVE. The caller frees them. */
static uint32_t *attract(Process *process, const bool *moves, Stance stance) {
  Attraction attraction = {process,
                           moves,
                           stance,
                           .wanted = memory_zeroed(process->trees.outcomes.count, sizeof(uint32_t)),
                           .toward = memory_new(process->count, sizeof(uint32_t)),
                           .closed = memory_zeroed(process->count, sizeof(bool))};
  for (uint32_t state = 0; state < process->count; state++) attraction.toward[state] = NO_MOVE;
  for (uint32_t move = 0; move < process->move_count; move++)
    if (may_use(&attraction, move)) start_move(&attraction, move);
  spread(&attraction);
  free(attraction.wanted);
  free(attraction.closed);
  ARRAY_FREE(&attraction.found);
  return attraction.toward;
}

/* Frees `toward`. */
static bool find_stray(Process *process, uint32_t *toward, uint32_t *stray) {
  for (*stray = 0; *stray < process->count; ++*stray)
    if (toward[*stray] == NO_MOVE && has_allowed_move(process, *stray)) break;
  free(toward);
  return budget_spend(process->budget, process->move_count);
}

bool ending_choose_among(Process *process, const bool *moves, uint32_t *stray) {
  uint32_t *toward = attract(process, moves, ADVERSARY_RESISTS);
  for (uint32_t state = 0; state < process->count; state++)
    if (toward[state] != NO_MOVE) process->choices[state] = toward[state];
  return find_stray(process, toward, stray);
}

bool ending_check(Process *process, Stance stance, uint32_t *stray) {
  return find_stray(process, attract(process, NULL, stance), stray);
}

/* A state that cannot near the end is as bad as a dead end; without the moves that risk it, others may be
   too. */
bool ending_make_sure(Process *process) {
  for (uint32_t stray = 0; stray < process->count;) {
    if (!spread_doom(process, true)) return false;
    if (!ending_choose_among(process, process->allowed, &stray)) return false;
    for (uint32_t move = 0; move < process->move_count; move++)
      if (process->choices[process->state_of[move]] == NO_MOVE) process->allowed[move] = false;
  }
  return true;
}
