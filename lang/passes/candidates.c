#include "lang/passes/candidates.h"

#include <string.h>

/* ---- What states are given ---- */

typedef struct OriginFinder {
  StateOrigins *origins;
  CodeOwner owner;
} OriginFinder;

static void gather_arguments(void *context, IrExpr *expr) {
  const OriginFinder *finder = context;
  if (expr->op == IR_CALL)
    ARRAY_PUSH(&finder->origins->calls[expr->function->index], (Origin){finder->owner, expr});
  for (uint32_t i = 0; expr->op == IR_POSITION && i < expr->operand_count; i++) {
    const IrVariable *argument = expr->model->arguments[i];
    Origins *of_states = finder->origins->of_model[expr->model->index];
    if (argument->is_state && expr->operands[i])
      ARRAY_PUSH(&of_states[argument->index], (Origin){finder->owner, expr->operands[i]});
  }
}

static Origins *gather_assignments(const IrModel *model) {
  Origins *of_states = memory_zeroed(model->state_count, sizeof *of_states);
  for (const IrDecision *each = model->decisions; each < model->decisions + model->decision_count; each++)
    for (const IrStep *step = each->steps; step < each->steps + each->step_count; step++)
      for (uint32_t i = 0; i < step->assignment_count; i++)
        ARRAY_PUSH(&of_states[step->assignments[i].state],
                   (Origin){{.model = model}, step->assignments[i].value});
  for (uint32_t i = 0; i < model->symmetry_count; i++)
    ARRAY_PUSH(&of_states[model->symmetries[i].state],
               (Origin){{.model = model}, model->symmetries[i].value.expr});
  return of_states;
}

StateOrigins state_origins_new(const IrProgram *program) {
  StateOrigins origins = {program, memory_new(program->model_count, sizeof *origins.of_model),
                          memory_zeroed(program->function_count, sizeof *origins.calls)};
  for (uint32_t i = 0; i < program->model_count; i++)
    origins.of_model[i] = gather_assignments(program->models[i]);
  OriginFinder finder = {.origins = &origins};
  walk_program(program, &finder.owner, gather_arguments, &finder);
  return origins;
}

void state_origins_free(StateOrigins *origins) {
  for (uint32_t i = 0; i < origins->program->model_count; i++) {
    for (uint32_t k = 0; k < origins->program->models[i]->state_count; k++)
      ARRAY_FREE(&origins->of_model[i][k]);
    free(origins->of_model[i]);
  }
  free(origins->of_model);
  for (uint32_t i = 0; i < origins->program->function_count; i++) ARRAY_FREE(&origins->calls[i]);
  free(origins->calls);
}

/* ---- The search ---- */

/* Beyond this the value counts as unknown, which keeps both the time and the stack small. */
enum { MOST_STEPS = 400 };

/* How the code that is being searched leads to the value in question. */
typedef struct Derivation {
  CodeOwner owner;
  Precision precision;
  unsigned elements; /* how often an element is taken on the way: 0, 1, or 2 for more */
  bool of_keys;      /* a loop or a draw takes them, so of a map only the keys count */
} Derivation;

typedef struct Visited {
  const void *declaration;
  Derivation path;
} Visited;

typedef struct Tracer {
  const StateOrigins *origins;
  PossibleValues found;
  ARRAY(Visited) visited;
  unsigned steps;
} Tracer;

static void follow(Tracer *tracer, const IrExpr *expr, Derivation path);

static Derivation weakened(Derivation path, Precision precision) {
  if (precision > path.precision) path.precision = precision;
  return path;
}

static Derivation to_element(Derivation path) {
  path.elements += path.elements < 2;
  path.of_keys = false;
  return path;
}

static bool take_step(Tracer *tracer) {
  tracer->found.unknown |= ++tracer->steps > MOST_STEPS;
  return !tracer->found.unknown;
}

static bool is_first_visit(Tracer *tracer, const void *declaration, Derivation path) {
  ARRAY_EACH (earlier, &tracer->visited)
    if (earlier->declaration == declaration && earlier->path.precision == path.precision &&
        earlier->path.elements == path.elements && earlier->path.of_keys == path.of_keys)
      return false;
  ARRAY_PUSH(&tracer->visited, (Visited){declaration, path});
  return true;
}

/* A collection as a whole has no candidates. */
static bool enters_collection(Tracer *tracer, Derivation path) {
  tracer->found.unknown |= !path.elements;
  return path.elements;
}

static void add(Tracer *tracer, Derivation path, PossibleValue candidate) {
  candidate.precision = weakened(path, candidate.precision).precision;
  candidate.in_pieces = path.elements;
  ARRAY_PUSH(&tracer->found.list, candidate);
}

static void add_kind(Tracer *tracer, Derivation path, CandidateKind kind) {
  add(tracer, path, (PossibleValue){kind, .precision = PRECISION_KIND});
}

static void add_numbers(Tracer *tracer, Derivation path, int64_t least, int64_t greatest) {
  add(tracer, path, (PossibleValue){CANDIDATE_NUMBER, .least = least, .greatest = greatest});
}

static void add_players(Tracer *tracer, Derivation path) {
  for (size_t i = 0; i < COUNT_OF(IR_PLAYERS); i++)
    add(tracer, path, (PossibleValue){CANDIDATE_MEMBER, .member = &IR_PLAYERS[i]});
}

static void add_texts(Tracer *tracer, Derivation path, const char *const *texts) {
  for (; *texts; texts++) add(tracer, path, (PossibleValue){CANDIDATE_TEXT, .text = *texts});
}

/* An element of a decision is one of its arguments, which may be anything. */
static void add_decisions(Tracer *tracer, Derivation path, unsigned depth) {
  tracer->found.unknown |= path.elements != depth;
  add_kind(tracer, path, CANDIDATE_DECISION);
}

static void follow_operands(Tracer *tracer, const IrExpr *expr, uint32_t first, Derivation path) {
  for (uint32_t i = first; i < expr->operand_count && !tracer->found.unknown; i++)
    follow(tracer, expr->operands[i], path);
}

/* ---- Variables ---- */

static void follow_domain(Tracer *tracer, const IrDomain *domain, Derivation path) {
  for (; domain->element; domain = domain->element) enters_collection(tracer, path);
  if (domain->kind == IR_DOMAIN_COLLECTION)
    follow(tracer, domain->code.expr, to_element(path));
  else
    add_kind(tracer, path, domain->kind == IR_DOMAIN_BOOL ? CANDIDATE_BOOL : CANDIDATE_NUMBER);
}

/* A name for a literal, as in `let mode = "easy"`, is a setting that the author will change, so only its kind
 * counts. */
static void follow_definition(Tracer *tracer, const IrExpr *value, Derivation path, Precision precision) {
  follow(tracer, value, weakened(path, value->op <= IR_MEMBER ? PRECISION_KIND : precision));
}

static void follow_variable(Tracer *tracer, const IrVariable *variable, Derivation path) {
  if (!is_first_visit(tracer, variable, path)) return;
  if (variable->domain) {
    follow_domain(tracer, variable->domain, path);
  } else if (variable->is_param || !variable->value.expr) {
    tracer->found.unknown = true;
  } else if (variable->is_state) {
    path = weakened(path, PRECISION_AS_WRITTEN);
    follow(tracer, variable->value.expr, path);
    const Origins *origins = &tracer->origins->of_model[path.owner.model->index][variable->index];
    for (size_t i = 0; i < origins->count && !tracer->found.unknown; i++)
      follow(tracer, origins->items[i].expr,
             (Derivation){origins->items[i].owner, path.precision, path.elements, false});
  } else {
    bool varies = variable->value.expr->reads & IR_READS_STATE;
    follow_definition(tracer, variable->value.expr, path, varies ? PRECISION_EXACT : PRECISION_AS_WRITTEN);
  }
}

static void follow_local(Tracer *tracer, const IrExpr *local, Derivation path) {
  if (local->definition) {
    follow(tracer, local->definition,
           (Derivation){path.owner, path.precision, to_element(path).elements, !path.elements});
    return;
  }
  IrExpr *const *fallback = &path.owner.function->defaults[local->index];
  if (!is_first_visit(tracer, fallback, path)) return;
  tracer->found.from_calls = true;
  const Origins *calls = &tracer->origins->calls[path.owner.function->index];
  for (size_t i = 0; i < calls->count && !tracer->found.unknown; i++) {
    const IrExpr *given = calls->items[i].expr->operands[local->index];
    follow(tracer, given ? given : *fallback,
           (Derivation){given ? calls->items[i].owner : path.owner, path.precision, path.elements, false});
  }
}

static void follow_namesakes(Tracer *tracer, const char *name, IrVariable *const *variables, uint32_t count,
                             Derivation path) {
  for (uint32_t i = 0; i < count && take_step(tracer); i++)
    if (variables[i]->name && strcmp(variables[i]->name, name) == 0)
      follow_variable(tracer, variables[i], path);
}

/* The position may be of any model, and in an exercise of one that is not here. */
static void follow_field(Tracer *tracer, const char *name, Derivation path) {
  const IrProgram *program = tracer->origins->program;
  tracer->found.unknown |= program->test_count > 0;
  for (uint32_t i = 0; i < program->model_count && take_step(tracer); i++) {
    const IrModel *model = path.owner.model = program->models[i];
    follow_namesakes(tracer, name, model->arguments, model->argument_count, path);
    follow_namesakes(tracer, name, model->lets, model->let_count, path);
  }
}

/* ---- Operations ---- */

static void follow_builtin(Tracer *tracer, const IrExpr *call, Derivation path) {
  switch (call->builtin) {
  case BUILTIN_OUTCOME: add_texts(tracer, path, (const char *[]){"N", "P", "L", "R", "D", NULL}); break;
  case BUILTIN_COMPARE: add_texts(tracer, path, (const char *[]){"<", ">", "=", "||", NULL}); break;
  case BUILTIN_KIND:
    add_texts(tracer, path,
              (const char *[]){"number", "bool", "text", "list", "tuple", "set", "map", "enum member",
                               "decision", "position", "game value", "matrix game", "policy", "picture",
                               NULL});
    break;
  case BUILTIN_OPPONENT: add_players(tracer, path); break;
  case BUILTIN_DECISIONS:
  case BUILTIN_BEST:
  case BUILTIN_PLAN: add_decisions(tracer, path, 1); break;
  case BUILTIN_FUZZY:
  case BUILTIN_TERMINAL:
  case BUILTIN_EQUIVALENT: add_kind(tracer, path, CANDIDATE_BOOL); break;
  case BUILTIN_TEXT:
  case BUILTIN_JOIN:
  case BUILTIN_DECIMAL: add_kind(tracer, path, CANDIDATE_TEXT); break;
  case BUILTIN_ABS:
  case BUILTIN_SIGN:
  case BUILTIN_FLOOR:
  case BUILTIN_CEIL:
  case BUILTIN_ROUND:
  case BUILTIN_LEN:
  case BUILTIN_INDEX:
  case BUILTIN_VALUE:
  case BUILTIN_WAYS:
  case BUILTIN_GRUNDY: add_kind(tracer, path, CANDIDATE_NUMBER); break;
  case BUILTIN_LAST: follow(tracer, call->operands[0], to_element(path)); break;
  case BUILTIN_SORT:
  case BUILTIN_REVERSE: /* these rearrange a text too */
    if (enters_collection(tracer, path)) follow(tracer, call->operands[0], weakened(path, PRECISION_KIND));
    break;
  case BUILTIN_FILL:
  case BUILTIN_LIST:
  case BUILTIN_SET:
  case BUILTIN_KEYS:
  case BUILTIN_VALUES:
  case BUILTIN_TRANSPOSE:
    if (enters_collection(tracer, path)) follow(tracer, call->operands[0], path);
    break;
  default: tracer->found.unknown = true;
  }
}

static void follow_reduction(Tracer *tracer, const IrExpr *expr, Derivation path) {
  switch (expr->reducer) {
  case IR_REDUCE_ALL:
  case IR_REDUCE_ANY: add_kind(tracer, path, CANDIDATE_BOOL); break;
  case IR_REDUCE_COUNT:
  case IR_REDUCE_XOR:
  case IR_REDUCE_MEX: add_kind(tracer, path, CANDIDATE_NUMBER); break;
  case IR_REDUCE_LIST:
  case IR_REDUCE_SET:
  case IR_REDUCE_MAP:
    if (enters_collection(tracer, path)) follow_operands(tracer, expr, 0, path);
    break;
  case IR_REDUCE_FIRST: follow_operands(tracer, expr, 0, path); break;
  case IR_REDUCE_ARGMIN:
  case IR_REDUCE_ARGMAX: follow(tracer, expr->clauses.items[0].expr, to_element(path)); break;
  default: /* a sum, product, minimum or maximum, which is a number if there are no operands */
    add_kind(tracer, path, CANDIDATE_NUMBER);
    follow_operands(tracer, expr, 0, weakened(path, PRECISION_KIND));
  }
}

static int64_t integer_or(const IrExpr *expr, int64_t otherwise) {
  return expr->op == IR_INTEGER ? expr->integer : otherwise;
}

static void follow_range(Tracer *tracer, const IrExpr *range, Derivation path) {
  if (!enters_collection(tracer, path)) return;
  int64_t least = integer_or(range->operands[0], INT64_MIN),
          greatest = integer_or(range->operands[1], INT64_MAX);
  if (range->operand_count == 2 && least <= greatest)
    add_numbers(tracer, path, least, greatest);
  else
    add_kind(tracer, path, CANDIDATE_NUMBER);
}

/* Several indices make a new text of a text. */
static void follow_element(Tracer *tracer, const IrExpr *expr, Derivation path) {
  IrOp index = expr->operands[expr->operand_count - 1]->op;
  if (expr->op == IR_INDEX && (index == IR_RANGE || index == IR_LIST || index == IR_LOOP))
    path = weakened(path, PRECISION_KIND);
  follow(tracer, expr->operands[0], to_element(expr->operand_count > 2 ? to_element(path) : path));
}

static void follow_leaf(Tracer *tracer, const IrExpr *expr, Derivation path) {
  const IrProgram *program = tracer->origins->program;
  const IrModel *model = path.owner.model;
  switch (expr->op) {
  case IR_INTEGER: add_numbers(tracer, path, expr->integer, expr->integer); break;
  case IR_LITERAL:
    if (program->literals[expr->index].kind == IR_LITERAL_TEXT)
      add(tracer, path, (PossibleValue){CANDIDATE_TEXT, .text = program->literals[expr->index].text});
    else
      add_kind(tracer, path, CANDIDATE_NUMBER);
    break;
  case IR_BOOL:
  case IR_STUCK: add_kind(tracer, path, CANDIDATE_BOOL); break;
  case IR_MEMBER: add(tracer, path, (PossibleValue){CANDIDATE_MEMBER, .member = expr->member}); break;
  case IR_CONSTANT: follow_variable(tracer, program->constants[expr->index], path); break;
  case IR_PARAM: follow_variable(tracer, model->params[expr->index], path); break;
  case IR_MODEL_LET: follow_variable(tracer, model->lets[expr->index], path); break;
  case IR_STATE:
    if (expr->index == model->state_count)
      add_players(tracer, path);
    else
      follow_variable(tracer, model->states[expr->index], path);
    break;
  case IR_LOCAL: follow_local(tracer, expr, path); break;
  case IR_LAZY: follow_definition(tracer, expr->definition, path, PRECISION_EXACT); break;
  default: tracer->found.unknown = true;
  }
}

static void follow_operation(Tracer *tracer, const IrExpr *expr, Derivation path) {
  bool is_map = expr->op == IR_MAP || (expr->op == IR_LOOP && expr->reducer == IR_REDUCE_MAP);
  if (is_map && path.of_keys) {
    path.of_keys = false;
    for (uint32_t i = 0; i < expr->operand_count; i += 2) follow(tracer, expr->operands[i], path);
    return;
  }
  path.of_keys &= expr->op == IR_IF || expr->op == IR_CALL || expr->op == IR_BLOCK;
  switch (expr->op) {
  case IR_NEGATE:
  case IR_ADD:
  case IR_SUBTRACT:
  case IR_MULTIPLY:
  case IR_DIVIDE: follow_operands(tracer, expr, 0, weakened(path, PRECISION_KIND)); break;
  case IR_FLOOR_DIVIDE:
  case IR_POWER: add_kind(tracer, path, CANDIDATE_NUMBER); break;
  case IR_MODULO:
    if (integer_or(expr->operands[1], 0) > 0)
      add_numbers(tracer, path, 0, expr->operands[1]->integer - 1);
    else
      add_kind(tracer, path, CANDIDATE_NUMBER);
    break;
  case IR_IF: follow_operands(tracer, expr, 1, path); break;
  case IR_RANGE: follow_range(tracer, expr, path); break;
  case IR_LIST:
  case IR_TUPLE:
  case IR_SET:
  case IR_MAP:
    if (enters_collection(tracer, path)) follow_operands(tracer, expr, 0, path);
    break;
  case IR_INDEX:
  case IR_UNPACK: follow_element(tracer, expr, path); break;
  case IR_FIELD: follow_field(tracer, expr->name, path); break;
  case IR_CALL:
    path.owner.function = expr->function;
    if (is_first_visit(tracer, expr->function, path))
      follow_definition(tracer, expr->function->body.expr, path, PRECISION_EXACT);
    break;
  case IR_BUILTIN: follow_builtin(tracer, expr, path); break;
  case IR_DECISION: add_decisions(tracer, path, 0); break;
  case IR_BLOCK: follow(tracer, expr->operands[0], path); break;
  case IR_LOOP:
  case IR_REDUCE: follow_reduction(tracer, expr, path); break;
  default: tracer->found.unknown = true;
  }
}

static void follow(Tracer *tracer, const IrExpr *expr, Derivation path) {
  if (!take_step(tracer)) return;
  if (expr->op <= IR_STUCK)
    follow_leaf(tracer, expr, path);
  else if (expr->op == IR_NOT || (expr->op >= IR_EQUAL && expr->op <= IR_OR))
    add_kind(tracer, path, CANDIDATE_BOOL);
  else
    follow_operation(tracer, expr, path);
}

PossibleValues candidates_of(const StateOrigins *origins, Origin origin, bool of_elements) {
  Tracer tracer = {.origins = origins};
  follow(&tracer, origin.expr, (Derivation){origin.owner, PRECISION_EXACT, of_elements, false});
  ARRAY_FREE(&tracer.visited);
  tracer.found.unknown |= tracer.found.list.count == 0;
  return tracer.found;
}
