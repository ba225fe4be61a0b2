/* Calls: of the user's functions, models and decisions, of built-in functions, and of reducers. */
#include "lang/habits.h"
#include "lang/lower/lower.h"

/* An entry of compiler->builtins. */
typedef struct Callable {
  bool reduces;
  IrReducer reducer;
  Builtin builtin;
  Signature signature; /* made at the first call */
} Callable;

static void declare_builtin(Compiler *compiler, const char *name, Callable callable) {
  if (name[0])
    dictionary_put(&compiler->builtins, compiler->scratch, name,
                   arena_copy(compiler->scratch, &callable, 1, sizeof callable));
}

void declare_builtins(Compiler *compiler) {
  for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++)
    declare_builtin(compiler, builtin_name(builtin), (Callable){.builtin = builtin});
  for (IrReducer reducer = IR_REDUCE_SUM; reducer <= IR_REDUCE_ARGMAX; reducer++)
    declare_builtin(compiler, ir_reducer_name(reducer), (Callable){.reduces = true, .reducer = reducer});
}

static IrExpr *give_up(CodeFrame *frame, Nodes arguments, Span span) {
  lower_unmatched(frame, arguments);
  return build_placeholder(frame, span);
}

static bool is_generator(Nodes arguments) {
  return arguments.head && arguments.head->kind == NODE_GENERATOR;
}

/* ---- Built-in functions ---- */

/* Reads the notation of builtin.h. */
static Signature signature_of(Arena *arena, Builtin builtin) {
  const char *text = builtin_parameters(builtin);
  Signature signature = {builtin_name(builtin),
                         .parameters = arena_new(arena, strlen(text), sizeof(Parameter)),
                         .repeats = strstr(text, "...")};
  for (size_t length; *text; text += length + strspn(text + length, "?., ")) {
    length = strcspn(text, "?.,");
    signature.parameters[signature.count++] =
        (Parameter){arena_string(arena, text, length), .optional = text[length] == '?'};
  }
  return signature;
}

static bool concerns_players(Builtin builtin) {
  return builtin == BUILTIN_OPPONENT || builtin == BUILTIN_GAME || builtin == BUILTIN_OPTIONS ||
         builtin == BUILTIN_STRATEGY || builtin == BUILTIN_DOMINATED;
}

static IrExpr *lower_builtin(CodeFrame *frame, Callable *callable, Nodes arguments, Span span) {
  Builtin builtin = callable->builtin;
  if (is_generator(arguments) && (builtin == BUILTIN_LIST || builtin == BUILTIN_SET))
    return lower_loop(frame, arguments.head, builtin == BUILTIN_LIST ? IR_REDUCE_LIST : IR_REDUCE_SET, span);
  if (concerns_players(builtin)) scope_note_players(frame, span);
  if (!callable->signature.name) callable->signature = signature_of(frame->compiler->scratch, builtin);
  IrExpr *call = build_builtin(frame, builtin, span, 0);
  lower_arguments(frame, &callable->signature, arguments, false, call);
  IrExpr *inner = builtin == BUILTIN_LEN ? call->operands[0] : NULL;
  if (inner && inner->op == IR_BUILTIN && inner->builtin == BUILTIN_STATES) {
    call->builtin = BUILTIN_STATE_COUNT;
    call->operands = inner->operands;
  }
  return call;
}

/* ---- Reducers ---- */

/* sum(xs) is sum(x for x in xs). */
static IrExpr *reduce_collection(CodeFrame *frame, IrReducer reducer, const Node *collection, Span span) {
  Clauses clauses = {0};
  IrExpr element = clause_add(frame, &clauses, IR_CLAUSE_FOR, lower_expression(frame, collection));
  clauses.items[0].implicit = true;
  IrExpr *loop = build_unary(frame, IR_LOOP, span, build(frame, element));
  loop->reducer = reducer;
  loop->clauses = build_clauses(frame, &clauses);
  return loop;
}

static bool refuse_reduction(CodeFrame *frame, IrReducer reducer, Nodes arguments, Span span) {
  const char *name = ir_reducer_name(reducer);
  if (reducer >= IR_REDUCE_ARGMIN) {
    diagnostic_help(REPORT(frame, span, "`%s` needs a `for`, to say what it chooses from", name),
                    "write it as in `%s(xs[i] for i in 1..len(xs))`", name);
  } else if (nodes_count(arguments, NODE_NAMED)) {
    diagnostic_help(REPORT(frame, span, "`%s` takes no argument by name", name), "%s",
                    reducer == IR_REDUCE_MIN || reducer == IR_REDUCE_MAX
                        ? "to choose by a key, write `argmin(f(x) for x in xs)` or `argmax`"
                        : "to compare two values, write `==`");
  } else if (arguments.count == 0 || (reducer == IR_REDUCE_FIRST && arguments.count > 1)) {
    diagnostic_help(REPORT(frame, span, "`%s` needs a collection as its argument", name),
                    "write it as in `%s(xs)` or `%s(… for x in xs)`", name, name);
  } else {
    return false;
  }
  return true;
}

static IrExpr *lower_reducer(CodeFrame *frame, IrReducer reducer, Nodes arguments, Span span) {
  if (is_generator(arguments)) return lower_loop(frame, arguments.head, reducer, span);
  if (refuse_reduction(frame, reducer, arguments, span)) return build_placeholder(frame, span);
  if (arguments.count == 1) return reduce_collection(frame, reducer, arguments.head, span);
  return build(frame, (IrExpr){IR_REDUCE, .operand_count = arguments.count,
                               .operands = lower_each(frame, arguments), .reducer = reducer, .span = span});
}

/* ---- The user's callables ---- */

static bool fits(const Signature *signature, Nodes arguments) {
  NODES_EACH (argument, arguments)
    if (argument->kind == NODE_NAMED && !signature_find(signature, argument->first->text)) return false;
  return signature->count == arguments.count;
}

/* Models that share a decision's name may give it different arguments. */
static const Signature *form_for(const CodeFrame *frame, const Symbol *callee, Nodes arguments) {
  const Symbol *own = callee->kind == SYMBOL_DECISION && frame->model
                          ? scope_get(&frame->model->scope, NAMESPACE_DECISIONS, callee->name)
                          : NULL;
  if (own && fits(own->signature, arguments)) return own->signature;
  for (const Signature *form = callee->signature; form; form = form->other)
    if (fits(form, arguments)) return form;
  return callee->signature;
}

static void keep_present_values(CodeFrame *frame, IrExpr *position) {
  for (uint32_t i = 0; i < position->operand_count; i++) {
    const IrVariable *argument = position->model->arguments[i];
    if (position->operands[i]) continue;
    position->operands[i] = build(
        frame, (IrExpr){argument->is_state ? IR_STATE : IR_PARAM, argument->index, .span = position->span});
  }
}

IrExpr *lower_call_of(CodeFrame *frame, const Symbol *callee, Nodes arguments, Span span) {
  const Model *model = callee->model;
  if (model && model->has_broken_line) return give_up(frame, arguments, span);
  if (model && model->ir->kind != IR_MODEL) scope_note_players(frame, span);
  bool is_own_model = model && model == frame->model;
  IrExpr *call = build(frame, callee->use);
  call->span = span;
  lower_arguments(frame, form_for(frame, callee, arguments), arguments, is_own_model, call);
  if (is_own_model) keep_present_values(frame, call);
  return call;
}

static void report_uncallable(CodeFrame *frame, const Node *callee) {
  if (callee->kind == NODE_BROKEN) return;
  if (callee->kind != NODE_FIELD) {
    diagnostic_help(REPORT(frame, callee->span, "`%.*s` is not a function, so `(` cannot follow it",
                           BRIEF_TEXT(callee->span)),
                    "to multiply, write `*` before the `(`");
    return;
  }
  const Node *owner = callee->first;
  const char *name = callee->second->text;
  const char *habit = owner->kind == NODE_NAME ? habit_advice(AS_VALUE, owner->text) : NULL;
  if (!habit) habit = habit_advice(AS_FUNCTION, name);
  if (owner->kind == NODE_NAME && unknown_is_excused(frame, owner->text)) return;
  Diagnostic *error = REPORT(frame, callee->second->span, "`%s` cannot be called after a `.`", name);
  if (habit)
    diagnostic_help(error, "%s", habit);
  else
    diagnostic_help(error, "a function comes first, as in `%s(%.*s)`", name, BRIEF_TEXT(owner->span));
}

IrExpr *lower_call(CodeFrame *frame, const Node *call) {
  const Node *name = call->first;
  if (student_is_named(frame, name)) return lower_student(frame, name, call);
  if (name->kind != NODE_NAME && !scope_is_qualified(frame, name)) {
    report_uncallable(frame, name);
    return give_up(frame, call->items, call->span);
  }
  bool failed;
  const Symbol *callee = scope_resolve(frame, name, NAMESPACE_CALLS, &failed);
  if (callee) return lower_call_of(frame, callee, call->items, call->span);
  Callable *callable = failed ? NULL : dictionary_get(&frame->compiler->builtins, name->text);
  if (callable && callable->reduces) return lower_reducer(frame, callable->reducer, call->items, call->span);
  if (callable) return lower_builtin(frame, callable, call->items, call->span);
  if (!failed) unknown_name(frame, name, NAMESPACE_CALLS);
  return give_up(frame, call->items, call->span);
}
