/* Finds the move that a student has typed. Case, spaces and punctuation do not matter, so `pour(1, 2)` may be
   typed as `pour 1 2`. Less will do if it fits only one move: the arguments alone, the name alone, or in a
   sum the decision without its part. A whole number by itself is a move's number in the list. */
#ifndef ORMSC_RUNTIME_REPORT_PLAY_TYPED_H
#define ORMSC_RUNTIME_REPORT_PLAY_TYPED_H

#include <stdbool.h>
#include <stddef.h>

typedef struct TypedMove {
  size_t fitting; /* how many moves fit equally well */
  size_t move;    /* the first of them */
  bool is_whole, is_number;
} TypedMove;

/* The names are those of the list, in its order. */
TypedMove typed_move(const char *line, const char *const *names, size_t count);

#endif
