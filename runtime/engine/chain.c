#include "runtime/engine/chain.h"

#include "runtime/engine/task.h"
#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/mdp/trees.h"

void chain_free(Chain *chain) {
  values_free(&chain->positions);
  linear_free(&chain->steps);
  number_free_array(chain->amounts.items, chain->amounts.count);
  number_free_array(chain->endings.items, chain->endings.count);
  ARRAY_FREE(&chain->is_joined);
}

/* Borrows the numbers. */
static void add_edge(Chain *chain, uint32_t target, Number probability, Number amount, bool is_joined) {
  linear_add_term(&chain->steps, target, probability);
  ARRAY_PUSH(&chain->amounts, number_retain(amount));
  ARRAY_PUSH(&chain->is_joined, is_joined);
}

void chain_add_resting(Chain *chain, Number ending) {
  add_edge(chain, (uint32_t)chain->endings.count, NUMBER_ONE, NUMBER_ZERO, false);
  linear_end_row(&chain->steps, NUMBER_ZERO);
  ARRAY_PUSH(&chain->endings, ending);
}

/* A terminal amount is paid once, so it counts as part of the step that leads there. */
bool chain_gains(const Chain *chain, Budget *budget, Number *gains, Number *biases) {
  LinearSystem paid = chain->steps;
  size_t count = paid.pattern.count;
  paid.constants.items = memory_new(count, sizeof(Number));
  for (size_t state = 0; state < count; state++) {
    paid.constants.items[state] = number_retain(chain->steps.constants.items[state]);
    EACH_EDGE (edge, &paid.pattern, state) {
      Number ending = chain->endings.items[paid.pattern.targets.items[edge]];
      if (number_is_none(chain->endings.items[state]) && !number_is_none(ending))
        number_add_product(&paid.constants.items[state], paid.weights.items[edge], ending);
    }
  }
  bool going = markov_gains(&paid, budget, gains, biases);
  for (size_t state = 0; state < count; state++)
    if (!number_is_none(chain->endings.items[state]))
      number_replace(&biases[state], number_retain(chain->endings.items[state]));
  number_free_array(paid.constants.items, count);
  return going;
}

/* ---- Exploring ---- */

typedef struct ChainSearch {
  Task task;
  Space plain;
  StateTable table;
  Explorer explorer;
  ChainOptions options;
  Chain *chain;
  Number mean;      /* of the amounts in the row being written */
  bool is_one_path; /* the amounts do not add up, and the solver has chosen: see check_memory() */
} ChainSearch;

static bool fail_here(ChainSearch *search) {
  return solve_fail(&search->task.context, FAILURE_MODEL, explorer_state(&search->explorer));
}

static const char *show_here(ChainSearch *search) {
  return task_show_state(&search->task, explorer_state(&search->explorer));
}

/* Where the model must be a chain as it stands, this gives up. */
static bool may_choose(ChainSearch *search) {
  search->chain->gave_up = search->options.most_states;
  return !search->chain->gave_up;
}

static bool choose_move(ChainSearch *search, uint32_t *move) {
  Task *task = &search->task;
  Result result;
  bool solved = task_solve(task, explorer_state(&search->explorer), (Request){.wants = WANT_CHOICE}, &result);
  *move = result.choice;
  result_free(&result);
  Total total = search->plain.objective.total;
  search->is_one_path = total != TOTAL_SUM && total != TOTAL_AVERAGE;
  if (!solved || *move != NO_MOVE) return solved;
  machine_fail(task->session->machine, task->span,
               "there is no optimal policy to follow, because %s is infeasible", show_here(search));
  machine_help(task->session->machine, "`solve` says why; or name a `policy` to follow, after the position");
  return fail_here(search);
}

/* The worth of each successor below the draw, in the solvers' sign. */
static bool value_successors(ChainSearch *search, const Outcome *draw, Number *values, Number *biases) {
  Task *task = &search->task;
  bool going = true;
  for (const Outcome *leaf = draw; leaf < draw + draw->size; leaf++)
    for (size_t part = leaf->first_part; going && part < leaf->first_part + leaf->part_count; part++) {
      Result result;
      going = task_solve(task, expansion_successor(&search->explorer.expansion, search->plain.words, part),
                         (Request){0}, &result);
      values[part] = result.feasible ? model_flip(task->space->model, result.lower) : NUMBER_NONE;
      biases[part] = number_is_none(result.bias) ? NUMBER_NONE : model_flip(task->space->model, result.bias);
      result_free(&result);
    }
  return going;
}

/* NULL on an error. */
static const Outcome *worst_branch(ChainSearch *search, const Outcome *draw) {
  size_t count = search->explorer.expansion.successors.count / search->plain.words;
  Number *values = memory_zeroed(count, sizeof *values), *biases = memory_zeroed(count, sizeof *biases);
  uint32_t *parts = memory_new(count, sizeof *parts);
  for (uint32_t part = 0; part < count; part++) parts[part] = part;
  const Outcome *found = NULL;
  if (value_successors(search, draw, values, biases)) {
    Valuation valuation = {&search->plain.objective, values, biases, NULL};
    Worth worst = worth_of_tree(&valuation, draw, parts);
    for (const Outcome *branch = draw + 1; !found && !number_is_none(worst.gain); branch += branch->size) {
      Worth worth = worth_of_tree(&valuation, branch, parts);
      if (!worth_compare(worth, worst)) found = branch;
      worth_release(worth);
    }
    worth_release(worst);
  }
  number_free_array(values, count);
  number_free_array(biases, count);
  free(parts);
  if (found || search->task.context.failure) return found;
  Machine *machine = search->task.session->machine;
  machine_fail(machine, search->task.span,
               "the adversary has no worst reply to follow, because %s is infeasible", show_here(search));
  machine_help(machine, "for replies that are drawn at random, write `chance` in place of `adversary`");
  fail_here(search);
  return NULL;
}

static bool refuse_split(ChainSearch *search) {
  Machine *machine = search->task.session->machine;
  machine_fail(machine, search->task.span,
               "`%s` follows one position at a time, but `become` splits %s into several",
               search->options.without_splits, show_here(search));
  machine_help(machine, "`totals` and `value` add up the parts; or ask about each part by itself");
  return fail_here(search);
}

/* Under `minimize min`, say, it can pay to make a detour and return. A decision for each state would then
   make that detour for ever. */
static bool check_memory(ChainSearch *search, StateId target) {
  if (!search->is_one_path || target > search->explorer.at) return true;
  Machine *machine = search->task.session->machine;
  machine_fail(machine, search->task.span,
               "the optimal policy makes no Markov chain here: the best decision depends on the amounts met "
               "so far, and "
               "not only on the state");
  machine_help(machine, "name a `policy` to follow, after the position");
  return fail_here(search);
}

static StateId follow_part(ChainSearch *search, const Outcome *leaf, size_t part) {
  if (leaf->part_count) return explorer_follow(&search->explorer, leaf->first_part + part);
  Word finished[search->plain.words];
  model_space_pack(search->task.space, VALUE_ZERO, finished);
  bool is_new;
  return table_add(&search->table, finished, &is_new);
}

static bool add_leaf(ChainSearch *search, const Outcome *leaf, Number probability) {
  if (leaf->part_count > 1 && !may_choose(search)) return false;
  if (leaf->part_count > 1 && search->options.without_splits) return refuse_split(search);
  Number amount = model_flip_step(search->task.space->model, leaf->amount);
  number_add_product(&search->mean, probability, amount);
  for (size_t part = 0; !part || part < leaf->part_count; part++)
    add_edge(search->chain, follow_part(search, leaf, part), probability, amount, part);
  number_release(amount);
  return check_memory(search, ARRAY_LAST(&search->chain->steps.pattern.targets));
}

static bool add_outcome(ChainSearch *search, const Outcome *outcome, Number probability) {
  if (outcome->kind == OUTCOME_CERTAIN) return add_leaf(search, outcome, probability);
  if (outcome->kind == OUTCOME_ADVERSARY && outcome->size > outcome[1].size + 1) {
    const Outcome *worst = may_choose(search) ? worst_branch(search, outcome) : NULL;
    return worst && add_outcome(search, worst, probability);
  }
  bool going = true;
  EACH_BRANCH (branch, outcome) {
    Number both = number_multiply(probability, branch->probability);
    going = going && add_outcome(search, branch, both);
    number_release(both);
  }
  return going;
}

static bool add_state(ChainSearch *search) {
  SolveContext *context = &search->task.context;
  Expansion *expansion = &search->explorer.expansion;
  context->space = &search->plain;
  bool expanded = explorer_expand(&search->explorer);
  context->space = space_of(search->task.space);
  if (!expanded) return false;
  if (!expansion->move_count) {
    Number ending = expansion->terminal ? expansion->terminal_amount : NUMBER_INFINITY;
    chain_add_resting(search->chain, model_flip(search->task.space->model, ending));
    return true;
  }
  expansion_spell_out(expansion);
  uint32_t move = 0;
  number_replace(&search->mean, NUMBER_ZERO);
  if ((expansion->move_count > 1 && !(may_choose(search) && choose_move(search, &move))) ||
      !add_outcome(search, &expansion->outcomes.items[expansion->moves.items[move].outcome], NUMBER_ONE))
    return false;
  linear_end_row(&search->chain->steps, search->mean);
  ARRAY_PUSH(&search->chain->endings, NUMBER_NONE);
  return solve_spend(context, expansion->outcomes.count);
}

static bool explore(ChainSearch *search) {
  Explorer *explorer = &search->explorer;
  uint64_t depth = 0;
  size_t next_level = 1;
  EXPLORE (explorer) {
    if (explorer->at == next_level) {
      next_level = search->table.count;
      depth++;
    }
    if (depth >= search->options.most_steps && !search->is_one_path)
      chain_add_resting(search->chain, NUMBER_NONE);
    else if (!add_state(search))
      return false;
    ARRAY_PUSH(&search->chain->positions, model_space_unpack(search->task.space, explorer_state(explorer)));
  }
  search->chain->gave_up = search->chain->is_too_large = !explorer_is_complete(explorer);
  return true;
}

bool chain_find(Session *session, Span span, Value position, ChainOptions options, Chain *chain) {
  *chain = (Chain){0};
  ChainSearch search = {.options = options, .chain = chain};
  SolveContext *context = &search.task.context;
  task_open(&search.task, session, span, position, (SpaceOptions){.policy = options.policy});
  search.plain = model_space_plain(search.task.space);
  search.table = table_new(&search.plain);
  search.explorer = explorer_start(context, &search.table, search.task.start);
  if (options.most_states) search.explorer.most_states = options.most_states;
  bool found = explore(&search);
  if (options.most_states && context->failure == FAILURE_MODEL) {
    solve_forget_error(context);
    chain->gave_up = true;
  }
  if (!context->method && !options.most_states) {
    context->method = METHOD_ENUMERATION;
    context->states = search.table.count;
  }
  number_release(search.mean);
  explorer_free(&search.explorer);
  table_free(&search.table);
  task_close(&search.task);
  return found || chain->gave_up;
}
