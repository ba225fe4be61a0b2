/* The transposition table of the exact solver: what has been proved about each state. All of it stays true
   when a question is cut short, so it is kept from one question to the next. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_TRANSPOSITION_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_TRANSPOSITION_H

#include "runtime/solve/table.h"

/* See lengths.c. */
#define GAME_LENGTH_ENDLESS ((uint32_t)1 << 31)
#define GAME_LENGTH_UNKNOWN UINT32_MAX

typedef struct TranspositionEntry {
  Number lower, upper; /* owned; the value lies between them */
  uint32_t length;     /* of best play */
  uint8_t searches;    /* so far, with a narrow window */
  bool on_stack;
} TranspositionEntry;

typedef struct TranspositionTable {
  StateTable table;
  ARRAY(TranspositionEntry) entries;
} TranspositionTable;

void transposition_free(TranspositionTable *transpositions);

/* Adds the state if it is new. */
StateId transposition_add(TranspositionTable *transpositions, const Word *state);
/* Borrowed; NUMBER_NONE unless the value is known exactly. */
Number transposition_value(const TranspositionTable *transpositions, const Word *state);
uint32_t transposition_length(const TranspositionTable *transpositions, const Word *state);
void transposition_set_value(TranspositionTable *transpositions, const Word *state, Number value);

#endif
