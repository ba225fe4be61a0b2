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
  if (target != NO_VERTEX) digraph_add_edge(&finder->graph->edges, target);
}

UseGraph uses_of(const IrProgram *program) {
  UseGraph graph = {0};
  add_vertices(&graph, program);
  ARRAY_EACH (vertex, &graph.vertices) {
    uses_walk(vertex, add_edge, &(EdgeFinder){&graph, vertex->model});
    digraph_end_node(&graph.edges);
  }
  graph.components = components_find(&graph.edges);
  for (size_t i = 0; i < graph.vertices.count; i++)
    graph.vertices.items[i].component = graph.components.of[i];
  return graph;
}

void uses_free(UseGraph *graph) {
  ARRAY_FREE(&graph->vertices);
  digraph_free(&graph->edges);
  components_free(&graph->components);
  free(graph->first_let);
}
