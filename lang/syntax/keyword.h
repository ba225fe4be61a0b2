/* The words that start a statement: where each may stand, and an example of its form. */
#ifndef ORMSC_LANG_SYNTAX_KEYWORD_H
#define ORMSC_LANG_SYNTAX_KEYWORD_H

#include "lang/syntax/tree.h"
#include "support/buffer.h"

/* The kinds of block. PLACE_NONE is a block after a keyword that takes none. */
typedef enum StatementPlace {
  PLACE_NONE = 0,
  PLACE_FILE = 1 << 0,
  PLACE_MODEL = 1 << 1,
  PLACE_IMPARTIAL = 1 << 2,
  PLACE_PARTIZAN = 1 << 3,
  PLACE_MINIMAX = 1 << 4,
  PLACE_DECISION = 1 << 5,
  PLACE_TERMINAL = 1 << 6,
  PLACE_DEF = 1 << 7,
  PLACE_TEST = 1 << 8,
} StatementPlace;

enum { PLACES_OF_RULES = PLACE_MODEL | PLACE_IMPARTIAL | PLACE_PARTIZAN | PLACE_MINIMAX };

typedef struct Keyword {
  const char *word;
  int token;
  NodeKind node;
  unsigned places;
  StatementPlace opens;
  const char *example;
} Keyword;

/* NULL if the word is not a keyword. */
const Keyword *keyword_find(const char *word);
/* The keyword that a misspelt word meant, or NULL. */
const char *keyword_nearest(const char *word, StatementPlace place);
/* "`when`, `let` or `next`": all that may start a line in a place. */
void keyword_write_choices(Buffer *out, StatementPlace place);

/* "in a decision". */
const char *place_phrase(StatementPlace place);
/* "in a decision or in a `terminal` block". */
void place_write_all(Buffer *out, unsigned places);

#endif
