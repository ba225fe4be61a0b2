#include "lang/passes/candidates.h"

#include <string.h>

#include "lang/passes/walk.h"

/* ---- What states are given ---- */

typedef struct Gathering {
  StateOrigins *origins;
  const IrModel *model;
} Gathering;

static void gather_arguments(void *context, IrExpr *expr) {
  const Gathering *gathering = context;
  for (uint32_t i = 0; expr->op == IR_POSITION && i < expr->operand_count; i++) {
    const IrVariable *argument = expr->model->arguments[i];
    Origins *of_states = gathering->origins->of_model[expr->model->index];
    if (argument->is_state && expr->operands[i])
      ARRAY_PUSH(&of_states[argument->index], (Origin){gathering->model, expr->operands[i]});
  }
}

static Origins *gather_assignments(const IrModel *model) {
  Origins *of_states = memory_zeroed(model->state_count, sizeof *of_states);
  for (const IrDecision *each = model->decisions; each < model->decisions + model->decision_count; each++)
    for (const IrStep *step = each->steps; step < each->steps + each->step_count; step++)
      for (uint32_t i = 0; i < step->assignment_count; i++)
        ARRAY_PUSH(&of_states[step->assignments[i].state], (Origin){model, step->assignments[i].value});
  for (uint32_t i = 0; i < model->symmetry_count; i++)
    ARRAY_PUSH(&of_states[model->symmetries[i].state], (Origin){model, model->symmetries[i].value.expr});
  return of_states;
}

StateOrigins state_origins_new(const IrProgram *program) {
  StateOrigins origins = {program, memory_new(program->model_count, sizeof *origins.of_model)};
  for (uint32_t i = 0; i < program->model_count; i++)
    origins.of_model[i] = gather_assignments(program->models[i]);
  Gathering gathering = {&origins, NULL};
  walk_program(program, &gathering.model, gather_arguments, &gathering);
  return origins;
}

void state_origins_free(StateOrigins *origins) {
  for (uint32_t i = 0; i < origins->program->model_count; i++) {
    for (uint32_t k = 0; k < origins->program->models[i]->state_count; k++)
      ARRAY_FREE(&origins->of_model[i][k]);
    free(origins->of_model[i]);
  }
  free(origins->of_model);
}

/* ---- The search ---- */

/* Beyond this the value counts as unknown, which keeps both the time and the stack small. */
enum { MOST_STEPS = 400 };

/* How the code that is being searched leads to the value in question. */
typedef struct Route {
  const IrModel *model;
  Precision precision;
  unsigned elements; /* how often an element is taken on the way: 0, 1, or 2 for more */
} Route;

typedef struct Visited {
  const void *declaration;
  Route route;
} Visited;

typedef struct Search {
  const StateOrigins *origins;
  Candidates found;
  ARRAY(Visited) visited;
  unsigned steps;
} Search;

static void follow(Search *search, const IrExpr *expr, Route route);

static Route blurred(Route route, Precision precision) {
  if (precision > route.precision) route.precision = precision;
  return route;
}

static Route to_element(Route route) {
  route.elements += route.elements < 2;
  return route;
}

static bool take_step(Search *search) {
  search->found.unknown |= ++search->steps > MOST_STEPS;
  return !search->found.unknown;
}

static bool is_first_visit(Search *search, const void *declaration, Route route) {
  ARRAY_EACH (earlier, &search->visited)
    if (earlier->declaration == declaration && earlier->route.precision == route.precision &&
        earlier->route.elements == route.elements)
      return false;
  ARRAY_PUSH(&search->visited, (Visited){declaration, route});
  return true;
}

/* A collection as a whole has no candidates. */
static bool enters_collection(Search *search, Route route) {
  search->found.unknown |= !route.elements;
  return route.elements;
}

static void add(Search *search, Route route, Candidate candidate) {
  candidate.precision = blurred(route, candidate.precision).precision;
  candidate.in_pieces = route.elements;
  ARRAY_PUSH(&search->found.list, candidate);
}

static void add_kind(Search *search, Route route, CandidateKind kind) {
  add(search, route, (Candidate){kind, .precision = PRECISION_KIND});
}

static void add_numbers(Search *search, Route route, int64_t least, int64_t greatest) {
  add(search, route, (Candidate){CANDIDATE_NUMBER, .least = least, .greatest = greatest});
}

static void add_players(Search *search, Route route) {
  for (size_t i = 0; i < COUNT_OF(IR_PLAYERS); i++)
    add(search, route, (Candidate){CANDIDATE_MEMBER, .member = &IR_PLAYERS[i]});
}

static void add_texts(Search *search, Route route, const char *const *texts) {
  for (; *texts; texts++) add(search, route, (Candidate){CANDIDATE_TEXT, .text = *texts});
}

/* An element of a decision is one of its arguments, which may be anything. */
static void add_decisions(Search *search, Route route, unsigned depth) {
  search->found.unknown |= route.elements != depth;
  add_kind(search, route, CANDIDATE_DECISION);
}

static void follow_operands(Search *search, const IrExpr *expr, uint32_t first, Route route) {
  for (uint32_t i = first; i < expr->operand_count && !search->found.unknown; i++)
    follow(search, expr->operands[i], route);
}

/* ---- Variables ---- */

static void follow_domain(Search *search, const IrDomain *domain, Route route) {
  for (; domain->element; domain = domain->element) enters_collection(search, route);
  if (domain->kind == IR_DOMAIN_COLLECTION)
    follow(search, domain->code.expr, to_element(route));
  else
    add_kind(search, route, domain->kind == IR_DOMAIN_BOOL ? CANDIDATE_BOOL : CANDIDATE_NUMBER);
}

/* `let mode = "easy"` is a switch, which is there to be set to something else. */
static void follow_definition(Search *search, const IrExpr *value, Route route, Precision precision) {
  follow(search, value, blurred(route, value->op <= IR_MEMBER ? PRECISION_KIND : precision));
}

static void follow_variable(Search *search, const IrVariable *variable, Route route) {
  if (!is_first_visit(search, variable, route)) return;
  if (variable->domain) {
    follow_domain(search, variable->domain, route);
  } else if (variable->is_param || !variable->value.expr) {
    search->found.unknown = true;
  } else if (variable->is_state) {
    route = blurred(route, PRECISION_AS_WRITTEN);
    follow(search, variable->value.expr, route);
    const Origins *origins = &search->origins->of_model[route.model->index][variable->index];
    for (size_t i = 0; i < origins->count && !search->found.unknown; i++)
      follow(search, origins->items[i].expr,
             (Route){origins->items[i].model, route.precision, route.elements});
  } else {
    bool varies = variable->value.expr->reads & IR_READS_STATE;
    follow_definition(search, variable->value.expr, route, varies ? PRECISION_EXACT : PRECISION_AS_WRITTEN);
  }
}

static void follow_namesakes(Search *search, const char *name, IrVariable *const *variables, uint32_t count,
                             Route route) {
  for (uint32_t i = 0; i < count && take_step(search); i++)
    if (variables[i]->name && strcmp(variables[i]->name, name) == 0)
      follow_variable(search, variables[i], route);
}

/* The position may be of any model, and in an exercise of one that is not here. */
static void follow_field(Search *search, const char *name, Route route) {
  const IrProgram *program = search->origins->program;
  search->found.unknown |= program->test_count > 0;
  for (uint32_t i = 0; i < program->model_count && take_step(search); i++) {
    route.model = program->models[i];
    follow_namesakes(search, name, route.model->arguments, route.model->argument_count, route);
    follow_namesakes(search, name, route.model->lets, route.model->let_count, route);
  }
}

/* ---- Operations ---- */

static void follow_builtin(Search *search, const IrExpr *call, Route route) {
  switch (call->builtin) {
  case BUILTIN_OUTCOME: add_texts(search, route, (const char *[]){"N", "P", "L", "R", "D", NULL}); break;
  case BUILTIN_COMPARE: add_texts(search, route, (const char *[]){"<", ">", "=", "||", NULL}); break;
  case BUILTIN_OPPONENT: add_players(search, route); break;
  case BUILTIN_DECISIONS:
  case BUILTIN_BEST:
  case BUILTIN_PLAN: add_decisions(search, route, 1); break;
  case BUILTIN_FUZZY:
  case BUILTIN_TERMINAL:
  case BUILTIN_EQUIVALENT: add_kind(search, route, CANDIDATE_BOOL); break;
  case BUILTIN_TEXT:
  case BUILTIN_JOIN:
  case BUILTIN_DECIMAL: add_kind(search, route, CANDIDATE_TEXT); break;
  case BUILTIN_ABS:
  case BUILTIN_SIGN:
  case BUILTIN_FLOOR:
  case BUILTIN_CEIL:
  case BUILTIN_ROUND:
  case BUILTIN_LEN:
  case BUILTIN_INDEX:
  case BUILTIN_VALUE:
  case BUILTIN_WAYS:
  case BUILTIN_GRUNDY: add_kind(search, route, CANDIDATE_NUMBER); break;
  case BUILTIN_LAST: follow(search, call->operands[0], to_element(route)); break;
  case BUILTIN_SORT:
  case BUILTIN_REVERSE: /* these rearrange a text too */
    if (enters_collection(search, route)) follow(search, call->operands[0], blurred(route, PRECISION_KIND));
    break;
  case BUILTIN_FILL:
  case BUILTIN_LIST:
  case BUILTIN_SET:
  case BUILTIN_KEYS:
  case BUILTIN_VALUES:
  case BUILTIN_TRANSPOSE:
    if (enters_collection(search, route)) follow(search, call->operands[0], route);
    break;
  default: search->found.unknown = true;
  }
}

static void follow_reduction(Search *search, const IrExpr *expr, Route route) {
  switch (expr->reducer) {
  case IR_REDUCE_ALL:
  case IR_REDUCE_ANY: add_kind(search, route, CANDIDATE_BOOL); break;
  case IR_REDUCE_COUNT:
  case IR_REDUCE_XOR:
  case IR_REDUCE_MEX: add_kind(search, route, CANDIDATE_NUMBER); break;
  case IR_REDUCE_LIST:
  case IR_REDUCE_SET:
  case IR_REDUCE_MAP:
    if (enters_collection(search, route)) follow_operands(search, expr, 0, route);
    break;
  case IR_REDUCE_FIRST: follow_operands(search, expr, 0, route); break;
  case IR_REDUCE_ARGMIN:
  case IR_REDUCE_ARGMAX: follow(search, expr->clauses.items[0].expr, to_element(route)); break;
  default: /* a sum, product, minimum or maximum, which is a number if there are no operands */
    add_kind(search, route, CANDIDATE_NUMBER);
    follow_operands(search, expr, 0, blurred(route, PRECISION_KIND));
  }
}

static int64_t integer_or(const IrExpr *expr, int64_t otherwise) {
  return expr->op == IR_INTEGER ? expr->integer : otherwise;
}

static void follow_range(Search *search, const IrExpr *range, Route route) {
  if (!enters_collection(search, route)) return;
  int64_t least = integer_or(range->operands[0], INT64_MIN),
          greatest = integer_or(range->operands[1], INT64_MAX);
  if (range->operand_count == 2 && least <= greatest)
    add_numbers(search, route, least, greatest);
  else
    add_kind(search, route, CANDIDATE_NUMBER);
}

/* Several indices make a new text of a text. */
static void follow_element(Search *search, const IrExpr *expr, Route route) {
  IrOp index = expr->operands[expr->operand_count - 1]->op;
  if (expr->op == IR_INDEX && (index == IR_RANGE || index == IR_LIST || index == IR_LOOP))
    route = blurred(route, PRECISION_KIND);
  follow(search, expr->operands[0], to_element(expr->operand_count > 2 ? to_element(route) : route));
}

static void follow_leaf(Search *search, const IrExpr *expr, Route route) {
  const IrProgram *program = search->origins->program;
  const IrModel *model = route.model;
  switch (expr->op) {
  case IR_INTEGER: add_numbers(search, route, expr->integer, expr->integer); break;
  case IR_LITERAL:
    if (program->literals[expr->index].kind == IR_LITERAL_TEXT)
      add(search, route, (Candidate){CANDIDATE_TEXT, .text = program->literals[expr->index].text});
    else
      add_kind(search, route, CANDIDATE_NUMBER);
    break;
  case IR_BOOL:
  case IR_STUCK: add_kind(search, route, CANDIDATE_BOOL); break;
  case IR_MEMBER: add(search, route, (Candidate){CANDIDATE_MEMBER, .member = expr->member}); break;
  case IR_CONSTANT: follow_variable(search, program->constants[expr->index], route); break;
  case IR_PARAM: follow_variable(search, model->params[expr->index], route); break;
  case IR_MODEL_LET: follow_variable(search, model->lets[expr->index], route); break;
  case IR_STATE:
    if (expr->index == model->state_count)
      add_players(search, route);
    else
      follow_variable(search, model->states[expr->index], route);
    break;
  case IR_LOCAL: follow(search, expr->definition, to_element(route)); break;
  case IR_LAZY: follow_definition(search, expr->definition, route, PRECISION_EXACT); break;
  default: search->found.unknown = true;
  }
}

static void follow_operation(Search *search, const IrExpr *expr, Route route) {
  switch (expr->op) {
  case IR_NEGATE:
  case IR_ADD:
  case IR_SUBTRACT:
  case IR_MULTIPLY:
  case IR_DIVIDE: follow_operands(search, expr, 0, blurred(route, PRECISION_KIND)); break;
  case IR_FLOOR_DIVIDE:
  case IR_POWER: add_kind(search, route, CANDIDATE_NUMBER); break;
  case IR_MODULO:
    if (integer_or(expr->operands[1], 0) > 0)
      add_numbers(search, route, 0, expr->operands[1]->integer - 1);
    else
      add_kind(search, route, CANDIDATE_NUMBER);
    break;
  case IR_IF: follow_operands(search, expr, 1, route); break;
  case IR_RANGE: follow_range(search, expr, route); break;
  case IR_LIST:
  case IR_TUPLE:
  case IR_SET:
  case IR_MAP:
    if (enters_collection(search, route)) follow_operands(search, expr, 0, route);
    break;
  case IR_INDEX:
  case IR_UNPACK: follow_element(search, expr, route); break;
  case IR_FIELD: follow_field(search, expr->name, route); break;
  case IR_CALL:
    if (is_first_visit(search, expr->function, route))
      follow_definition(search, expr->function->body.expr, route, PRECISION_EXACT);
    break;
  case IR_BUILTIN: follow_builtin(search, expr, route); break;
  case IR_DECISION: add_decisions(search, route, 0); break;
  case IR_BLOCK: follow(search, expr->operands[0], route); break;
  case IR_LOOP:
  case IR_REDUCE: follow_reduction(search, expr, route); break;
  default: search->found.unknown = true;
  }
}

/* `expr` is NULL for a parameter of a `def`. */
static void follow(Search *search, const IrExpr *expr, Route route) {
  search->found.unknown |= !expr;
  if (!expr || !take_step(search)) return;
  if (expr->op <= IR_STUCK)
    follow_leaf(search, expr, route);
  else if (expr->op == IR_NOT || (expr->op >= IR_EQUAL && expr->op <= IR_OR))
    add_kind(search, route, CANDIDATE_BOOL);
  else
    follow_operation(search, expr, route);
}

Candidates candidates_of(const StateOrigins *origins, Origin origin, bool of_elements) {
  Search search = {.origins = origins};
  follow(&search, origin.expr, (Route){origin.model, PRECISION_EXACT, of_elements});
  ARRAY_FREE(&search.visited);
  search.found.unknown |= search.found.list.count == 0;
  return search.found;
}
