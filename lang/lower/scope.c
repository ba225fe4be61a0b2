/* A name is looked for among the locals, then in the model, the file, and the files that it imports. What is
   found nowhere may still be built in. */
#include "lang/lower/lower.h"

static bool is_player(const char *name) {
  return word_is_among(name, "Left Right");
}

const char *symbol_role(const Symbol *symbol) {
  static const char *const roles[] = {
      [SYMBOL_PARAM] = "a `param`",  [SYMBOL_STATE] = "a `state`",
      [SYMBOL_LET] = "a `let`",      [SYMBOL_LOCAL] = "a local name",
      [SYMBOL_ENUM] = "an `enum`",   [SYMBOL_MEMBER] = "a member of an `enum`",
      [SYMBOL_POLICY] = "a policy",  [SYMBOL_ALIAS] = "an import",
      [SYMBOL_FUNCTION] = "a `def`", [SYMBOL_DECISION] = "a decision"};
  if (symbol->model) return model_kind_phrase(symbol->model->ir->kind);
  return symbol->is_mover ? "the player to move" : roles[symbol->kind];
}

static void report_twice(CodeFrame *frame, const Node *name, const Symbol *other) {
  bool in_order = other->span.start <= name->span.start;
  Diagnostic *error =
      REPORT(frame, in_order ? name->span : other->span, "`%s` is declared twice", name->text);
  diagnostic_help(error, "a name has one meaning, and keeps it: give one of them another name");
  diagnostic_place(error, in_order ? other->span : name->span, "`%s` is first declared here", name->text);
}

static Symbol *new_symbol(CodeFrame *frame, const Node *name, Symbol symbol) {
  symbol.name = name->text;
  symbol.span = name->span;
  if (is_player(name->text) && !frame->file->hides_player.source) frame->file->hides_player = name->span;
  return arena_copy(frame->compiler->scratch, &symbol, 1, sizeof symbol);
}

Symbol *scope_get(const SymbolTable *scope, Namespace space, const char *name) {
  return dictionary_get(&scope->names[space], name);
}

bool file_sees(const File *file, Namespace space, const char *name) {
  for (size_t i = 0; i < file->reach_count; i++)
    if (scope_get(&file->imports[i]->scope, space, name)) return true;
  return scope_get(&file->scope, space, name);
}

bool file_yields(const File *file, const char *name) {
  return file->module->is_standard && !builtin_is_first_standard(name);
}

Symbol *scope_declare(CodeFrame *frame, SymbolTable *scope, Namespace space, const Node *name,
                      Symbol symbol) {
  const Symbol *other = scope_get(scope, space, name->text);
  if (other) {
    report_twice(frame, name, other);
    return NULL;
  }
  Symbol *declared = new_symbol(frame, name, symbol);
  bool is_written =
      name->span.end != scope->span.start; /* a game's `turn` borrows the span of the game's name */
  Span visible = symbol.kind == SYMBOL_DECISION ? frame->file->scope.span : scope->span;
  if (is_written)
    analysis_declare(ANALYSIS(frame), (Declaration){name->text, symbol.kind, name->span, .scope = visible});
  dictionary_put(&scope->names[space], frame->compiler->scratch, name->text, declared);
  return declared;
}

/* ---- Locals ---- */

void scope_enter(CodeFrame *frame) {
  frame->level++;
}

/* In a block, a local is visible once its value has been given. */
static Span scope_of_local(const Symbol *local, const Node *owner) {
  NodeKind kind = owner->kind;
  if (kind != NODE_DECISION && kind != NODE_TERMINAL && kind != NODE_DEF && kind != NODE_TEST)
    return owner->span;
  const IrExpr *value = local->use.definition;
  while (value && value->op == IR_UNPACK) value = value->operands[0]->definition;
  Span before = value && span_covers(owner->span, value->span) ? value->span : local->span;
  return (Span){owner->span.source, before.end, owner->span.end};
}

void scope_leave(CodeFrame *frame, const Node *owner) {
  Compiler *compiler = frame->compiler;
  while (compiler->bound.count && ARRAY_LAST(&compiler->bound)->level == frame->level) {
    const Symbol *local = ARRAY_POP(&compiler->bound);
    if (ANALYSIS(frame))
      analysis_declare(ANALYSIS(frame), (Declaration){local->name, SYMBOL_LOCAL, local->span,
                                                      .scope = scope_of_local(local, owner)});
    dictionary_put(&compiler->locals, compiler->scratch, local->name, local->shadows);
  }
  frame->level--;
}

static void refuse_hiding(CodeFrame *frame, const Node *name) {
  const Symbol *outer = scope_get(&frame->model->scope, NAMESPACE_VALUES, name->text);
  if (!outer) outer = scope_get(&frame->file->scope, NAMESPACE_VALUES, name->text);
  if (!outer || !symbol_is_argument(outer)) return;
  Diagnostic *error =
      REPORT(frame, name->span, "this `%s` would hide %s of the same name", name->text, symbol_role(outer));
  diagnostic_help(error, "choose another name%s",
                  outer->use.op == IR_STATE ? "; to change the state, write a `next` line" : "");
  diagnostic_place(error, outer->span, "the other `%s` comes from here", name->text);
}

void scope_bind(CodeFrame *frame, const Node *name, IrExpr use) {
  Compiler *compiler = frame->compiler;
  if (strcmp(name->text, "_") == 0) return;
  Symbol *outer = dictionary_get(&compiler->locals, name->text);
  if (outer && outer->level == frame->level)
    report_twice(frame, name, outer);
  else if (frame->in_decision)
    refuse_hiding(frame, name);
  Symbol *local =
      new_symbol(frame, name, (Symbol){SYMBOL_LOCAL, .use = use, .shadows = outer, .level = frame->level});
  dictionary_put(&compiler->locals, compiler->scratch, name->text, local);
  ARRAY_PUSH(&compiler->bound, local);
}

/* ---- Looking up ---- */

static const Symbol *declaration_in(const File *file, const char *name) {
  const Symbol *symbol = scope_get(&file->scope, NAMESPACE_VALUES, name);
  return symbol ? symbol : scope_get(&file->scope, NAMESPACE_CALLS, name);
}

static void report_clash(CodeFrame *frame, const Node *name, const Symbol *decision, const Symbol *other) {
  Diagnostic *error = REPORT(frame, name->span, "`%s` is the name of both a decision and %s", name->text,
                             other ? symbol_role(other) : "a built-in function");
  diagnostic_help(error, "rename the decision: give it a new name, so that it is clear which one is meant");
  diagnostic_place(error, decision->span, "the decision is declared here");
  if (other) diagnostic_place(error, other->span, "the other `%s` is declared here", name->text);
}

static const Symbol *find_in_file(CodeFrame *frame, const File *file, const Node *name, Namespace space,
                                  bool *failed) {
  const Symbol *decision = scope_get(&file->scope, NAMESPACE_DECISIONS, name->text);
  if (!decision) return scope_get(&file->scope, space, name->text);
  const Symbol *other = declaration_in(file, name->text);
  if (!other) return decision;
  report_clash(frame, name, decision, other);
  *failed = true;
  return NULL;
}

static void report_ambiguous(CodeFrame *frame, const Node *name, const Symbol *one, const Symbol *another) {
  Diagnostic *error = REPORT(frame, name->span, "`%s` is declared in two imported files", name->text);
  diagnostic_help(error, "import one of them with `as m`, and write `m.%s` for that one", name->text);
  diagnostic_place(error, one->span, "one is here");
  diagnostic_place(error, another->span, "the other is here");
}

/* Decisions of one name are one decision, which may take either file's arguments. A call takes the first form
 * that fits. */
static const Symbol *merge_decisions(CodeFrame *frame, const Symbol *one, const Symbol *another,
                                     bool yields) {
  Arena *scratch = frame->compiler->scratch;
  Symbol *merged = arena_copy(scratch, one, 1, sizeof *one);
  if (yields) merged->signature = another->signature;
  const Signature **place = &merged->signature;
  for (const Signature *form = (yields ? one : another)->signature; form; form = form->other) {
    Signature *copy = arena_copy(scratch, form, 1, sizeof *form);
    copy->other = *place;
    *place = copy;
    if (yields) place = &copy->other;
  }
  return merged;
}

/* Looks either in the files in which the name yields, or in the others. */
static const Symbol *find_imported(CodeFrame *frame, const Symbol *found, const Node *name, Namespace space,
                                   bool yielding, bool *failed) {
  bool is_own = found != NULL;
  /* Indirect imports are searched only if nothing else has the name, and never hide a reserved function. */
  bool is_reserved = space == NAMESPACE_CALLS && builtin_is_reserved(name->text);
  for (size_t i = 0; i < frame->file->reach_count && !*failed; i++) {
    if (i == frame->file->import_count && (found || is_reserved)) break;
    const File *file = frame->file->imports[i];
    if (file_yields(file, name->text) != yielding) continue;
    const Symbol *symbol = is_own ? scope_get(&file->scope, NAMESPACE_DECISIONS, name->text)
                                  : find_in_file(frame, file, name, space, failed);
    if (!symbol || symbol == found || symbol->kind == SYMBOL_ALIAS) continue;
    if (!found) {
      found = symbol;
    } else if (found->kind == SYMBOL_DECISION && symbol->kind == SYMBOL_DECISION) {
      found = merge_decisions(frame, found, symbol, yielding);
    } else {
      report_ambiguous(frame, name, found, symbol);
      *failed = true;
    }
  }
  return found;
}

static const Symbol *find_inner(const CodeFrame *frame, const char *name, Namespace space) {
  const Symbol *local = space == NAMESPACE_VALUES ? dictionary_get(&frame->compiler->locals, name) : NULL;
  return local || !frame->model ? local : scope_get(&frame->model->scope, space, name);
}

static const Symbol *resolve_plain(CodeFrame *frame, const Node *name, Namespace space, bool *failed) {
  const Symbol *symbol = find_inner(frame, name->text, space);
  if (symbol) return symbol;
  /* A policy may stand in another file than its model, whose decisions it still sees. */
  const Symbol *decision =
      frame->model ? scope_get(&frame->model->scope, NAMESPACE_DECISIONS, name->text) : NULL;
  symbol = decision && decision->span.source != frame->file->module->source
               ? decision
               : find_in_file(frame, frame->file, name, space, failed);
  for (int yielding = 0; yielding < 2 && (!symbol || symbol->kind == SYMBOL_DECISION); yielding++)
    symbol = find_imported(frame, symbol, name, space, yielding, failed);
  if (symbol && symbol->kind == SYMBOL_DECISION && !*failed && builtin_is_reserved(name->text)) {
    report_clash(frame, name, symbol, NULL);
    *failed = true;
  }
  if (symbol && is_player(name->text) && !frame->file->hides_player.source)
    frame->file->hides_player = symbol->span;
  return *failed ? NULL : symbol;
}

static const Symbol *alias_named(const CodeFrame *frame, const Node *node) {
  if (node->kind != NODE_NAME || find_inner(frame, node->text, NAMESPACE_VALUES)) return NULL;
  const Symbol *symbol = scope_get(&frame->file->scope, NAMESPACE_VALUES, node->text);
  return symbol && symbol->kind == SYMBOL_ALIAS ? symbol : NULL;
}

bool scope_is_qualified(CodeFrame *frame, const Node *node) {
  return node->kind == NODE_FIELD && alias_named(frame, node->first);
}

static const Symbol *resolve_qualified(CodeFrame *frame, const Node *name, Namespace space, bool *failed) {
  const Symbol *alias = alias_named(frame, name->first);
  const Symbol *symbol = alias->file ? find_in_file(frame, alias->file, name->second, space, failed) : NULL;
  if (symbol && symbol->kind != SYMBOL_ALIAS) return symbol;
  if (alias->file && !*failed) unknown_in_import(frame, name->second, alias);
  *failed = true;
  return NULL;
}

const Symbol *scope_resolve(CodeFrame *frame, const Node *name, Namespace space, bool *failed) {
  *failed = false;
  bool is_plain = name->kind == NODE_NAME;
  const Symbol *symbol =
      is_plain ? resolve_plain(frame, name, space, failed) : resolve_qualified(frame, name, space, failed);
  /* Of the decisions that share a name, a model's code means its own. */
  const Symbol *own = is_plain && symbol && symbol->kind == SYMBOL_DECISION && frame->model
                          ? scope_get(&frame->model->scope, NAMESPACE_DECISIONS, name->text)
                          : NULL;
  analysis_resolve(ANALYSIS(frame), is_plain ? name->span : name->second->span,
                   own      ? own->span
                   : symbol ? symbol->span
                            : (Span){0});
  return symbol;
}

/* ---- Left and Right ---- */

void scope_note_players(CodeFrame *frame, Span use) {
  if (!frame->file->uses_players.source) frame->file->uses_players = use;
}

void scope_check_players(Compiler *compiler, const File *file) {
  if (!file->uses_players.source || !file->hides_player.source) return;
  Diagnostic *error =
      problems_error(compiler->problems, file->hides_player,
                     "`%.*s` is a player in a file that uses games, and cannot be declared again",
                     SPAN_TEXT(file->hides_player));
  diagnostic_help(error, "`Left` and `Right` are built in: use them as they are, or choose other names");
  diagnostic_place(error, file->uses_players, "the players are needed here");
}
