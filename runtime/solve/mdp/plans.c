/* Plans in a space that is solved as a decision process, though play from the start meets no draw. They are
   found by the methods for paths. Under a discount those get the same states with other amounts: an optimal
   move costs nothing, and any other cannot be made. */
#include "runtime/solve/mdp/solver.h"

#include "runtime/solve/paths/plan.h"

typedef struct BestMoveSpace {
  Space space;
  const Space *plain;
  MdpSolver *mdp;
  SolveContext *context; /* into the process's space; it gets the failures */
} BestMoveSpace;

static Number *amount_of(const Space *space, Expansion *expansion, size_t move) {
  if (space->simple) return &expansion->amounts.items[move];
  return &expansion->outcomes.items[expansion->moves.items[move].outcome].amount;
}

static bool expand(void *data, const Word *state, Expansion *expansion) {
  const BestMoveSpace *self = data;
  if (!self->plain->expand(self->plain->context, state, expansion))
    return solve_fail(self->context, FAILURE_MODEL, state);
  if (number_equal(self->plain->objective.discount, NUMBER_ONE)) return true;
  Result result = {0};
  bool ok = mdp_solve(self->mdp, self->context, state, (Request){.wants = WANT_BEST}, &result);
  if (!number_is_infinite(expansion->terminal_amount))
    number_replace(&expansion->terminal_amount, NUMBER_ZERO);
  for (size_t move = 0; move < expansion->move_count; move++)
    number_replace(amount_of(&self->space, expansion, move), NUMBER_INFINITY);
  ARRAY_EACH (move, &result.best) *amount_of(&self->space, expansion, *move) = NUMBER_ZERO;
  result_free(&result);
  return ok;
}

bool mdp_find_plans(MdpSolver *mdp, SolveContext *context, const Space *plain, const Word *state,
                    Request request, Result *result) {
  BestMoveSpace self = {{.words = plain->words,
                         .finite = true, /* all its states have been solved */
                         .simple = plain->simple,
                         .may_split = !plain->simple, /* so that a move may leave no part */
                         .objective = {plain->objective.total, NUMBER_ONE, plain->objective.empty},
                         .context = &self,
                         .expand = expand},
                        plain,
                        mdp,
                        context};
  PathSolver *solver = path_solver_new(&self.space, NULL, NUMBER_NONE, METHOD_BELLMAN_FORD);
  SolveContext inner = solve_context_start(&self.space, context->budget);
  if (request.wants & WANT_ALL_PLANS) result->all_plans = memory_zeroed(1, sizeof(AllPlans));
  bool ok = (!(request.wants & WANT_PLAN) || plan_find(solver, &inner, state, false, &result->plan)) &&
            (!result->all_plans || all_plans_find(solver, &inner, state, result->all_plans));
  if (!ok && !context->failure) solve_fault(context, inner.fault, inner.culprit.items);
  solve_context_free(&inner);
  path_solver_free(solver);
  return ok;
}
