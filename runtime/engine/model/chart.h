/* All the states that a task's position can reach, for work that is worth doing only if they are few. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_CHART_H
#define ORMSC_RUNTIME_ENGINE_MODEL_CHART_H

#include "runtime/engine/task.h"
#include "runtime/solve/graph/explorer.h"

typedef struct Chart {
  StateTable table;      /* nearest first */
  StateGraph graph;      /* empty unless edges were asked for, like `has_moves` */
  ARRAY(bool) has_moves; /* a move that ends play may have no target */
  bool complete;
} Chart;

/* It never fails. The chart is incomplete if the states are too many, or if the model has an error in one,
   which a method that stops early may never meet. */
Chart chart_draw(Task *task, size_t most_states, bool with_edges);
void chart_free(Chart *chart);

#endif
