/* The Sprague-Grundy theory of impartial games. A position's Grundy number is the least that none of its
   options has (their mex), and that of a sum is the nim-sum of its parts' numbers. */
#ifndef ORMSC_RUNTIME_SOLVE_COMBINATORIAL_GRUNDY_H
#define ORMSC_RUNTIME_SOLVE_COMBINATORIAL_GRUNDY_H

#include "runtime/solve/combinatorial/labelling.h"

/* What is known of one space. */
typedef struct Grundy {
  Labelling labelling;
  ARRAY(uint8_t) seen;
  GameLabel mask; /* 2^k - 1, and no less than any number so far, or than any nim-sum of them */
} Grundy;

Grundy grundy_new(const Space *space);
void grundy_free(Grundy *grundy);

/* Any bare value that play reaches must be a nimber. FAILURE_SOLVER means a cycle. */
bool grundy_solve(Grundy *grundy, SolveContext *context, const Word *state, uint32_t *number);

#endif
