/* Batches and threads change nothing. Each solver runs on a lattice in the ordinary way, and then with a
   hand-written kernel on one thread and on three. */
#include "runtime/host/posix.h"
#include "runtime/native/kernel.h"
#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/paths/plan.h"
#include "runtime/solve/paths/ways.h"
#include "tests/helpers/testing.h"

/* A move raises one of the coordinates, until all are at the top. */
enum { AXES = 6, TOP = 6, RADIX = 11, KEYS = 11 * 11 * 11 * 11 * 11 * 11, POINTS = 7 * 7 * 7 * 7 * 7 * 7 };
enum { MIDDLE = (KEYS - 1) / 10 * 3, CORNER = (KEYS - 1) / 10 * TOP };

typedef struct Lattice {
  size_t words;
  bool is_dense, has_costs, has_trees;
  bool goes_down;    /* the states are numbered from the other end */
  Word decline_each; /* the kernel leaves out the multiples of this, unless it is 0 */
  Word faulty_from;  /* the model has an error at the multiples of 1000 from here on, unless it is 0 */
  Word crowded;      /* a point that has each move many times, unless it is 0 */
  uint64_t work_limit;
} Lattice;

static Word turned(const Lattice *lattice, Word point) {
  return lattice->goes_down ? CORNER - point : point;
}

static bool is_faulty(const Lattice *lattice, Word point) {
  return lattice->faulty_from && point >= lattice->faulty_from && point % 1000 == 0;
}

static KernelStatus write_moves(const Lattice *lattice, const Word *state, KernelOutput *output) {
  enum { CROWD = 1000 };
  Word point = turned(lattice, *state);
  output->mover = 0;
  output->terminal_amount = NUMBER_ZERO;
  if (point == CORNER) return KERNEL_TERMINAL;
  size_t count = 0;
  for (int copies = point && point == lattice->crowded ? CROWD : 1; copies--;)
    for (Word step = 1, rest = point; step < KEYS; step *= RADIX, rest /= RADIX) {
      if (rest % RADIX == TOP) continue;
      if (count == output->room) return KERNEL_FULL;
      for (size_t i = 0; i < lattice->words; i++)
        output->successors[count * lattice->words + i] = turned(lattice, point + step) * (i + 1);
      Number amount = number_of_small(lattice->has_costs ? (int64_t)((3 * point + step) % 101) - 30 : 1);
      if (lattice->has_trees) {
        output->moves[count] = (Move){.outcome = (uint32_t)count};
        output->outcomes[count] = (Outcome){OUTCOME_CERTAIN, 1, NUMBER_ONE, amount, (uint32_t)count, 1};
      } else {
        output->amounts[count] = amount;
      }
      count++;
    }
  output->move_count = output->part_count = count;
  output->outcome_count = lattice->has_trees ? count : 0;
  return KERNEL_DONE;
}

static KernelStatus kernel(const Word *state, KernelOutput *output, const int64_t *tables) {
  const Lattice *lattice = (const Lattice *)tables;
  bool declines =
      is_faulty(lattice, *state) || (lattice->decline_each && *state % lattice->decline_each == 0);
  return declines ? KERNEL_DECLINED : write_moves(lattice, state, output);
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  enum { ROOM = 1 << 13 };
  const Lattice *lattice = context;
  if (is_faulty(lattice, *state)) return false;
  ARRAY_RESERVE(&expansion->successors, ROOM * lattice->words);
  ARRAY_RESERVE(&expansion->amounts, ROOM);
  ARRAY_RESERVE(&expansion->moves, ROOM);
  ARRAY_RESERVE(&expansion->outcomes, ROOM);
  KernelOutput output = {expansion->successors.items, expansion->amounts.items, expansion->moves.items,
                         expansion->outcomes.items, .room = ROOM};
  expansion->terminal = write_moves(lattice, state, &output) == KERNEL_TERMINAL;
  expansion->move_count = output.move_count;
  expansion->successors.count = output.part_count * lattice->words;
  expansion->amounts.count = lattice->has_trees ? 0 : output.move_count;
  expansion->moves.count = expansion->outcomes.count = output.outcome_count;
  return true;
}

/* ---- Running one job in the three ways ---- */

static size_t threads_started;

static void *start_thread(void (*work)(void *), void *argument) {
  threads_started++;
  return posix_threads_start(work, argument);
}

/* It gives a hash of all that it has found. */
typedef uint64_t Job(SolveContext *context, const Word *start);

typedef struct JobRun {
  uint64_t hash, expansions, branches, samples, culprit, from_batches;
  size_t threads;
} JobRun;

static JobRun run(Lattice lattice, Job *job, uint64_t jobs) {
  static const OrmscHost HOST = {.threads = {posix_threads_cores, start_thread, posix_threads_join}};
  PureKernel pure = {{&lattice, .last_packed = UINT64_MAX, .tables = (const int64_t *)&lattice,
                      .expand = kernel_expand_batch},
                     kernel,
                     lattice.words,
                     !lattice.has_costs};
  Space space = {.words = lattice.words,
                 .key_count = lattice.is_dense ? KEYS : 0,
                 .finite = true,
                 .simple = !lattice.has_trees,
                 .unit_steps = !lattice.has_costs,
                 .objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO},
                 .context = &lattice,
                 .expand = expand,
                 .pure = jobs ? &pure.space : NULL};
  Budget budget = {.host = &HOST, .jobs = jobs, .work_limit = lattice.work_limit};
  SolveContext context = solve_context_start(&space, &budget);
  threads_started = 0;
  JobRun result = {.hash = job(&context, (Word[]){turned(&lattice, 0), 2 * turned(&lattice, 0)})};
  result.expansions = context.expansions;
  result.branches = context.branches;
  result.samples = words_hash(context.samples.items, context.samples.count);
  result.culprit = context.culprit.count ? *context.culprit.items : 0;
  result.from_batches = pure.space.expanded;
  result.threads = threads_started;
  solve_context_free(&context);
  return result;
}

/* Gives the ordinary run. */
static JobRun compare(Lattice lattice, Job *job) {
  JobRun ordinary = run(lattice, job, 0), alone = run(lattice, job, 1), shared = run(lattice, job, 3);
  assert_int_equal(alone.threads, 0);
  assert_true(shared.threads > 0);
  assert_int_equal(alone.samples, shared.samples);
  for (const JobRun *other = &alone; other; other = other == &alone ? &shared : NULL) {
    assert_int_equal(other->hash, ordinary.hash);
    assert_int_equal(other->expansions, ordinary.expansions);
    assert_int_equal(other->branches, ordinary.branches);
    assert_int_equal(other->culprit, ordinary.culprit);
    assert_true(other->from_batches > ordinary.expansions / 2);
  }
  return ordinary;
}

/* ---- The jobs ---- */

static uint64_t list_states(SolveContext *context, const Word *start) {
  StateTable table = table_new(context->space);
  uint64_t hash = reach_all(context, start, &table);
  hash += words_hash(table.keys.items, table.keys.count);
  for (StateId id = 0; id < table.count; id += 7)
    assert_int_equal(table_find(&table, table_key(&table, id)), id);
  table_free(&table);
  return hash;
}

static void states_get_the_same_numbers(void **state) {
  (void)state;
  assert_int_equal(compare((Lattice){1, .is_dense = true}, list_states).expansions, POINTS);
  assert_int_equal(compare((Lattice){2, .decline_each = 13, .crowded = MIDDLE}, list_states).expansions,
                   POINTS);
}

static void the_same_error_or_limit_comes_first(void **state) {
  (void)state;
  JobRun stopped = compare((Lattice){1, .faulty_from = CORNER - 3000}, list_states);
  assert_true(stopped.culprit >= CORNER - 3000 && stopped.expansions < POINTS);
  assert_in_range(compare((Lattice){1, .work_limit = 400000}, list_states).expansions, POINTS / 3,
                  POINTS - 1);
}

/* It skips some states and some moves, and stops early, with threads still at work. */
static uint64_t store_graph(SolveContext *context, const Word *start) {
  StateTable table = table_new(context->space);
  StateGraph graph = {0};
  Explorer explorer = explorer_start(context, &table, start);
  explorer.graph = &graph;
  explorer.most_states = POINTS * 2 / 3;
  uint64_t hash = 0;
  EXPLORE (&explorer) {
    if (explorer.at % 50 == 49) continue;
    assert_true(explorer_expand(&explorer));
    for (size_t move = explorer.at % 9 == 8; move < explorer.expansion.move_count; move++) {
      hash = hash_join(hash, transition_at(context->space, &explorer.expansion, move).amount.bits);
      explorer_follow_move(&explorer, move);
    }
  }
  ARRAY_EACH (target, &graph.edges.targets) hash = hash_join(hash, *target);
  table_free(&table);
  explorer_free(&explorer);
  graph_free(&graph);
  return hash;
}

static void explorers_store_the_same_graph(void **state) {
  (void)state;
  compare((Lattice){1, .has_costs = true, .has_trees = true, .decline_each = 1009}, store_graph);
}

static uint64_t find_value(SolveContext *context, const Word *start) {
  PathSolver *solver = path_solver_new(context->space, NULL, NUMBER_NONE, METHOD_AUTOMATIC);
  Number value;
  assert_true(path_value(solver, context, start, &value));
  uint64_t hash = hash_join(value.bits, context->states);
  if (context->space->unit_steps) assert_int_equal(number_small(value), AXES * TOP);
  for (size_t i = 0; i < solver->dp.direct_count; i++) hash = 31 * hash + solver->dp.direct[i];
  path_solver_free(solver);
  return hash;
}

static void breadth_first_search_agrees(void **state) {
  (void)state;
  compare((Lattice){1, .is_dense = true, .decline_each = 101}, find_value);
}

static void a_sweep_fills_in_the_same_table(void **state) {
  (void)state;
  Lattice lattice = {1, .is_dense = true, .has_costs = true};
  uint64_t hash = compare(lattice, find_value).hash;
  lattice.decline_each = CORNER / TOP; /* the sweep gives way at the first of these */
  JobRun given_way = run(lattice, find_value, 3);
  assert_int_equal(given_way.hash, hash);
  assert_int_equal(given_way.expansions, POINTS);
  compare((Lattice){1, .is_dense = true, .has_costs = true, .goes_down = true}, find_value);
}

/* 36! / 6!^6, which is past a word. */
static uint64_t count_ways(SolveContext *context, const Word *start) {
  Number count, expected = NUMBER_ONE;
  assert_true(ways_count(context, context->space, start, &count));
  for (int64_t i = 0; i < (int64_t)AXES * TOP; i++) {
    number_replace(&expected, number_multiply(expected, number_of_small(i + 1)));
    number_replace(&expected, number_divide(expected, number_of_small(i % TOP + 1)));
  }
  assert_true(number_equal(count, expected));
  number_release(count);
  number_release(expected);
  return context->states;
}

static void ways_are_the_multinomial(void **state) {
  (void)state;
  assert_int_equal(compare((Lattice){1, .decline_each = 101}, count_ways).hash, POINTS);
}

/* ---- A table that grows on several threads ---- */

static void stop_nobody(TableReaders *readers) {
  (void)readers;
}

static void share_with_one(TableReaders *readers, void (*work)(void *), void *argument) {
  (void)readers;
  void *thread = start_thread(work, argument);
  work(argument);
  if (thread) posix_threads_join(thread);
}

/* Most are short enough to be told apart by their tags alone, and some differ from those in one high bit. */
static Word key_number(Word number) {
  return number % 8 ? number * 85899 : (number + 1) * 85899 | (Word)1 << (35 + number / 8 % 29);
}

static void threads_move_every_key(void **state) {
  (void)state;
  enum { COUNT = 400000 };
  WordTable table = table_of_words(1, 0);
  table.readers = &(TableReaders){stop_nobody, share_with_one};
  threads_started = 0;
  bool is_new;
  for (Word i = 0; i < COUNT; i++) table_add(&table, &(Word){key_number(i)}, &is_new);
  assert_true(threads_started > 0);
  size_t found = 0;
  for (Word i = 0; i < COUNT; i++) found += table_find(&table, &(Word){key_number(i)}) == i;
  assert_int_equal(found, COUNT);
  table_free(&table);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(states_get_the_same_numbers),
      cmocka_unit_test(the_same_error_or_limit_comes_first),
      cmocka_unit_test(explorers_store_the_same_graph),
      cmocka_unit_test(breadth_first_search_agrees),
      cmocka_unit_test(a_sweep_fills_in_the_same_table),
      cmocka_unit_test(ways_are_the_multinomial),
      cmocka_unit_test(threads_move_every_key),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
