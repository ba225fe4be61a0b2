/* On random small graphs, every method that is right for a graph agrees with a brute force. */
#include "runtime/solve/paths/plan.h"
#include "runtime/solve/paths/rollout.h"
#include "support/random.h"
#include "tests/helpers/graph_space.h"
#include "tests/helpers/testing.h"

enum { FEW_NODES = 7, MOST_NODES = 48, GRAPHS = 250 };

typedef struct Shape {
  Total total;
  bool maximizes, unit_steps, negative, splits;
  bool worsens; /* no step improves the total, though an ending may */
  bool large;   /* enough states for a search to stop well short of them all */
} Shape;

/* What the brute force finds. A value is NUMBER_NONE where no plan ends. */
typedef struct Truth {
  Number values[MOST_NODES];
  bool unbounded[MOST_NODES];
} Truth;

static Number random_amount(Random *random, Shape shape) {
  if (!random_below(random, 15)) return NUMBER_INFINITY;
  int64_t whole = random_between(random, shape.negative ? -2 : 0, 4);
  if (!shape.negative && shape.total == TOTAL_SUM && !random_below(random, 12))
    return number_of_int(whole * (INT64_MAX / 5));
  return number_of_ratio(whole, random_below(random, 4) ? 1 : 3);
}

static Number random_step(Random *random, Shape shape) {
  if (shape.unit_steps) return NUMBER_ONE;
  if (!shape.worsens) return random_amount(random, shape);
  int64_t thirds = random_between(random, 0, 3);
  return number_of_ratio(shape.total == TOTAL_PRODUCT && !shape.maximizes ? 3 + thirds : thirds, 3);
}

static void add_random_ending(Random *random, Shape shape, GraphSpace *graph, Word node) {
  Number amount = shape.unit_steps ? NUMBER_ZERO : random_amount(random, shape);
  if (shape.maximizes && !number_is_infinite(amount)) number_replace(&amount, number_negate(amount));
  graph_space_set_terminal(graph, node, amount);
}

static GraphSpace *random_graph(Random *random, Shape shape) {
  size_t count = 1 + random_below(random, shape.large ? MOST_NODES : FEW_NODES);
  bool acyclic = !random_below(random, 3);
  GraphSpace *graph = graph_space_new(count);
  graph->space.unit_steps = shape.unit_steps;
  graph->space.finite = random_below(random, 2);
  graph->space.key_count = random_below(random, count + 1);
  graph->space.objective.total = shape.total;
  graph->space.objective.empty =
      shape.maximizes ? number_of_int(-1) : total_identity(&graph->space.objective);
  for (Word node = 0; node < count; node++) {
    if (node + 1 == count || !random_below(random, 8)) add_random_ending(random, shape, graph, node);
    for (uint64_t moves = random_below(random, 4); node + 1 < count && moves--;) {
      GraphMove move = {.amount = random_step(random, shape),
                        .part_count = shape.splits ? random_below(random, 3) : 1};
      for (size_t i = 0; i < move.part_count; i++)
        move.parts[i] = (Word)random_between(random, acyclic ? (int64_t)node + 1 : 0, (int64_t)count - 1);
      if (shape.splits)
        graph_space_add_split(graph, node, move);
      else
        graph_space_add_move(graph, node, move.parts[0], move.amount);
    }
  }
  return graph;
}

/* ---- The brute force, which shares no code with the solvers ---- */

static Number usable(Total total, Number amount) {
  return number_is_infinite(amount) && total != TOTAL_MIN ? NUMBER_NONE : number_retain(amount);
}

static void combine(Total total, Number *first, Number rest) {
  if (number_is_none(*first) || number_is_none(rest))
    number_replace(first, NUMBER_NONE);
  else if (total == TOTAL_SUM || total == TOTAL_PRODUCT)
    number_replace(first, total == TOTAL_SUM ? number_add(*first, rest) : number_multiply(*first, rest));
  else if (number_less(*first, rest) == (total == TOTAL_MAX))
    number_replace(first, number_retain(rest));
}

static Number move_total(Total total, const GraphMove *move, const Number *values) {
  Number result = usable(total, move->amount);
  for (size_t i = 0; i < move->part_count; i++) combine(total, &result, values[move->parts[i]]);
  return result;
}

static bool improve_node(const GraphSpace *graph, size_t id, Number *values) {
  const GraphNode *node = &graph->nodes[id];
  Total total = graph->space.objective.total;
  bool improved = false;
  for (size_t i = 0; i < (node->terminal ? 1 : node->moves.count); i++) {
    Number found = node->terminal ? usable(total, node->terminal_amount)
                                  : move_total(total, &node->moves.items[i], values);
    bool better = !number_is_none(found) && (number_is_none(values[id]) || number_less(found, values[id]));
    if (better) number_replace(&values[id], number_retain(found));
    number_release(found);
    improved |= better;
  }
  return improved;
}

static void truth_free(Truth *truth) {
  for (size_t id = 0; id < MOST_NODES; id++) number_release(truth->values[id]);
}

/* The best of all plans of ever greater depth. False if a cycle gains so slowly that it is hard to tell which
   states it affects. */
static bool brute_force(const GraphSpace *graph, Truth *truth) {
  *truth = (Truth){0};
  size_t settled = graph->node_count + 3 * (size_t)FEW_NODES;
  for (size_t depth = 0; depth < 2 * settled; depth++)
    for (size_t id = 0; id < graph->node_count; id++)
      if (improve_node(graph, id, truth->values) && depth >= settled) truth->unbounded[id] = true;
  for (size_t id = 0; id < graph->node_count; id++) {
    const GraphNode *node = &graph->nodes[id];
    for (size_t i = 0; !truth->unbounded[id] && !node->terminal && i < node->moves.count; i++) {
      const GraphMove *move = &node->moves.items[i];
      Number total = move_total(graph->space.objective.total, move, truth->values);
      bool counts = !number_is_none(total);
      if (counts && graph->space.objective.total == TOTAL_PRODUCT)
        counts = number_sign(total) < 0 || (number_sign(total) && number_sign(truth->values[id]));
      number_release(total);
      for (size_t k = 0; k < move->part_count; k++)
        if (counts && truth->unbounded[move->parts[k]]) return false;
    }
  }
  return true;
}

static bool is_optimal(const GraphSpace *graph, const Truth *truth, Word id, size_t move) {
  Number total = move_total(graph->space.objective.total, &graph->nodes[id].moves.items[move], truth->values);
  bool optimal = !number_is_none(total) && number_equal(total, truth->values[id]);
  number_release(total);
  return optimal;
}

/* -1 if an optimal plan can be longer than the graph, and so holds a cycle. */
static int64_t count_plans(const GraphSpace *graph, const Truth *truth, Word id, size_t depth) {
  if (depth > graph->node_count) return -1;
  if (graph->nodes[id].terminal) return !number_is_none(truth->values[id]);
  int64_t count = 0;
  for (size_t move = 0; move < graph->nodes[id].moves.count; move++) {
    if (!is_optimal(graph, truth, id, move)) continue;
    int64_t more = count_plans(graph, truth, graph->nodes[id].moves.items[move].parts[0], depth + 1);
    if (more < 0) return -1;
    count += more;
  }
  return count;
}

/* Optimistic, and far from consistent. */
static void add_random_bound(Random *random, GraphSpace *graph, const Truth *truth) {
  for (Word id = 0; id < graph->node_count; id++) {
    Number slack = number_of_int(random_between(random, 0, 3)), value = truth->values[id];
    if (truth->unbounded[id] || !random_below(random, 10))
      graph_space_set_bound(graph, id, NUMBER_MINUS_INFINITY);
    else if (number_is_none(value))
      graph_space_set_bound(graph, id, random_below(random, 2) ? NUMBER_INFINITY : slack);
    else
      graph_space_set_bound(graph, id, number_subtract(value, slack));
  }
}

/* Any states may share a key. Their first ranks are in the order of their values, with ties in any order, so
   a state's best plan often leads through one that it dominates. */
typedef struct Ranks {
  size_t count;
  Word keys[MOST_NODES];
  int64_t of[MOST_NODES][2];
} Ranks;

static bool take_apart(void *context, const Word *state, Word *key, Number *ranks) {
  const Ranks *table = context;
  *key = table->keys[*state];
  for (size_t i = 0; i < table->count; i++) ranks[i] = number_of_ratio(table->of[*state][i], 2);
  return true;
}

static void add_random_preference(Random *random, GraphSpace *graph, const Truth *truth, Ranks *ranks) {
  size_t count = graph->node_count, key_count = 1 + random_below(random, 4),
         turn = random_below(random, count);
  bool is_unbounded = false, reverses = random_below(random, 2);
  for (size_t id = 0; id < count; id++) is_unbounded |= truth->unbounded[id];
  ranks->count = 1 + random_below(random, 2);
  for (size_t id = 0; id < count; id++) {
    int64_t better = 0, place = (int64_t)((id + turn) % count);
    for (size_t other = 0; other < count; other++)
      better += !number_is_none(truth->values[other]) &&
                (number_is_none(truth->values[id]) || number_less(truth->values[other], truth->values[id]));
    size_t column = ranks->count == 2 && turn % 2;
    ranks->keys[id] = is_unbounded ? id : random_below(random, key_count);
    ranks->of[id][column] = better * 2 * MOST_NODES + (reverses ? -place : place);
    ranks->of[id][!column] = random_between(random, 0, 2);
  }
  graph->space.preference = (Preference){ranks->count, ranks, take_apart, 0};
}

/* ---- Checks ---- */

static Number replay(const GraphSpace *graph, const Plan *plan, size_t *at, Word id) {
  const GraphNode *node = &graph->nodes[id];
  Total total = graph->space.objective.total;
  assert_true(*at < plan->steps.count);
  assert_int_equal(plan->states.items[*at], id);
  PlanStep step = plan->steps.items[(*at)++];
  assert_int_equal(node->terminal, step.move == NO_MOVE);
  if (node->terminal) return usable(total, node->terminal_amount);
  const GraphMove *move = &node->moves.items[step.move];
  assert_int_equal(step.part_count, move->part_count);
  Number result = usable(total, move->amount);
  for (size_t i = 0; i < move->part_count; i++) {
    Number rest = replay(graph, plan, at, move->parts[i]);
    combine(total, &result, rest);
    number_release(rest);
  }
  return result;
}

static bool prefers(const PathSolver *solver) {
  return solver->space->preference.count &&
         (solver->method == METHOD_AUTOMATIC || solver->method == METHOD_DOMINANCE);
}

/* `agreed` is the plan that the method before this one found. */
static void check_plan(PathSolver *solver, SolveContext *context, const Truth *truth, Word start,
                       Plan *agreed) {
  Plan plan = {0};
  size_t at = 0;
  Plan opening = {0};
  assert_true(plan_find(solver, context, &start, false, &plan));
  Number total = plan.steps.count ? replay(solver->space->context, &plan, &at, start) : NUMBER_NONE;
  assert_true(number_equal(total, truth->values[start]));
  number_release(total);
  assert_int_equal(at, plan.steps.count);
  assert_true(plan_find(solver, context, &start, true, &opening));
  if (prefers(solver))
    assert_true(opening.steps.count < 2 ||
                is_optimal(solver->space->context, truth, start, opening.steps.items[0].move));
  else
    assert_int_equal(opening.steps.count ? opening.steps.items[0].move : NO_MOVE,
                     at ? plan.steps.items[0].move : NO_MOVE);
  plan_free(&opening);
  if (agreed->steps.count) {
    assert_int_equal(agreed->steps.count, at);
    assert_memory_equal(agreed->steps.items, plan.steps.items, at * sizeof(PlanStep));
  }
  plan_free(agreed);
  *agreed = plan;
}

static void check_best(PathSolver *solver, SolveContext *context, const Truth *truth, Word start) {
  Expansion expansion = {0};
  Ordinals moves = {0};
  size_t listed = 0;
  assert_true(optimal_moves(solver, context, &start, SIZE_MAX, &expansion, &moves));
  for (size_t move = 0; move < expansion.move_count; move++)
    if (is_optimal(solver->space->context, truth, start, move))
      assert_true(listed < moves.count && moves.items[listed++] == move);
  assert_int_equal(listed, moves.count);
  ARRAY_FREE(&moves);
  expansion_free(&expansion);
}

static void check_ways(PathSolver *solver, SolveContext *context, const Truth *truth, Word start) {
  int64_t expected = count_plans(solver->space->context, truth, start, 0), listed = 1;
  AllPlans ways;
  assert_true(all_plans_find(solver, context, &start, &ways));
  assert_true(number_equal(ways.count, expected < 0 ? NUMBER_INFINITY : number_of_int(expected)));
  if (expected > 0) {
    PlanCursor way = {0};
    for (all_plans_first(&ways, &way); all_plans_next(&ways, &way);) listed++;
    assert_int_equal(listed, expected);
    ARRAY_FREE(&way);
  }
  all_plans_free(&ways);
}

static void check_cycle(const PathSolver *solver, const SolveContext *context) {
  const GraphSpace *graph = solver->space->context;
  const Objective *objective = &solver->space->objective;
  assert_int_equal(context->cycle.count, context->cycle_moves.count + 1);
  assert_int_equal(context->cycle.items[0], ARRAY_LAST(&context->cycle));
  if (solver->space->may_split) return;
  Number round = number_retain(objective->empty);
  for (size_t i = 0; i < context->cycle_moves.count; i++) {
    const GraphMove *move = &graph->nodes[context->cycle.items[i]].moves.items[context->cycle_moves.items[i]];
    assert_int_equal(move->parts[0], context->cycle.items[i + 1]);
    combine(objective->total, &round, move->amount);
  }
  assert_true(number_less(round, objective->empty));
  number_release(round);
}

static void check_start(PathSolver *solver, const Truth *truth, Word start, Plan *agreed) {
  Budget budget = {0};
  SolveContext context = solve_context_start(solver->space, &budget);
  Number value;
  if (path_value(solver, &context, &start, &value)) {
    assert_false(truth->unbounded[start]);
    assert_true(number_equal(value, truth->values[start]));
    check_plan(solver, &context, truth, start, agreed);
    check_best(solver, &context, truth, start);
    if (solver->space->objective.total == TOTAL_SUM && !solver->space->may_split)
      check_ways(solver, &context, truth, start);
  } else if (solver->method == METHOD_BACKWARD_INDUCTION) {
    assert_int_equal(context.fault, FAULT_CYCLE);
  } else {
    assert_true(truth->unbounded[start]);
    assert_int_equal(context.fault, FAULT_IMPROVING_CYCLE);
    check_cycle(solver, &context);
  }
  number_release(value);
  solve_context_free(&context);
}

/* ---- Anytime search ---- */

typedef struct Watcher {
  const GraphSpace *graph;
  Word start;
  size_t plans;
} Watcher;

static bool check_shown_plan(void *context, const Plan *plan, Number total) {
  Watcher *watcher = context;
  Number replayed = replay(watcher->graph, plan, &(size_t){0}, watcher->start);
  assert_true(number_equal(replayed, total));
  number_release(replayed);
  watcher->plans++;
  return true;
}

/* With the beam or the rollouts taking turns, the value is the same; and wherever it is stopped, the value
   lies in the gap. Gives the number of plans that were shown on the way. */
static size_t check_anytime(Random *random, GraphSpace *graph, const Truth *truth, Number floor,
                            Method method) {
  Word start = random_below(random, graph->node_count);
  if (truth->unbounded[start] || !(graph->space.simple || rollout_suits(&graph->space))) return 0;
  Watcher watcher = {graph, start, 0};
  Budget budget = {.eager = true};
  SolveContext context = solve_context_start(&graph->space, &budget);
  context.is_anytime = true;
  context.on_plan = check_shown_plan;
  context.watcher = &watcher;
  context.most_expansions = random_below(random, 2) ? 0 : 1 + random_below(random, 12);
  PathSolver *solver = path_solver_new(&graph->space, NULL, floor, method);
  Result result = {0};
  Number value = truth->values[start];
  Rollout *rollout = rollout_start(&context, &graph->space, &solver->dp, &start);
  bool is_solved = path_solve(solver, &context, &start, (Request){method, .wants = WANT_PLAN}, &result);
  rollout_end(rollout);
  if (is_solved) {
    assert_true(number_equal(result_total(&result), value));
    context.most_expansions = 0;
    check_best(solver, &context, truth, start);
  } else {
    assert_true(context.failure == FAILURE_BUDGET || context.fault == FAULT_CYCLE);
  }
  assert_false(total_better(&graph->space.objective, context.upper, value));
  assert_true(number_is_none(context.lower) || number_is_none(value) || !number_less(value, context.lower));
  result_free(&result);
  path_solver_free(solver);
  solve_context_free(&context);
  return watcher.plans;
}

/* ---- Graphs ---- */

/* One solver answers for every start, so what it keeps between questions is checked too. */
static size_t check_graph(Random *random, GraphSpace *graph, const Truth *truth, Number floor) {
  Plan agreed[2][MOST_NODES] = {0};
  size_t shown = 0;
  for (Method method = METHOD_AUTOMATIC; method < METHOD_COUNT; method++) {
    if (method_objection(method, &graph->space, floor)) continue;
    /* On a large graph without a plan, IDA* takes long to give up. */
    if (method == METHOD_IDA_STAR && graph->node_count > FEW_NODES) continue;
    PathSolver *solver = path_solver_new(&graph->space, NULL, floor, method);
    size_t first = random_below(random, 2) ? 0 : random_below(random, graph->node_count);
    for (size_t i = 0; i < graph->node_count; i++) {
      Word start = (first + i) % graph->node_count;
      check_start(solver, truth, start, &agreed[prefers(solver)][start]);
    }
    path_solver_free(solver);
    shown += check_anytime(random, graph, truth, floor, method);
  }
  for (size_t i = 0; i < 2 * (size_t)MOST_NODES; i++) plan_free(&agreed[i % 2][i / 2]);
  return shown;
}

/* See method_floor(). */
static Number floor_of(const GraphSpace *graph) {
  Objective objective = graph->space.objective;
  bool maximizes_product = objective.total == TOTAL_PRODUCT && number_sign(objective.empty) < 0;
  Number floor = objective.empty;
  for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (node->terminal && number_less(node->terminal_amount, floor)) floor = node->terminal_amount;
    ARRAY_EACH (move, &node->moves)
      if (!number_is_infinite(move->amount) &&
          total_better_start(&objective, move->amount, total_identity(&objective)))
        return NUMBER_NONE;
  }
  return objective.total == TOTAL_PRODUCT && !maximizes_product && !number_sign(floor) ? NUMBER_NONE : floor;
}

static void methods_agree_with_brute_force(void **state) {
  const Shape *shape = *state;
  Random random = {7};
  size_t checked = 0, shown = 0;
  for (size_t i = 0; i < GRAPHS; i++) {
    GraphSpace *graph = random_graph(&random, *shape);
    Truth truth;
    if (brute_force(graph, &truth)) {
      if (i % 2) add_random_bound(&random, graph, &truth);
      Ranks ranks;
      if (i % 4 >= 2 && !shape->splits) add_random_preference(&random, graph, &truth, &ranks);
      shown += check_graph(&random, graph, &truth, floor_of(graph));
      checked++;
    }
    truth_free(&truth);
    graph_space_free(graph);
  }
  assert_true(checked > GRAPHS * 9 / 10);
  assert_true(shape->splits || shown > GRAPHS / 10);
}

#define SHAPE(name, ...)                                                                                     \
  {                                                                                                          \
    name, methods_agree_with_brute_force, NULL, NULL, &(Shape) {                                             \
      __VA_ARGS__                                                                                            \
    }                                                                                                        \
  }

int main(void) {
  const struct CMUnitTest tests[] = {
      SHAPE("steps", .unit_steps = true),
      SHAPE("costs", .total = TOTAL_SUM),
      SHAPE("negative costs", .negative = true),
      SHAPE("many states", .large = true),
      SHAPE("many states with splits", .unit_steps = true, .splits = true, .large = true),
      SHAPE("largest cost", .total = TOTAL_MAX, .negative = true),
      SHAPE("largest cost in many states", .total = TOTAL_MAX, .large = true),
      SHAPE("least cost", .total = TOTAL_MIN, .negative = true),
      SHAPE("least product", .total = TOTAL_PRODUCT),
      SHAPE("greatest product", .total = TOTAL_PRODUCT, .maximizes = true),
      SHAPE("prizes at the end", .negative = true, .worsens = true, .large = true),
      SHAPE("factors of at least 1", .total = TOTAL_PRODUCT, .worsens = true, .large = true),
      SHAPE("factors of at most 1", .total = TOTAL_PRODUCT, .maximizes = true, .worsens = true,
            .large = true),
      SHAPE("steps with splits", .unit_steps = true, .splits = true),
      SHAPE("costs with splits", .splits = true),
      SHAPE("negative costs with splits", .negative = true, .splits = true),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
