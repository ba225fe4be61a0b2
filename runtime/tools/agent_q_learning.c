/* Watkins's Q-learning, with a table. After each step from s by the move a, with the amount r, to s':

     Q(s, a) += rate * (r + discount * V(s') - Q(s, a))

   V(s') is the mover's best Q(s', a'), so in a game this is minimax Q-learning by self-play. A model's sum is
   worth the sum of its parts. Q starts at 0. In each position the learner tries every move once, and is
   epsilon-greedy from then on.

   Under `average` this is differential Q-learning: r is taken less an estimate of the gain, which moves by a
   share of each change in Q. */
#include <float.h>

#include "runtime/model/traits.h"
#include "runtime/tools/agents.h"

enum { LONGEST_EPISODE = 10000, AVERAGED_EPISODE = 100 };
static const double NEGLIGIBLE_WEIGHT = 0.001;
enum { EXPLORES_ONE_IN = 5 };
static const double RATE_EXPONENT = 0.7, GAIN_SHARE = 0.1;

typedef struct QEntry {
  double value;
  uint64_t updates;
} QEntry;

struct QTable {
  Pool positions;
  ARRAY(size_t) rows; /* by position and mover: the entry of the first move, or NOT_FOUND */
  ARRAY(QEntry) entries;
  uint64_t episodes;
  bool meets_chance, is_average;
  double gain;
};

QTable *q_table_new(const Match *match) {
  QTable *table = memory_zeroed(1, sizeof *table);
  table->meets_chance = traits_of(match->machine->program, match->start).has_chance;
  table->is_average = match_is_average(match);
  return table;
}

void q_table_free(QTable *table) {
  if (!table) return;
  pool_free(&table->positions);
  ARRAY_FREE(&table->rows);
  ARRAY_FREE(&table->entries);
  free(table);
}

uint64_t q_table_episodes(const QTable *table) {
  return table->episodes;
}

/* NULL if the learner has never had to move there. */
static const QEntry *find_row(const QTable *table, const LegalMoves *legal) {
  size_t id = pool_find(&table->positions, legal->position);
  size_t first = id == NOT_FOUND ? NOT_FOUND : table->rows.items[2 * id + legal->mover];
  return first == NOT_FOUND ? NULL : &table->entries.items[first];
}

static QEntry *add_row(QTable *table, const LegalMoves *legal) {
  size_t id = pool_add(&table->positions, legal->position);
  while (table->rows.count < 2 * (id + 1)) ARRAY_PUSH(&table->rows, NOT_FOUND);
  size_t *first = &table->rows.items[2 * id + legal->mover];
  if (*first == NOT_FOUND) *first = table->entries.count;
  while (table->entries.count < *first + legal->count) ARRAY_PUSH(&table->entries, {0});
  return &table->entries.items[*first];
}

/* ---- Values ---- */

static double worth_at_end(const Match *match, const LegalMoves *legal) {
  const PositionNode *node = &match->graph.nodes.items[legal->id];
  return number_to_double(match->rules.is_combinatorial ? match_payoff_if_stuck(match, legal->mover)
                          : node->terminal              ? node->terminal_amount
                                                        : match->rules.infeasible);
}

static bool add_worth(Match *match, const QTable *table, Value position, Player mover, double *sum) {
  const LegalMoves *legal = match_legal_moves(match, position, mover);
  if (!legal) return false;
  const QEntry *row = find_row(table, legal);
  double sign = player_sign(match, mover), best = -INFINITY;
  for (size_t move = 0; row && move < legal->count; move++) best = fmax(best, sign * row[move].value);
  *sum += row ? sign * best : legal->count ? 0 : worth_at_end(match, legal);
  return true;
}

/* V(s), where `mover` counts only in an impartial or partizan game. */
static bool find_worth(Match *match, const QTable *table, Value position, Player mover, double *worth) {
  *worth = 0;
  if (match->rules.is_combinatorial) return add_worth(match, table, position, mover, worth);
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  for (size_t i = 0; i < count; i++)
    if (!add_worth(match, table, parts[i],
                   match->rules.kind == PLAY_MINIMAX ? minimax_mover(parts[i]) : PLAYER_LEFT, worth))
      return false;
  return true;
}

bool q_learning_estimate(Match *match, const QTable *table, double *estimate) {
  *estimate = table->gain;
  return table->is_average || find_worth(match, table, match->start, match->first, estimate);
}

/* ---- Choosing ---- */

static size_t greedy_move(Match *match, const LegalMoves *legal, const QEntry *row) {
  BestMove best = {0};
  for (size_t move = 0; move < legal->count; move++)
    best_move_offer(&best, &match->random, move,
                    row && row[move].updates ? player_sign(match, legal->mover) * row[move].value : -DBL_MAX);
  return best.move;
}

static size_t exploring_move(Match *match, const LegalMoves *legal, const QEntry *row) {
  BestMove untried = {0};
  for (size_t move = 0; move < legal->count; move++)
    if (!row[move].updates) best_move_offer(&untried, &match->random, move, 0);
  if (untried.ties) return untried.move;
  return random_below(&match->random, EXPLORES_ONE_IN) ? greedy_move(match, legal, row)
                                                       : random_below(&match->random, legal->count);
}

bool q_learning_choose(Match *match, const QTable *table, const MatchState *state, size_t *move) {
  const LegalMoves *legal = match_state_moves(state, match);
  if (legal) *move = greedy_move(match, legal, find_row(table, legal));
  return legal;
}

/* ---- Learning ---- */

/* That of a move's n-th update. 1/n would converge too, but is very slow to forget the first guesses. A
   discount near 1 passes those on for longer, and so needs a rate that falls later. Without chance there is
   no noise to average out, but at the full rate the gain of a cycle would never settle. */
static double learning_rate(const QTable *table, double n, double discount) {
  if (!table->meets_chance) return table->is_average ? 0.5 : 1;
  return fmax(pow(n, -RATE_EXPONENT), discount < 1 ? 1 / (1 + (1 - discount) * (n - 1)) : 0);
}

/* An infinite value, such as a dead end's, stays: the least chance of it makes the mean infinite too. */
static void update(QTable *table, QEntry *entry, double amount, double discount, double later) {
  double rate = learning_rate(table, (double)++entry->updates, discount),
         target = amount - table->gain + discount * later;
  if (!isfinite(entry->value) || isnan(target)) return;
  double change = rate * (target - entry->value);
  entry->value += change;
  if (table->is_average && isfinite(change)) table->gain += GAIN_SHARE * change;
}

static bool learn_from_step(Match *match, QTable *table, MatchState *state) {
  const LegalMoves *legal = match_state_moves(state, match);
  if (!legal || !machine_spend(match->machine, match->span, legal->count)) return false;
  QEntry *row = add_row(table, legal);
  MatchTransition step;
  double later = 0;
  bool by_winner = match->rules.is_combinatorial;
  bool ok = match_state_step(state, match, exploring_move(match, legal, row), &step) &&
            find_worth(match, table, by_winner ? state->position : step.result, state->mover, &later);
  if (ok)
    update(table, &row[step.move], by_winner ? 0 : number_to_double(step.amount),
           number_to_double(match->rules.discount), later);
  transition_free(&step);
  return ok;
}

bool q_learning_train(Match *match, QTable *table, uint64_t episodes) {
  uint64_t most_steps =
      table->is_average ? AVERAGED_EPISODE : steps_that_count(match, NEGLIGIBLE_WEIGHT, LONGEST_EPISODE);
  bool rounds_off = match->rounds_off, ok = true;
  match->rounds_off = true;
  while (ok && table->episodes < episodes) {
    MatchState state;
    ok = match_state_start(&state, match) && machine_spend(match->machine, match->span, 1);
    while (ok && !state.ending && state.steps < most_steps) ok = learn_from_step(match, table, &state);
    match_state_free(&state);
    table->episodes += ok;
  }
  match->rounds_off = rounds_off;
  return ok;
}
