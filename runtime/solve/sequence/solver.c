/* The sequence form as a linear program. Left chooses a plan x, and for each of Right's information sets a
   worth q that Right cannot undercut there; q[0] is that of the whole game.

     maximize q[0], subject to
       x[0] = 1, and in each of Left's sets the x of its moves add up to the x of its parent;
       for each of Right's sequences, the q of its set is at most what x collects with that sequence,
       plus the q of the sets that follow it.

   The prices of the last rows are Right's plan. The simplex method starts from Left's first moves and Right's
   best reply to them. */
#include "runtime/solve/sequence/solver.h"

#include "runtime/linalg/sparse_program.h"

/* Rows: Right's sequences, then x[0] = 1, then Left's sets.
   Variables: Left's sequences, then a slack for each of Right's, then q[0], then Right's sets. */
typedef struct SequenceProgram {
  const SequenceForm *form;
  SparseProgram program;
  uint32_t *start;
} SequenceProgram;

static void add_entry(SequenceProgram *work, size_t row, size_t variable, Number value) {
  ARRAY_PUSH(&work->program.variables.items[variable].column, {(uint32_t)row, value});
}

static void add_plan_of_left(SequenceProgram *work) {
  const SequenceForm *form = work->form;
  for (size_t i = 0; i < form->sequences[PLAYER_LEFT]; i++)
    ARRAY_PUSH(&work->program.variables, {.cost = NUMBER_ZERO});
  size_t row = form->sequences[PLAYER_RIGHT];
  add_entry(work, row, 0, NUMBER_ONE);
  work->program.limits[row] = NUMBER_ONE;
  work->start[row] = 0;
  ARRAY_EACH (set, &form->sets[PLAYER_LEFT]) {
    add_entry(work, ++row, set->parent, number_of_small(-1));
    for (uint32_t move = set->first; move < set->end; move++) add_entry(work, row, move, NUMBER_ONE);
    work->start[row] = set->first;
  }
}

static int compare_numbers(const void *a, const void *b) {
  return number_compare(*(const Number *)a, *(const Number *)b);
}

/* Of those that are not 0. */
static Number median_size(const SequenceForm *form) {
  ARRAY(Number) sizes = {0};
  ARRAY_EACH (payoff, &form->payoffs)
    if (number_sign(*payoff)) ARRAY_PUSH(&sizes, number_abs(*payoff));
  if (!sizes.count) return NUMBER_ONE;
  qsort(sizes.items, sizes.count, sizeof(Number), compare_numbers);
  Number median = number_retain(sizes.items[sizes.count / 2]);
  number_free_array(sizes.items, sizes.count);
  return median;
}

/* They are brought near to 1, which changes no optimal plan. */
static void add_payoffs(SequenceProgram *work) {
  const SequenceForm *form = work->form;
  Number unit = median_size(form);
  number_replace(&unit, number_negate(unit));
  for (uint32_t pair = 0; pair < form->payoffs.count; pair++)
    if (number_sign(form->payoffs.items[pair]))
      add_entry(work, sequence_in_pair(form, pair, PLAYER_RIGHT), sequence_in_pair(form, pair, PLAYER_LEFT),
                number_divide(form->payoffs.items[pair], unit));
  number_release(unit);
}

static Number *worths_against_first_moves(const SequenceForm *form) {
  Number *plan = memory_new(form->sequences[PLAYER_LEFT], sizeof *plan);
  plan[0] = NUMBER_ONE;
  ARRAY_EACH (set, &form->sets[PLAYER_LEFT])
    for (uint32_t move = set->first; move < set->end; move++)
      plan[move] = move == set->first ? plan[set->parent] : NUMBER_ZERO;
  Number *worths = sequence_worths(form, PLAYER_RIGHT, plan);
  free(plan);
  return worths;
}

static void add_worths_of_right(SequenceProgram *work) {
  const SequenceForm *form = work->form;
  SparseProgram *program = &work->program;
  for (size_t row = 0; row < form->sequences[PLAYER_RIGHT]; row++) {
    work->start[row] = (uint32_t)program->variables.count;
    ARRAY_PUSH(&program->variables, {.cost = NUMBER_ZERO});
    add_entry(work, row, work->start[row], NUMBER_ONE);
  }
  work->start[0] = (uint32_t)program->variables.count;
  ARRAY_PUSH(&program->variables, {.is_free = true, .cost = NUMBER_ONE});
  add_entry(work, 0, work->start[0], NUMBER_ONE);
  Number *worths = worths_against_first_moves(form);
  ARRAY_EACH (set, &form->sets[PLAYER_RIGHT]) {
    uint32_t variable = (uint32_t)program->variables.count;
    ARRAY_PUSH(&program->variables, {.is_free = true, .cost = NUMBER_ZERO});
    add_entry(work, set->parent, variable, number_of_small(-1));
    for (uint32_t move = set->first; move < set->end; move++) add_entry(work, move, variable, NUMBER_ONE);
    work->start[sequence_best(set, PLAYER_RIGHT, worths)] = variable;
  }
  number_free_array(worths, form->sequences[PLAYER_RIGHT]);
}

/* Where the plan never leads, it takes the first move. */
static Number *behaviour_of(const SequenceForm *form, Player player, const Number *plan) {
  Number *behaviour = memory_new(form->sequences[player], sizeof *behaviour);
  behaviour[0] = NUMBER_ONE;
  ARRAY_EACH (set, &form->sets[player])
    for (uint32_t move = set->first; move < set->end; move++)
      behaviour[move] = number_sign(plan[set->parent]) ? number_divide(plan[move], plan[set->parent])
                                                       : number_of_small(move == set->first);
  return behaviour;
}

bool sequence_form_solve(const SequenceForm *form, Budget *budget, SequenceSolution *solution) {
  size_t rows = form->sequences[PLAYER_RIGHT] + 1 + form->sets[PLAYER_LEFT].count;
  SequenceProgram work = {form, {rows, .limits = dense_zeros(rows)}, memory_new(rows, sizeof(uint32_t))};
  add_plan_of_left(&work);
  add_payoffs(&work);
  add_worths_of_right(&work);
  size_t variables = work.program.variables.count;
  Number *primal = memory_zeroed(variables, sizeof *primal), *dual = memory_zeroed(rows, sizeof *dual);
  bool solved = sparse_program_solve(&work.program, work.start, budget, primal, dual);
  if (solved) {
    Number *behaviours[] = {behaviour_of(form, PLAYER_LEFT, primal), behaviour_of(form, PLAYER_RIGHT, dual)};
    *solution = sequence_solution_certify(form, behaviours);
  }
  number_free_array(primal, variables);
  number_free_array(dual, rows);
  sparse_program_free(&work.program);
  free(work.start);
  return solved;
}
