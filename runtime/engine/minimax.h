/* Questions about minimax games: the exact ones here, and the depth-limited ones in minimax/search.h. */
#ifndef ORMSC_RUNTIME_ENGINE_MINIMAX_H
#define ORMSC_RUNTIME_ENGINE_MINIMAX_H

#include "runtime/engine/session.h"
#include "runtime/solve/space.h"

/* The session has checked that the question can be asked of the first argument. */
Value minimax_answer(Session *session, const Call *call);

/* Whose turn it is in a position of a minimax game. */
Player minimax_mover(Value position);

typedef enum MainLineEnd {
  MAIN_LINE_ENDS,
  MAIN_LINE_MEETS_CHANCE, /* its last decision has no position after it, and no reward */
  MAIN_LINE_REPEATS,      /* its last position is that of step `repeated`, at least up to symmetry */
} MainLineEnd;

/* Best play by both sides, as `plan` has it. It owns its values. */
typedef struct MainLine {
  Values decisions, rewards;
  Values positions; /* before each decision, and after the last */
  MainLineEnd end;
  size_t repeated;
  const char *method;
  uint64_t states;
} MainLine;

/* The line must be freed either way. */
bool minimax_main_line(Session *session, Span span, Value position, MainLine *line);
void main_line_free(MainLine *line);

#endif
