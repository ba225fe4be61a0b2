#include "runtime/solve/mdp/process.h"

static void index_move(Process *process, uint32_t move, Digraph *parts) {
  const Outcome *outcomes = process->trees.outcomes.items, *root = trees_root(&process->trees, move);
  process->allowed[move] = true;
  process->draw_of[root - outcomes] = (uint32_t)(root - outcomes);
  for (const Outcome *outcome = root; outcome < root + root->size; outcome++) {
    uint32_t at = (uint32_t)(outcome - outcomes);
    process->move_of[at] = move;
    process->picks[at] = 1;
    EACH_BRANCH (branch, outcome) process->draw_of[branch - outcomes] = at;
    process->has_chance |= outcome->kind == OUTCOME_CHANCE;
    process->has_adversary |= outcome->kind == OUTCOME_ADVERSARY;
    if (amount_is_dead(process->objective.total, outcome->amount)) process->allowed[move] = false;
    for (uint32_t i = 0; i < outcome->part_count; i++)
      digraph_add_edge(parts, process->trees.parts.items[outcome->first_part + i]);
    digraph_end_node(parts);
    if (outcome->part_count > 1 && !process_branches(process)) process->branching_move = move;
  }
}

Process process_new(Trees trees, Objective objective, Budget *budget) {
  size_t count = trees.first_move.count - 1, moves = trees.moves.count, outcomes = trees.outcomes.count;
  Process process = {.budget = budget,
                     .objective = objective,
                     .trees = trees,
                     .count = (uint32_t)count,
                     .move_count = (uint32_t)moves,
                     .branching_move = NO_MOVE,
                     .draw_of = memory_new(outcomes, sizeof(uint32_t)),
                     .move_of = memory_new(outcomes, sizeof(uint32_t)),
                     .state_of = memory_new(moves, sizeof(uint32_t)),
                     .allowed = memory_new(moves, sizeof(bool)),
                     .tight = memory_zeroed(moves, sizeof(bool)),
                     .choices = memory_new(count, sizeof(uint32_t)),
                     .picks = memory_new(outcomes, sizeof(uint32_t)),
                     .values = memory_zeroed(count, sizeof(Number)),
                     .denominator = NUMBER_ONE,
                     .biases = memory_zeroed(count, sizeof(Number))};
  Digraph parts = {0}; /* from each outcome to the states that it leads to */
  for (uint32_t state = 0; state < count; state++) {
    process.choices[state] = NO_MOVE;
    EACH_MOVE (move, &process, state) {
      process.state_of[move] = state;
      index_move(&process, move, &parts);
    }
  }
  INVARIANT(parts.count == outcomes);
  process.uses = digraph_reverse(&parts, count);
  digraph_free(&parts);
  return process;
}

void process_free(Process *process) {
  trees_free(&process->trees);
  digraph_free(&process->uses);
  void *arrays[] = {process->draw_of, process->move_of, process->state_of, process->allowed,
                    process->tight,   process->choices, process->picks,    process->cycle.items};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  number_free_array(process->values, process->count);
  number_free_array(process->biases, process->count);
  number_release(process->denominator);
}

bool process_fail(Process *process, Fault kind, uint32_t move) {
  process->fault = kind;
  process->faulty_move = move;
  return false;
}

void process_choose_first(Process *process, const bool *moves) {
  for (uint32_t move = process->move_count; move--;)
    if (moves[move]) process->choices[process->state_of[move]] = move;
}

static void add_to_row(const Process *process, const Outcome *outcome, Number probability,
                       LinearSystem *chain, Number *cost) {
  if (outcome->kind == OUTCOME_ADVERSARY) {
    add_to_row(process, outcome + process->picks[outcome - process->trees.outcomes.items], probability, chain,
               cost);
  } else if (outcome->kind == OUTCOME_CHANCE) {
    EACH_BRANCH (branch, outcome) {
      Number both = number_multiply(probability, branch->probability);
      add_to_row(process, branch, both, chain, cost);
      number_release(both);
    }
  } else {
    number_add_product(cost, probability, outcome->amount);
    Number weight = number_multiply(probability, process->objective.discount);
    for (uint32_t i = 0; i < outcome->part_count; i++)
      linear_add_term(chain, process->trees.parts.items[outcome->first_part + i], weight);
    number_release(weight);
  }
}

LinearSystem process_chain(const Process *process) {
  LinearSystem chain = {0};
  for (uint32_t state = 0; state < process->count; state++) {
    Number cost = NUMBER_ZERO;
    if (process->choices[state] != NO_MOVE)
      add_to_row(process, trees_root(&process->trees, process->choices[state]), NUMBER_ONE, &chain, &cost);
    linear_end_row(&chain, cost);
    number_release(cost);
  }
  return chain;
}
