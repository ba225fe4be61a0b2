/* Questions about matrix games. */
#ifndef ORMSC_RUNTIME_ENGINE_MATRICES_H
#define ORMSC_RUNTIME_ENGINE_MATRICES_H

#include "runtime/engine/session.h"
#include "runtime/matrix/solution.h"

/* The session has checked that the question can be asked of the first argument. */
Value matrices_answer(Session *session, const Call *call);

/* A copy for the caller to free; each game is solved only once. False on an error. */
bool matrices_solution(Session *session, Span span, Value game, MatrixSolution *solution);
const char *matrices_method_name(MatrixMethod method);

#endif
