/* The questions about Markov chains against dense rational algebra, on random models with a mixed policy.
   Their chains are sparse, so that many are periodic or have several classes. */
#include "runtime/engine/session.h"
#include "runtime/eval/queries.h"
#include "support/random.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

enum { STATES = 6, DECISIONS = 2, BRANCHES = 2, STEPS = 5, UNKNOWNS = 3 * STATES, STACK = 1 << 20 };

typedef struct Branch {
  int to, cost;
} Branch;

/* The odds are in quarters: of a decision's first branch, and of the policy's first decision. */
typedef struct Process {
  Branch branches[STATES][DECISIONS][BRANCHES];
  int odds[STATES][DECISIONS], policy[STATES];
  int ending[STATES]; /* the terminal cost, or -1 if play goes on */
} Process;

typedef struct Vector {
  mpq_t at[STATES];
} Vector;

static int below(Random *random, int limit) {
  return (int)random_below(random, (uint64_t)limit);
}

static int random_odds(Random *random) {
  return below(random, 2) ? 4 * below(random, 2) : 1 + below(random, 3);
}

static Process random_process(Random *random) {
  Process process;
  for (int state = 0; state < STATES; state++) {
    process.ending[state] = below(random, 8) ? -1 : below(random, 5);
    process.policy[state] = random_odds(random);
    for (int decision = 0; decision < DECISIONS; decision++) {
      process.odds[state][decision] = random_odds(random);
      for (int branch = 0; branch < BRANCHES; branch++)
        process.branches[state][decision][branch] = (Branch){below(random, STATES), below(random, 9) - 3};
    }
  }
  return process;
}

/* Under `Gain` a step costs the change in a potential, so that no cycle changes the total. */
static void write_models(Buffer *out, const Process *process) {
  buffer_add(out, "let rows = [");
  for (int state = 0; state < STATES; state++) {
    buffer_format(out, "(%d, %d/4, [", process->ending[state], process->policy[state]);
    for (int decision = 0; decision < DECISIONS; decision++) {
      const Branch *branches = process->branches[state][decision];
      int odds = process->odds[state][decision];
      buffer_format(out, "[(%d/4, %d, %d), (%d/4, %d, %d)], ", odds, branches[0].to + 1, branches[0].cost,
                    4 - odds, branches[1].to + 1, branches[1].cost);
    }
    buffer_add(out, "]), ");
  }
  buffer_add(out, "]\ndef dense(m) = [sum(m[p] for p in keys(m) if p.s == s) for s in 1..len(rows)]\n");
  static const char *const KINDS[][3] = {{"Average", "c", "minimize average cost"},
                                         {"Discounted", "c", "discount 2/3; minimize cost"},
                                         {"Gain", "t^2 - s^2", "minimize cost"}};
  for (size_t i = 0; i < COUNT_OF(KINDS); i++)
    buffer_format(
        out,
        "model %s {\n state s\n"
        " decision go(d in 1..2) { chance (p, t, c) in rows[s][3][d] with p; cost %s; next s = t }\n"
        " terminal rows[s][1] >= 0 { cost rows[s][1] }\n %s\n}\n"
        "policy %sMix for %s = {go(1): rows[s][2], go(2): 1 - rows[s][2]}\n",
        KINDS[i][0], KINDS[i][1], KINDS[i][2], KINDS[i][0], KINDS[i][0]);
}

/* ---- Dense algebra ---- */

static void vector_start(Vector *vector) {
  for (int i = 0; i < STATES; i++) mpq_init(vector->at[i]);
}

static void vector_free(Vector *vector) {
  for (int i = 0; i < STATES; i++) mpq_clear(vector->at[i]);
}

/* sum += x * above / under. */
static void add_multiple(mpq_ptr sum, mpq_srcptr x, long above, unsigned long under) {
  mpq_t term;
  mpq_init(term);
  mpq_set_si(term, above, under);
  mpq_canonicalize(term);
  if (x) mpq_mul(term, term, x);
  mpq_add(sum, sum, term);
  mpq_clear(term);
}

static int quarters(int odds, int which) {
  return which ? 4 - odds : odds;
}

/* The policy's matrix and costs, in sixteenths. A terminal cost is paid on the way in. */
typedef struct DenseChain {
  int matrix[STATES][STATES], costs[STATES];
} DenseChain;

static DenseChain dense_chain(const Process *process) {
  DenseChain chain = {0};
  for (int state = 0; state < STATES; state++) {
    if (process->ending[state] >= 0) chain.matrix[state][state] = 16;
    for (int i = 0; process->ending[state] < 0 && i < DECISIONS * BRANCHES; i++) {
      Branch branch = process->branches[state][i / BRANCHES][i % BRANCHES];
      int weight = quarters(process->policy[state], i / BRANCHES) *
                   quarters(process->odds[state][i / BRANCHES], i % BRANCHES);
      chain.matrix[state][branch.to] += weight;
      chain.costs[state] +=
          weight * (branch.cost + (process->ending[branch.to] > 0 ? process->ending[branch.to] : 0));
    }
  }
  return chain;
}

typedef mpq_t Equation[UNKNOWNS + 1];

/* Gauss-Jordan elimination, from the last unknown to the first. */
static void eliminate(Equation *equations) {
  mpq_t factor, term;
  mpq_inits(factor, term, NULL);
  for (int column = UNKNOWNS, done = 0; column--;) {
    int pivot = done;
    while (pivot < UNKNOWNS && !mpq_sgn(equations[pivot][column])) pivot++;
    if (pivot == UNKNOWNS) continue;
    for (int k = 0; k <= UNKNOWNS; k++) mpq_swap(equations[pivot][k], equations[done][k]);
    for (int row = 0; row < UNKNOWNS; row++) {
      if (row == done || !mpq_sgn(equations[row][column])) continue;
      mpq_div(factor, equations[row][column], equations[done][column]);
      for (int k = 0; k <= UNKNOWNS; k++) {
        mpq_mul(term, factor, equations[done][k]);
        mpq_sub(equations[row][k], equations[row][k], term);
      }
    }
    done++;
  }
  mpq_clears(factor, term, NULL);
}

/* (I - P) g = 0, g + (I - P) h = c and h + (I - P) w = 0 determine g and h for any chain, though not w. The
   costs are in sixteenths. */
static void solve_gains(const DenseChain *chain, const int *costs, Vector *gains, Vector *biases) {
  Equation equations[UNKNOWNS];
  for (int row = 0; row < UNKNOWNS; row++) {
    int state = row % STATES, first = row - state;
    for (int k = 0; k <= UNKNOWNS; k++) mpq_init(equations[row][k]);
    for (int to = 0; to < STATES; to++)
      mpq_set_si(equations[row][first + to], 16 * (to == state) - chain->matrix[state][to], 1);
    if (first) mpq_set_si(equations[row][row - STATES], 16, 1);
    if (first == STATES) mpq_set_si(equations[row][UNKNOWNS], costs[state], 1);
  }
  eliminate(equations);
  for (int row = 0; row < UNKNOWNS; row++) {
    int unknown = UNKNOWNS - 1;
    while (unknown >= 0 && !mpq_sgn(equations[row][unknown])) unknown--;
    if (unknown >= 0 && unknown < 2 * STATES)
      mpq_div((unknown < STATES ? gains : biases)->at[unknown % STATES], equations[row][UNKNOWNS],
              equations[row][unknown]);
    for (int k = 0; k <= UNKNOWNS; k++) mpq_clear(equations[row][k]);
  }
}

/* ---- What the program must assert ---- */

static void write_vector(Buffer *out, const char *before, const Vector *vector, const char *after) {
  buffer_format(out, "%s[", before);
  for (int i = 0; i < STATES; i++) {
    char text[100];
    assert_in_range(gmp_snprintf(text, sizeof text, "%Qd, ", vector->at[i]), 1, sizeof text - 1);
    buffer_add(out, text);
  }
  buffer_format(out, "]%s", after);
}

static void expect_distributions(Buffer *out, const DenseChain *chain) {
  Vector powers[STEPS + 1];
  for (int n = 0; n <= STEPS; n++) {
    vector_start(&powers[n]);
    mpq_set_si(powers[n].at[0], !n, 1);
    for (int i = 0; n && i < STATES * STATES; i++)
      add_multiple(powers[n].at[i % STATES], powers[n - 1].at[i / STATES],
                   chain->matrix[i / STATES][i % STATES], 16);
    buffer_format(out, "assert dense(distribution(Gain(1), GainMix, steps = %d))", n);
    write_vector(out, " == ", &powers[n], "\n");
  }
  for (int n = 0; n <= STEPS; n++) vector_free(&powers[n]);
}

/* The share of a state is the gain of a cost that is paid there alone. Gives whether the start matters. */
static bool expect_long_run(Buffer *out, const Process *process, const DenseChain *chain) {
  Vector gains, biases;
  vector_start(&gains);
  vector_start(&biases);
  bool differs = false;
  buffer_add(out, "let limit = transpose([");
  for (int state = 0; state < STATES; state++) {
    int costs[STATES] = {0};
    costs[state] = 16;
    solve_gains(chain, costs, &gains, &biases);
    write_vector(out, "", &gains, ", ");
    differs |= !mpq_equal(gains.at[0], gains.at[1]);
  }
  buffer_add(out, "])\nlet absorbs = [");
  for (int state = 0; state < STATES; state++) buffer_format(out, "%d, ", chain->matrix[state][state] == 16);
  buffer_add(out, "]\nlet all_states = 1..len(rows)\n"
                  "assert [dense(stationary(Average(s), AverageMix)) for s in all_states] == limit\n"
                  "assert all(dense(absorption(Gain(s), GainMix))[t] == limit[s, t] * absorbs[t] for s in "
                  "all_states for t in all_states)\n"
                  "def total(s, t) = if rows[t][1] < 0 then inf else t^2 - s^2 + rows[t][1]\n"
                  "assert all(totals(Gain(s), GainMix) == {total(s, t): sum(limit[s, u] for u in all_states "
                  "if total(s, u) == total(s, t))\n"
                  "  for t in all_states if limit[s, t] > 0 and not any(limit[s, u] > 0 and total(s, u) == "
                  "total(s, t) for u in 1..t - 1)} for s in all_states)\n");
  solve_gains(chain, chain->costs, &gains, &biases);
  for (int state = 0; state < STATES; state++)
    if (process->ending[state] >= 0) mpq_set_si(biases.at[state], process->ending[state], 1);
  write_vector(out, "assert [value(Average(s), AverageMix) for s in all_states] == ", &gains, "\n");
  write_vector(out, "assert [bias(Average(s), AverageMix) for s in all_states] == ", &biases, "\n");
  vector_free(&gains);
  vector_free(&biases);
  return differs;
}

static void improve(const Process *process, int state, const Vector *before, mpq_ptr best) {
  mpq_t mean;
  mpq_init(mean);
  for (int decision = 0; decision < DECISIONS; decision++) {
    mpq_set_si(mean, 0, 1);
    for (int i = 0; i < BRANCHES; i++) {
      Branch branch = process->branches[state][decision][i];
      long weight = quarters(process->odds[state][decision], i);
      add_multiple(mean, NULL, weight * branch.cost, 4);
      add_multiple(mean, before->at[branch.to], 2 * weight, 12);
    }
    if (!decision || mpq_cmp(mean, best) < 0) mpq_set(best, mean);
  }
  mpq_clear(mean);
}

static void expect_horizons(Buffer *out, const Process *process) {
  Vector values[STEPS + 1];
  for (int n = 0; n <= STEPS; n++) {
    vector_start(&values[n]);
    for (int state = 0; state < STATES; state++)
      if (process->ending[state] >= 0)
        mpq_set_si(values[n].at[state], process->ending[state], 1);
      else if (n)
        improve(process, state, &values[n - 1], values[n].at[state]);
    buffer_format(out, "assert [value(Discounted(s), horizon = %d) for s in all_states]", n);
    write_vector(out, " == ", &values[n], "\n");
  }
  for (int n = 0; n <= STEPS; n++) vector_free(&values[n]);
}

/* Optimal play has the optimal average, and biases whose mean in its long run is 0 unless it ends. */
static const char OPTIMAL_PLAY[] =
    "def mean_of(m) = sum(x * m[x] for x in keys(m))\n"
    "assert all(mean_of(totals(Average(s))) == value(Average(s)) for s in all_states)\n"
    "assert all(sum(m[p] * bias(p) for p in keys(m) if not terminal(p)) == 0 for s in all_states let m = "
    "stationary(Average(s)))\n";

static void answers_agree_with_dense_algebra(void **state) {
  (void)state;
  Random random = {15};
  int multichain = 0;
  for (int trial = 0; trial < 300; trial++) {
    Process process = random_process(&random);
    DenseChain chain = dense_chain(&process);
    Buffer text = {0};
    write_models(&text, &process);
    expect_distributions(&text, &chain);
    multichain += expect_long_run(&text, &process, &chain);
    expect_horizons(&text, &process);
    buffer_add(&text, OPTIMAL_PLAY);
    Compiled compiled = compiled_cleanly(text.bytes);
    Budget budget = {0};
    Session *session = session_new(compiled.program, &budget, (OrmscOptions){0}, STACK);
    for (size_t i = 0; i < compiled.program->query_count; i++)
      if (query_assert(session_machine(session), &compiled.program->queries[i]) != VERDICT_HOLDS)
        fail_msg("assertion %zu: %s\n%s", i + 1, session_machine(session)->error->message, text.bytes);
    session_free(session);
    compiled_free(&compiled);
    buffer_free(&text);
  }
  assert_true(multichain > 30);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(answers_agree_with_dense_algebra)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
