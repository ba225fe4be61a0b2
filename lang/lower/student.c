/* `student.name`, in an exercise. A declaration that the answer lacks must fail only the tests that use it,
 * so such a use becomes a call of `error`. The call gets a span in the answer, since the student will read
 * the message. */
#include "lang/lower/lower.h"

#include "lang/salvage.h"
#include "lang/sealed.h"

bool student_is_named(CodeFrame *frame, const Node *node) {

  bool failed;
  return frame->file->has_tests && node->kind == NODE_FIELD && node_is_name(node->first, "student") &&
         !scope_resolve(frame, node->first, NAMESPACE_VALUES, &failed);
}

bool student_owns(const CodeFrame *frame, const IrModel *model) {
  const File *answer = frame->compiler->answer;
  return answer && answer != frame->file && model->span.source == answer->module->source;
}

/* Frees the message. */
static IrExpr *build_failure(CodeFrame *frame, Span span, Buffer *message) {
  IrExpr *error = build_builtin(frame, BUILTIN_ERROR, span, 1);
  const char *text = arena_string(frame->compiler->arena, message->bytes, message->length);
  error->operands[0] = build_literal(frame, span, IR_LITERAL_TEXT, text);
  buffer_free(message);
  return error;
}

/* "the exercise needs `Pub(…, size = …)`": the form of the use, without its values. */
static Buffer requirement(const Node *name, const Node *call) {
  Buffer text = {0};
  buffer_format(&text, "the exercise needs `%s%s", name->text, call ? "(" : "");
  if (call) {
    NODES_EACH (argument, call->items) {
      if (argument->kind == NODE_NAMED) buffer_format(&text, "%s = ", argument->first->text);
      buffer_add(&text, argument->next ? "…, " : "…");
    }
  }
  buffer_add(&text, call ? ")`" : "`");
  return text;
}

static const Symbol *declared_as(const File *answer, Namespace space, const char *name) {
  const Symbol *symbol = scope_get(&answer->scope, space, name);
  if (!symbol) symbol = scope_get(&answer->scope, NAMESPACE_DECISIONS, name);
  return symbol && symbol->kind != SYMBOL_ALIAS ? symbol : NULL;
}

/* The declaration that the student may have meant. */
static const Symbol *nearest(const File *answer, Namespace space, const char *name) {
  Spelling spelling = {.word = name};
  dictionary_offer(&answer->scope.names[space], &spelling);
  return spelling.best ? declared_as(answer, space, spelling.best) : NULL;
}

static IrExpr *report_missing(CodeFrame *frame, const Node *name, const Node *call) {
  const File *answer = frame->compiler->answer;
  const Salvage *salvage = frame->compiler->options->salvage;
  if (salvage &&
      (dictionary_get(&salvage->lost, name->text) || dictionary_get(&salvage->decisions, name->text))) {
    Buffer message = requirement(name, call);
    buffer_add(&message, ", which is left out because of the errors in your answer");
    return build_failure(frame, (Span){answer->module->source, 0, 0}, &message);
  }
  const Symbol *namesake = declared_as(answer, call ? NAMESPACE_VALUES : NAMESPACE_CALLS, name->text);
  const Symbol *near =
      namesake ? namesake : nearest(answer, call ? NAMESPACE_CALLS : NAMESPACE_VALUES, name->text);
  Buffer message = requirement(name, call);
  if (namesake)
    buffer_format(&message, " to be %s, but yours is %s",
                  call ? "a `def`, a model or a game" : "a value, a model or a game", symbol_role(namesake));
  else
    buffer_format(&message, ", but your answer declares no `%s`", name->text);
  if (near && !namesake) buffer_format(&message, "; should `%s` have that name?", near->name);
  return build_failure(frame, near ? near->span : (Span){answer->module->source, 0, 0}, &message);
}

/* The exercise has been checked without the answer, so an error here means that the two do not fit. */
static IrExpr *lower_use(CodeFrame *frame, const Symbol *symbol, const Node *name, const Node *call) {
  Compiler *compiler = frame->compiler;
  Problems *real = compiler->problems, misfits = {0};
  Span uses_players = frame->file->uses_players;
  compiler->problems = &misfits;
  IrExpr *use =
      call ? lower_call_of(frame, symbol, call->items, call->span) : lower_symbol(frame, symbol, name->span);
  compiler->problems = real;
  frame->file->uses_players = uses_players;

  Diagnostics found = {0};
  problems_finish(&misfits, &found);
  ARRAY_EACH (problem, &found) {
    if ((*problem)->severity != SEVERITY_ERROR) continue;
    Buffer message = requirement(name->second, call);
    buffer_format(&message, ", but in your answer %s", (*problem)->message);
    use = build_failure(frame, symbol->span, &message);
    break;
  }
  diagnostics_free(&found);
  return use;
}

static IrExpr *lower_without_answer(CodeFrame *frame, const Node *name, const Node *call) {
  Buffer message = {0};
  buffer_add(&message, "`student` stands for an answer, and none was given");
  Nodes arguments = call ? call->items : (Nodes){0};
  IrExpr *use = build_operation(frame, IR_LIST, name->span, 1 + arguments.count), **operand = use->operands;
  use->index = SEALED_STUDENT;
  *operand++ = build_failure(frame, name->span, &message);
  NODES_EACH (argument, arguments)
    *operand++ = lower_expression(frame, argument->kind == NODE_NAMED ? argument->second : argument);
  return frame->compiler->options->sealing ? use : use->operands[0];
}

IrExpr *lower_student(CodeFrame *frame, const Node *name, const Node *call) {
  const File *answer = frame->compiler->answer;
  if (!answer || answer == frame->file) return lower_without_answer(frame, name, call);
  const Symbol *symbol = declared_as(answer, call ? NAMESPACE_CALLS : NAMESPACE_VALUES, name->second->text);
  return symbol ? lower_use(frame, symbol, name, call) : report_missing(frame, name->second, call);
}
