/* The first round: every declaration gets its symbol and an empty place in the IR. */
#include "lang/lower/lower.h"

static SymbolTable *scope_of(CodeFrame *frame) {
  return frame->model ? &frame->model->scope : &frame->file->scope;
}

static void postpone(CodeFrame *frame, const Node *statement, Deferred pending) {
  pending.statement = statement;
  pending.file = frame->file;
  pending.model = frame->model;
  ARRAY_PUSH(&frame->compiler->pending, pending);
}

/* ---- Variables ---- */

/* Numbers the variable, and gives what reads it. */
static IrExpr place_variable(CodeFrame *frame, IrVariable *variable, NodeKind kind) {
  if (!frame->model) {
    variable->index = (uint32_t)frame->compiler->constants.count;
    ARRAY_PUSH(&frame->compiler->constants, variable);
    return (IrExpr){.op = IR_CONSTANT, .index = variable->index};
  }
  IrModel *model = frame->model->ir;
  IrOp op = kind == NODE_PARAM ? IR_PARAM : kind == NODE_STATE ? IR_STATE : IR_MODEL_LET;
  IrVariable **list = op == IR_PARAM ? model->params : op == IR_STATE ? model->states : model->lets;
  uint32_t *count = op == IR_PARAM   ? &model->param_count
                    : op == IR_STATE ? &model->state_count
                                     : &model->let_count;
  variable->is_state = op == IR_STATE;
  variable->index = (*count)++;
  list[variable->index] = variable;
  if (op != IR_MODEL_LET) model->arguments[model->argument_count++] = variable;
  return (IrExpr){.op = op, .index = variable->index};
}

static IrVariable *declare_variable(CodeFrame *frame, const Node *pattern, NodeKind kind) {
  Compiler *compiler = frame->compiler;
  IrVariable *variable = NEW(compiler, IrVariable, 1);
  variable->span = pattern->span;
  variable->is_param = kind == NODE_PARAM;
  IrExpr use = place_variable(frame, variable, kind);
  if (pattern->kind == NODE_NAME && (kind != NODE_LET || strcmp(pattern->text, "_") != 0)) {
    variable->name = pattern->text;
    Symbol symbol = {kind == NODE_PARAM   ? SYMBOL_PARAM
                     : kind == NODE_STATE ? SYMBOL_STATE
                                          : SYMBOL_LET,
                     .use = use};
    scope_declare(frame, scope_of(frame), NAMESPACE_VALUES, pattern, symbol);
    if (frame->model) dictionary_put(&compiler->fields, compiler->scratch, variable->name, variable);
  }
  uint32_t index = 0;
  NODES_EACH (part, pattern->items)
    declare_variable(frame, part, kind)->value.expr = build_unpack(frame, use, pattern, index++);
  return variable;
}

static void declare_variable_line(CodeFrame *frame, const Node *statement) {
  const Node *name = statement->first;
  postpone(frame, statement, (Deferred){.variable = declare_variable(frame, name, statement->kind)});
  if (!frame->model || statement->kind == NODE_LET) return;
  bool defined = statement->kind == NODE_PARAM && defines_value(frame, name->text);
  Signature *signature = &frame->model->signature;
  signature->parameters[signature->count++] =
      (Parameter){name->text, statement->second || defined, name->span};
}

/* ---- Callables ---- */

/* `header` holds a def's parameters or a decision's choices. */
static Signature *signature_of(CodeFrame *frame, const Node *name, const Node *header) {
  Arena *scratch = frame->compiler->scratch;
  Signature *signature = arena_new(scratch, 1, sizeof *signature);
  *signature = (Signature){name->text, name->span,
                           .parameters = arena_new(scratch, header->items.count, sizeof(Parameter))};
  NODES_EACH (item, header->items)
    signature->parameters[signature->count++] =
        (Parameter){item->first->text, item->kind == NODE_NAMED && item->second, item->first->span};
  return signature;
}

static void declare_function(CodeFrame *frame, const Node *statement) {
  Compiler *compiler = frame->compiler;
  const Node *name = statement->first;
  IrFunction *function = NEW(compiler, IrFunction, 1);
  *function =
      (IrFunction){name->text, name->span, (uint32_t)compiler->functions.count,
                   frame->model ? frame->model->ir : NULL, .parameter_count = statement->third->items.count};
  ARRAY_PUSH(&compiler->functions, function);
  Symbol symbol = {SYMBOL_FUNCTION, .use = {.op = IR_CALL, .function = function},
                   .signature = signature_of(frame, name, statement->third)};
  scope_declare(frame, scope_of(frame), NAMESPACE_CALLS, name, symbol);
  postpone(frame, statement, (Deferred){.function = function});
}

/* A name that yields comes after all others, so that it never changes how a program's decisions sort. */
static const IrDecisionName *decision_name(const CodeFrame *frame, const char *text) {
  enum { FIRST_YIELDING = 1 << 30 };
  Compiler *compiler = frame->compiler;
  IrDecisionName *name = dictionary_get(&compiler->decision_names, text);
  uint32_t index = compiler->decision_count++ + (file_yields(frame->file, text) ? FIRST_YIELDING : 0);
  if (!name) {
    name = NEW(compiler, IrDecisionName, 1);
    *name = (IrDecisionName){text, index};
    dictionary_put(&compiler->decision_names, compiler->scratch, text, name);
  }
  if (index < name->index) name->index = index;
  return name;
}

/* A decision is declared in its model and also in the file. The file's symbol lists the signatures of all the
 * models that have a decision of that name. */
static void declare_decision(CodeFrame *frame, const Node *statement) {
  const Node *name = statement->first;
  Signature *signature = signature_of(frame, name, statement->third);
  Symbol symbol = {SYMBOL_DECISION, .signature = signature,
                   .use = {.op = IR_DECISION, .decision = decision_name(frame, name->text)}};
  scope_declare(frame, &frame->model->scope, NAMESPACE_DECISIONS, name, symbol);
  Symbol *shared = scope_get(&frame->file->scope, NAMESPACE_DECISIONS, name->text);
  if (shared) {
    signature->other = shared->signature;
    shared->signature = signature;
  } else {
    scope_declare(frame, &frame->file->scope, NAMESPACE_DECISIONS, name, symbol);
  }
}

/* ---- Models ---- */

static size_t count_variables(const Node *pattern) {
  size_t count = 1;
  NODES_EACH (part, pattern->items) count += count_variables(part);
  return count;
}

_Static_assert(NODE_MINIMAX - NODE_MODEL == IR_MINIMAX - IR_MODEL, "the two lists of kinds go in step");

static Model *new_model(Compiler *compiler, const Node *statement) {
  size_t arguments = 1, lets = 0; /* with room for `turn` */
  NODES_EACH (line, statement->items) {
    arguments += line->kind == NODE_PARAM || line->kind == NODE_STATE;
    if (line->kind == NODE_LET) lets += count_variables(line->first);
  }
  const Node *name = statement->first;
  IrModel *ir = NEW(compiler, IrModel, 1);
  *ir = (IrModel){(IrModelKind)(IR_MODEL + (statement->kind - NODE_MODEL)),
                  name->text,
                  name->span,
                  (uint32_t)compiler->models.count,
                  .arguments = NEW(compiler, IrVariable *, arguments),
                  .params = NEW(compiler, IrVariable *, arguments),
                  .states = NEW(compiler, IrVariable *, arguments),
                  .lets = NEW(compiler, IrVariable *, lets)};
  ARRAY_PUSH(&compiler->models, ir);
  Model *model = arena_new(compiler->scratch, 1, sizeof *model);
  Parameter *parameters = arena_new(compiler->scratch, arguments, sizeof *parameters);
  *model = (Model){ir, .scope.span = {name->span.source, name->span.end, statement->span.end},
                   .signature = {name->text, name->span, .parameters = parameters},
                   .has_broken_line = nodes_count(statement->items, NODE_BROKEN)};
  ARRAY_PUSH(&compiler->scopes, model);
  return model;
}

static void declare_minimax_turn(CodeFrame *frame, const Node *name) {
  IrVariable *turn = declare_variable(frame, name, NODE_STATE);
  IrExpr *players = build_operation(frame, IR_LIST, name->span, 2);
  for (int i = 0; i < 2; i++)
    players->operands[i] = build(frame, (IrExpr){IR_MEMBER, .member = &IR_PLAYERS[i], .span = name->span});
  turn->value.expr = build(frame, *players->operands[0]);
  turn->domain = NEW(frame->compiler, IrDomain, 1);
  *turn->domain = (IrDomain){IR_DOMAIN_COLLECTION, {players, 0}, .span = name->span};
  Signature *signature = &frame->model->signature;
  signature->parameters[signature->count++] = (Parameter){name->text, true, name->span};
}

static void declare_turn(CodeFrame *frame) {
  const IrModel *model = frame->model->ir;
  Node name = {.kind = NODE_NAME, .text = "turn", .span = model->span};
  const Symbol *taken = scope_get(&frame->model->scope, NAMESPACE_VALUES, name.text);
  if (taken)
    diagnostic_help(REPORT(frame, taken->span, "%s has a `turn` already", model_kind_phrase(model->kind)),
                    "remove this line: `turn` is `Left` or `Right`, the player to move");
  else if (model->kind == IR_MINIMAX)
    declare_minimax_turn(frame, &name);
  else
    scope_declare(
        frame, &frame->model->scope, NAMESPACE_VALUES, &name,
        (Symbol){SYMBOL_STATE, .is_mover = true, .use = {.op = IR_STATE, .index = model->state_count}});
}

static void declare_statement(CodeFrame *frame, const Node *statement);

/* A model's name is both a callable and, without arguments, a value. */
static void declare_model(const CodeFrame *outer, const Node *statement) {
  CodeFrame frame = {outer->compiler, outer->file, .model = new_model(outer->compiler, statement)};
  const IrModel *ir = frame.model->ir;
  Symbol symbol = {SYMBOL_MODEL, .use = {.op = IR_POSITION, .model = ir},
                   .signature = &frame.model->signature, .model = frame.model};
  SymbolTable *scope = &frame.file->scope;
  frame.file->last_model = scope_declare(&frame, scope, NAMESPACE_CALLS, statement->first, symbol);
  if (frame.file->last_model) scope_declare(&frame, scope, NAMESPACE_VALUES, statement->first, symbol);
  NODES_EACH (line, statement->items) declare_statement(&frame, line);
  if (ir->kind == IR_PARTIZAN || ir->kind == IR_MINIMAX) declare_turn(&frame);
  if (ir->kind != IR_MODEL) scope_note_players(&frame, ir->span);
  postpone(&frame, statement, (Deferred){0});
}

/* ---- The rest of a file ---- */

static bool has_members(const IrExpr *list, Nodes names) {
  if (list->operand_count != names.count) return false;
  size_t i = 0;
  NODES_EACH (name, names)
    if (strcmp(name->text, list->operands[i++]->member->name) != 0) return false;
  return true;
}

/* An exercise's enum is the answer's if both list the same members in the same order, so that tests can
   compare values and pass them across. The answer is declared first. NULL if it has no such enum. */
static const IrExpr *same_enum_in_answer(const CodeFrame *frame, Nodes names) {
  if (frame->file->module->is_answer) return NULL;
  ARRAY_EACH (list, &frame->compiler->answer_enums)
    if (has_members(*list, names)) return *list;
  return NULL;
}

static void declare_enum(CodeFrame *frame, const Node *statement) {
  uint32_t index = ++frame->compiler->enum_count, ordinal = 0;
  IrExpr *list = build_operation(frame, IR_LIST, statement->first->span, statement->items.count);
  scope_declare(frame, scope_of(frame), NAMESPACE_VALUES, statement->first,
                (Symbol){SYMBOL_ENUM, .use = *list});
  const IrExpr *same = same_enum_in_answer(frame, statement->items);
  if (frame->file->module->is_answer) ARRAY_PUSH(&frame->compiler->answer_enums, list);
  NODES_EACH (name, statement->items) {
    IrMember *member = NEW(frame->compiler, IrMember, 1);
    *member = (IrMember){name->text, index, ordinal};
    IrExpr use = {IR_MEMBER, .member = same ? same->operands[ordinal]->member : member, .span = name->span};
    list->operands[ordinal++] = build(frame, use);
    scope_declare(frame, scope_of(frame), NAMESPACE_VALUES, name, (Symbol){SYMBOL_MEMBER, .use = use});
  }
}

static void declare_policy(CodeFrame *frame, const Node *statement) {
  Compiler *compiler = frame->compiler;
  const Node *name = statement->first;
  IrPolicy *policy = NEW(compiler, IrPolicy, 1);
  *policy = (IrPolicy){name->text, name->span, .index = (uint32_t)compiler->policies.count};
  ARRAY_PUSH(&compiler->policies, policy);
  scope_declare(frame, scope_of(frame), NAMESPACE_VALUES, name,
                (Symbol){SYMBOL_POLICY, .use = {.op = IR_POLICY, .policy = policy}});
  postpone(frame, statement, (Deferred){.policy = policy});
}

static void declare_statement(CodeFrame *frame, const Node *statement) {
  switch (statement->kind) {
  case NODE_PARAM:
  case NODE_STATE:
  case NODE_LET: declare_variable_line(frame, statement); break;
  case NODE_DEF: declare_function(frame, statement); break;
  case NODE_DECISION: declare_decision(frame, statement); break;
  case NODE_ENUM: declare_enum(frame, statement); break;
  case NODE_POLICY: declare_policy(frame, statement); break;
  case NODE_MODEL:
  case NODE_IMPARTIAL:
  case NODE_PARTIZAN:
  case NODE_MINIMAX: declare_model(frame, statement); break;
  case NODE_TEST: frame->file->has_tests = true; break;
  case NODE_BROKEN:
    frame->file->has_failed_import |=
        strncmp(statement->span.source->text + statement->span.start, "import", 6) == 0;
    break;
  default: break;
  }
}

static void declare_import(CodeFrame *frame, Import import) {
  File *file = frame->file;
  const File *imported = import.module ? &frame->compiler->files[import.module->index] : NULL;
  const Node *alias = import.statement->second;
  if (alias)
    scope_declare(frame, &file->scope, NAMESPACE_VALUES, alias, (Symbol){SYMBOL_ALIAS, .file = imported});
  else if (imported)
    file->imports[file->import_count++] = imported;
  else
    file->has_failed_import = true;
}

static void add_indirect_imports(Compiler *compiler, File *file) {
  ARRAY(const File *) reached = {0};
  for (size_t i = 0; i < file->import_count; i++) {
    compiler->files[file->imports[i]->module->index].reached_from = file;
    ARRAY_PUSH(&reached, file->imports[i]);
  }
  for (size_t i = 0; i < file->import_count; i++)
    for (size_t k = 0; k < file->imports[i]->reach_count; k++) {
      File *further = &compiler->files[file->imports[i]->imports[k]->module->index];
      if (further->reached_from != file) ARRAY_PUSH(&reached, further);
      further->reached_from = file;
    }
  file->imports = arena_copy(compiler->scratch, reached.items, reached.count, sizeof *reached.items);
  file->reach_count = reached.count;
  ARRAY_FREE(&reached);
}

void declare_file(Compiler *compiler, File *file) {
  CodeFrame frame = {.compiler = compiler, .file = file};
  const Module *module = file->module;
  file->scope.span = source_span(module->source);
  file->imports = arena_new(compiler->scratch, module->import_count, sizeof *file->imports);
  for (size_t i = 0; i < module->import_count; i++) declare_import(&frame, module->imports[i]);
  add_indirect_imports(compiler, file);
  for (size_t i = 0; ANALYSIS(&frame) && file == compiler->main && i < file->reach_count; i++)
    ARRAY_PUSH(&ANALYSIS(&frame)->imports, (ScopeImport){file->imports[i]->scope.span, file->scope.span});
  NODES_EACH (statement, module->statements) declare_statement(&frame, statement);
}
