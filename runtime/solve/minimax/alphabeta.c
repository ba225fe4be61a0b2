#include "runtime/solve/minimax/alphabeta.h"

typedef struct AlphaBeta {
  Plies stack;
  size_t depth;
  AlphaBetaTrace *trace;
  SearchCount *count;
} AlphaBeta;

void alphabeta_trace_free(AlphaBetaTrace *trace) {
  ARRAY_EACH (visit, &trace->visits) {
    number_release(visit->probability);
    number_release(visit->value);
    window_release(visit->asked);
    window_release(visit->left_with);
  }
  ARRAY_FREE(&trace->visits);
}

/* A traced ply is marked with the number of its visit, from 1. */
static void trace_entry(const AlphaBeta *search, Ply *ply) {
  AlphaBetaTrace *trace = search->trace;
  if (!trace || trace->visits.count == trace->limit) return;
  AlphaBetaVisit visit = {.level = search->stack.height - 1,
                          .probability = NUMBER_ONE,
                          .mover = ply->expansion.mover,
                          .terminal = ply->expansion.terminal,
                          .move_count = ply->order.count,
                          .asked = window_copy(ply->asked)};
  if (visit.level) {
    const Ply *below = ply - 1;
    visit.move = ply_move(below);
    visit.branch = (uint32_t)below->weighed;
    visit.probability = number_retain(below->branches.items[below->weighed].probability);
  }
  ARRAY_PUSH(&trace->visits, visit);
  ply->mark = trace->visits.count;
}

static void trace_exit(const AlphaBeta *search, const Ply *ply) {
  if (!ply->mark) return;
  AlphaBetaVisit *visit = &search->trace->visits.items[ply->mark - 1];
  visit->tried = ply->tried;
  visit->left_with = window_copy(ply->window);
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

bool alphabeta_search(SolveContext *context, const Word *state, size_t depth, Window window,
                      AlphaBetaTrace *trace, SearchCount *count, Number *value) {
  AlphaBeta search = {{.context = context}, depth, trace, count};
  Plies *stack = &search.stack;
  bool ok = visit(&search, plies_enter(stack, state, window));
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
  if (ok) *value = plies_finish(stack);
  plies_free(stack);
  context->method = "alpha-beta";
  context->states = count->nodes;
  return ok;
}
