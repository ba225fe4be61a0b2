/* The second round for variables and their domains, functions and policies. */
#include "lang/lower/lower.h"

/* ---- Domains ---- */

/* A constant of that name hides the built-in domain; the variable being declared, or a state, does not. */
static bool is_builtin_domain(CodeFrame *frame, const Node *node, const char *word,
                              const IrVariable *variable) {
  bool failed;
  if (!node_is_name(node, word)) return false;
  const Symbol *symbol = scope_resolve(frame, node, NAMESPACE_VALUES, &failed);
  return !symbol || symbol->signature || symbol->use.op == IR_STATE || strcmp(variable->name, word) == 0;
}

static IrDomain *new_domain(CodeFrame *frame, IrDomain domain) {
  return arena_copy(frame->compiler->arena, &domain, 1, sizeof domain);
}

static IrDomain *list_domain(CodeFrame *frame, const Node *length, IrDomain *element, Span span) {
  if (!length) return element;
  return new_domain(frame, (IrDomain){IR_DOMAIN_LIST, lower_code(frame, length),
                                      list_domain(frame, length->next, element, span), span});
}

static IrDomain *refuse_domain(CodeFrame *frame, const Node *node) {
  diagnostic_help(
      REPORT(frame, node->span, "`%.*s` is not a complete domain", BRIEF_TEXT(node->span)),
      "write `list[3] of 0..9` for three elements, `list[0..3] of 0..9` for at most three, or `set of 1..9`");
  return NULL;
}

static bool lacks_of(CodeFrame *frame, const Node *node) {
  const Node *head = node->kind == NODE_INDEX ? node->first : node;
  bool failed;
  return (node_is_name(head, "list") || node_is_name(head, "set")) &&
         !scope_resolve(frame, head, NAMESPACE_VALUES, &failed);
}

static IrDomain *lower_domain(CodeFrame *frame, const Node *node, const IrVariable *variable) {
  static const char *const simple[] = {
      [IR_DOMAIN_BOOL] = "bool", [IR_DOMAIN_INT] = "int", [IR_DOMAIN_NUMBER] = "number"};
  for (IrDomainKind kind = IR_DOMAIN_BOOL; kind <= IR_DOMAIN_NUMBER; kind++)
    if (is_builtin_domain(frame, node, simple[kind], variable)) {
      analysis_resolve(ANALYSIS(frame), node->span, (Span){0});
      return new_domain(frame, (IrDomain){kind, .span = node->span});
    }
  if (lacks_of(frame, node)) return refuse_domain(frame, node);
  if (node->kind == NODE_NUMBER)
    diagnostic_help(REPORT(frame, node->span, "a domain is a collection of values, not one number"),
                    "give a value after `=`, as in `%s = %s`, or a range, such as `0..%s`", variable->name,
                    node->text, node->text);
  if (node->kind != NODE_OF)
    return new_domain(frame, (IrDomain){IR_DOMAIN_COLLECTION, lower_code(frame, node), .span = node->span});
  const Node *head = node->first;
  IrDomain *element = lower_domain(frame, node->second, variable);
  if (head->kind == NODE_BROKEN) return NULL;
  if (node_is_name(head, "set"))
    return new_domain(frame, (IrDomain){IR_DOMAIN_SET, .element = element, .span = node->span});
  if (head->kind != NODE_INDEX || !node_is_name(head->first, "list")) return refuse_domain(frame, node);
  return list_domain(frame, head->items.head, element, node->span);
}

/* ---- Variables ---- */

/* In a model's `param n = n`, the second `n` can only mean the file's, so the model's is hidden while its
 * domain and value are lowered. */
static void lower_domain_and_value(CodeFrame *frame, const Node *statement, IrVariable *variable) {
  bool has_namesake =
      frame->model && statement->kind != NODE_LET && file_sees(frame->file, NAMESPACE_VALUES, variable->name);
  Dictionary *names = has_namesake ? &frame->model->scope.names[NAMESPACE_VALUES] : NULL;
  Symbol *own = names ? dictionary_get(names, variable->name) : NULL;
  if (own) dictionary_put(names, frame->compiler->scratch, variable->name, NULL);
  if (statement->third) variable->domain = lower_domain(frame, statement->third, variable);
  variable->value = lower_code(frame, statement->second);
  if (own) dictionary_put(names, frame->compiler->scratch, variable->name, own);
}

static void lower_variable(CodeFrame *frame, const Node *statement, IrVariable *variable) {
  Compiler *compiler = frame->compiler;
  lower_domain_and_value(frame, statement, variable);
  if (statement->kind != NODE_PARAM) return;
  const Node *defined = defines_value(frame, variable->name);
  CodeFrame outside = main_frame(compiler);
  if (defined) variable->value = lower_code(&outside, defined);
  if (variable->value.expr || frame->model || compiler->options->check_only) return;
  diagnostic_help(REPORT(frame, variable->span, "the `param` `%s` has no value", variable->name),
                  "give it one here, as in `param %s = 8`, or on the command line: `%s %s=8`", variable->name,
                  word_for(compiler->options->host, ORMSC_WORD_DEFINE), variable->name);
}

/* ---- Functions ---- */

static IrExpr *lower_function_block(CodeFrame *frame, const Node *statement) {
  Clauses lets = {0};
  IrExpr *result = NULL;
  NODES_EACH (line, statement->items) {
    if (line->kind == NODE_LET) lower_clause(frame, &lets, line);
    if (line->kind != NODE_RETURN) continue;
    result = lower_expression(frame, line->first);
    if (line->next && line->next->kind != NODE_BROKEN)
      diagnostic_help(REPORT(frame, line->next->span, "nothing can follow `return`"),
                      "a `def` has one `return`, on its last line: `return if c then a else b`");
  }
  if (!result && !nodes_count(statement->items, NODE_BROKEN))
    diagnostic_help(
        REPORT(frame, statement->first->span, "`%s` has no `return` line", statement->first->text),
        "end its block with `return` and the result");
  Span span = result ? result->span : statement->first->span;
  return build_block(frame, &lets, result ? result : build_placeholder(frame, span), span);
}

static void lower_function(CodeFrame *frame, const Node *statement, IrFunction *function) {
  function->defaults = NEW(frame->compiler, IrExpr *, function->parameter_count);
  frame->slot_count = function->parameter_count;
  scope_enter(frame);
  uint32_t slot = 0;
  NODES_EACH (parameter, statement->third->items) {
    if (parameter->second) function->defaults[slot] = lower_expression(frame, parameter->second);
    scope_bind(frame, parameter->first, (IrExpr){.op = IR_LOCAL, .index = slot++});
  }
  function->body.expr =
      statement->second ? lower_expression(frame, statement->second) : lower_function_block(frame, statement);
  function->body.slot_count = frame->slot_count;
  scope_leave(frame, statement);
}

/* ---- Policies ---- */

static Model *resolve_model(CodeFrame *frame, const Node *name) {
  bool failed = false;
  bool resolvable = name->kind == NODE_NAME || scope_is_qualified(frame, name);
  const Symbol *symbol = resolvable ? scope_resolve(frame, name, NAMESPACE_VALUES, &failed) : NULL;
  if (symbol && symbol->model) return symbol->model;
  if (symbol || !resolvable)
    diagnostic_help(REPORT(frame, name->span, "`%.*s` is not a model or a game", SPAN_TEXT(name->span)),
                    "after `for` comes the name of the model that the policy plays");
  else if (!failed)
    unknown_name(frame, name, NAMESPACE_VALUES);
  return NULL;
}

static void lower_policy(CodeFrame *frame, const Node *statement, IrPolicy *policy) {
  frame->model = resolve_model(frame, statement->third);
  if (!frame->model) return;
  if (ANALYSIS(frame))
    ARRAY_PUSH(&ANALYSIS(frame)->imports, (ScopeImport){frame->model->scope.span, statement->second->span});
  policy->model = frame->model->ir;
  policy->rule = lower_code(frame, statement->second);
}

void lower_definition(Compiler *compiler, const Deferred *pending) {
  CodeFrame frame = {.compiler = compiler, .file = pending->file, .model = pending->model};
  if (pending->variable)
    lower_variable(&frame, pending->statement, pending->variable);
  else if (pending->function)
    lower_function(&frame, pending->statement, pending->function);
  else if (pending->policy)
    lower_policy(&frame, pending->statement, pending->policy);
  else
    lower_model(&frame, pending->statement);
}
