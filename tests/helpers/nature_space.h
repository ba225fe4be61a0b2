/* A hand-made space with chance and an adversary, for testing solvers. Its states are 0, 1, 2, ..., and its
   numbers are never big. */
#ifndef ORMSC_TESTS_HELPERS_NATURE_SPACE_H
#define ORMSC_TESTS_HELPERS_NATURE_SPACE_H

#include "runtime/solve/space.h"

typedef struct NatureSpace {
  Space space; /* summed at first; a test may change its objective */
  size_t count;
  Expansion *states; /* what each expands to */
  Word failing;      /* a state at which the model has an error */
} NatureSpace;

NatureSpace *nature_space_new(size_t count);
void nature_space_free(NatureSpace *space);

/* Adds a move, written as a tree. A leaf is "5>1" (cost 5, on to state 1), "5>1+2" (a split) or "5" (finish);
   a draw by chance is "(1/3:TREE 2/3:TREE)", and the adversary's is "[TREE TREE]". */
void nature_space_add_move(NatureSpace *space, Word state, const char *tree);
/* States are parted by ";" and their moves by ","; "=5" is a terminal state. */
NatureSpace *nature_space_parse(const char *text);

#endif
