/* Whether a query's numbers are decimals, or estimates. It is decided from what the query can reach, so that
   one model's 0.35 does not turn another's 7/2 into 3.5, and the order of queries does not matter. */
#include "lang/passes/passes.h"

#include <string.h>

typedef struct ReachSearch {
  const IrProgram *program;
  bool (*is_sought)(const struct ReachSearch *search, const IrExpr *expr);
  const IrExpr *call;
  bool enters_models, files_have_decimals, found;
  bool *constants, *functions, *models; /* whether each has been met */
  ARRAY(IrExpr *) pending;              /* a chain of `let`s may be longer than the stack is deep */
} ReachSearch;

static bool is_new(bool *met) {
  return !*met && (*met = true);
}

static void add_root(const RootWalk *walk, IrExpr *root, Rate rate, bool is_looped_over) {
  (void)rate;
  (void)is_looped_over;
  ReachSearch *search = walk->context;
  if (!walk->in_wording && root != walk->owner.model->view.expr) ARRAY_PUSH(&search->pending, root);
}

static void add_model(ReachSearch *search, const IrModel *model) {
  if (is_new(&search->models[model->index])) walk_model((RootWalk){add_root, .context = search}, model);
}

static void add_query(ReachSearch *search, const IrQuery *query) {
  for (uint32_t i = 0; i < query->expr_count; i++) ARRAY_PUSH(&search->pending, query->exprs[i]);
  for (uint32_t i = 0; i < query->clauses.count; i++)
    ARRAY_PUSH(&search->pending, query->clauses.items[i].expr);
}

static void visit(void *context, IrExpr *expr) {
  ReachSearch *search = context;
  search->found |= search->is_sought(search, expr);
  if (expr->op == IR_POSITION && search->enters_models) {
    add_model(search, expr->model);
  } else if (expr->op == IR_CONSTANT && is_new(&search->constants[expr->index])) {
    ARRAY_PUSH(&search->pending, search->program->constants[expr->index]->value.expr);
  } else if (expr->op == IR_CALL && is_new(&search->functions[expr->function->index])) {
    ARRAY_PUSH(&search->pending, expr->function->body.expr);
    for (uint32_t i = 0; i < expr->function->parameter_count; i++)
      ARRAY_PUSH(&search->pending, expr->function->defaults[i]);
  }
}

static ReachSearch search_new(const IrProgram *program,
                              bool (*is_sought)(const ReachSearch *, const IrExpr *)) {
  return (ReachSearch){program, is_sought, .constants = memory_zeroed(program->constant_count, sizeof(bool)),
                       .functions = memory_zeroed(program->function_count, sizeof(bool)),
                       .models = memory_zeroed(program->model_count, sizeof(bool))};
}

static bool search_finish(ReachSearch *search) {
  while (search->pending.count && !search->found) walk_expression(ARRAY_POP(&search->pending), visit, search);
  ARRAY_FREE(&search->pending);
  free(search->constants);
  free(search->functions);
  free(search->models);
  return search->found;
}

/* ---- Decimals ---- */

static bool is_decimal(const ReachSearch *search, const IrExpr *expr) {
  if (expr->op == IR_BUILTIN)
    return search->files_have_decimals &&
           (expr->builtin == BUILTIN_READ ||
            (expr->builtin == BUILTIN_MATRIX && expr->operands[0]->op != IR_LIST));
  if (expr->op != IR_LITERAL) return false;
  const IrLiteral *literal = &search->program->literals[expr->index];
  return literal->kind == IR_LITERAL_NUMBER &&
         (memchr(literal->text, '.', literal->length) || memchr(literal->text, '-', literal->length));
}

bool rests_on_decimals(const IrProgram *program, Span span, bool files_have_decimals) {
  ReachSearch search = search_new(program, is_decimal);
  search.enters_models = true;
  search.files_have_decimals = files_have_decimals;
  for (const IrQuery *query = program->queries; query < program->queries + program->query_count; query++)
    if (span_covers(query->span, span)) add_query(&search, query);
  for (uint32_t i = 0; i < program->model_count; i++)
    if (span_covers(program->models[i]->span, span)) add_model(&search, program->models[i]);
  return search_finish(&search);
}

/* ---- Estimates ---- */

static bool asks_value(const IrExpr *expr) {
  return expr->op == IR_BUILTIN && expr->builtin == BUILTIN_VALUE;
}

static bool has_within(const ReachSearch *search, const IrExpr *expr) {
  (void)search;
  return asks_value(expr) && expr->operands[expr->operand_count - 1];
}

bool rests_on_within(const IrProgram *program, IrExpr *expr) {
  ReachSearch search = search_new(program, has_within);
  ARRAY_PUSH(&search.pending, expr);
  return search_finish(&search);
}

static bool is_the_call(const ReachSearch *search, const IrExpr *expr) {
  return expr == search->call;
}

static void add_if_exact(const RootWalk *walk, IrExpr *root, Rate rate, bool is_looped_over) {
  (void)rate;
  (void)is_looped_over;
  ReachSearch *search = walk->context;
  if (walk->owner.model || walk->in_assertion) ARRAY_PUSH(&search->pending, root);
}

bool may_be_estimated(const IrProgram *program, const IrExpr *call) {
  ReachSearch search = search_new(program, is_the_call);
  search.call = call;
  walk_roots(program, (RootWalk){add_if_exact, .context = &search});
  return !search_finish(&search);
}

static bool is_open_to_estimates(const ReachSearch *search, const IrExpr *expr) {
  return asks_value(expr) && !has_within(search, expr) && may_be_estimated(search->program, expr);
}

bool query_may_be_estimated(const IrProgram *program, const IrQuery *query) {
  ReachSearch search = search_new(program, is_open_to_estimates);
  add_query(&search, query);
  return search_finish(&search);
}
