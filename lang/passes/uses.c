#include "lang/passes/uses.h"

#include "lang/passes/passes.h"

uint32_t uses_target(const UseGraph *graph, const IrModel *model, const IrExpr *expr) {
  switch (expr->op) {
  case IR_CONSTANT: return expr->index;
  case IR_CALL: return graph->first_function + expr->function->index;
  case IR_MODEL_LET: return graph->first_let[model->index] + expr->index;
  default: return NO_VERTEX;
  }
}

void uses_walk(const Vertex *vertex, ExprVisitor *visit, void *context) {
  const IrFunction *function = vertex->function;
  walk_expression(function ? function->body.expr : vertex->variable->value.expr, visit, context);
  for (uint32_t i = 0; function && i < function->parameter_count; i++)
    walk_expression(function->defaults[i], visit, context);
}

static void add_vertices(UseGraph *graph, const IrProgram *program) {
  for (uint32_t i = 0; i < program->constant_count; i++)
    ARRAY_PUSH(&graph->vertices, (Vertex){.variable = program->constants[i]});
  graph->first_function = program->constant_count;
  for (uint32_t i = 0; i < program->function_count; i++)
    ARRAY_PUSH(&graph->vertices,
               (Vertex){.function = program->functions[i], .model = program->functions[i]->model});
  graph->first_let = memory_new(program->model_count, sizeof *graph->first_let);
  for (uint32_t i = 0; i < program->model_count; i++) {
    const IrModel *model = program->models[i];
    graph->first_let[i] = (uint32_t)graph->vertices.count;
    for (uint32_t k = 0; k < model->let_count; k++)
      ARRAY_PUSH(&graph->vertices, (Vertex){.variable = model->lets[k], .model = model});
  }
}

typedef struct EdgeFinder {
  UseGraph *graph;
  const IrModel *model;
} EdgeFinder;

static void add_edge(void *context, IrExpr *expr) {
  const EdgeFinder *finder = context;
  uint32_t target = uses_target(finder->graph, finder->model, expr);
  if (target != NO_VERTEX) ARRAY_PUSH(&finder->graph->edges, target);
}

/* ---- Tarjan's strongly connected components, with an explicit stack ---- */

typedef struct Mark {
  uint32_t number, lowest; /* from 1, in the order of arrival */
  uint32_t next_edge;
} Mark;

typedef struct Search {
  UseGraph *graph;
  Mark *marks;
  uint32_t arrivals;
  ARRAY(uint32_t) path, waiting;
} Search;

static void arrive(Search *search, uint32_t vertex) {
  search->arrivals++;
  search->marks[vertex] =
      (Mark){search->arrivals, search->arrivals, search->graph->vertices.items[vertex].first_edge};
  ARRAY_PUSH(&search->path, vertex);
  ARRAY_PUSH(&search->waiting, vertex);
}

static void close_component(Search *search, uint32_t root) {
  for (uint32_t member = NO_VERTEX; member != root;) {
    member = ARRAY_POP(&search->waiting);
    search->marks[member].lowest = UINT32_MAX;
    search->graph->vertices.items[member].component = root;
    ARRAY_PUSH(&search->graph->order, member);
  }
}

/* An edge is looked at again on the way back, when its target has been searched. */
static void advance(Search *search) {
  uint32_t vertex = ARRAY_LAST(&search->path);
  Mark *mark = &search->marks[vertex];
  if (mark->next_edge == search->graph->vertices.items[vertex].edge_end) {
    search->path.count--;
    if (mark->lowest == mark->number) close_component(search, vertex);
    return;
  }
  uint32_t target = search->graph->edges.items[mark->next_edge];
  if (search->marks[target].number == 0) {
    arrive(search, target);
    return;
  }
  if (search->marks[target].lowest < mark->lowest) mark->lowest = search->marks[target].lowest;
  mark->next_edge++;
}

static void find_components(UseGraph *graph) {
  Search search = {graph, .marks = memory_zeroed(graph->vertices.count, sizeof(Mark))};
  for (uint32_t start = 0; start < graph->vertices.count; start++) {
    if (search.marks[start].number == 0) arrive(&search, start);
    while (search.path.count) advance(&search);
  }
  free(search.marks);
  ARRAY_FREE(&search.path);
  ARRAY_FREE(&search.waiting);
}

UseGraph uses_of(const IrProgram *program) {
  UseGraph graph = {0};
  add_vertices(&graph, program);
  ARRAY_EACH (vertex, &graph.vertices) {
    vertex->first_edge = (uint32_t)graph.edges.count;
    uses_walk(vertex, add_edge, &(EdgeFinder){&graph, vertex->model});
    vertex->edge_end = (uint32_t)graph.edges.count;
  }
  find_components(&graph);
  return graph;
}

void uses_free(UseGraph *graph) {
  ARRAY_FREE(&graph->vertices);
  ARRAY_FREE(&graph->edges);
  ARRAY_FREE(&graph->order);
  free(graph->first_let);
}
