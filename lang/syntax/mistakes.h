/* A token that does not fit the grammar, with what is known of the scene. */
#ifndef ORMSC_LANG_SYNTAX_MISTAKES_H
#define ORMSC_LANG_SYNTAX_MISTAKES_H

#include "lang/syntax/actions.h"

typedef struct Mistake {
  Problems *problems;
  const Token *tokens; /* of the file */
  const Token *start;  /* of the statement */
  const Token *wrong;
  Expected expected;
} Mistake;

/* The next token of a kind in the statement and outside its blocks, or NULL. */
const Token *mistake_find_after(const Mistake *mistake, int kind);
/* Reports a wrong token that is its statement's first. */
void mistake_explain_start(const Mistake *mistake);
/* Reports a statement that starts with `if` and holds another. False if it is not one. */
bool mistake_explain_if(const Mistake *mistake);

#endif
