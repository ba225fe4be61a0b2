/* Hands each question to the answerer for its kind of subject. On the way it refuses a subject of the wrong
   kind, a question that needs its own answer, and questions that are nested too deeply. */
#ifndef ORMSC_RUNTIME_ENGINE_QUESTIONS_H
#define ORMSC_RUNTIME_ENGINE_QUESTIONS_H

#include "runtime/engine/session.h"

/* The machine's `ask`: the context is the Session. */
Value questions_answer(void *context, const Call *call);

#endif
