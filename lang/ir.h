/* The IR: a checked program, with every name resolved and the sugar gone. It lives in the program's arena
   and never changes once compile() has returned.

   Variables are found by number, in one of four places:
     the program    file-level `param` and `let` of all files        IR_CONSTANT
     an instance    a model's `param`, and `let`s that read no state IR_PARAM, IR_MODEL_LET
     a state        a model's `state`, and the other `let`s          IR_STATE, IR_MODEL_LET
     a frame        arguments and names bound by clauses             IR_LOCAL, IR_LAZY
   These six operations stand together in IrOp, in this order, and only leaves come before IR_NEGATE.
   Each binding in a frame has a slot of its own, because a lazy `let` may run inside any later loop.
   There are no patterns: `for (a, b) in xs` binds a hidden slot, then `a` and `b` by IR_UNPACK. */
#ifndef ORMSC_LANG_IR_H
#define ORMSC_LANG_IR_H

#include <stdbool.h>

#include "lang/builtin.h"
#include "lang/source.h"

typedef struct IrExpr IrExpr;
typedef struct IrModel IrModel;
typedef struct IrFunction IrFunction;
typedef struct IrPolicy IrPolicy;

typedef struct IrMember {
  const char *name;
  uint32_t enum_index; /* over the whole program; 0 is the enum of Left and Right */
  uint32_t ordinal;    /* from 0 */
} IrMember;

/* Left and Right, in that order. */
extern const IrMember IR_PLAYERS[2];

/* The standard module whose one game plays the tree of an .efg file. */
#define GAME_TREE_MODULE "gambit"

/* One for each spelling in the whole program, so that equal decisions have the same pointer. */
typedef struct IrDecisionName {
  const char *name;
  uint32_t index; /* rises in order of first declaration */
} IrDecisionName;

/* ---- Expressions ---- */

typedef enum IrOp {
  IR_INTEGER,   /* `integer`, of magnitude below 2^62 */
  IR_LITERAL,   /* program->literals[index] */
  IR_BOOL,      /* `integer` is 0 or 1 */
  IR_MEMBER,    /* `member` */
  IR_POLICY,    /* `policy` */
  IR_CONSTANT,  /* program->constants[index] */
  IR_PARAM,     /* the model's index-th `param` */
  IR_STATE,     /* the model's index-th `state`; `turn` is the last, in minimax and partizan games */
  IR_MODEL_LET, /* model->lets[index] */
  IR_LOCAL,     /* slot `index` */
  IR_LAZY,      /* slot `index`, which gets the value of `definition` when it is first read */
  IR_STUCK,

  IR_NEGATE,
  IR_NOT,
  IR_ADD,
  IR_SUBTRACT,
  IR_MULTIPLY,
  IR_DIVIDE,
  IR_FLOOR_DIVIDE,
  IR_MODULO,
  IR_POWER,
  IR_EQUAL, /* a < b < c is a block: let t = b, then a < t and t < c */
  IR_NOT_EQUAL,
  IR_LESS,
  IR_LESS_EQUAL,
  IR_GREATER,
  IR_GREATER_EQUAL,
  IR_IN,
  IR_NOT_IN,
  IR_AND,
  IR_OR,
  IR_IF,    /* condition, then, else */
  IR_RANGE, /* first, last, and the step if there are three operands */

  IR_LIST,
  IR_TUPLE,
  IR_SET,
  IR_MAP,    /* key, value, key, value, ... */
  IR_INDEX,  /* the collection, then one or more indices */
  IR_FIELD,  /* operand.`name`, of a position */
  IR_UNPACK, /* element `index` (from 0) of the operand, which must have `integer` elements */

  IR_CALL,     /* `function`; an operand for each parameter, NULL where the default applies */
  IR_BUILTIN,  /* `builtin`; an operand for each parameter, NULL where an optional one is left out */
  IR_DECISION, /* `decision`, with its arguments */
  IR_POSITION, /* `model`; an operand for each of model->arguments, NULL where the default applies. Inside
                  that model, what is left out has been filled in with IR_PARAM and IR_STATE */

  IR_BLOCK,  /* `clauses` (lets and binds only), then the operand */
  IR_LOOP,   /* `reducer` over the operand (IR_REDUCE_MAP: key and value), for each pass through `clauses` */
  IR_REDUCE, /* `reducer` over two or more operands: min(a, b) */
  IR_OP_COUNT,
} IrOp;

/* Where a `chance` line draws from a map that is written out, or from a map or set comprehension (also in the
   branches of an `if`), that node's `index` is 1: repeated keys add up, and merged outcomes get a warning. */

typedef enum IrReducer {
  IR_REDUCE_LIST,
  IR_REDUCE_SET,
  IR_REDUCE_MAP,
  IR_REDUCE_SUM,
  IR_REDUCE_PRODUCT,
  IR_REDUCE_MIN,
  IR_REDUCE_MAX,
  IR_REDUCE_XOR,
  IR_REDUCE_MEX,
  IR_REDUCE_ALL,
  IR_REDUCE_ANY,
  IR_REDUCE_COUNT,
  IR_REDUCE_FIRST,
  IR_REDUCE_ARGMIN, /* gives the slot of the first clause, which is a `for` */
  IR_REDUCE_ARGMAX,
} IrReducer;

/* "sum", "argmin"; "list", "set" and "map" for the comprehensions. */
const char *ir_reducer_name(IrReducer reducer);

typedef enum IrClauseKind {
  IR_CLAUSE_FOR,  /* `slot` takes each element of `expr` */
  IR_CLAUSE_IF,   /* go on only if `expr` */
  IR_CLAUSE_LET,  /* empties `slot`, for IR_LAZY to fill */
  IR_CLAUSE_BIND, /* `slot` takes the value of `expr` now */
} IrClauseKind;

typedef struct IrClause {
  IrClauseKind kind;
  uint32_t slot;
  bool implicit; /* the `for` that sum(xs) stands for; a map is refused here */
  IrExpr *expr;
  const struct IrFilter *filter; /* of a `for` that an index can shorten, else NULL: see passes/filters.h */
} IrClause;

typedef struct IrClauses {
  IrClause *items;
  uint32_t count;
} IrClauses;

/* What a value depends on besides the program's constants, also through the `def`s and `let`s that it uses.
   Slots that the expression binds itself do not count. To use a model's `let` or `def` counts as reading a
   `param`, since it takes an instance. */
enum { IR_READS_PARAM = 1, IR_READS_STATE = 2, IR_READS_FRAME = 4 };

struct IrExpr {
  IrOp op;
  uint32_t index;
  uint32_t operand_count;
  uint8_t reads;
  IrExpr **operands;
  union {
    int64_t integer;
    const char *name;
    const IrMember *member;
    const IrPolicy *policy;
    const IrExpr *definition; /* the `expr` of the clause that binds the slot, if any; not an operand */
    const IrFunction *function;
    Builtin builtin;
    const IrDecisionName *decision;
    const IrModel *model;
    IrReducer reducer;
  };
  IrClauses clauses;
  Span span;
};

typedef enum IrLiteralKind { IR_LITERAL_NUMBER, IR_LITERAL_INFINITY, IR_LITERAL_TEXT } IrLiteralKind;

typedef struct IrLiteral {
  IrLiteralKind kind;
  const char *text; /* a number without its underscores, as in "0.35" and "1e-6"; text with escapes undone */
  size_t length;
} IrLiteral;

/* An expression that runs in a frame of its own. `expr` is NULL where an optional line is absent. */
typedef struct IrCode {
  IrExpr *expr;
  uint32_t slot_count;
} IrCode;

/* ---- Declarations ---- */

typedef enum IrDomainKind {
  IR_DOMAIN_COLLECTION, /* `code` gives it; a range may be infinite */
  IR_DOMAIN_BOOL,
  IR_DOMAIN_INT,
  IR_DOMAIN_NUMBER,
  IR_DOMAIN_LIST, /* `code` gives a length or a range of lengths; list[r, c] is a list of lists */
  IR_DOMAIN_SET,
} IrDomainKind;

typedef struct IrDomain {
  IrDomainKind kind;
  IrCode code;
  struct IrDomain *element;
  Span span;
} IrDomain;

/* A `param`, `state` or `let`. A `let` without a name was made by the compiler: the hidden whole of a
   pattern, or an expression moved to where it is computed only once. */
typedef struct IrVariable {
  const char *name;
  Span span;        /* of the name */
  IrDomain *domain; /* may be NULL */
  IrCode value;     /* the default or start value, after -D; absent if there is none */
  bool is_param, is_state;
  uint32_t index; /* among the model's params, states or lets, or the program's constants */
} IrVariable;

struct IrFunction {
  const char *name;
  Span span;
  uint32_t index;           /* in program->functions */
  const IrModel *model;     /* NULL at file level */
  uint32_t parameter_count; /* they are the first slots */
  IrExpr **defaults; /* one for each parameter, NULL if it has none; they run in the function's frame */
  IrCode body;
  uint8_t reads;  /* IR_READS_PARAM and IR_READS_STATE, of the body and the defaults */
  bool recursive; /* directly, or through other `def`s */
};

/* The names in a decision's header or in a draw, kept only to show values by them. */
typedef struct IrPattern {
  const char *name; /* NULL for `_` and for a tuple */
  const struct IrPattern *parts;
  uint32_t part_count;
} IrPattern;

typedef enum IrWordingKind { IR_WORDING_LABEL, IR_WORDING_SAY, IR_WORDING_PICK } IrWordingKind;

/* A `label`, `say` or `pick` line. It is no step, so no solver meets it. It runs in a frame of its own, which
   starts as a copy of the first `shared_slots` of its block's. */
typedef struct IrWording {
  IrWordingKind kind;
  IrExpr **exprs; /* for each pass through `clauses` */
  uint32_t expr_count;
  IrClauses clauses;
  uint32_t shared_slots, slot_count;
  uint32_t draws_above;
  Span span;
} IrWording;

typedef struct IrWordings {
  IrWording *items;
  uint32_t count;
} IrWordings;

typedef enum IrStepKind {
  IR_STEP_CLAUSE, /* `clause`: a `for` of the decision's header, a `when` (IR_CLAUSE_IF), a let or a bind */
  IR_STEP_CHANCE, /* `clause` is the `for`; `clauses` unpack its pattern; `expr`, if any, is the `with` */
  IR_STEP_ADVERSARY, /* `clause` is the `for`; `clauses` unpack its pattern; `expr`, if any, is the `if` */
  IR_STEP_COST,      /* `expr`, for each pass through `clauses` */
  IR_STEP_REWARD,
  IR_STEP_NEXT,   /* `assignments`, for each pass through `clauses` */
  IR_STEP_BECOME, /* `expr` */
  IR_STEP_FINISH,
} IrStepKind;

typedef struct IrAssignment {
  uint32_t state;
  IrExpr **indices; /* x[i][j] and x[i, j] both have two */
  uint32_t index_count;
  IrExpr *value;
  Span span; /* of the target */
} IrAssignment;

typedef struct IrStep {
  IrStepKind kind;
  IrClause clause;
  IrClauses clauses;
  IrExpr *expr;
  IrAssignment *assignments;
  uint32_t assignment_count;
  const IrPattern *pattern; /* of a draw */
  Span span;
} IrStep;

typedef struct IrDecision {
  const IrDecisionName *name;
  Span span;
  uint32_t *argument_slots; /* of each `for` in the header: a pattern makes one argument */
  uint32_t argument_count;
  IrStep *steps; /* the header's, then the body's. There is at most one `become` or `finish`, and then no
                    `next` */
  uint32_t step_count;
  uint32_t slot_count;
  IrPattern *patterns; /* one for each argument */
  IrWordings wordings;
} IrDecision;

typedef struct IrTerminal {
  IrExpr *condition;
  IrStep *steps; /* lets, binds, costs and rewards */
  uint32_t step_count;
  uint32_t slot_count;
  Span span;
  IrWordings wordings;
} IrTerminal;

typedef struct IrSymmetry {
  uint32_t state;
  IrCode value;
  Span span;
} IrSymmetry;

/* `prefer less x` or `prefer more x`. */
typedef struct IrPreference {
  uint32_t state;
  bool more;
  Span span;
} IrPreference;

/* `sees Left = value`. */
typedef struct IrSees {
  IrCode value;
  Span *parts; /* which name what is seen: a tuple's items, or else the whole expression, unless it is a
                  literal */
  uint32_t part_count;
  Span span;
} IrSees;

typedef struct IrKnown {
  IrCode value, unless; /* the latter is `not c`, and absent without an `if` */
  Span span;
} IrKnown;

typedef enum IrModelKind { IR_MODEL, IR_IMPARTIAL, IR_PARTIZAN, IR_MINIMAX } IrModelKind;
typedef enum IrTotal { IR_TOTAL_SUM, IR_TOTAL_MAX, IR_TOTAL_MIN, IR_TOTAL_PRODUCT, IR_TOTAL_AVERAGE } IrTotal;
typedef enum IrAmount { IR_AMOUNT_STEPS, IR_AMOUNT_COST, IR_AMOUNT_REWARD } IrAmount;

/* A minimax game has "maximize reward". */
typedef struct IrObjective {
  bool maximize;
  IrTotal total;
  IrAmount amount;
  Span span;
} IrObjective;

struct IrModel {
  IrModelKind kind;
  const char *name;
  Span span;      /* of the name */
  uint32_t index; /* in program->models */

  IrVariable **arguments; /* params and states, in written order; a default reads only earlier ones */
  IrVariable **params, **states, **lets;
  /* In a minimax game `turn` is the last state and the last argument, with Left as its default. In a partizan
     game it is neither: IR_STATE with index == state_count reads it. */
  uint32_t argument_count, param_count, state_count, let_count;

  IrDecision *decisions;
  IrTerminal *terminals;
  IrSymmetry *symmetries;
  IrPreference *preferences;
  IrKnown *knowns;
  uint32_t decision_count, terminal_count, symmetry_count, preference_count, known_count;

  IrObjective objective;
  IrCode discount, bound, estimate, view;
  IrSees sees[2];  /* by player */
  IrWordings goal; /* the `say` lines outside its blocks */
  bool misere;
  bool has_chance, has_adversary, has_become, has_finish;
  bool may_split; /* some `become` may give a sum of positions */
};

static inline bool ir_has_secrets(const IrModel *model) {
  return model->sees[0].value.expr || model->sees[1].value.expr;
}

struct IrPolicy {
  const char *name;
  Span span;
  uint32_t index;
  const IrModel *model;
  IrCode rule;
};

/* ---- Queries ---- */

typedef enum IrQueryKind {
  IR_QUERY_SOLVE,
  IR_QUERY_PRINT, /* also each -e */
  IR_QUERY_TABLE, /* a row for each pass through `clauses` */
  IR_QUERY_ASSERT,
  IR_QUERY_GRID, /* for each pass: the values of its two `for`s, then the cell's */
} IrQueryKind;

/* Nothing is moved out of an `assert`'s comparisons, so that a failure can show their sides. */
typedef struct IrQuery {
  IrQueryKind kind;
  IrExpr **exprs;
  uint32_t expr_count;
  IrClauses clauses;
  uint32_t slot_count;
  Span span;
} IrQuery;

/* All its expressions run in one frame, after `lets`. */
typedef struct IrTest {
  const char *name;
  IrClauses lets;
  IrExpr *points, *hint; /* may be NULL */
  IrExpr **asserts;
  uint32_t assert_count;
  uint32_t slot_count;
  bool hidden;
  Span span;
} IrTest;

typedef struct IrProgram {
  const Source *source;           /* the main file */
  const Source *answer;           /* what `student` stands for, or NULL */
  const struct OrmscFiles *files; /* for `read` */
  const char **allowed;           /* the canonical paths that the answer may read */
  size_t allowed_count;
  IrLiteral *literals;
  IrVariable **constants;
  IrFunction **functions;
  IrModel **models;
  IrPolicy **policies;
  IrQuery *queries; /* the main file's, or the -e expressions, or else a `solve` of its last model */
  IrTest *tests;    /* the main file's */
  uint32_t literal_count, constant_count, function_count, model_count, policy_count, query_count, test_count;
  uint32_t filter_count;
  bool is_sealed; /* the main file is a sealed exercise */
} IrProgram;

#endif
