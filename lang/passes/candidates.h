/* What an expression's value can be, as far as the program's text shows: a list of candidates that is sure to
   include it. They come from literals, domains and built-in functions, by way of `let`s, `def`s and loops. A
   state without a domain has the candidates of all that is ever given to it, and so has a `def`'s parameter.

   Depth is not tracked: the candidates of `xs[i]` are all the single values anywhere inside `xs`. */
#ifndef ORMSC_LANG_PASSES_CANDIDATES_H
#define ORMSC_LANG_PASSES_CANDIDATES_H

#include "lang/passes/passes.h"

typedef enum CandidateKind {
  CANDIDATE_NUMBER, /* or a game value */
  CANDIDATE_BOOL,
  CANDIDATE_TEXT,
  CANDIDATE_MEMBER,
  CANDIDATE_DECISION,
} CandidateKind;

typedef enum Precision {
  PRECISION_EXACT,
  PRECISION_AS_WRITTEN, /* from data or a start value, which the author may well change */
  PRECISION_KIND,       /* any value of the kind, or any member of the enum */
} Precision;

typedef struct PossibleValue {
  CandidateKind kind;
  Precision precision;
  bool in_pieces; /* a text that may have been indexed */
  int64_t least, greatest;
  const char *text;
  const IrMember *member;
} PossibleValue;

typedef struct PossibleValues {
  ARRAY(PossibleValue) list;
  bool unknown;    /* it may be anything */
  bool from_calls; /* of a `def`, which may be written for more than it is given here */
} PossibleValues;

typedef struct Origin {
  CodeOwner owner;
  const IrExpr *expr;
} Origin;

typedef ARRAY(Origin) Origins;

/* What `next` lines and calls give to each state of each model, and the calls of each `def`. */
typedef struct StateOrigins {
  const IrProgram *program;
  Origins **of_model, *calls;
} StateOrigins;

StateOrigins state_origins_new(const IrProgram *program);
void state_origins_free(StateOrigins *origins);

/* Of the value itself, or of its elements. The caller frees the list. */
PossibleValues candidates_of(const StateOrigins *origins, Origin origin, bool of_elements);

#endif
