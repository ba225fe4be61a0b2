/* Writes out the shared draws in the moves of a component with cycles, for the methods that want plain trees.
   Draws by chance that follow one another are multiplied out, each once, and their equal branches merged. */
#include "runtime/solve/mdp/results.h"

#include "runtime/solve/merger.h"

/* A draw by chance, down to the next states and the adversary's draws. */
typedef struct FlatDraw {
  Number amount;   /* the mean */
  Merger branches; /* by target: a state, STATE_NONE for the end, or an adversary's shared draw */
} FlatDraw;

typedef struct Unsharing {
  MdpSolver *mdp;
  Budget *budget;
  WordTable numbers; /* of the shared draws that are in `flat` */
  ARRAY(FlatDraw) flat;
  Trees trees; /* the result */
} Unsharing;

static const Outcome *draw_of(const Unsharing *unsharing, StateId id) {
  return shared_draw(unsharing->mdp->shared.draws, id - FIRST_SHARED);
}

static StateId target_of(const Unsharing *unsharing, const Outcome *leaf) {
  const MdpSolver *mdp = unsharing->mdp;
  if (leaf->kind == OUTCOME_SHARED) return FIRST_SHARED + leaf->first_part;
  if (!leaf->part_count) return STATE_NONE;
  StateId id =
      table_find(&mdp->table, expansion_successor(mdp->shared.draws, mdp->table.words, leaf->first_part));
  INVARIANT(id != STATE_NONE);
  return id;
}

static bool is_by_chance(const Unsharing *unsharing, StateId target) {
  return target != STATE_NONE && id_is_shared(target) && draw_of(unsharing, target)->kind == OUTCOME_CHANCE;
}

/* The recursion is as deep as a decision has draws. The result is valid until the next call. */
static const FlatDraw *flatten(Unsharing *unsharing, StateId id) {
  uint32_t known = table_find(&unsharing->numbers, &(Word){id});
  if (known != TABLE_NONE) return &unsharing->flat.items[known];
  FlatDraw flat = {NUMBER_ZERO, merger_new(OUTCOME_CHANCE, 1)};
  EACH_BRANCH (leaf, draw_of(unsharing, id)) {
    StateId target = target_of(unsharing, leaf);
    number_add_product(&flat.amount, leaf->probability, leaf->amount);
    if (!is_by_chance(unsharing, target)) {
      merger_add(&flat.branches, &(Word){target}, (MergedBranch){leaf->probability, NUMBER_ZERO, 1});
      continue;
    }
    const FlatDraw *next = flatten(unsharing, target);
    if (!budget_spend(unsharing->budget, 8 * next->branches.branches.count)) break;
    number_add_product(&flat.amount, leaf->probability, next->amount);
    for (uint32_t i = 0; i < next->branches.branches.count; i++) {
      Number both = number_multiply(leaf->probability, next->branches.branches.items[i].probability);
      merger_add(&flat.branches, table_key(&next->branches.keys, i), (MergedBranch){both, NUMBER_ZERO, 1});
      number_release(both);
    }
  }
  table_add(&unsharing->numbers, &(Word){id}, &(bool){0});
  ARRAY_PUSH(&unsharing->flat, flat);
  return &ARRAY_LAST(&unsharing->flat);
}

static void add_target(Unsharing *unsharing, Number probability, Number amount, StateId target);

/* The first branch bears the whole mean amount, which keeps the others cheap to evaluate. */
static void add_flat_branches(Unsharing *unsharing, Number amount, StateId id) {
  FlatDraw flat = *flatten(unsharing, id);
  for (uint32_t i = 0; i < flat.branches.branches.count; i++) {
    Number probability = flat.branches.branches.items[i].probability;
    Number share = i ? NUMBER_ZERO : number_add(amount, flat.amount);
    if (!i) number_replace(&share, number_divide(share, probability));
    add_target(unsharing, probability, share, (StateId)*table_key(&flat.branches.keys, i));
    number_release(share);
  }
}

static void add_target(Unsharing *unsharing, Number probability, Number amount, StateId target) {
  Trees *trees = &unsharing->trees;
  size_t node = trees->outcomes.count;
  if (!budget_spend(unsharing->budget, 1)) return;
  if (target == STATE_NONE || !id_is_shared(target)) {
    trees_add_outcome(trees, (Outcome){OUTCOME_CERTAIN, 1, probability, amount, 0, target != STATE_NONE},
                      &target, TOTAL_SUM);
    return;
  }
  const Outcome *draw = draw_of(unsharing, target);
  trees_add_outcome(trees, (Outcome){draw->kind, .probability = probability}, NULL, TOTAL_SUM);
  if (draw->kind == OUTCOME_CHANCE) {
    add_flat_branches(unsharing, amount, target);
  } else {
    EACH_BRANCH (leaf, draw) {
      Number both = number_add(amount, leaf->amount);
      add_target(unsharing, NUMBER_ONE, both, target_of(unsharing, leaf));
      number_release(both);
    }
  }
  trees->outcomes.items[node].size = (uint32_t)(trees->outcomes.count - node);
}

static void add_tree(Unsharing *unsharing, const Outcome *outcome, const uint32_t *parts) {
  Trees *trees = &unsharing->trees;
  size_t node = trees->outcomes.count;
  if (outcome->kind == OUTCOME_SHARED) {
    add_target(unsharing, outcome->probability, outcome->amount, parts[outcome->first_part]);
    return;
  }
  trees_add_outcome(trees, *outcome, parts, TOTAL_SUM);
  EACH_BRANCH (branch, outcome) add_tree(unsharing, branch, parts);
  trees->outcomes.items[node].size = (uint32_t)(trees->outcomes.count - node);
}

Trees shared_write_out(MdpSolver *mdp, Budget *budget, const StateId *members, size_t count, Trees trees) {
  Unsharing unsharing = {mdp, budget, .numbers = table_of_words(1, 0)};
  Trees *plain = &unsharing.trees;
  ARRAY_PUSH(&plain->first_move, 0);
  for (size_t member = 0; member < count; member++) {
    if (id_is_shared(members[member])) continue;
    Choices choices = trees_choices(&trees, member);
    for (size_t move = 0; move < choices.count && !budget->overrun; move++) {
      ARRAY_PUSH(&plain->moves, {.outcome = (uint32_t)plain->outcomes.count});
      add_tree(&unsharing, choices_tree(&choices, move), choices.parts);
      if (plain->outcomes.count == ARRAY_LAST(&plain->moves).outcome) plain->moves.count--;
    }
    ARRAY_PUSH(&plain->first_move, (uint32_t)plain->moves.count);
  }
  ARRAY_EACH (flat, &unsharing.flat) {
    number_release(flat->amount);
    merger_free(&flat->branches);
  }
  ARRAY_FREE(&unsharing.flat);
  table_free(&unsharing.numbers);
  trees_free(&trees);
  return unsharing.trees;
}
