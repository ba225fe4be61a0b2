#include "runtime/solve/minimax/search.h"

typedef struct AlphaBeta {
  Plies stack;
  size_t depth, most_visits;
  AlphaBetaTrace *trace;
  SearchCount *count;
} AlphaBeta;

/* A traced ply is marked with the number of its visit, from 1. */
static void trace_entry(const AlphaBeta *search, Ply *ply) {
  AlphaBetaTrace *trace = search->trace;
  if (trace->count == search->most_visits) return;
  AlphaBetaVisit visit = {.level = search->stack.height - 1,
                          .probability = NUMBER_ONE,
                          .mover = ply->expansion.mover,
                          .terminal = ply->expansion.terminal,
                          .move_count = ply->order.count,
                          .alpha = number_retain(ply->asked.alpha.at),
                          .beta = number_retain(ply->asked.beta.at)};
  if (visit.level) {
    const Ply *below = ply - 1;
    visit.move = ply_move(below);
    visit.branch = (uint32_t)below->weighed;
    visit.probability = number_retain(below->branches.items[below->weighed].probability);
  }
  ARRAY_PUSH(trace, visit);
  ply->mark = trace->count;
}

static void trace_exit(const AlphaBeta *search, const Ply *ply) {
  if (!ply->mark) return;
  AlphaBetaVisit *visit = &search->trace->items[ply->mark - 1];
  visit->tried = ply->tried;
  visit->last_alpha = number_retain(ply->window.alpha.at);
  visit->last_beta = number_retain(ply->window.beta.at);
  visit->value = number_retain(ply->best);
}

bool alphabeta_estimate(SolveContext *context, Ply *ply) {
  const Space *space = context->space;
  Number estimate = NUMBER_ZERO;
  if (space->estimate && !space->estimate(space->context, ply->state, &estimate))
    return solve_fail(context, FAILURE_MODEL, ply->state);
  ply_settle(ply, estimate);
  return true;
}

static bool visit(AlphaBeta *search, Ply *ply) {
  Plies *stack = &search->stack;
  if (!plies_expand(stack)) return false;
  bool at_horizon = stack->height > search->depth && !ply->expansion.terminal;
  if (at_horizon && !alphabeta_estimate(stack->context, ply)) return false;
  search->count->nodes++;
  search->count->leaves += !ply->order.count;
  search->count->estimates += at_horizon;
  trace_entry(search, ply);
  return true;
}

bool alphabeta_solve(SolveContext *context, const Word *state, Request request, Result *result) {
  AlphaBeta search = {
      {.context = context}, request.search.depth, request.most_rows, &result->trace, &result->count};
  Plies *stack = &search.stack;
  bool ok = visit(&search, plies_enter(stack, state, window_between(request.alpha, request.beta)));
  while (ok) {
    const Ply *ply = plies_top(stack);
    if (!ply_is_done(ply)) {
      ok = visit(&search, plies_follow(stack, ply->window));
      continue;
    }
    trace_exit(&search, ply);
    if (stack->height == 1) break;
    ok = plies_back_up(stack);
  }
  if (ok) result_settle(result, plies_finish(stack));
  result->exact = false;
  plies_free(stack);
  result->method = context->method = METHOD_ALPHA_BETA;
  result->state_count = context->states = result->count.nodes;
  return ok;
}
