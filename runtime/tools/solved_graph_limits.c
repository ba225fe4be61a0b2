/* Expands a solved graph as far as the limits allow. */
#include "runtime/tools/solved_graph.h"

#include <float.h>

/* One mistake can make a puzzle far harder to solve than it was, so a question may have to be given up. This
   limit stops it through the budget. It counts states, so that the result is the same on every machine;
   processor time is a backstop for models whose states are slow to work out. */
typedef struct EffortLimit {
  Budget *budget;
  Budget before;
  uint64_t last_state;
  double deadline; /* on the processor's clock; 0 for none */
  bool stopped;
} EffortLimit;

static void watch_effort(void *context, const Budget *budget) {
  EffortLimit *effort = context;
  if (effort->before.on_progress) effort->before.on_progress(effort->before.progress_context, budget);
  bool is_late = effort->deadline > 0 && budget_clock(budget, ORMSC_CLOCK_PROCESSOR) > effort->deadline;
  if (budget->states <= effort->last_state && !is_late) return;
  effort->stopped = true;
  effort->budget->time_limit = DBL_MIN;
}

static void effort_start(EffortLimit *effort, Budget *budget) {
  *effort = (EffortLimit){.budget = budget, .before = *budget, .last_state = UINT64_MAX};
  budget->on_progress = watch_effort;
  budget->progress_context = effort;
}

/* What has been done so far is not counted. */
static void effort_grant(EffortLimit *effort, GraphLimits limits) {
  if (limits.effort) effort->last_state = effort->budget->states + limits.effort;
  if (limits.seconds > 0)
    effort->deadline = budget_clock(effort->budget, ORMSC_CLOCK_PROCESSOR) + limits.seconds;
}

static bool effort_is_spent(const EffortLimit *effort) {
  return effort->stopped || effort->budget->states > effort->last_state;
}

/* Gives whether a failure, if there was one, was only due to this limit. */
static bool effort_end(EffortLimit *effort, SolvedGraph *solved) {
  Machine *machine = solved->graph.machine;
  solved->too_hard = effort_is_spent(effort);
  Budget *budget = effort->budget;
  budget->on_progress = effort->before.on_progress;
  budget->progress_context = effort->before.progress_context;
  budget->time_limit = effort->before.time_limit;
  if (effort->stopped && budget->overrun == OVERRUN_TIME) {
    budget->overrun = OVERRUN_NONE;
    machine_drop_error(machine);
  }
  return !machine->error;
}

/* ---- Breadth first. Positions are numbered as they are added, so their numbers are the queue. ---- */

/* Takes back the latest expansion, and gives false. */
static bool retract_last(SolvedGraph *solved) {
  position_graph_retract(&solved->graph, ARRAY_POP(&solved->expanded));
  return false;
}

/* Evaluates the positions that the latest expansion has added. False at a limit, or on an error. */
static bool admit_new_positions(SolvedGraph *solved, const EffortLimit *effort) {
  const PositionGraph *graph = &solved->graph;
  bool fits =
      graph->nodes.count <= solved->limits.positions && graph->outcomes.count <= solved->limits.outcomes;
  for (size_t id = solved->count; fits && id < graph->nodes.count; id++)
    fits = solved_graph_evaluate(solved, (PositionId)id);
  if (!fits || effort_is_spent(effort)) return retract_last(solved);
  solved->count = graph->nodes.count;
  return true;
}

bool solved_graph_breadth_first(SolvedGraph *solved) {
  EffortLimit effort;
  effort_start(&effort, solved->graph.machine->budget);
  size_t level_end = solved->count = 1;
  uint64_t depth = 0;
  for (PositionId id = 0; solved->complete && id < solved->count; id++) {
    if (id == level_end) {
      if (++depth == solved->limits.depth) break;
      level_end = solved->count;
    }
    solved->complete = solved_graph_expand(solved, id);
    if (!id) effort_grant(&effort, solved->limits);
    solved->complete = solved->complete && admit_new_positions(solved, &effort);
  }
  return effort_end(&effort, solved);
}

/* ---- Near optimal play ---- */

/* Expands the position and all that optimal play reaches from it. False at a limit, or on an error. */
static bool follow_optimal_play(SolvedGraph *solved, const EffortLimit *effort, PositionId start) {
  const PositionGraph *graph = &solved->graph;
  ARRAY(PositionId) queue = {0};
  ARRAY_PUSH(&queue, start);
  bool ok = true;
  for (size_t i = 0; ok && i < queue.count; i++) {
    PositionId id = queue.items[i];
    if (graph->nodes.items[id].expanded) continue;
    ok = solved->expanded.count < solved->limits.positions &&
         graph->outcomes.count < solved->limits.outcomes && solved_graph_expand(solved, id) &&
         (!effort_is_spent(effort) || retract_last(solved));
    MOVES_EACH (move, graph, id)
      LEAVES_EACH (leaf, graph_outcome(graph, move))
        if (move->tag & MOVE_CHOSEN) ARRAY_PUSH(&queue, leaf->first_part);
  }
  ARRAY_FREE(&queue);
  return ok;
}

bool solved_graph_near_optimal(SolvedGraph *solved) {
  EffortLimit effort;
  effort_start(&effort, solved->graph.machine->budget);
  for (PositionId id = 0; solved->complete && id < solved->graph.nodes.count; id++) {
    solved->complete = follow_optimal_play(solved, &effort, id);
    if (!id) effort_grant(&effort, solved->limits);
  }
  solved->count = solved->expanded.count;
  return effort_end(&effort, solved);
}
