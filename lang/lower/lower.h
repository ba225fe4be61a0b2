/* Syntax trees to IR, in two rounds. The first declares every name of every file, so that declarations may
   come in any order; the second resolves names, checks, and builds expressions. After an error both go on
   with a placeholder, so the IR is well formed, though it must not be run.
   The rest of this header is what the files of lang/lower/ share: symbols, scopes, and the place where an
   expression stands. */
#ifndef ORMSC_LANG_LOWER_LOWER_H
#define ORMSC_LANG_LOWER_LOWER_H

#include "lang/load.h"

/* The program lives in syntax->texts. */
IrProgram *lower_program(Syntax *syntax, const CompileOptions *options, Modules modules);

typedef struct File File;
typedef struct Model Model;

typedef struct Parameter {
  const char *name; /* NULL for a pattern */
  bool optional;
  Span span;
} Parameter;

typedef struct Signature {
  const char *name;
  Span span; /* of the declaration, if there is one */
  Parameter *parameters;
  uint32_t count;
  bool repeats;                  /* the last parameter */
  const struct Signature *other; /* another form of a decision that several models share */
} Signature;

typedef struct Symbol {
  SymbolKind kind;
  const char *name;
  Span span;
  bool is_mover; /* the `turn` of a partizan game */
  IrExpr use;    /* copied for each use of it; for an enum, the list of its members */
  const Signature *signature;
  Model *model;
  const File *file;       /* of an alias; NULL if it could not be loaded */
  struct Symbol *shadows; /* the outer local that this one hides */
  uint32_t level;         /* of a local's scope */
} Symbol;

static inline bool symbol_is_argument(const Symbol *symbol) {
  return symbol->kind == SYMBOL_PARAM || symbol->kind == SYMBOL_STATE;
}

typedef enum Namespace { NAMESPACE_VALUES, NAMESPACE_CALLS, NAMESPACE_DECISIONS, NAMESPACE_COUNT } Namespace;

typedef struct SymbolTable {
  Dictionary names[NAMESPACE_COUNT];
  Span span; /* where its names are visible */
} SymbolTable;

struct File {
  const Module *module;
  SymbolTable scope;
  /* The first `import_count` are imported directly, without `as`; the rest, up to `reach_count`, through
   * those. */
  const File **imports;
  size_t import_count, reach_count;
  const File *reached_from; /* marks it as already in that file's `imports` */
  bool has_failed_import;   /* which may have declared any unknown name */
  bool has_tests;
  Span uses_players, hides_player; /* the first use of games, and the first declaration of Left or Right */
  const Symbol *last_model;
};

struct Model {
  IrModel *ir;
  SymbolTable scope;
  Signature signature;
  bool has_broken_line; /* which may hold what seems to be missing */
};

/* A declaration that the first round has named, and whose code the second will lower. */
typedef struct Deferred {
  const Node *statement;
  File *file;
  Model *model;
  IrVariable *variable;
  IrFunction *function;
  IrPolicy *policy;
} Deferred;

/* One of CompileOptions.defines. */
typedef struct Define {
  const char *name;
  const Node *value;
  bool used, is_personal;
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
  Dictionary locals;     /* the innermost local of each name */
  ARRAY(Symbol *) bound; /* the locals in scope, outermost first */
  ARRAY(Deferred) pending;
  ARRAY(Define) defines;
  ARRAY(IrLiteral) literals;
  ARRAY(IrVariable *) constants;
  ARRAY(IrFunction *) functions;
  ARRAY(IrModel *) models;
  ARRAY(Model *) scopes; /* one for each of `models` */
  ARRAY(IrPolicy *) policies;
  ARRAY(const IrExpr *) answer_enums; /* the list of each one's members */
  uint32_t enum_count, decision_count;
} Compiler;

/* One frame of code being lowered. */
typedef struct CodeFrame {
  Compiler *compiler;
  File *file;
  Model *model; /* whose names are in scope, or NULL */
  uint32_t slot_count;
  uint32_t level; /* of the innermost scope */
  bool in_decision;
} CodeFrame;

typedef ARRAY(IrClause) Clauses;

#define NEW(compiler, Type, count) ((Type *)arena_new((compiler)->arena, count, sizeof(Type)))
/* Moves an array to the program's arena, and sets the pointer and the count that hold it there. */
#define KEEP(compiler, array, list, length)                                                                  \
  ((list) = arena_copy((compiler)->arena, (array).items, (array).count, sizeof *(array).items),              \
   (length) = (uint32_t)(array).count, ARRAY_FREE(&(array)))
#define ANALYSIS(frame) ((frame)->compiler->syntax->analysis)
#define REPORT(frame, ...) problems_error((frame)->compiler->problems, __VA_ARGS__)

static inline CodeFrame main_frame(Compiler *compiler) {
  return (CodeFrame){.compiler = compiler, .file = compiler->main};
}

/* ---- declare.c ---- */
void declare_file(Compiler *compiler, File *file);

/* ---- scope.c ---- */
Symbol *scope_declare(CodeFrame *frame, SymbolTable *scope, Namespace space, const Node *name, Symbol symbol);
/* "a `param`", for messages. */
const char *symbol_role(const Symbol *symbol);
Symbol *scope_get(const SymbolTable *scope, Namespace space, const char *name);
/* Whether the file, or one that it imports without `as`, declares the name. */
bool file_sees(const File *file, Namespace space, const char *name);
/* Whether the name, if this file declares it, counts only where the program has no such name of its own. */
bool file_yields(const File *file, const char *name);
void scope_enter(CodeFrame *frame);
/* `owner` is the statement or comprehension whose scope it was. */
void scope_leave(CodeFrame *frame, const Node *owner);
void scope_bind(CodeFrame *frame, const Node *name, IrExpr use);
/* What a name, or `alias.name`, means as a value or in a call. NULL if it is not the user's. `failed` is set
   if there is nothing more to be said, because an error has been reported here or earlier. */
const Symbol *scope_resolve(CodeFrame *frame, const Node *name, Namespace space, bool *failed);
bool scope_is_qualified(CodeFrame *frame, const Node *node);
void scope_note_players(CodeFrame *frame, Span use);
void scope_check_players(Compiler *compiler, const File *file);

/* ---- unknown.c ---- */
/* Whether an earlier error may be why the name is unknown, so that it should not be reported. */
bool unknown_is_excused(const CodeFrame *frame, const char *name);
void unknown_name(CodeFrame *frame, const Node *name, Namespace space);
void unknown_in_import(CodeFrame *frame, const Node *name, const Symbol *alias);
void unknown_field(CodeFrame *frame, const Node *field, const Model *model);

/* ---- build.c ---- */
IrExpr *build(CodeFrame *frame, IrExpr expr);
/* With room for `count` operands. */
IrExpr *build_operation(CodeFrame *frame, IrOp op, Span span, uint32_t count);
IrExpr *build_unary(CodeFrame *frame, IrOp op, Span span, IrExpr *operand);
IrExpr *build_binary(CodeFrame *frame, IrOp op, Span span, IrExpr *left, IrExpr *right);
IrExpr *build_integer(CodeFrame *frame, Span span, int64_t integer);
IrExpr *build_literal(CodeFrame *frame, Span span, IrLiteralKind kind, const char *text);
IrExpr *build_builtin(CodeFrame *frame, Builtin builtin, Span span, uint32_t count);
IrExpr *build_unpack(CodeFrame *frame, IrExpr whole, const Node *pattern, uint32_t index);
/* These two empty `clauses`. A block without any is just its body. */
IrClauses build_clauses(CodeFrame *frame, Clauses *clauses);
IrExpr *build_block(CodeFrame *frame, Clauses *clauses, IrExpr *body, Span span);
/* Stands in for an expression with an error. */
#define build_placeholder(frame, span) build_integer(frame, span, 0)

/* ---- expression.c ---- */
IrExpr *lower_expression(CodeFrame *frame, const Node *node);
/* Gives a new array, in the arena. */
IrExpr **lower_each(CodeFrame *frame, Nodes nodes);
/* In a frame of its own; absent if `node` is NULL. */
IrCode lower_code(const CodeFrame *outer, const Node *node);

/* ---- remainders.c ---- */
void remainders_check_chain(CodeFrame *frame, const Node *chain);
void remainders_check_comparison(CodeFrame *frame, const Node *comparison);

/* ---- name.c ---- */
IrExpr *lower_symbol(CodeFrame *frame, const Symbol *symbol, Span span);
IrExpr *lower_name(CodeFrame *frame, const Node *name);
IrExpr *lower_field(CodeFrame *frame, const Node *node);

/* ---- student.c ---- */
/* Whether it is `student.name`, in an exercise. */
bool student_is_named(CodeFrame *frame, const Node *node);
/* `call` is NULL where the name is not called. */
IrExpr *lower_student(CodeFrame *frame, const Node *name, const Node *call);
/* Whether the model is the answer's, and seen from outside it. */
bool student_owns(const CodeFrame *frame, const IrModel *model);

/* ---- clause.c ---- */
/* Adds a clause of `kind` that gives `value` a new slot, and gives what reads that slot. */
IrExpr clause_add(CodeFrame *frame, Clauses *clauses, IrClauseKind kind, IrExpr *value);
/* Likewise, then binds the pattern's names in the innermost scope. */
void clause_bind(CodeFrame *frame, Clauses *clauses, IrClauseKind kind, const Node *pattern, IrExpr *value);
/* A `for`, `if` or `let`. */
void lower_clause(CodeFrame *frame, Clauses *clauses, const Node *clause);
IrClauses lower_clauses(CodeFrame *frame, Nodes clauses);
IrExpr *lower_loop(CodeFrame *frame, const Node *comprehension, IrReducer reducer, Span span);

/* ---- call.c ---- */
void declare_builtins(Compiler *compiler);
IrExpr *lower_call(CodeFrame *frame, const Node *call);
/* Of a `def`, a model or a decision. */
IrExpr *lower_call_of(CodeFrame *frame, const Symbol *callee, Nodes arguments, Span span);

/* ---- arguments.c ---- */
/* NULL if it has no parameter of that name. */
const Parameter *signature_find(const Signature *signature, const char *name);
/* Gives `call` an operand for each parameter. With `all_optional`, any may be left out. */
void lower_arguments(CodeFrame *frame, const Signature *signature, Nodes arguments, bool all_optional,
                     IrExpr *call);
/* Lowers the arguments of a call that has failed, only to report their own errors. */
void lower_unmatched(CodeFrame *frame, Nodes arguments);

/* ---- definition.c, model.c, decision.c, query.c ---- */
void lower_definition(Compiler *compiler, const Deferred *pending);
void lower_model(CodeFrame *frame, const Node *statement);
void lower_decision(const CodeFrame *outer, const Node *statement, IrDecision *decision);
void lower_terminal(const CodeFrame *outer, const Node *statement, IrTerminal *terminal);
/* The state variable that `next`, `symmetry` or `prefer` names. */
bool resolve_state(CodeFrame *frame, const Node *name, const char *keyword, uint32_t *state);
const char *model_kind_phrase(IrModelKind kind);
void lower_queries(Compiler *compiler, IrProgram *program);

/* ---- words.c ---- */
typedef ARRAY(IrWording) Wordings;
IrPattern lower_pattern(Compiler *compiler, const Node *pattern);
/* `above` are the steps of its block so far. The frame keeps its number of slots. */
IrWording lower_wording(CodeFrame *frame, const Node *line, const IrStep *above, size_t above_count);
void lower_goal(const CodeFrame *outer, const Node *statement);

/* ---- defines.c ---- */
void defines_read(Compiler *compiler, const char *argument, bool is_personal);
/* The expression that -D gives this `param`, or NULL. */
const Node *defines_value(const CodeFrame *frame, const char *name);
void defines_check_used(Compiler *compiler);

#endif
