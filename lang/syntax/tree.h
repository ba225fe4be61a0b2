/* The syntax tree. Every node has the same few fields; the list of kinds says what each kind keeps in them.
   A tree is at most LIMIT_NESTING deep, and each of its statements stands in a block that allows it. */
#ifndef ORMSC_LANG_SYNTAX_TREE_H
#define ORMSC_LANG_SYNTAX_TREE_H

#include <string.h>

#include "lang/analysis.h"
#include "lang/ir.h"
#include "lang/problems.h"
#include "support/file.h"

typedef enum NodeKind {
  NODE_BROKEN, /* in place of what had an error, which has been reported */

  NODE_NUMBER, /* text, without underscores */
  NODE_TEXT,   /* text, with its escapes undone */
  NODE_NAME,   /* text */
  NODE_TRUE,
  NODE_FALSE,
  NODE_INFINITY,
  NODE_UP,
  NODE_DOWN,
  NODE_STAR,          /* *first, or * alone */
  NODE_SWITCH,        /* +-first */
  NODE_PREFIX,        /* op first */
  NODE_CHAIN,         /* first items, worked out from the left: a * b + c. Flat, so a long sum is not deep */
  NODE_COMPARISON,    /* first items: a < b <= c */
  NODE_LINK,          /* op first: an item of the two above */
  NODE_RANGE,         /* first..second by third */
  NODE_CONDITIONAL,   /* if first then second else third */
  NODE_LIST,          /* [items] */
  NODE_TUPLE,         /* (items), also as a pattern */
  NODE_SET,           /* {items} */
  NODE_MAP,           /* {items}, keys and values in turn */
  NODE_GAME,          /* {first | second}, both lists */
  NODE_COMPREHENSION, /* `reducer` of first (a map: first: second), with the clauses in items */
  NODE_GENERATOR,     /* first items: a comprehension that is a call's only argument */
  NODE_INDEX,         /* first[items] */
  NODE_FIELD,         /* first.second */
  NODE_CALL,          /* first(items) */
  NODE_NAMED,         /* first = second: an argument, or a parameter of a `def`, where second may be NULL */
  NODE_OF,            /* first of second, in a domain */

  NODE_FOR, /* for first in second */
  NODE_IF,  /* if first */
  NODE_LET, /* let first = second; also a statement */

  /* In a statement, text is the keyword, and items are its block, clauses or list. */
  NODE_PARAM,  /* first: third = second */
  NODE_STATE,  /* likewise */
  NODE_DEF,    /* first(third's items) = second, or a block */
  NODE_RETURN, /* first */
  NODE_ENUM,   /* first = items */
  NODE_IMPORT, /* first as second */
  NODE_MODEL,  /* first { items }, and so are the three games */
  NODE_IMPARTIAL,
  NODE_PARTIZAN,
  NODE_MINIMAX,
  NODE_POLICY,   /* first for third = second */
  NODE_DECISION, /* first(third's items, each a NODE_FOR) { items } */
  NODE_TERMINAL, /* first { items } */
  NODE_MINIMIZE, /* items, which are names */
  NODE_MAXIMIZE,
  NODE_DISCOUNT, /* first, as in the next three */
  NODE_BOUND,
  NODE_ESTIMATE,
  NODE_VIEW,
  NODE_SYMMETRY, /* first = second */
  NODE_SEES,     /* likewise */
  NODE_PREFER,   /* first second: `less` or `more`, and a variable */
  NODE_KNOWN,    /* first if second */
  NODE_MISERE,
  NODE_WHEN,      /* first */
  NODE_CHANCE,    /* first in second with third */
  NODE_ADVERSARY, /* first in second if third */
  NODE_COST,      /* first items */
  NODE_REWARD,
  NODE_NEXT,   /* first = second items */
  NODE_BECOME, /* first */
  NODE_FINISH,
  NODE_LABEL, /* first's items, then the clauses in items; and so are the next two */
  NODE_SAY,
  NODE_PICK,
  NODE_SOLVE,  /* first */
  NODE_PRINT,  /* items */
  NODE_TABLE,  /* first's items, then the clauses in items */
  NODE_GRID,   /* first, then the clauses in items */
  NODE_ASSERT, /* first */
  NODE_TEST,   /* first { items } */
  NODE_POINTS, /* first */
  NODE_HINT,   /* first */
  NODE_HIDDEN,
} NodeKind;

/* How many links of a chain may become nested operations in the IR; they count towards its depth. */
enum { TREE_CHAIN_RUN = 64 };

typedef struct Node Node;

typedef struct Nodes {
  Node *head, *tail;
  uint32_t count;
  uint32_t depth; /* of the deepest */
} Nodes;

struct Node {
  NodeKind kind;
  union {
    IrOp op;
    IrReducer reducer;
  };
  uint32_t depth;
  bool parenthesized;
  const char *text;
  Span span; /* the grammar's actions fill the next four by position */
  Node *first, *second, *third;
  Nodes items;
  Node *next; /* among its parent's items */
};

#define NODES_EACH(node, nodes) for (const Node *(node) = (nodes).head; (node); (node) = (node)->next)

static inline bool node_is_name(const Node *node, const char *name) {
  return node->kind == NODE_NAME && strcmp(node->text, name) == 0;
}

static inline bool node_is_wording(const Node *line) {
  return line->kind == NODE_LABEL || line->kind == NODE_SAY || line->kind == NODE_PICK;
}

static inline size_t nodes_count(Nodes nodes, NodeKind kind) {
  size_t count = 0;
  NODES_EACH (node, nodes) count += node->kind == kind;
  return count;
}

/* What the parsers of all files share. */
typedef struct Syntax {
  Arena *texts, *trees;
  Problems *problems;
  const OrmscFiles *files;
  bool is_sealed;           /* the main file */
  Analysis *analysis;       /* NULL unless it was asked for */
  Dictionary skipped_names; /* the names in broken statements, which may declare them: they are never reported
                               as unknown */
} Syntax;

/* A source to its syntax tree. A statement with an error is reported, and stays as a NODE_BROKEN. */
Nodes parse_file(Syntax *syntax, const Source *source);
/* The statement that the source would make after `keyword`, for expressions from the command line. */
const Node *parse_after(Syntax *syntax, const char *keyword, const Source *source);

#endif
