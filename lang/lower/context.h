/* What the files of lang/lower/ share: symbols, scopes, and the place where an expression stands. */
#ifndef ORMSC_LANG_LOWER_CONTEXT_H
#define ORMSC_LANG_LOWER_CONTEXT_H

#include "lang/load.h"

typedef struct File File;
typedef struct Model Model;

typedef struct Parameter {
  const char *name; /* NULL for a pattern */
  bool optional;
} Parameter;

typedef struct Signature {
  const char *name;
  Span span; /* of the declaration, if there is one */
  Parameter *parameters;
  uint32_t count;
  bool repeats;                  /* the last parameter */
  const struct Signature *other; /* another form of a decision that several models share */
} Signature;

typedef enum SymbolKind {
  SYMBOL_VALUE, /* a variable, an enum member or a policy */
  SYMBOL_ENUM,
  SYMBOL_ALIAS,
  SYMBOL_FUNCTION,
  SYMBOL_MODEL,
  SYMBOL_DECISION,
} SymbolKind;

typedef struct Symbol {
  SymbolKind kind;
  const char *name;
  const char *role; /* "a `param`", for messages */
  Span span;
  bool is_argument; /* a `param` or a `state` */
  IrExpr use;       /* what a use of it starts from; for an enum, the list of its members */
  const Signature *signature;
  Model *model;
  const File *file;       /* of an alias; NULL if it could not be loaded */
  struct Symbol *shadows; /* a local's outer namesake */
  uint32_t level;         /* of a local's scope */
} Symbol;

typedef enum Namespace { NAMESPACE_VALUES, NAMESPACE_CALLS, NAMESPACE_DECISIONS, NAMESPACE_COUNT } Namespace;

typedef struct Scope {
  Dictionary names[NAMESPACE_COUNT];
} Scope;

struct File {
  const Module *module;
  Scope scope;
  /* Those without `as`, and then, up to `reach_count`, those that they import so in turn. */
  const File **imports;
  size_t import_count, reach_count;
  const File *reached_from; /* while another's list is being made */
  bool lacks_names;         /* an import failed */
  bool has_tests;
  Span uses_players, hides_player; /* the first of each */
  const Symbol *last_model;
};

struct Model {
  IrModel *ir;
  Scope scope;
  Signature signature;
  bool damaged; /* it has a broken line, so what seems to be missing may not be */
};

/* A declaration between the two rounds. */
typedef struct Pending {
  const Node *statement;
  File *file;
  Model *model;
  IrVariable *variable;
  IrFunction *function;
  IrPolicy *policy;
} Pending;

/* A -D. */
typedef struct Define {
  const char *name;
  const Node *value;
  bool used;
} Define;

typedef struct Compiler {
  const CompileOptions *options;
  Syntax *syntax;
  Problems *problems;
  Arena *arena, *scratch; /* the program's, and one that ends with the compilation */
  File *files, *main;
  const File *answer; /* may be NULL; it is `main` while it is checked alone */
  Dictionary builtins, decision_names;
  Dictionary fields;     /* the variables of all models */
  Dictionary locals;     /* the innermost of each name */
  ARRAY(Symbol *) bound; /* the locals in scope, outermost first */
  ARRAY(Pending) pending;
  ARRAY(Define) defines;
  ARRAY(IrLiteral) literals;
  ARRAY(IrVariable *) constants;
  ARRAY(IrFunction *) functions;
  ARRAY(IrModel *) models;
  ARRAY(Model *) scopes; /* one for each of `models` */
  ARRAY(IrPolicy *) policies;
  ARRAY(const IrExpr *) answer_enums; /* the list of each one's members */
  uint32_t enum_count;
} Compiler;

/* One frame of code being lowered. */
typedef struct Frame {
  Compiler *compiler;
  File *file;
  Model *model; /* whose names are in scope, or NULL */
  uint32_t slot_count;
  uint32_t level; /* of the innermost scope */
  bool in_decision;
} Frame;

typedef ARRAY(IrClause) Clauses;

#define NEW(compiler, Type, count) ((Type *)arena_new((compiler)->arena, count, sizeof(Type)))
#define KEEP(compiler, array)                                                                                \
  arena_copy((compiler)->arena, (array).items, (array).count, sizeof *(array).items)
#define REPORT(frame, ...) problems_error((frame)->compiler->problems, __VA_ARGS__)

/* ---- declare.c ---- */
void declare_file(Compiler *compiler, File *file);

/* ---- scope.c ---- */
Symbol *scope_declare(Frame *frame, Scope *scope, Namespace space, const Node *name, Symbol symbol);
Symbol *scope_get(const Scope *scope, Namespace space, const char *name);
void scope_enter(Frame *frame);
void scope_leave(Frame *frame);
void scope_bind(Frame *frame, const Node *name, IrExpr use);
/* What a name, or `alias.name`, means as a value or in a call. NULL if it is not the user's. `failed` is set
   if there is nothing more to be said, because an error has been reported here or earlier. */
const Symbol *scope_resolve(Frame *frame, const Node *name, Namespace space, bool *failed);
bool scope_is_qualified(Frame *frame, const Node *node);
void scope_note_players(Frame *frame, Span use);
void scope_check_players(Compiler *compiler, const File *file);

/* ---- unknown.c ---- */
bool unknown_is_excused(const Frame *frame, const char *name);
void unknown_name(Frame *frame, const Node *name, Namespace space);
void unknown_in_import(Frame *frame, const Node *name, const Symbol *alias);
void unknown_field(Frame *frame, const Node *field, const Model *model);

/* ---- binders.c ---- */
typedef struct Binder {
  const Node *name; /* NULL if there is none */
  bool comes_later; /* on a later line of the same block */
} Binder;

/* A binding of the name, in the same top-level statement as its use. */
Binder binder_of(const File *file, const Node *use);

/* ---- build.c ---- */
IrExpr *build(Frame *frame, IrExpr expr);
/* With room for `count` operands. */
IrExpr *build_operation(Frame *frame, IrOp op, Span span, uint32_t count);
IrExpr *build_unary(Frame *frame, IrOp op, Span span, IrExpr *operand);
IrExpr *build_binary(Frame *frame, IrOp op, Span span, IrExpr *left, IrExpr *right);
IrExpr *build_integer(Frame *frame, Span span, int64_t integer);
IrExpr *build_literal(Frame *frame, Span span, IrLiteralKind kind, const char *text);
IrExpr *build_builtin(Frame *frame, Builtin builtin, Span span, uint32_t count);
IrExpr *build_unpack(Frame *frame, IrExpr whole, const Node *pattern, uint32_t index);
/* These two empty `clauses`. A block without any is just its body. */
IrClauses build_clauses(Frame *frame, Clauses *clauses);
IrExpr *build_block(Frame *frame, Clauses *clauses, IrExpr *body, Span span);
IrExpr *build_placeholder(Frame *frame, Span span);

/* ---- expression.c ---- */
IrExpr *lower_expression(Frame *frame, const Node *node);
/* A fresh array. */
IrExpr **lower_each(Frame *frame, Nodes nodes);
/* In a frame of its own; absent if `node` is NULL. */
IrCode lower_code(const Frame *outer, const Node *node);

/* ---- remainders.c ---- */
void remainders_check_chain(Frame *frame, const Node *chain);
void remainders_check_comparison(Frame *frame, const Node *comparison);

/* ---- name.c ---- */
IrExpr *lower_symbol(Frame *frame, const Symbol *symbol, Span span);
IrExpr *lower_name(Frame *frame, const Node *name);
IrExpr *lower_field(Frame *frame, const Node *node);

/* ---- student.c ---- */
/* Whether it is `student.name`, in an exercise. */
bool student_is_named(Frame *frame, const Node *node);
/* `call` is NULL where the name is not called. */
IrExpr *lower_student(Frame *frame, const Node *name, const Node *call);
/* Whether the model is the answer's, and seen from outside it. */
bool student_owns(const Frame *frame, const IrModel *model);

/* ---- clause.c ---- */
/* Adds a clause of `kind` that gives `value` a new slot, and gives what reads that slot. */
IrExpr clause_add(Frame *frame, Clauses *clauses, IrClauseKind kind, IrExpr *value);
/* Likewise, then binds the pattern's names in the innermost scope. */
void clause_bind(Frame *frame, Clauses *clauses, IrClauseKind kind, const Node *pattern, IrExpr *value);
/* A `for`, `if` or `let`. */
void lower_clause(Frame *frame, Clauses *clauses, const Node *clause);
IrClauses lower_clauses(Frame *frame, Nodes clauses);
IrExpr *lower_loop(Frame *frame, const Node *comprehension, IrReducer reducer, Span span);

/* ---- call.c ---- */
void declare_builtins(Compiler *compiler);
IrExpr *lower_call(Frame *frame, const Node *call);
/* Of a `def`, a model or a decision. */
IrExpr *lower_call_of(Frame *frame, const Symbol *callee, Nodes arguments, Span span);

/* ---- arguments.c ---- */
/* Gives `call` an operand for each parameter. With `all_optional`, any may be left out. */
void lower_arguments(Frame *frame, const Signature *signature, Nodes arguments, bool all_optional,
                     IrExpr *call);
/* Only to find their errors. */
void lower_unmatched(Frame *frame, Nodes arguments);

/* ---- definition.c, model.c, decision.c, query.c ---- */
void lower_definition(Compiler *compiler, const Pending *pending);
void lower_model(Frame *frame, const Node *statement);
void lower_decision(const Frame *outer, const Node *statement, IrDecision *decision);
void lower_terminal(const Frame *outer, const Node *statement, IrTerminal *terminal);
/* The state variable that `next` or `symmetry` names. */
bool resolve_state(Frame *frame, const Node *name, const char *keyword, uint32_t *state);
const char *model_kind_phrase(IrModelKind kind);
void lower_queries(Compiler *compiler, IrProgram *program);

/* ---- defines.c ---- */
void defines_read(Compiler *compiler);
/* The expression that -D gives this `param`, or NULL. */
const Node *defines_value(Compiler *compiler, const char *name);
void defines_check_used(Compiler *compiler);

#endif
