/* The main file's queries and tests, or what runs in their place. */
#include "lang/lower/lower.h"

typedef ARRAY(IrQuery) Queries;

/* Gives what reads the pattern of each `for` among the clauses, with the pattern's span. */
static void read_patterns(CodeFrame *frame, Nodes written, IrClauses lowered, IrExpr **reads) {
  const IrClause *loop = lowered.items;
  NODES_EACH (clause, written) {
    if (clause->kind != NODE_FOR) continue;
    while (loop->kind != IR_CLAUSE_FOR) loop++;
    *reads++ = build(frame, (IrExpr){IR_LOCAL, .index = loop->slot, .definition = loop->expr,
                                     .span = clause->first->span});
    loop++;
  }
}

/* With clauses it is a loop of `all`, whose `index` is 1 and whose further operands read the patterns. */
static IrExpr *lower_assertion(CodeFrame *frame, const Node *statement) {
  if (!statement->items.count) return lower_expression(frame, statement->first);
  IrExpr *loop =
      build_operation(frame, IR_LOOP, statement->span, 1 + (uint32_t)nodes_count(statement->items, NODE_FOR));
  loop->reducer = IR_REDUCE_ALL;
  loop->index = 1;
  scope_enter(frame);
  loop->clauses = lower_clauses(frame, statement->items);
  loop->operands[0] = lower_expression(frame, statement->first);
  read_patterns(frame, statement->items, loop->clauses, loop->operands + 1);
  scope_leave(frame, statement);
  return loop;
}

static void lower_grid(CodeFrame *frame, const Node *statement, IrQuery *query) {
  size_t loops = nodes_count(statement->items, NODE_FOR);
  if (loops != 2)
    diagnostic_help(
        REPORT(frame, statement->span,
               "`grid` needs two `for`s, one for its rows and one for its columns, but this has %zu", loops),
        "write `grid i * j for i in 1..3 for j in 1..4`; `table` takes any number of them");
  query->kind = IR_QUERY_GRID;
  query->clauses = lower_clauses(frame, statement->items);
  query->exprs = NEW(frame->compiler, IrExpr *, loops + 1);
  read_patterns(frame, statement->items, query->clauses, query->exprs);
  query->expr_count = (uint32_t)loops;
  query->exprs[query->expr_count++] = lower_expression(frame, statement->first);
}

static void lower_query(Compiler *compiler, Queries *queries, const Node *statement) {
  CodeFrame frame = main_frame(compiler);
  IrQuery query = {.span = statement->span};
  Nodes exprs = {.head = statement->first, .count = 1};
  scope_enter(&frame);
  switch (statement->kind) {
  case NODE_SOLVE: query.kind = IR_QUERY_SOLVE; break;
  case NODE_ASSERT:
    query.kind = IR_QUERY_ASSERT;
    query.exprs = NEW(compiler, IrExpr *, 1);
    query.exprs[query.expr_count++] = lower_assertion(&frame, statement);
    break;
  case NODE_PRINT:
    query.kind = IR_QUERY_PRINT;
    exprs = statement->items;
    break;
  case NODE_TABLE:
    query.kind = IR_QUERY_TABLE;
    query.clauses = lower_clauses(&frame, statement->items);
    exprs = statement->first->items;
    break;
  case NODE_GRID: lower_grid(&frame, statement, &query); break;
  default: return;
  }
  if (!query.exprs) {
    query.exprs = lower_each(&frame, exprs);
    query.expr_count = exprs.count;
  }
  query.slot_count = frame.slot_count;
  scope_leave(&frame, statement);
  ARRAY_PUSH(queries, query);
}

static void lower_once(CodeFrame *frame, const Node *line, IrExpr **place) {
  if (*place) {
    Diagnostic *error = REPORT(frame, line->span, "this test has two `%s` lines", line->text);
    diagnostic_help(error, "keep one, or make two tests");
    diagnostic_place(error, (*place)->span, "the first is here");
  }
  *place = lower_expression(frame, line->first);
}

static IrTest lower_test(Compiler *compiler, const Node *statement) {
  CodeFrame frame = main_frame(compiler);
  IrTest test = {statement->first->text, .asserts = NEW(compiler, IrExpr *, statement->items.count),
                 .span = statement->span};
  Clauses lets = {0};
  scope_enter(&frame);
  NODES_EACH (line, statement->items) {
    if (line->kind == NODE_LET) lower_clause(&frame, &lets, line);
    if (line->kind == NODE_POINTS) lower_once(&frame, line, &test.points);
    if (line->kind == NODE_HINT) lower_once(&frame, line, &test.hint);
    if (line->kind == NODE_ASSERT) test.asserts[test.assert_count++] = lower_assertion(&frame, line);
    test.hidden |= line->kind == NODE_HIDDEN;
  }
  scope_leave(&frame, statement);
  test.lets = build_clauses(&frame, &lets);
  test.slot_count = frame.slot_count;
  if (test.assert_count == 0 && !nodes_count(statement->items, NODE_BROKEN))
    diagnostic_help(
        problems_warning(compiler->problems, statement->first->span,
                         "this test has no `assert` line, so every answer that loads will pass it"),
        "add what must hold, as in `assert value(student.Pub) == 6`");
  return test;
}

static bool refuse_unsolvable(CodeFrame *frame, const Symbol *model) {
  Buffer needed = {0};
  for (uint32_t i = 0; i < model->signature->count; i++) {
    const Parameter *parameter = &model->signature->parameters[i];
    if (!parameter->optional) buffer_format(&needed, "%s%s = …", needed.length ? ", " : "", parameter->name);
  }
  bool refused = needed.length > 0;
  if (refused)
    diagnostic_help(
        REPORT(frame, model->span, "`%s` cannot be solved without values for its arguments", model->name),
        "add a line such as `solve %s(%s)`, or give them values where they are declared", model->name,
        needed.bytes);
  buffer_free(&needed);
  return refused;
}

static void solve_last_model(Compiler *compiler, Queries *queries) {
  CodeFrame frame = main_frame(compiler);
  const Symbol *model = compiler->main->last_model;
  if (!model) {
    diagnostic_help(REPORT(&frame, (Span){0}, "%s has nothing to run", compiler->main->module->source->name),
                    "add a model, or a line that starts with `solve`, `print`, `table` or `assert`");
    return;
  }
  if (refuse_unsolvable(&frame, model)) return;
  IrQuery query = {IR_QUERY_SOLVE, NEW(compiler, IrExpr *, 1), 1, .span = model->span};
  query.exprs[0] = lower_call_of(&frame, model, (Nodes){0}, model->span);
  ARRAY_PUSH(queries, query);
}

void lower_queries(Compiler *compiler, IrProgram *program) {
  const CompileOptions *options = compiler->options;
  Queries queries = {0};
  NODES_EACH (statement, compiler->main->module->statements) lower_query(compiler, &queries, statement);
  ARRAY(IrTest) tests = {0};
  NODES_EACH (statement, compiler->main->module->statements)
    if (statement->kind == NODE_TEST) ARRAY_PUSH(&tests, lower_test(compiler, statement));
  KEEP(compiler, tests, program->tests, program->test_count);
  if (options->expression_count) queries.count = 0;
  for (size_t i = 0; i < options->expression_count; i++) {
    const Source *source = load_argument(compiler->syntax, word_for(options->host, ORMSC_WORD_EXPRESSION),
                                         options->expressions[i]);
    if (source) lower_query(compiler, &queries, parse_after(compiler->syntax, "print", source));
  }
  if (!queries.count && !program->test_count && !options->check_only && !compiler->problems->error_count)
    solve_last_model(compiler, &queries);
  KEEP(compiler, queries, program->queries, program->query_count);
}
