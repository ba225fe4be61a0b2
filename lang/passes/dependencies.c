/* The graph of a program's constants, `def`s and models' `let`s, with an edge from each to those that it
 * uses, and the checks that follow those edges. */
#include "lang/passes/passes.h"
#include "support/digraph.h"

/* What some code reads of its model, also through `let`s and `def`s. */
typedef struct Needs {
  const IrVariable *param, *state; /* the last declared of each */
  bool stuck, mover;               /* the mover is a partizan game's `turn` */
} Needs;

typedef struct Vertex {
  IrVariable *variable; /* or else */
  IrFunction *function;
  const IrModel *model;
  uint32_t component; /* shared by the vertices that all use one another */
} Vertex;

typedef struct UseGraph {
  ARRAY(Vertex) vertices;
  Digraph edges;
  Components components; /* each comes after those that it uses */
  uint32_t first_function;
  uint32_t *first_let; /* of each model */
  Needs *needs;        /* of each component */
  Problems *problems;
} UseGraph;

/* The vertex that a node in `model`'s code names, or NO_NODE. */
static uint32_t uses_target(const UseGraph *graph, const IrModel *model, const IrExpr *expr) {
  switch (expr->op) {
  case IR_CONSTANT: return expr->index;
  case IR_CALL: return graph->first_function + expr->function->index;
  case IR_MODEL_LET: return graph->first_let[model->index] + expr->index;
  default: return NO_NODE;
  }
}

/* Visits every node of a vertex's code. */
static void uses_walk(const Vertex *vertex, ExprVisitor *visit, void *context) {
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

typedef struct VertexWalk {
  UseGraph *graph;
  const Vertex *vertex;
} VertexWalk;

static void add_edge(void *context, IrExpr *expr) {
  const VertexWalk *walk = context;
  uint32_t target = uses_target(walk->graph, walk->vertex->model, expr);
  if (target != NO_NODE) digraph_add_edge(&walk->graph->edges, target);
}

static void connect_vertices(UseGraph *graph) {
  ARRAY_EACH (vertex, &graph->vertices) {
    uses_walk(vertex, add_edge, &(VertexWalk){graph, vertex});
    digraph_end_node(&graph->edges);
  }
  graph->components = components_find(&graph->edges);
  for (size_t i = 0; i < graph->vertices.count; i++)
    graph->vertices.items[i].component = graph->components.of[i];
}

/* ---- Summing up ---- */

/* The place of an argument in written order. `turn` is not written: it has its game's span, and counts as the
 * last. */
static uint32_t position_of(const IrModel *model, const IrVariable *argument) {
  return argument->span.start == model->span.start ? UINT32_MAX : argument->span.start;
}

static const IrVariable *later(const IrVariable *a, const IrVariable *b) {
  return !a || (b && b->index > a->index) ? b : a;
}

static Needs needs_of(const UseGraph *graph, const IrModel *model, const IrExpr *expr) {
  if (expr->op == IR_PARAM) return (Needs){.param = model->params[expr->index]};
  if (expr->op == IR_STATE && expr->index == model->state_count) return (Needs){.mover = true};
  if (expr->op == IR_STATE) return (Needs){.state = model->states[expr->index]};
  uint32_t target = uses_target(graph, model, expr);
  if (target != NO_NODE) return graph->needs[graph->vertices.items[target].component];
  return (Needs){.stuck = expr->op == IR_STUCK};
}

static void add_needs(void *context, IrExpr *expr) {
  const VertexWalk *walk = context;
  Needs more = needs_of(walk->graph, walk->vertex->model, expr);
  Needs *needs = &walk->graph->needs[walk->vertex->component];
  *needs = (Needs){later(needs->param, more.param), later(needs->state, more.state),
                   needs->stuck || more.stuck, needs->mover || more.mover};
}

static bool is_on_circle(const UseGraph *graph, const Vertex *vertex) {
  return components_is_cyclic(&graph->components, &graph->edges, vertex->component);
}

static void record(const UseGraph *graph, const Vertex *vertex) {
  Needs needs = graph->needs[vertex->component];
  uint8_t reads =
      (needs.param ? IR_READS_PARAM : 0) | (needs.state || needs.stuck || needs.mover ? IR_READS_STATE : 0);
  if (vertex->function) {
    vertex->function->reads = reads;
    vertex->function->recursive = is_on_circle(graph, vertex);
  } else if (vertex->model) {
    vertex->variable->value.expr->reads = reads;
  }
}

/* ---- Cycles ---- */

static const char *name_of(const Vertex *vertex) {
  return vertex->function ? vertex->function->name : vertex->variable->name;
}

static void report_cycle(UseGraph *graph, uint32_t start) {
  enum { MOST_SHOWN = 20 };
  const IrVariable *variable = graph->vertices.items[start].variable;
  Diagnostic *error =
      problems_error(graph->problems, variable->span, "`%s` is defined in terms of itself", variable->name);
  Indices route = digraph_path(&graph->edges, start, start);
  Buffer circle = {0};
  size_t at = 1;
  for (size_t shown = 0; at + 1 < route.count && shown < MOST_SHOWN; at++) {
    const Vertex *vertex = &graph->vertices.items[route.items[at]];
    if (!name_of(vertex)) continue;
    buffer_format(&circle, "%s → ", name_of(vertex));
    diagnostic_place(error, vertex->function ? vertex->function->span : vertex->variable->span,
                     "`%s` is on the circle", name_of(vertex));
    shown++;
  }
  diagnostic_context(error, "the circle is %s → %s%s%s", variable->name, buffer_string(&circle),
                     at + 1 < route.count ? "… → " : "", variable->name);
  diagnostic_help(error, circle.length ? "give one of them a value that does not need the others"
                                       : "a name keeps one value: give the new value a new name");
  buffer_free(&circle);
  ARRAY_FREE(&route);
}

static void find_branch(void *found, IrExpr *expr) {
  *(bool *)found |= expr->op == IR_IF || expr->op == IR_AND || expr->op == IR_OR;
}

/* A `def` with a branch or a default may not evaluate all that it names, so a cycle through it is an error
 * only if it happens at run time. */
static bool may_leave_cycle(const Vertex *vertex) {
  if (!vertex->function || vertex->model) return false;
  bool found = false;
  uses_walk(vertex, find_branch, &found);
  for (uint32_t i = 0; i < vertex->function->parameter_count; i++)
    found |= vertex->function->defaults[i] != NULL;
  return found;
}

static void refuse_cycles(UseGraph *graph) {
  bool *settled = memory_zeroed(graph->vertices.count, sizeof *settled); /* of each component */
  ARRAY_EACH (vertex, &graph->vertices) settled[vertex->component] |= may_leave_cycle(vertex);
  for (uint32_t i = 0; i < graph->vertices.count && !problems_are_full(graph->problems); i++) {
    const Vertex *vertex = &graph->vertices.items[i];
    if (vertex->function || !name_of(vertex) || settled[vertex->component] || !is_on_circle(graph, vertex))
      continue;
    settled[vertex->component] = true;
    report_cycle(graph, i);
  }
  free(settled);
}

/* ---- What each kind of line may read ---- */

typedef struct ReadRule {
  UseGraph *graph;
  const IrModel *model;
  const char *line; /* "a domain" */
  bool state, stuck, mover;
  const IrVariable *before; /* a default reads only the arguments before its own */
  bool broken;
} ReadRule;

static Diagnostic *report_read(ReadRule *rule, const IrExpr *expr, const char *what, const char *name) {
  rule->broken = true;
  Diagnostic *error =
      problems_error(rule->graph->problems, expr->span, "%s cannot use %s`%s`", rule->line, what, name);
  uint32_t target = uses_target(rule->graph, rule->model, expr);
  if (target != NO_NODE)
    diagnostic_context(error, "`%s` depends on `%s`", name_of(&rule->graph->vertices.items[target]), name);
  return error;
}

static const IrVariable *read_too_early(const ReadRule *rule, Needs needs) {
  if (!rule->before) return NULL;
  uint32_t own = position_of(rule->model, rule->before);
  if (needs.param && position_of(rule->model, needs.param) >= own) return needs.param;
  return needs.state && position_of(rule->model, needs.state) >= own ? needs.state : NULL;
}

static void report_early(ReadRule *rule, const IrExpr *expr, const IrVariable *early) {
  Diagnostic *error =
      report_read(rule, expr, early == rule->before ? "itself, " : "the later argument ", early->name);
  if (early == rule->before) {
    diagnostic_help(error, "give `%s` a value that does not need `%s`", early->name, early->name);
    return;
  }
  diagnostic_help(error, "it can use only those before it: declare `%s` before `%s`", early->name,
                  rule->before->name);
  diagnostic_place(error, early->span, "`%s` comes from here", early->name);
}

static void apply_rule(void *context, IrExpr *expr) {
  ReadRule *rule = context;
  if (rule->broken) return;
  Needs needs = needs_of(rule->graph, rule->model, expr);
  if (needs.stuck && !rule->stuck)
    diagnostic_help(report_read(rule, expr, "", "stuck"),
                    "`stuck` is known once all decisions have been tried: use it in `terminal`");
  else if (needs.mover && !rule->mover)
    diagnostic_help(report_read(rule, expr, "", "turn"),
                    "a position of a partizan game has no player to move: only decisions read `turn`");
  else if (needs.state && !rule->state)
    diagnostic_help(report_read(rule, expr, "the state ", needs.state->name),
                    "it must stay the same during play: use a `param` or a constant");
  else if (read_too_early(rule, needs))
    report_early(rule, expr, read_too_early(rule, needs));
}

static void enforce(ReadRule rule, IrExpr *expr) {
  walk_expression(expr, apply_rule, &rule);
}

static void check_argument(UseGraph *graph, const IrModel *model, const IrVariable *argument) {
  for (const IrDomain *domain = argument->domain; domain; domain = domain->element)
    enforce((ReadRule){graph, model, .line = "a domain"}, domain->code.expr);
  const char *line = argument->is_state ? "a start value" : "the default of a `param`";
  enforce((ReadRule){graph, model, line, .state = true, .before = argument}, argument->value.expr);
}

static void check_model(UseGraph *graph, const IrModel *model) {
  for (uint32_t i = 0; i < model->argument_count; i++) check_argument(graph, model, model->arguments[i]);
  for (const IrDecision *decision = model->decisions; decision < model->decisions + model->decision_count;
       decision++) {
    ReadRule rule = {graph, model, "a decision", .state = true, .mover = true};
    walk_in_steps(decision->steps, decision->step_count, apply_rule, &rule);
    walk_in_wordings(decision->wordings, apply_rule, &rule);
  }
  walk_in_wordings(model->goal, apply_rule, &(ReadRule){graph, model, "the goal", .state = true});
  for (uint32_t i = 0; i < model->symmetry_count; i++)
    enforce((ReadRule){graph, model, "`symmetry`", .state = true}, model->symmetries[i].value.expr);
  for (size_t i = 0; i < COUNT_OF(model->sees); i++)
    enforce((ReadRule){graph, model, "`sees`", .state = true}, model->sees[i].value.expr);
  for (uint32_t i = 0; i < model->known_count; i++) {
    enforce((ReadRule){graph, model, "`known`", .state = true}, model->knowns[i].value.expr);
    enforce((ReadRule){graph, model, "`known`", .state = true}, model->knowns[i].unless.expr);
  }
  enforce((ReadRule){graph, model, .line = "`discount`"}, model->discount.expr);
  enforce((ReadRule){graph, model, "`view`", .state = true, .stuck = model->kind != IR_PARTIZAN},
          model->view.expr);
}

void check_dependencies(IrProgram *program, Problems *problems) {
  UseGraph graph = {.problems = problems};
  add_vertices(&graph, program);
  connect_vertices(&graph);
  graph.needs = memory_zeroed(graph.vertices.count, sizeof *graph.needs);
  for (size_t i = 0; i < graph.vertices.count; i++) {
    const Vertex *vertex = &graph.vertices.items[graph.components.members[i]];
    uses_walk(vertex, add_needs, &(VertexWalk){&graph, vertex});
  }
  ARRAY_EACH (vertex, &graph.vertices) record(&graph, vertex);
  refuse_cycles(&graph);
  for (uint32_t i = 0; i < program->model_count; i++) check_model(&graph, program->models[i]);
  ARRAY_FREE(&graph.vertices);
  digraph_free(&graph.edges);
  components_free(&graph.components);
  free(graph.first_let);
  free(graph.needs);
}
