/* `equivalent(p, q, amounts = "total")` against the values of all policies. The two sides have one graph and
   different amounts, and the second may pay each amount a step late, from a state that the first lacks. */
#include <math.h>
#include <string.h>

#include "runtime/engine/session.h"
#include "runtime/value/text.h"
#include "support/random.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

enum { INNER = 4, END = INNER, DEAD_END, STATES, STACK = 1 << 20, SQUARINGS = 16 };

typedef enum Kind { SUM, DISCOUNTED, AVERAGE, MINIMAX, KINDS } Kind;

/* In each state there are two decisions. Chance draws evenly, and then the adversary chooses. */
typedef struct Pair {
  Kind kind;
  int draws, choices;
  int next[INNER][2][2][2], amounts[2][INNER][2][2][2], endings[2];
  bool pays_late;
  bool names_states; /* in its decisions, so that only equal states can correspond */
} Pair;

#define EACH_LEAF(pair)                                                                                      \
  for (int s = 0; s < INNER; s++)                                                                            \
    for (int k = 0; k < 2; k++)                                                                              \
      for (int d = 0; d < (pair)->draws; d++)                                                                \
        for (int c = 0; c < (pair)->choices; c++)

static int below(Random *random, int limit) {
  return (int)random_below(random, (uint64_t)limit);
}

/* ---- Random pairs ---- */

/* Against an opponent play cannot be stuck, and without a discount it surely ends. */
static int random_next(Random *random, const Pair *pair, int state, int draw) {
  if (pair->choices == 1 && pair->kind != MINIMAX) return below(random, below(random, 3) ? END + 1 : STATES);
  if (pair->kind == DISCOUNTED || draw) return below(random, END + 1);
  return state + 1 + below(random, END - state);
}

static Pair random_pair(Random *random, Kind kind) {
  Pair pair = {kind, .draws = 1 + below(random, 2), .choices = kind < AVERAGE && !below(random, 3) ? 2 : 1,
               .pays_late = below(random, 2), .names_states = below(random, 3)};
  int potential[STATES] = {0}, divisor = kind == DISCOUNTED ? 2 : 1;
  for (int s = 1; s < STATES; s++) potential[s] = 2 * below(random, 3);
  pair.endings[0] = below(random, 3);
  pair.endings[1] = pair.endings[0] + potential[END];
  EACH_LEAF(&pair) {
    int next = pair.next[s][k][d][c] = random_next(random, &pair, s, d);
    int amount = pair.amounts[0][s][k][d][c] = below(random, 4);
    pair.amounts[1][s][k][d][c] = amount + potential[s] - potential[next] / divisor;
    if (pair.draws == 2) pair.amounts[1][s][k][d][c] += d ? s - k : k - s;
  }
  for (int slips = below(random, 3); slips; slips--)
    pair.amounts[1][below(random, INNER)][below(random, 2)][below(random, pair.draws)][0] +=
        1 - 2 * below(random, 2);
  return pair;
}

static void write_side(Buffer *out, const Pair *pair, int side) {
  static const char *const AIMS[] = {"minimize cost", "discount 1/2; maximize reward",
                                     "minimize average cost", ""};
  const char *amount = pair->kind == SUM || pair->kind == AVERAGE ? "cost" : "reward";
  buffer_format(out, "let table%d = {", side);
  EACH_LEAF(pair)
  buffer_format(out, "(%d, %d, %d, %d): (%d, %d), ", s, k, d, c, pair->amounts[side][s][k][d][c],
                pair->next[s][k][d][c]);
  buffer_format(out, "}\n%s M%d {\n state s = 0\n state owed = 0\n",
                pair->kind == MINIMAX ? "minimax game" : "model", side);
  buffer_format(out, " decision go(at in [%s], k in 0..1) {\n  when s < %d\n", pair->names_states ? "s" : "0",
                INNER);
  buffer_format(out, "  %s\n  %s\n", pair->draws == 2 ? "chance d in 0..1" : "let d = 0",
                pair->choices == 2 ? "adversary c in 0..1" : "let c = 0");
  buffer_format(out, "  let (x, t) = table%d[s, k, d, c]\n  next s = t\n", side);
  if (side && pair->pays_late)
    buffer_format(out, "  %s owed\n  next owed = %d * x\n", amount, pair->kind == DISCOUNTED ? 2 : 1);
  else
    buffer_format(out, "  %s x\n  next owed = 0\n", amount);
  buffer_format(out, " }\n terminal s == %d { %s owed + %d }\n %s\n}\n", END, amount, pair->endings[side],
                AIMS[pair->kind]);
}

/* ---- The value of each policy, by powers of its matrix ---- */

typedef struct Matrix {
  double at[STATES][STATES];
} Matrix;

static Matrix square(const Matrix *m) {
  Matrix product = {0};
  for (int i = 0; i < STATES; i++)
    for (int j = 0; j < STATES; j++)
      for (int k = 0; k < STATES; k++) product.at[i][k] += m->at[i][j] * m->at[j][k];
  return product;
}

/* In each state a policy picks a decision and the adversary's choice, or else mixes them all. So it can go
   round a cycle and still end. A last bit says whether the adversary's choice changes with the draw. */
static int options_of(const Pair *pair) {
  return 2 * pair->choices + 1;
}

/* By how much the second side's value exceeds the first's; 0 if the policy is infeasible. */
static double excess_under(const Pair *pair, int policy) {
  int options = options_of(pair), picks[INNER];
  for (int s = 0; s < INNER; s++, policy /= options) picks[s] = policy % options;
  double discount = pair->kind == DISCOUNTED ? 0.5 : 1, excess[STATES] = {0};
  Matrix steps = {0}, limit = {0};
  EACH_LEAF(pair) {
    double weight = (picks[s] == options - 1 ? 1.0 / (options - 1) : picks[s] == 2 * (c ^ (d & policy)) + k) /
                    pair->draws;
    int next = pair->next[s][k][d][c];
    steps.at[s][next] += discount * weight;
    limit.at[s][next] += weight / 2;
    excess[s] += weight * (pair->amounts[1][s][k][d][c] - pair->amounts[0][s][k][d][c]);
  }
  for (int s = 0; s < STATES; s++) limit.at[s][s] += s < INNER ? 0.5 : 1; /* resting removes any period */
  for (int i = 0; i < SQUARINGS; i++) limit = square(&limit);
  if (limit.at[0][DEAD_END] > 0 || (pair->kind == SUM && limit.at[0][END] < 1 - 1e-9)) return 0;
  double average = 0;
  for (int s = 0; s < INNER; s++) average += limit.at[0][s] * excess[s];
  if (pair->kind == AVERAGE) return average;
  excess[END] = pair->endings[1] - pair->endings[0];
  for (int i = 0; i < SQUARINGS; i++, steps = square(&steps)) {
    double later[STATES] = {0};
    for (int s = 0; s < STATES * STATES; s++)
      later[s / STATES] += steps.at[s / STATES][s % STATES] * excess[s % STATES];
    for (int s = 0; s < STATES; s++) excess[s] += later[s];
  }
  return excess[0];
}

static bool all_policies_agree(const Pair *pair) {
  for (int policy = 0; policy < (pair->draws == 2 ? pair->choices : 1) * (int)pow(options_of(pair), INNER);
       policy++)
    if (fabs(excess_under(pair, policy)) > 1e-7) return false;
  return true;
}

/* ---- The tests ---- */

/* Plays "the play go(0, 1), go(2, 0) has a total cost of 3 in the first, but 4 in the second" again. */
static void check_play(const Pair *pair, const char *reason) {
  int state = 0, totals[] = {pair->endings[0], pair->endings[1]};
  const char *end = strstr(reason, " has a total ");
  for (const char *at = strstr(reason, "go("); at && at < end; at = strstr(at + 1, "go(")) {
    int k = at[strlen("go(0, ")] - '0';
    for (int side = 0; side < 2; side++) totals[side] += pair->amounts[side][state][k][0][0];
    state = pair->next[state][k][0][0];
  }
  Buffer told = {0};
  buffer_format(&told, " of %d in the first, but %d in the second", totals[0], totals[1]);
  assert_true(state == END && totals[0] != totals[1] && strstr(reason, told.bytes));
  buffer_free(&told);
}

typedef struct Tally {
  int alike, different, refused, plays;
} Tally;

static Value ask(Session *session, const Value *starts, bool names) {
  Value arguments[] = {starts[0], starts[1], value_of_bool(names), text_of_string("total")};
  Span span = session_machine(session)->program->models[0]->span;
  Value answer = session_ask(session, span, BUILTIN_EQUIVALENT, arguments, COUNT_OF(arguments));
  value_release(arguments[3]);
  return answer;
}

/* Where states are not named, others may correspond than those of one number. So may an adversary's choices
   that lead to one state. */
static bool is_only_pairing(const Pair *pair) {
  EACH_LEAF(pair)
  if (c && pair->next[s][k][d][0] == pair->next[s][k][d][1]) return false;
  return pair->names_states;
}

static void check_pair(const Pair *pair, Session *session, const char *text, Tally *tally) {
  Machine *machine = session_machine(session);
  Value starts[2], arguments[] = {VALUE_NONE, VALUE_NONE, VALUE_NONE};
  for (int side = 0; side < 2; side++)
    starts[side] = position_new(machine, machine->program->models[side]->span, machine->program->models[side],
                                arguments);
  Value answer = ask(session, starts, true);
  bool agree = all_policies_agree(pair), alike = value_is_true(answer);
  if (value_is_none(answer)) {
    assert_true(pair->kind == AVERAGE && pair->draws == 2 &&
                strstr(machine->error->message, "no policy was found"));
    machine_drop_error(machine);
    tally->refused++;
  } else if (agree != alike && (agree || is_only_pairing(pair))) {
    fputs(text, stderr);
    fail_msg("the policies %s", agree ? "agree" : "differ");
  } else {
    ++*(alike ? &tally->alike : &tally->different);
  }
  if (!alike && pair->draws * pair->choices == 1 && (pair->kind == SUM || pair->kind == MINIMAX)) {
    check_play(pair, machine->messages.reason);
    tally->plays++;
  }
  if (pair->kind != AVERAGE) {
    Value unnamed = ask(session, starts, false);
    assert_true(value_is_true(unnamed) || (!alike && value_is_bool(unnamed)));
  }
  value_release_all(starts, 2);
}

static void totals_agree_with_all_policies(void **state) {
  (void)state;
  Random random = {18};
  for (Kind kind = SUM; kind < KINDS; kind++) {
    Tally tally = {0};
    for (int trial = 0; trial < 300; trial++) {
      Pair pair = random_pair(&random, kind);
      Buffer text = {0};
      for (int side = 0; side < 2; side++) write_side(&text, &pair, side);
      Compiled compiled = compiled_cleanly(text.bytes);
      Budget budget = {0};
      Session *session = session_new(compiled.program, &budget, (OrmscOptions){0}, STACK);
      check_pair(&pair, session, text.bytes, &tally);
      session_free(session);
      compiled_free(&compiled);
      buffer_free(&text);
    }
    print_message("%d alike, %d different, %d refused\n", tally.alike, tally.different, tally.refused);
    assert_true(tally.alike > 100 && tally.different > 30 && tally.refused < 30);
    assert_true(tally.plays > 10 || kind == DISCOUNTED || kind == AVERAGE);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(totals_agree_with_all_policies)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
