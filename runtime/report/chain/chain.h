/* A model with one decision in each state, as a Markov chain: its transition matrix, its classes and their
   periods, where it is after some steps and in the long run, and what that comes to. */
#ifndef ORMSC_RUNTIME_REPORT_CHAIN_CHAIN_H
#define ORMSC_RUNTIME_REPORT_CHAIN_CHAIN_H

#include "runtime/engine/chain.h"
#include "runtime/report/report.h"

enum { CHAIN_MOST_STATES = 1000 };

/* False on an error. The chain has `gave_up` unless the model is to be shown as one. Free it either way. */
bool report_find_chain(Report *report, const Solution *solution, Chain *chain);
/* As it is written. Then its policy goes without saying. */
static inline bool report_has_one_decision(const IrModel *model) {
  return model->decision_count == 1 && !model->decisions->argument_count;
}

/* It has chance and no end, and `minimize steps` only because a model needs an objective. */
bool report_is_bare_chain(const Solution *solution, const Chain *chain);
bool report_chain(Report *report, const Solution *solution, const Chain *chain, Json *fields);

/* ---- Inside this folder ---- */

enum {
  CHAIN_MOST_COLUMNS = 12, /* of the matrix; more states get a list of their transitions, and no equations */
  CHAIN_MOST_ROWS = 24,
};

typedef struct ChainState {
  Value position; /* borrowed */
  uint32_t id;
  const char *label;
} ChainState;

typedef struct ChainClass {
  Indices members; /* as rows */
  bool is_recurrent;
  size_t period; /* 0 if play never returns to it */
} ChainClass;

/* A number for each state, by its id. NUMBER_NONE is an empty cell. */
typedef struct ChainColumn {
  const char *header;
  Number *numbers;
} ChainColumn;

/* A worksheet leaves all but the first kind blank. In a narrow table, the last has fractions with their
 * decimals. */
typedef enum ChainCells { CELLS_GIVEN, CELLS_ANSWERS, CELLS_ANSWERS_IN_FULL } ChainCells;

typedef struct ChainReport {
  Report *report;
  const Solution *solution;
  const Chain *chain;
  size_t count;
  ChainState *rows;           /* in ascending order */
  const char *name;           /* of what the labels show */
  ARRAY(ChainClass) classes;  /* in the order of their first rows */
  uint32_t *class_of;         /* by id */
  size_t recurrent_count;     /* of the classes */
  ARRAY(ChainColumn) columns; /* of the table being made */
  bool is_rounded;
} ChainReport;

static inline const ChainClass *chain_class_at(const ChainReport *out, uint32_t id) {
  return &out->classes.items[out->class_of[id]];
}

/* The entry of the matrix, for the caller to release. */
Number chain_transition(const ChainReport *out, uint32_t from, uint32_t to);

/* tables.c: report_term(), which notes any rounding; and "{1, 2, 3}". */
const char *chain_show_term(ChainReport *out, Number number);
const char *chain_show_class(ChainReport *out, const ChainClass *class);
/* Gives the numbers of a new, empty column. */
Number *chain_add_column(ChainReport *out, const char *header);
/* Writes the columns, for the states that have a number in the first, and drops them. */
void chain_write_columns(ChainReport *out, ChainCells cells);
void chain_drop_columns(ChainReport *out);

/* equations.c: the steady-state equations of a recurrent class; x = constants + Q x, where Q is the matrix
   among the transient states, and x has that letter; and the equations of the values or the biases. */
void chain_write_balance(ChainReport *out, const ChainClass *class);
void chain_write_first_steps(ChainReport *out, const char *letter, const Number *constants);
void chain_write_value_equations(ChainReport *out);

/* results.c: all that follows the classes. False on an error, or if the budget has run out. */
bool chain_write_results(ChainReport *out);

#endif
