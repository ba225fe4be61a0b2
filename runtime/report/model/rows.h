/* A model's states as the rows of tables, and the kinds of table that the answer and the working make of
   them. Each function that gives a bool gives false on an error. Numbers have the model's own sign. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_ROWS_H
#define ORMSC_RUNTIME_REPORT_MODEL_ROWS_H

#include "runtime/report/model/model.h"

/* In characters: what a handout's line holds. */
enum { HANDOUT_WIDTH = 84 };
/* With more, a round of policy iteration shows only what is new. */
enum { FEW_STATES = 15 };

/* ---- Rows (rows.c) ---- */

/* What a decision comes to: "1 + 3 = 4", and "4" alone. Both are NULL if it is left out. */
typedef struct Entry {
  const char *sum, *total;
  const char *mean; /* the sum with a term for each next state, if chance has a few; else NULL */
} Entry;

typedef struct StateRow {
  Value position;
  size_t index; /* among the Result's states */

  Values decisions; /* by move, once they are listed */
  bool terminal;

  /* By the optimal policy, or by that of a round. */
  Number value; /* NUMBER_NONE in a row that is left out */
  Number basis; /* in a round: the f that the totals are worked out by */
  Ordinals chosen;
  ARRAY(Number) totals;              /* by move, if they are wanted; NUMBER_NONE for one that is left out */
  Entry *entries;                    /* by move: see totals_work_out() */
  const char *policy, *policy_total; /* in a round: the decision under test, and its total */
  const char *verdict;               /* if not NULL, it stands in place of the chosen decisions */
  bool marked;                       /* in a two-way table */
} StateRow;

typedef struct StateRows {
  Report *report;
  const Solution *solution;
  ARRAY(StateRow) list;
  const IrModel *model; /* if all are of the subject's instance, which then has a column for each variable */
  uint64_t hidden;      /* the variables that get no column, as bits */
  bool are_optimal;     /* their totals, and not those of a round */
} StateRows;

/* Some of the Result's states, in ascending order: those with these indices or, without any, the first. The
   end that `finish` leads to is no state. */
StateRows rows_of(Report *report, const Solution *solution, const Result *result, const size_t *indices,
                  size_t count);
/* NULL if the position has no row. The rows must be in their first order. */
const StateRow *rows_find(const StateRows *rows, Value position);
void rows_free(StateRows *rows);
void rows_free_row(StateRow *row);
void rows_forget_totals(StateRow *row);

/* Fills in a row's decisions, and leaves its moves in `moves`. */
bool rows_list_moves(const StateRows *rows, StateRow *row, Moves *moves);
/* The same by moves_name(), without the draws. */
bool rows_name_moves(const StateRows *rows, StateRow *row, Moves *moves);
/* Fills in its optimal value and the policy's choice; with WANT_BEST then all that tie, and with
   WANT_MOVE_VALUES the totals too. */
bool rows_look_up(const StateRows *rows, StateRow *row, unsigned wants);
/* The chosen decisions: "keep, sell". */
const char *rows_chosen(const StateRows *rows, const StateRow *row);

/* The variables that are the same in all rows, as bits. */
uint64_t rows_constants(const StateRows *rows);
/* Takes the columns of such variables away, unless none would be left, and gives "t = 3" or "". */
const char *rows_hide(StateRows *rows, uint64_t constants);
/* Fills `varying` with the first two variables that are not constant, and gives how many there are in all. */
size_t rows_varying(const StateRows *rows, uint32_t varying[2]);

void rows_add_columns(const StateRows *rows, Table *table);
/* Whether two positions of one instance differ only in the last variable, which is 1 more in the second. */
bool rows_are_neighbours(Value first, Value second);
/* Starts a row for the positions from `first` to `last`, which differ at most in the last variable. */
void rows_add_cells(const StateRows *rows, Value first, Value last, Table *table);
/* The table's cells from this one on are answers. */
void rows_answers_from(Table *table, size_t first);

/* "n = 3, k = 1"; "3, 1", as f takes it; and "(3, 1)" or "A". Each gives the whole position if it is of
   another instance than the start. */
const char *state_in_words(Report *report, Value start, Value position);
const char *state_arguments(Report *report, Value start, Value position);
const char *state_name(Report *report, Value start, Value position);

/* ---- What each decision comes to (totals.c) ---- */

/* If this number is rounded, or is a long fraction or one with more than `most_below` below the bar, those
   that follow it are shown as decimals. */
void totals_fit_style(Report *report, Number number, uint64_t most_below);
/* As a term, with "∞" for inf; and whether that is exact. */
const char *totals_number(Report *report, Number number);
bool totals_is_exact(Report *report, Number number);
/* "1 + 3 = 4", "2 + 0.9 × 10 = 11", "max(1, 3) = 3"; only the total if a number is infinite or NUMBER_NONE.
 */
const char *totals_sum(Report *report, Value start, Number amount, Number rest, Number total);

/* "its cost plus the discounted f of the next state", where f is the `function`. */
const char *totals_in_words(Report *report, const Solution *solution, const char *function);

/* See Entry.mean (means.c). The numbers are finite, and `rest` is the mean. NULL also on an error. */
const char *means_write(const StateRows *rows, const Moves *moves, const Outcome *root, Number amount,
                        Number rest, Number total);

/* Writes the entries of the rows that have totals. */
bool totals_work_out(StateRows *rows);

/* From the most telling to the smallest. */
typedef enum TotalsLayout {
  TOTALS_WIDE, /* a column for each decision */
  TOTALS_LONG, /* a line for each decision */
  TOTALS_BARE, /* a column for each decision, without the sums */
  TOTALS_BEST, /* a line for each state, with the sum of its best decision */
} TotalsLayout;

typedef struct TotalsColumns {
  const char *value, *best; /* the headers of the last two; either may be NULL */
  bool with_policy;         /* the rows' `policy` stands after the state */
  bool is_sample;           /* no gap stands for the rows that are left out */
  bool with_means;          /* totals_write() sets it */
  bool with_gains;          /* for rounds_write_tests(): each entry starts with its gain */
} TotalsColumns;

/* The first layout that fits. Only if `may_be_bare` does that count for more than the sums. */
TotalsLayout totals_layout(const StateRows *rows, TotalsColumns columns, bool may_be_bare);
void totals_write(const StateRows *rows, TotalsColumns columns, TotalsLayout layout);

/* ---- Two-way tables, for a state of two numbers or a cell (two_way.c) ---- */

typedef struct TwoWay {
  StateRows *rows; /* NULL if they do not make such a table */
  bool of_cells;
  uint32_t down, across; /* the variables; of cells, both are the one */
  bool upwards;          /* the second of (x, y) grows up the page */
  Value downs, acrosses; /* the sets of their values */
  Pool decisions;
  ARRAY(size_t) arrows; /* the direction of each of those, or empty */
  bool by_amount;       /* a decision is shown as its one argument */
} TwoWay;

TwoWay two_way_of(StateRows *rows);
void two_way_free(TwoWay *self);
/* Lists every row's decisions and, if the rows make a two-way table, finds out where each leads. */
bool rows_list_decisions(StateRows *rows, TwoWay *self);
/* How the policy's entries are to be read, as a clause in brackets with a space before it, or "". */
const char *two_way_legend(const TwoWay *self);
/* The rows' chosen decisions, and their values. */
void two_way_policy(const TwoWay *self, bool is_answer);
void two_way_values(const TwoWay *self);

/* ---- A policy in a line or two (rules.c) ---- */

/* Says, after `lead`, which decision is chosen first in each row, if few rules cover them all. Gives whether
   it did. */
bool rules_write(const StateRows *rows, const char *lead);

/* ---- The rounds of an iteration (rounds.c, policy_equations.c, horizons.c) ---- */

/* Gives the rows the choices and the values of a round, and no totals. */
void rounds_load(StateRows *rows, const Round *round);
/* Gives the rows that the round has tested their totals, less `origin`, and their best moves, and leaves out
   the others. Then it writes them as a table. */
bool rounds_write_tests(StateRows *rows, const Round *round, Number origin, TotalsColumns columns);

/* Of a policy under an average: one g for all states, or one for each. */
typedef enum PolicyGains { GAINS_NONE, GAINS_ALIKE, GAINS_DIFFER } PolicyGains;

/* In the states that the round has tested; with a round `before`, only where the decision is new. If `named`,
 * each equation is followed by its decision. */
void equations_write(const StateRows *rows, const Round *round, const Round *before, PolicyGains gains,
                     bool named);
void equations_write_solution(const StateRows *rows, const Round *round, PolicyGains gains);

/* Value iteration with nature, and else the passes of Bellman-Ford. The rows' decisions have been listed. */
bool horizons_write(StateRows *rows, const TwoWay *two_way, const Rounds *rounds);

#endif
