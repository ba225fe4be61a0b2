#include "lang/passes/passes.h"
#include "lang/passes/uses.h"

/* What some code reads of its model, also through `let`s and `def`s. */
typedef struct Needs {
  const IrVariable *param, *state; /* the last declared of each */
  bool stuck, mover;               /* the mover is a partizan game's `turn` */
} Needs;

typedef struct Checker {
  Problems *problems;
  UseGraph graph;
  Needs *needs;        /* of each component */
  uint32_t *came_from; /* of each vertex, in the search for a circle */
} Checker;

/* The place of an argument in written order. `turn` is not written: it has its game's span, and counts as the
 * last. */
static uint32_t position_of(const IrModel *model, const IrVariable *argument) {
  return argument->span.start == model->span.start ? UINT32_MAX : argument->span.start;
}

static const IrVariable *later(const IrVariable *a, const IrVariable *b) {
  return !a || (b && b->index > a->index) ? b : a;
}

static Needs needs_of(const Checker *checker, const IrModel *model, const IrExpr *expr) {
  if (expr->op == IR_PARAM) return (Needs){.param = model->params[expr->index]};
  if (expr->op == IR_STATE && expr->index == model->state_count) return (Needs){.mover = true};
  if (expr->op == IR_STATE) return (Needs){.state = model->states[expr->index]};
  uint32_t target = uses_target(&checker->graph, model, expr);
  if (target != NO_VERTEX) return checker->needs[checker->graph.vertices.items[target].component];
  return (Needs){.stuck = expr->op == IR_STUCK};
}

/* ---- Summing up ---- */

typedef struct Summary {
  Checker *checker;
  const Vertex *vertex;
} Summary;

static void add_needs(void *context, IrExpr *expr) {
  const Summary *summary = context;
  Needs more = needs_of(summary->checker, summary->vertex->model, expr);
  Needs *needs = &summary->checker->needs[summary->vertex->component];
  *needs = (Needs){later(needs->param, more.param), later(needs->state, more.state),
                   needs->stuck || more.stuck, needs->mover || more.mover};
}

static bool is_on_circle(const UseGraph *graph, const Vertex *vertex) {
  return components_is_cyclic(&graph->components, &graph->edges, vertex->component);
}

static void record(const Checker *checker, const Vertex *vertex) {
  Needs needs = checker->needs[vertex->component];
  uint8_t reads =
      (needs.param ? IR_READS_PARAM : 0) | (needs.state || needs.stuck || needs.mover ? IR_READS_STATE : 0);
  if (vertex->function) {
    vertex->function->reads = reads;
    vertex->function->recursive = is_on_circle(&checker->graph, vertex);
  } else if (vertex->model) {
    vertex->variable->value.expr->reads = reads;
  }
}

/* ---- Cycles ---- */

typedef ARRAY(uint32_t) VertexPath;

/* The shortest path from a vertex back to itself, last step first. */
static VertexPath find_cycle(Checker *checker, uint32_t start) {
  const Vertex *vertices = checker->graph.vertices.items;
  VertexPath queue = {0};
  ARRAY_PUSH(&queue, start);
  for (size_t i = 0; checker->came_from[start] == NO_VERTEX; i++) {
    uint32_t from = queue.items[i];
    EACH_EDGE (edge, &checker->graph.edges, from) {
      uint32_t to = checker->graph.edges.targets.items[edge];
      if (vertices[to].component != vertices[start].component || checker->came_from[to] != NO_VERTEX)
        continue;
      checker->came_from[to] = from;
      ARRAY_PUSH(&queue, to);
    }
  }
  queue.count = 0;
  for (uint32_t at = checker->came_from[start]; at != start; at = checker->came_from[at])
    ARRAY_PUSH(&queue, at);
  return queue;
}

static const char *name_of(const Vertex *vertex) {
  return vertex->function ? vertex->function->name : vertex->variable->name;
}

static void report_cycle(Checker *checker, uint32_t start) {
  enum { MOST_SHOWN = 20 };
  const IrVariable *variable = checker->graph.vertices.items[start].variable;
  Diagnostic *error =
      problems_error(checker->problems, variable->span, "`%s` is defined in terms of itself", variable->name);
  VertexPath route = find_cycle(checker, start);
  Buffer circle = {0};
  for (size_t shown = 0; route.count && shown < MOST_SHOWN;) {
    const Vertex *vertex = &checker->graph.vertices.items[ARRAY_POP(&route)];
    if (!name_of(vertex)) continue;
    buffer_format(&circle, "%s → ", name_of(vertex));
    diagnostic_place(error, vertex->function ? vertex->function->span : vertex->variable->span,
                     "`%s` is on the circle", name_of(vertex));
    shown++;
  }
  diagnostic_context(error, "the circle is %s → %s%s%s", variable->name, buffer_string(&circle),
                     route.count ? "… → " : "", variable->name);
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

static void refuse_cycles(Checker *checker) {
  const UseGraph *graph = &checker->graph;
  bool *settled = memory_zeroed(graph->vertices.count, sizeof *settled); /* of each component */
  for (uint32_t i = 0; i < graph->vertices.count; i++) {
    checker->came_from[i] = NO_VERTEX;
    settled[graph->vertices.items[i].component] |= may_leave_cycle(&graph->vertices.items[i]);
  }
  for (uint32_t i = 0; i < graph->vertices.count; i++) {
    const Vertex *vertex = &graph->vertices.items[i];
    if (vertex->function || !name_of(vertex) || settled[vertex->component] || !is_on_circle(graph, vertex))
      continue;
    settled[vertex->component] = true;
    report_cycle(checker, i);
  }
  free(settled);
}

/* ---- What each kind of line may read ---- */

typedef struct ReadRule {
  Checker *checker;
  const IrModel *model;
  const char *line; /* "a domain" */
  bool state, stuck, mover;
  const IrVariable *before; /* a default reads only the arguments before its own */
  bool broken;
} ReadRule;

static Diagnostic *report_read(ReadRule *rule, const IrExpr *expr, const char *what, const char *name) {
  rule->broken = true;
  Diagnostic *error =
      problems_error(rule->checker->problems, expr->span, "%s cannot use %s`%s`", rule->line, what, name);
  uint32_t target = uses_target(&rule->checker->graph, rule->model, expr);
  if (target != NO_VERTEX)
    diagnostic_context(error, "`%s` depends on `%s`", name_of(&rule->checker->graph.vertices.items[target]),
                       name);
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
  Needs needs = needs_of(rule->checker, rule->model, expr);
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

static void check_argument(Checker *checker, const IrModel *model, const IrVariable *argument) {
  for (const IrDomain *domain = argument->domain; domain; domain = domain->element)
    enforce((ReadRule){checker, model, .line = "a domain"}, domain->code.expr);
  const char *line = argument->is_state ? "a start value" : "the default of a `param`";
  enforce((ReadRule){checker, model, line, .state = true, .before = argument}, argument->value.expr);
}

static void check_model(Checker *checker, const IrModel *model) {
  for (uint32_t i = 0; i < model->argument_count; i++) check_argument(checker, model, model->arguments[i]);
  for (const IrDecision *decision = model->decisions; decision < model->decisions + model->decision_count;
       decision++)
    walk_in_steps(decision->steps, decision->step_count, apply_rule,
                  &(ReadRule){checker, model, "a decision", .state = true, .mover = true});
  for (uint32_t i = 0; i < model->symmetry_count; i++)
    enforce((ReadRule){checker, model, "`symmetry`", .state = true}, model->symmetries[i].value.expr);
  enforce((ReadRule){checker, model, .line = "`discount`"}, model->discount.expr);
  enforce((ReadRule){checker, model, "`view`", .state = true, .stuck = model->kind != IR_PARTIZAN},
          model->view.expr);
}

void check_dependencies(IrProgram *program, Problems *problems) {
  Checker checker = {problems, .graph = uses_of(program)};
  const UseGraph *graph = &checker.graph;
  checker.needs = memory_zeroed(graph->vertices.count, sizeof *checker.needs);
  checker.came_from = memory_new(graph->vertices.count, sizeof *checker.came_from);
  for (size_t i = 0; i < graph->vertices.count; i++) {
    const Vertex *vertex = &graph->vertices.items[graph->components.members[i]];
    uses_walk(vertex, add_needs, &(Summary){&checker, vertex});
  }
  for (size_t i = 0; i < graph->vertices.count; i++) record(&checker, &graph->vertices.items[i]);
  refuse_cycles(&checker);
  for (uint32_t i = 0; i < program->model_count; i++) check_model(&checker, program->models[i]);
  free(checker.needs);
  free(checker.came_from);
  uses_free(&checker.graph);
}
