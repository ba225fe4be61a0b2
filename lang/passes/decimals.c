/* Whether a query's data are decimals. It is decided from what the query can reach, so that one model's 0.35
   does not turn another's 7/2 into 3.5, and the order of queries does not matter. */
#include "lang/passes/passes.h"

#include <string.h>

typedef struct DecimalSearch {
  const IrProgram *program;
  bool files_have_decimals, found;
  bool *constants, *functions, *models; /* whether each has been met */
  ARRAY(IrExpr *) pending;              /* a chain of `let`s may be longer than the stack is deep */
} DecimalSearch;

static bool is_new(bool *met) {
  return !*met && (*met = true);
}

static void add_root(const RootWalk *walk, IrExpr *root, Rate rate, bool is_looped_over) {
  (void)rate;
  (void)is_looped_over;
  DecimalSearch *search = walk->context;
  if (!walk->in_wording && root != walk->owner.model->view.expr) ARRAY_PUSH(&search->pending, root);
}

static void add_model(DecimalSearch *search, const IrModel *model) {
  if (is_new(&search->models[model->index])) walk_model((RootWalk){add_root, .context = search}, model);
}

static void visit(void *context, IrExpr *expr) {
  DecimalSearch *search = context;
  if (expr->op == IR_LITERAL) {
    const IrLiteral *literal = &search->program->literals[expr->index];
    search->found |= literal->kind == IR_LITERAL_NUMBER && (memchr(literal->text, '.', literal->length) ||
                                                            memchr(literal->text, '-', literal->length));
  } else if (expr->op == IR_BUILTIN) {
    search->found |= search->files_have_decimals &&
                     (expr->builtin == BUILTIN_READ ||
                      (expr->builtin == BUILTIN_MATRIX && expr->operands[0]->op != IR_LIST));
  } else if (expr->op == IR_POSITION) {
    add_model(search, expr->model);
  } else if (expr->op == IR_CONSTANT && is_new(&search->constants[expr->index])) {
    ARRAY_PUSH(&search->pending, search->program->constants[expr->index]->value.expr);
  } else if (expr->op == IR_CALL && is_new(&search->functions[expr->function->index])) {
    ARRAY_PUSH(&search->pending, expr->function->body.expr);
    for (uint32_t i = 0; i < expr->function->parameter_count; i++)
      ARRAY_PUSH(&search->pending, expr->function->defaults[i]);
  }
}

bool rests_on_decimals(const IrProgram *program, Span span, bool files_have_decimals) {
  DecimalSearch search = {program, files_have_decimals,
                          .constants = memory_zeroed(program->constant_count, sizeof(bool)),
                          .functions = memory_zeroed(program->function_count, sizeof(bool)),
                          .models = memory_zeroed(program->model_count, sizeof(bool))};
  for (const IrQuery *query = program->queries; query < program->queries + program->query_count; query++) {
    if (!span_covers(query->span, span)) continue;
    for (uint32_t i = 0; i < query->expr_count; i++) ARRAY_PUSH(&search.pending, query->exprs[i]);
    for (uint32_t i = 0; i < query->clauses.count; i++)
      ARRAY_PUSH(&search.pending, query->clauses.items[i].expr);
  }
  for (uint32_t i = 0; i < program->model_count; i++)
    if (span_covers(program->models[i]->span, span)) add_model(&search, program->models[i]);
  while (search.pending.count && !search.found) walk_expression(ARRAY_POP(&search.pending), visit, &search);
  ARRAY_FREE(&search.pending);
  free(search.constants);
  free(search.functions);
  free(search.models);
  return search.found;
}
