/* The values of a small space without splits, by trying every stationary policy against every stationary
   adversary. It shares nothing with the solvers: each pair's chain is solved by dense elimination. */
#ifndef ORMSC_TESTS_HELPERS_BRUTE_POLICIES_H
#define ORMSC_TESTS_HELPERS_BRUTE_POLICIES_H

#include "tests/helpers/nature_space.h"

enum { BRUTE_MOST_STATES = 6 };

/* The values belong to the caller, and are inf where infeasible. `only` is one move for each state, or NULL
   for all policies. An average is given as (1 - d) times the value under a discount d within 10^-30 of 1. */
void brute_policies(const NatureSpace *space, const uint32_t *only, Number values[BRUTE_MOST_STATES]);

#endif
