/* `equivalent` against the definition of a bisimulation, applied to every pair of states; and, for games that
   split, against their whole game trees. */
#include <string.h>

#include "runtime/engine/session.h"
#include "runtime/eval/queries.h"
#include "support/random.h"
#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

enum { ORIGINALS = 5, STATES = 2 * ORIGINALS, DECISIONS = 2, DRAWS = 4, CHOICES = 2, STACK = 1 << 20 };

/* Chance draws one of `draws` evenly, and then the adversary makes one of its choices. */
typedef struct Choice {
  int cost, next;
} Choice;

typedef struct RandomDraw {
  int count;
  Choice choices[CHOICES];
} RandomDraw;

typedef struct Action {
  int count; /* 0 if it is not available */
  RandomDraw draws[DRAWS];
} Action;

typedef struct System {
  int ending[STATES]; /* the cost, or -1 if play goes on */
  Action actions[STATES][DECISIONS];
  bool names, has_nature;
  bool alike[STATES][STATES];
  int parted_in[STATES][STATES]; /* the round, or 0 */
} System;

static int below(Random *random, int limit) {
  return (int)random_below(random, (uint64_t)limit);
}

/* ---- Random systems ---- */

static Action random_action(Random *random, int most_draws, int most_choices) {
  Action action = {.count = below(random, 6) ? 1 + below(random, most_draws) : 0};
  for (RandomDraw *draw = action.draws; draw < action.draws + action.count; draw++) {
    draw->count = 1 + below(random, most_choices);
    for (int i = 0; i < draw->count; i++)
      draw->choices[i] = (Choice){!below(random, 12), below(random, ORIGINALS)};
  }
  return action;
}

/* The same play, with probabilities cut in two and with copies standing in for some states. */
static Action disguised(Random *random, Action action, bool has_chance) {
  if (has_chance) {
    memcpy(action.draws + action.count, action.draws, (size_t)action.count * sizeof(RandomDraw));
    action.count *= 2;
  }
  for (RandomDraw *draw = action.draws; draw < action.draws + action.count; draw++)
    for (int i = 0; i < draw->count; i++) draw->choices[i].next += below(random, 4) ? ORIGINALS : 0;
  return action;
}

static System random_system(Random *random) {
  int most_draws = 1 + below(random, 2), most_choices = 1 + below(random, 2);
  System system = {.names = below(random, 2), .has_nature = most_draws + most_choices > 2};
  for (int state = 0; state < ORIGINALS; state++) {
    system.ending[state] = system.ending[state + ORIGINALS] = below(random, 5) ? -1 : below(random, 2);
    int shift = below(random, 6) ? 0 : 1;
    for (int i = 0; i < DECISIONS; i++) {
      Action action = system.actions[state][i] = random_action(random, most_draws, most_choices);
      system.actions[state + ORIGINALS][(i + shift) % DECISIONS] = disguised(random, action, most_draws > 1);
    }
  }
  if (below(random, 2)) system.actions[STATES - 1][0] = random_action(random, most_draws, most_choices);
  return system;
}

static void write_action(Buffer *out, const Action *action) {
  buffer_add(out, "[");
  for (const RandomDraw *draw = action->draws; draw < action->draws + action->count; draw++) {
    buffer_add(out, "[");
    for (int i = 0; i < draw->count; i++)
      buffer_format(out, "(%d, %d), ", draw->choices[i].cost, draw->choices[i].next);
    buffer_add(out, "], ");
  }
  buffer_add(out, "], ");
}

static void write_system(Buffer *out, const System *system) {
  buffer_add(out,
             "model M {\n state s\n decision go(k in 1..2) {\n  when len(actions[s + 1][k]) > 0\n"
             "  chance draw in actions[s + 1][k]\n  adversary (c, t) in draw\n  cost c\n  next s = t\n }\n"
             " terminal ending[s + 1] >= 0 { cost ending[s + 1] }\n minimize cost\n}\nlet ending = [");
  for (int state = 0; state < STATES; state++) buffer_format(out, "%d, ", system->ending[state]);
  buffer_add(out, "]\nlet actions = [");
  for (int state = 0; state < STATES; state++) {
    buffer_add(out, "[");
    for (int i = 0; i < DECISIONS; i++) write_action(out, &system->actions[state][i]);
    buffer_add(out, "], ");
  }
  buffer_add(out, "]\n");
}

/* ---- The definition ---- */

static bool choices_are_matched(const System *system, const RandomDraw *a, const RandomDraw *b) {
  for (const Choice *x = a->choices; x < a->choices + a->count; x++) {
    bool matched = false;
    for (const Choice *y = b->choices; y < b->choices + b->count; y++)
      matched |= x->cost == y->cost && system->alike[x->next][y->next];
    if (!matched) return false;
  }
  return true;
}

static int count_alike(const System *system, const Action *action, const RandomDraw *draw) {
  int count = 0;
  for (const RandomDraw *other = action->draws; other < action->draws + action->count; other++)
    count += choices_are_matched(system, draw, other) && choices_are_matched(system, other, draw);
  return count;
}

static bool actions_are_alike(const System *system, const Action *a, const Action *b) {
  for (const RandomDraw *draw = a->draws; draw < a->draws + a->count; draw++)
    if (count_alike(system, a, draw) * b->count != count_alike(system, b, draw) * a->count) return false;
  return b->count;
}

static bool is_matched(const System *system, int a, int b) {
  if (system->ending[a] >= 0 || system->ending[b] >= 0) return system->ending[a] == system->ending[b];
  for (int i = 0; i < DECISIONS; i++) {
    bool matched = !system->actions[a][i].count;
    for (int j = 0; j < DECISIONS && !matched; j++)
      matched = (i == j || !system->names) &&
                actions_are_alike(system, &system->actions[a][i], &system->actions[b][j]);
    if (!matched) return false;
  }
  return true;
}

static void part_states(System *system) {
  for (int round = 1; round <= STATES; round++) {
    for (int i = 0; i < STATES * STATES; i++)
      system->alike[i / STATES][i % STATES] = !system->parted_in[i / STATES][i % STATES];
    for (int a = 0; a < STATES; a++)
      for (int b = 0; b < STATES; b++)
        if (system->alike[a][b] && !(is_matched(system, a, b) && is_matched(system, b, a)))
          system->parted_in[a][b] = round;
  }
}

/* ---- The tests ---- */

/* "after go(1), go(2) (in the second: ..." has two. */
static int route_length(const char *reason) {
  int length = 0;
  if (strncmp(reason, "after ", strlen("after ")) != 0) return 0;
  for (const char *at = reason + strlen("after "); strncmp(at, "go(", strlen("go(")) == 0;
       at += strlen("go(1), "))
    length += at[strlen("go(1)")] == ',' || strncmp(at + strlen("go(1)"), " (in", strlen(" (in")) == 0;
  return length;
}

static void check_pair(Session *session, const System *system, int a, int b) {
  Machine *machine = session_machine(session);
  const IrModel *model = machine->program->models[0];
  Value arguments[] = {position_new(machine, model->span, model, (Value[]){value_of_int(a)}),
                       position_new(machine, model->span, model, (Value[]){value_of_int(b)}),
                       value_of_bool(system->names), VALUE_NONE};
  Value answer = session_ask(session, model->span, BUILTIN_EQUIVALENT, arguments, COUNT_OF(arguments));
  value_release_all(arguments, COUNT_OF(arguments));
  int round = system->parted_in[a][b];
  assert_int_equal(answer.bits, value_of_bool(!round).bits);
  if (!round) return;
  /* A difference in the odds is told at the draw, before the positions that show it. */
  bool is_in_draw = strstr(machine->messages.reason, " has an outcome ") ||
                    strstr(machine->messages.reason, " is followed by ");
  assert_true(system->has_nature || !is_in_draw);
  assert_in_range(route_length(machine->messages.reason), is_in_draw ? 0 : round - 1, round - 1);
}

static void models_agree_with_the_definition(void **state) {
  (void)state;
  Random random = {7};
  int alike = 0, parted_late = 0;
  for (int trial = 0; trial < 200; trial++) {
    System system = random_system(&random);
    part_states(&system);
    Buffer text = {0};
    write_system(&text, &system);
    Compiled compiled = compiled_cleanly(text.bytes);
    Budget budget = {0};
    Session *session = session_new(compiled.program, &budget, (OrmscOptions){0}, STACK);
    for (int a = 0; a < STATES; a++)
      for (int b = 0; b < a; b++) {
        check_pair(session, &system, a, b);
        alike += !system.parted_in[a][b];
        parted_late += system.parted_in[a][b] > 2;
      }
    session_free(session);
    compiled_free(&compiled);
    buffer_free(&text);
  }
  assert_true(alike > 500 && parted_late > 200);
}

/* A game's tree, as a set of the trees of its options, is equal just for games that are bisimilar. */
static const char HEAP_GAME[] =
    "impartial game G {\n state n\n decision go(k in 1..len(cuts[n])) { become sum(G(h) for h in cuts[n][k]) "
    "}\n}\n"
    "def after_cut(hs, i, k) = sort(hs[1..i - 1] + cuts[hs[i]][k] + hs[i + 1..len(hs)])\n"
    "def tree(hs, names) = {(if names then k else 0, tree(after_cut(hs, i, k), names))\n"
    "    for i in 1..len(hs) for k in 1..len(cuts[hs[i]])}\n"
    "let starts = [[n] for n in 1..5] + [[2, 2], [1, 3], [3, 2], [2, 2, 2]]\n"
    "def game_of(hs) = sum(G(h) for h in hs)\n"
    "assert all(equivalent(game_of(a), game_of(b), names) == (tree(a, names) == tree(b, names))\n"
    "    for a in starts for b in starts if a < b for names in bool)\n";

static void write_cuts(Buffer *out, Random *random) {
  buffer_add(out, "let cuts = [[]");
  for (int heap = 2; heap <= 5; heap++) {
    buffer_add(out, ", [");
    for (int moves = 1 + below(random, 2); moves; moves--) {
      int first = 1 + below(random, heap - 1);
      buffer_format(out, "[%d, %d], ", first, 1 + below(random, heap - first));
    }
    buffer_add(out, "]");
  }
  buffer_add(out, "]\n");
}

static void games_that_split_agree_with_their_trees(void **state) {
  (void)state;
  Random random = {11};
  for (int trial = 0; trial < 40; trial++) {
    Buffer text = {0};
    buffer_add(&text, HEAP_GAME);
    write_cuts(&text, &random);
    Compiled compiled = compiled_cleanly(text.bytes);
    Budget budget = {0};
    Session *session = session_new(compiled.program, &budget, (OrmscOptions){0}, STACK);
    if (query_assert(session_machine(session), compiled.program->queries) != VERDICT_HOLDS)
      fail_msg("%s\n%s", session_machine(session)->error->message, text.bytes);
    session_free(session);
    compiled_free(&compiled);
    buffer_free(&text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(models_agree_with_the_definition),
                                     cmocka_unit_test(games_that_split_agree_with_their_trees)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
