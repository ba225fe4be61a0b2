/* Under symmetry, play passes through states that are not the stored representatives. Successors are always
   representatives, so such a state lies on no cycle, and a move that only waits for free looks as good there
   as any. To be sure of ending, it must make the same choice as its representative. */
#include "runtime/solve/mdp/results.h"

/* The same for moves that lead to the same states, in whatever order. */
static uint64_t hash_successors(const Choices *choices, size_t move) {
  const Outcome *root = choices_tree(choices, move);
  uint64_t hash = 0;
  for (const Outcome *leaf = root; leaf < root + root->size; leaf++)
    for (uint32_t i = 0; leaf->kind == OUTCOME_CERTAIN && i < leaf->part_count; i++)
      hash += hash_join(0, choices->parts[leaf->first_part + i]);
  return hash;
}

static void choose_like(MdpSolver *mdp, StateId id, const Choices *choices, uint64_t successors) {
  Valuation valuation = results_valuation(mdp);
  for (uint32_t move = (uint32_t)choices->count; move--;) {
    if (hash_successors(choices, move) != successors) continue;
    Worth worth = worth_of_tree(&valuation, choices_tree(choices, move), choices->parts);
    if (!worth_compare(worth, results_worth(mdp, id))) mdp->choices.items[id] = move;
    worth_release(worth);
  }
}

bool symmetry_copy_choice(MdpSolver *mdp, SolveContext *context, StateId id) {
  const Space *space = context->space;
  if (!space->reduce || !mdp->cyclic_method || mdp->choices.items[id] == NO_MOVE) return true;
  Word state[space->words];
  words_copy(state, table_key(&mdp->table, id), space->words);
  if (!space->reduce(space->context, state))
    return solve_fail(context, FAILURE_MODEL, table_key(&mdp->table, id));
  StateId stored = table_find(&mdp->table, state);
  /* If the stored state is not solved, this one does not lead to it, and so lies on no cycle. */
  if (stored == id || stored == STATE_NONE || !results_ready(mdp, stored) ||
      mdp->choices.items[stored] == NO_MOVE)
    return true;
  NumberedMoves lookup = {0};
  bool going = results_expand(mdp, context, stored, &lookup);
  uint64_t successors = going ? hash_successors(&lookup.choices, mdp->choices.items[stored]) : 0;
  going = going && results_expand(mdp, context, id, &lookup);
  if (going) choose_like(mdp, id, &lookup.choices, successors);
  results_free_lookup(&lookup);
  return going;
}
