/* Solves the states of one strongly connected component, given that all the states beyond it are solved. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_COMPONENT_H
#define ORMSC_RUNTIME_SOLVE_NATURE_COMPONENT_H

#include "runtime/solve/nature/process.h"
#include "runtime/solve/nature/results.h"

/* The members have consecutive marks from MARK_PLACED on. It takes over the trees, which hold their moves. */
bool component_solve(Nature *nature, Inquiry *inquiry, const StateId *members, size_t count, Trees trees);
/* Its first step: the members as a process, in which the values beyond them have become amounts. */
Process component_cut_out(Nature *nature, Budget *budget, StateId first_member, Trees trees);

#endif
