/* What to say about a name that nothing declares. */
#include "lang/habits.h"
#include "lang/lower/lower.h"
#include "lang/syntax/token.h"

bool unknown_is_excused(const CodeFrame *frame, const char *name) {
  return frame->file->has_failed_import || dictionary_get(&frame->compiler->syntax->skipped_names, name) ||
         problems_are_full(frame->compiler->problems);
}

static void offer_scope(Spelling *spelling, const SymbolTable *scope, Namespace space) {
  dictionary_offer(&scope->names[space], spelling);
  dictionary_offer(&scope->names[NAMESPACE_DECISIONS], spelling);
}

/* A near name of the decision or model is likelier than a nearer one from outside it. */
static const char *nearest_name(const CodeFrame *frame, const char *name, Namespace space) {
  static const char *const values[] = {"Left", "Right", "true", "false", "bool", "stuck"};
  Spelling spelling = {.word = name};
  for (size_t i = frame->compiler->bound.count; space == NAMESPACE_VALUES && i-- > 0;)
    spelling_offer(&spelling, frame->compiler->bound.items[i]->name);
  if (frame->model) dictionary_offer(&frame->model->scope.names[space], &spelling);
  if (spelling.best) return spelling.best;
  if (frame->model) dictionary_offer(&frame->model->scope.names[NAMESPACE_DECISIONS], &spelling);
  offer_scope(&spelling, &frame->file->scope, space);
  for (size_t i = 0; i < frame->file->reach_count; i++)
    offer_scope(&spelling, &frame->file->imports[i]->scope, space);
  if (space == NAMESPACE_CALLS) dictionary_offer(&frame->compiler->builtins, &spelling);
  for (size_t i = 0; space == NAMESPACE_VALUES && i < COUNT_OF(values); i++)
    spelling_offer(&spelling, values[i]);
  return spelling.best;
}

static bool is_declared(const CodeFrame *frame, const char *name, Namespace space) {
  if (space == NAMESPACE_VALUES ? dictionary_get(&frame->compiler->locals, name)
                                : dictionary_get(&frame->compiler->builtins, name))
    return true;
  return (frame->model && scope_get(&frame->model->scope, space, name)) ||
         file_sees(frame->file, space, name);
}

static bool report_other_namespace(CodeFrame *frame, const Node *name, Namespace space) {
  const char *text = name->text;
  if (!is_declared(frame, text, space == NAMESPACE_VALUES ? NAMESPACE_CALLS : NAMESPACE_VALUES)) return false;
  if (space == NAMESPACE_VALUES)
    diagnostic_help(REPORT(frame, name->span, "`%s` is a function, and no value has that name", text),
                    "call it with round brackets, as in `%s(…)`; or declare a value with `let %s = …`", text,
                    text);
  else
    diagnostic_help(REPORT(frame, name->span, "`%s` is a value, not a function", text),
                    "an element is taken with square brackets, as in `%s[1]`; to multiply, write `%s * (…)`",
                    text, text);
  return true;
}

static bool point_to_model(const CodeFrame *frame, Diagnostic *error, const char *name, Namespace space) {
  ARRAY_EACH (pending, &frame->compiler->pending) {
    const Model *model = pending->model;
    const Symbol *symbol =
        model && pending->file == frame->file ? scope_get(&model->scope, space, name) : NULL;
    if (!symbol) continue;
    if (space == NAMESPACE_VALUES && !frame->model)
      diagnostic_help(error, "it is known only inside `%s`; outside, ask a position for it, as in `%s.%s`%s",
                      model->ir->name, model->ir->name, name,
                      symbol_is_argument(symbol) ? "; in a call, a single `=` gives it a value" : "");
    else
      diagnostic_help(error, "it is known only inside `%s`; to share it, declare it outside",
                      model->ir->name);
    diagnostic_place(error, symbol->span, "`%s` is declared here", name);
    return true;
  }
  return false;
}

static bool point_to_file(const CodeFrame *frame, Diagnostic *error, const char *name, Namespace space) {
  const Module *module = frame->file->module;
  for (const File *file = frame->compiler->files; file <= frame->compiler->main; file++) {
    if (file == frame->file ||
        (!scope_get(&file->scope, space, name) && !scope_get(&file->scope, NAMESPACE_DECISIONS, name)))
      continue;
    const Node *alias = NULL;
    for (size_t i = 0; i < module->import_count; i++)
      if (module->imports[i].module == file->module) alias = module->imports[i].statement->second;
    if (alias)
      diagnostic_help(error, "write `%s.%s`", alias->text, name);
    else
      diagnostic_help(error, "it is declared in %s, which this file does not import",
                      file->module->source->name);
    return true;
  }
  return false;
}

/* A binding of the name nearby that is out of scope at the use. */
typedef struct Binder {
  const Node *name; /* NULL if there is none */
  bool comes_later; /* on a later line of the same block */
} Binder;

static const Node *find_in_pattern(const Node *pattern, const char *name) {
  const Node *found = node_is_name(pattern, name) ? pattern : NULL;
  for (const Node *part = pattern->items.head; part && !found; part = part->next)
    found = find_in_pattern(part, name);
  return found;
}

static const Node *bound_by(const Node *node, const char *name) {
  NodeKind kind = node->kind;
  bool binds = kind == NODE_FOR || kind == NODE_LET || kind == NODE_CHANCE || kind == NODE_ADVERSARY;
  return binds ? find_in_pattern(node->first, name) : NULL;
}

/* The part that holds the use is searched first, so that the nearest binding is found. */
static Binder search_binder(const Node *node, const Node *use) {
  Binder found = {0};
  if (!node) return found;
  NODES_EACH (item, node->items)
    if (!found.name && span_covers(item->span, use->span)) found = search_binder(item, use);
  bool is_block = node->kind >= NODE_PARAM && span_covers(node->span, use->span);
  NODES_EACH (item, node->items) {
    if (found.name) return found;
    if (is_block && item->span.start > use->span.start) found = (Binder){bound_by(item, use->text), true};
    if (!found.name && !span_covers(item->span, use->span)) found = search_binder(item, use);
  }
  const Node *parts[] = {node->first, node->second, node->third};
  for (size_t i = 0; !found.name && i < COUNT_OF(parts); i++) found = search_binder(parts[i], use);
  return found.name ? found : (Binder){bound_by(node, use->text), false};
}

/* A binding of the name, in the same top-level statement as its use. */
static Binder binder_of(const File *file, const Node *use) {
  NODES_EACH (statement, file->module->statements)
    if (span_covers(statement->span, use->span)) return search_binder(statement, use);
  return (Binder){0};
}

static bool point_to_binder(const CodeFrame *frame, Diagnostic *error, const Node *name, Namespace space) {
  Binder binder = space == NAMESPACE_VALUES ? binder_of(frame->file, name) : (Binder){0};
  if (!binder.name) return false;
  diagnostic_help(error, binder.comes_later ? "a line sees only the names above it: move this one down"
                                            : "a name is known only in the decision, block or brackets that "
                                              "give it, and after that point: give it here too");
  diagnostic_place(error, binder.name->span, "`%s` is given here", name->text);
  return true;
}

static bool declares(const char *source, const char *keyword, const char *name) {
  Buffer heading = {0};
  buffer_format(&heading, "\n%s %s", keyword, name);
  const char *found = strstr(source, heading.bytes);
  while (found && !strchr(" (", found[heading.length])) found = strstr(found + 1, heading.bytes);
  buffer_free(&heading);
  return found;
}

static bool point_to_module(const CodeFrame *frame, Diagnostic *error, const char *name) {
  static const char *const keywords[] = {"def",           "let",          "impartial game",
                                         "partizan game", "minimax game", "model"};
  const CompileOptions *options = frame->compiler->options;
  for (size_t i = 0; i < options->module_count; i++)
    for (size_t k = 0; k < COUNT_OF(keywords); k++) {
      if (!declares(options->modules[i].text, keywords[k], name)) continue;
      diagnostic_help(error, "a standard module has it: add the line `import %s`", options->modules[i].name);
      return true;
    }
  return false;
}

static bool starts_line(Span span) {
  const char *line = span.source->text + source_line(span.source, span_line(span)).start;
  return line + strspn(line, " \t") == span.source->text + span.start && span_line(span) > 1;
}

static void advise(const CodeFrame *frame, Diagnostic *error, const Node *name, Namespace space) {
  const char *text = name->text, *meant = nearest_name(frame, text, space);
  const char *habit = habit_advice(space == NAMESPACE_CALLS ? AS_FUNCTION : AS_VALUE, text);
  if (keyword_find(text) && starts_line(name->span)) {
    diagnostic_help(error, "if a statement starts here, the line above is unfinished: see how it ends");
    return;
  }
  const char *define = word_for(frame->compiler->options->host, ORMSC_WORD_DEFINE),
             *file = name->span.source->name;
  bool is_in_define = strncmp(file, define, strlen(define)) == 0 && file[strlen(define)] == ' ';
  if (point_to_binder(frame, error, name, space) || point_to_model(frame, error, text, space) ||
      point_to_file(frame, error, text, space))
    return;
  if (habit) diagnostic_help(error, "%s", habit);
  if (meant && !(habit && strstr(habit, meant))) diagnostic_help(error, "did you mean `%s`?", meant);
  if (point_to_module(frame, error, text) || habit || meant) return;
  if (space == NAMESPACE_CALLS)
    diagnostic_help(error, "declare it first, as in `def %s(x) = …`", text);
  else if (is_in_define)
    diagnostic_help(error, "a text needs quotes that get past the shell, as in %s 'name=\"%s\"'", define,
                    text);
  else
    diagnostic_help(error, "declare it, as in `let %s = …`; if it is a text, write \"%s\"", text, text);
}

void unknown_name(CodeFrame *frame, const Node *name, Namespace space) {
  if (unknown_is_excused(frame, name->text) || report_other_namespace(frame, name, space)) return;
  if (strcmp(name->text, "_") == 0) {
    diagnostic_help(REPORT(frame, name->span, "`_` stands for a value that is not used"),
                    "give the value a name");
    return;
  }
  advise(frame,
         REPORT(frame, name->span, "unknown %s `%s`", space == NAMESPACE_CALLS ? "function" : "name",
                name->text),
         name, space);
}

void unknown_in_import(CodeFrame *frame, const Node *name, const Symbol *alias) {
  if (unknown_is_excused(frame, name->text)) return;
  const SymbolTable *scope = &alias->file->scope;
  Spelling spelling = {.word = name->text};
  offer_scope(&spelling, scope, NAMESPACE_VALUES);
  offer_scope(&spelling, scope, NAMESPACE_CALLS);
  bool is_function = scope_get(scope, NAMESPACE_CALLS, name->text),
       is_value = scope_get(scope, NAMESPACE_VALUES, name->text);
  Diagnostic *error = REPORT(frame, name->span, "%s declares no %s`%s`", alias->file->module->source->name,
                             is_function ? "value "
                             : is_value  ? "function "
                                         : "",
                             name->text);
  if (is_function)
    diagnostic_help(error, "call it, as in `%s.%s(…)`", alias->name, name->text);
  else if (spelling.best)
    diagnostic_help(error, "did you mean `%s.%s`?", alias->name, spelling.best);
}

void unknown_field(CodeFrame *frame, const Node *field, const Model *model) {
  const char *name = field->second->text, *habit = model ? NULL : habit_advice(AS_FUNCTION, name);
  if (unknown_is_excused(frame, name)) return;
  Spelling spelling = {.word = name};
  dictionary_offer(model ? &model->scope.names[NAMESPACE_VALUES] : &frame->compiler->fields, &spelling);
  Diagnostic *error =
      model ? REPORT(frame, field->second->span, "`%s` has no `param`, `state` or `let` named `%s`",
                     model->ir->name, name)
            : REPORT(frame, field->second->span, "no model has a `param`, `state` or `let` named `%s`", name);
  if (habit)
    diagnostic_help(error, "%s", habit);
  else if (dictionary_get(&frame->compiler->builtins, name))
    diagnostic_help(error, "write `%s(%.*s)`", name, BRIEF_TEXT(field->first->span));
  else if (spelling.best)
    diagnostic_help(error, "did you mean `%s`?", spelling.best);
  else if (is_declared(frame, name, NAMESPACE_VALUES) || is_declared(frame, name, NAMESPACE_DECISIONS))
    diagnostic_help(error, "write `%s` alone", name);
  else if (model)
    diagnostic_place(error, model->ir->span, "`%s` is declared here", model->ir->name);
  else
    diagnostic_help(error, "a `.` reads a variable of a position; for a map's key, write `%.*s[\"%s\"]`",
                    BRIEF_TEXT(field->first->span), name);
}
