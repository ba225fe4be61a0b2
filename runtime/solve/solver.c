#include "runtime/solve/solver.h"

#include "runtime/solve/combinatorial/games.h"
#include "runtime/solve/combinatorial/win_search.h"
#include "runtime/solve/estimate/estimator.h"
#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/mdp/solver.h"
#include "runtime/solve/minimax/search.h"
#include "runtime/solve/minimax/solver.h"
#include "runtime/solve/paths/plan.h"
#include "runtime/solve/paths/rollout.h"

/* Only the members of its family are in use. */
struct Solver {
  Space *space;
  SolverOptions options;
  PathSolver *paths;
  MdpSolver *mdp;
  Estimator *estimator;
  Estimator *encloser; /* kept apart, so that it changes no digit of the former's */
  MinimaxSolver minimax;
  bool stays_exact;
  Grundy grundy;
  Partizan partizan;
  Retrograde retrograde;
  WinSearch wins;
  FinitenessCheck finiteness;
};

static bool value_game(void *owner, SolveContext *context, const Word *state, const Game **value) {
  Solver *solver = owner;
  if (solver->options.partizan) return partizan_solve(&solver->partizan, context, state, value);
  uint32_t heap;
  if (!grundy_solve(&solver->grundy, context, state, &heap)) return false;
  *value = game_of_nimber(solver->options.games, heap);
  return true;
}

Solver *solver_new(Space *space, SolverOptions options) {
  Solver *solver = memory_copy(&(Solver){.space = space, .options = options}, 1, sizeof *solver);
  Space *plain = space->reduce ? &solver->options.plain : NULL;
  if (options.family == FAMILY_PATHS)
    solver->paths = path_solver_new(space, plain, options.floor, METHOD_AUTOMATIC);
  if (options.family == FAMILY_MDP) solver->mdp = mdp_new(space);
  if (options.family == FAMILY_MINIMAX) solver->minimax = minimax_solver_new(space);
  solver->partizan.store = options.games;
  solver->retrograde = (Retrograde){.partizan = options.partizan, .misere = options.misere};
  solver->wins = (WinSearch){.store = options.games,
                             .partizan = options.partizan,
                             .misere = options.misere,
                             .value = value_game,
                             .owner = solver};
  return solver;
}

void solver_free(Solver *solver) {
  if (!solver) return;
  path_solver_free(solver->paths);
  mdp_free(solver->mdp);
  estimator_free(solver->estimator);
  estimator_free(solver->encloser);
  minimax_solver_free(&solver->minimax);
  grundy_free(&solver->grundy);
  partizan_free(&solver->partizan);
  retrograde_free(&solver->retrograde);
  win_search_free(&solver->wins);
  finiteness_free(&solver->finiteness);
  free(solver);
}

const char *solver_objection(const Solver *solver, Method method) {
  return method_objection(method, solver->space, solver->paths ? solver->paths->floor : NUMBER_NONE);
}

/* False if the exact method is to answer, or on a failure. */
static bool estimate(Solver *solver, SolveContext *context, const Word *state, Request request,
                     Result *result) {
  if (request.within <= 0 || request.method) return false;
  if (!solver->estimator) solver->estimator = estimator_new(solver->options.family == FAMILY_MINIMAX);
  return estimator_solve(solver->estimator, context, state, request, result);
}

/* For states that the exact method has explored. That of a model has counted them too. */
static bool enclose(Solver *solver, SolveContext *context, const Word *state, Request request,
                    Result *result) {
  if (!solver->encloser) solver->encloser = estimator_new(solver->options.family == FAMILY_MINIMAX);
  uint64_t states = context->states;
  bool is_enclosed = estimator_enclose(solver->encloser, context, state, request, result);
  if (solver->mdp || !is_enclosed) context->states = states;
  return is_enclosed;
}

/* False if the exact method is to answer, or on a failure. */
static bool round_off(Solver *solver, SolveContext *context, const Word *state, Request request,
                      Result *result) {
  if (!request.may_round) return false;
  MdpRounded rounded = mdp_solve_rounded(solver->mdp, context, state, request, result);
  return rounded == MDP_HAS_CYCLES ? enclose(solver, context, state, request, result)
                                   : rounded == MDP_ROUNDED;
}

/* Once a large game has had to be solved exactly, it is not rounded again. */
static bool solve_game(Solver *solver, SolveContext *context, const Word *state, Request request,
                       Result *result) {
  MinimaxSolver *minimax = &solver->minimax;
  const Space *plain = &solver->options.plain;
  minimax->may_stop = request.aim > 0 && solver->space->has_chance && !solver->stays_exact;
  if (!minimax->has_stopped && minimax_solve(minimax, context, plain, state, request, result)) return true;
  if (context->failure) return false;
  if (minimax->may_stop && enclose(solver, context, state, request, result)) return true;
  if (context->failure == FAILURE_MODEL) solve_forget_error(context);
  minimax->may_stop = minimax->has_stopped = false;
  solver->stays_exact = true;
  return !context->failure && minimax_solve(minimax, context, plain, state, request, result);
}

static bool solve_model(Solver *solver, SolveContext *context, const Word *state, Request request,
                        Result *result) {
  if (request.method && (context->objection = solver_objection(solver, request.method)))
    return solve_fault(context, FAULT_METHOD, NULL);
  if (request.wants & WANT_STAGES) return stages_find(context, state, request.most_states, result);
  if (solver->paths && request.wants & WANT_ROUNDS) return rounds_record(context, state, request, result);
  if (solver->paths) return path_solve(solver->paths, context, state, request, result);
  if (estimate(solver, context, state, request, result) || round_off(solver, context, state, request, result))
    return true;
  if (context->failure || !mdp_solve(solver->mdp, context, state, request, result)) return false;
  return !(request.wants & (WANT_PLAN | WANT_ALL_PLANS)) ||
         mdp_find_plans(solver->mdp, context, &solver->options.plain, state, request, result);
}

static bool solve_combinatorial(Solver *solver, SolveContext *context, const Word *state, Request request,
                                Result *result) {
  if (request.wants & WANT_FINITENESS) return finiteness_check(&solver->finiteness, context, state);
  if (request.method == METHOD_WIN_SEARCH)
    return win_search_solve(&solver->wins, context, state, request, result);
  result->exact = request.method == METHOD_RETROGRADE
                      ? retrograde_solve(&solver->retrograde, context, state, request.mover, &result->outcome)
                      : value_game(solver, context, state, &result->form);
  result->method = context->method;
  return result->exact;
}

static bool solve_in_family(Solver *solver, SolveContext *context, const Word *state, Request request,
                            Result *result) {
  INVARIANT(solver->options.family != FAMILY_MATRIX);
  if (solver->paths || solver->mdp) {
    Rollout *rollout = rollout_start(context, solver->space->reduce ? &solver->options.plain : solver->space,
                                     solver->paths ? &solver->paths->dp : NULL, state);
    bool ok = solve_model(solver, context, state, request, result);
    rollout_end(rollout);
    return ok;
  }
  if (solver->options.family == FAMILY_COMBINATORIAL)
    return solve_combinatorial(solver, context, state, request, result);
  if (request.method == METHOD_ALPHA_BETA || request.method == METHOD_DEPTH_LIMITED)
    return searcher_solve(context, state, request, result);
  if (solver->space->has_chance && estimate(solver, context, state, request, result)) return true;
  return !context->failure && solve_game(solver, context, state, request, result);
}

bool solver_solve(Solver *solver, SolveContext *context, const Word *state, Request request, Result *result) {
  *result = (Result){.lower = NUMBER_MINUS_INFINITY, .upper = NUMBER_INFINITY, .choice = NO_MOVE};
  if (solve_in_family(solver, context, state, request, result)) return true;
  if (!result->exact && !number_is_none(context->lower)) result->lower = number_retain(context->lower);
  if (!result->exact && !number_is_none(context->upper)) result->upper = number_retain(context->upper);
  return false;
}
