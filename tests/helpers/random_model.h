/* Random models and games, as source text, that use most of the language. They are well formed, but may well
   fail when they run: by dividing by zero, by an index or a value outside its range, by setting a place
   twice. */
#ifndef ORMSC_TESTS_HELPERS_RANDOM_MODEL_H
#define ORMSC_TESTS_HELPERS_RANDOM_MODEL_H

#include "support/buffer.h"
#include "support/random.h"

/* The model is called M, and the file's one query is `print M`. Play ends within a few steps. */
void random_model_write(Buffer *out, Random *random);

#endif
