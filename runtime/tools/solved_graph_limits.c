/* Expands a solved graph as far as the limits allow. */
#include "runtime/tools/solved_graph.h"

#include <float.h>
#include <time.h>

/* One mistake can make a puzzle far harder to solve than it was, so a question may have to be given up. This
   limit stops it through the budget. It counts states, so that the result is the same on every machine;
   processor time is a backstop for models whose states are slow to work out. */
typedef struct EffortLimit {
  Budget *budget;
  Budget before;
  uint64_t last_state;
  clock_t last_tick; /* 0 for none */
  bool stopped;
} EffortLimit;

static void watch_effort(void *context, const Budget *budget) {
  EffortLimit *effort = context;
  if (effort->before.on_progress) effort->before.on_progress(effort->before.progress_context, budget);
  bool is_late = effort->last_tick && clock() > effort->last_tick;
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
  if (limits.seconds > 0) effort->last_tick = clock() + (clock_t)(limits.seconds * CLOCKS_PER_SEC);
}

static bool effort_is_spent(const EffortLimit *effort) {
  return effort->stopped || effort->budget->states > effort->last_state;
}

/* Gives whether a failure, if there was one, was only due to this limit. */
static bool effort_end(EffortLimit *effort, Machine *machine) {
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

/* Evaluates the positions that the latest expansion has added. False at a limit, or on an error. */
static bool admit_new_positions(SolvedGraph *solved, GraphLimits limits, const EffortLimit *effort,
                                GraphCoverage *coverage) {
  bool fits =
      solved->graph.nodes.count <= limits.positions && solved->graph.outcomes.count <= limits.outcomes;
  for (size_t id = coverage->count; fits && id < solved->graph.nodes.count; id++)
    fits = solved_graph_evaluate(solved, (PositionId)id);
  if (!fits || effort_is_spent(effort)) {
    position_graph_retract(&solved->graph, ARRAY_POP(&solved->expanded));
    return false;
  }
  coverage->count = solved->graph.nodes.count;
  return true;
}

bool solved_graph_breadth_first(SolvedGraph *solved, GraphLimits limits, GraphCoverage *coverage) {
  EffortLimit effort;
  effort_start(&effort, solved->graph.machine->budget);
  *coverage = (GraphCoverage){.count = 1, .complete = true};
  size_t level_end = 1;
  uint64_t depth = 0;
  for (PositionId id = 0; coverage->complete && id < coverage->count; id++) {
    if (id == level_end) {
      if (++depth == limits.depth) break;
      level_end = coverage->count;
    }
    coverage->complete = solved_graph_expand(solved, id);
    if (!id) effort_grant(&effort, limits);
    coverage->complete = coverage->complete && admit_new_positions(solved, limits, &effort, coverage);
  }
  coverage->too_hard = effort_is_spent(&effort);
  return effort_end(&effort, solved->graph.machine);
}

/* ---- Near optimal play ---- */

typedef ARRAY(PositionId) PositionQueue;

/* Expands the positions in the queue, and adds those that optimal play leads to. False at a limit, or on an
 * error. */
static bool follow(SolvedGraph *solved, GraphLimits limits, const EffortLimit *effort, PositionQueue *queue) {
  for (size_t i = 0; i < queue->count; i++) {
    PositionId id = queue->items[i];
    if (solved->graph.nodes.items[id].expanded) continue;
    if (solved->expanded.count >= limits.positions || solved->graph.outcomes.count >= limits.outcomes)
      return false;
    if (!solved_graph_expand(solved, id)) return false;
    if (effort_is_spent(effort)) {
      position_graph_retract(&solved->graph, ARRAY_POP(&solved->expanded));
      return false;
    }
    MOVES_EACH (move, &solved->graph, id)
      LEAVES_EACH (leaf, graph_outcome(&solved->graph, move))
        if (move->tag & MOVE_CHOSEN) ARRAY_PUSH(queue, leaf->first_part);
  }
  return true;
}

bool solved_graph_near_optimal(SolvedGraph *solved, GraphLimits limits, GraphCoverage *coverage) {
  Machine *machine = solved->graph.machine;
  EffortLimit effort;
  effort_start(&effort, machine->budget);
  PositionQueue queue = {0};
  coverage->complete = true;
  for (PositionId id = 0; coverage->complete && id < solved->graph.nodes.count; id++) {
    queue.count = 0;
    ARRAY_PUSH(&queue, id);
    coverage->complete = follow(solved, limits, &effort, &queue);
    if (!id) effort_grant(&effort, limits);
  }
  ARRAY_FREE(&queue);
  coverage->count = solved->expanded.count;
  coverage->too_hard = effort_is_spent(&effort);
  return effort_end(&effort, machine);
}
