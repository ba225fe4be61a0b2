/* A shape says how the values of a variable lie in cells, which are 64-bit integers. Terms are stored where
   the C must index them or where branches meet. The shapes of the state mirror its layout, a cell for each
   digit. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_SHAPE_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_SHAPE_H

#include "runtime/native/translate/term.h"

typedef enum ShapeKind {
  SHAPE_INTEGER,  /* the integer in least .. most, less `bias` */
  SHAPE_RATIO,    /* the bits of an inline Number */
  SHAPE_CHOICE,   /* a position among `values` */
  SHAPE_SET,      /* a bit for each element of `universe` */
  SHAPE_SEQUENCE, /* length - least if it may vary, then room for `most` elements; unused cells are 0 */
  SHAPE_OPEN,     /* a layout's open digit that holds an integer in least .. most */
  SHAPE_POOLED,   /* a layout's open digit that holds one of `values`, the start of its pool */
} ShapeKind;

struct Shape {
  ShapeKind kind;
  size_t cells;
  int64_t least, most, bias;
  const Value *values;
  size_t count;
  Value universe;
  ValueKind container;
  const Shape *element; /* NULL if `most` is 0 */
};

const Shape *shape_new(Translator *t, Shape shape);
/* Each gives NULL if there is no such shape, or it would be too large. */
const Shape *shape_of_set(Translator *t, Value universe);
const Shape *shape_of_sequence(Translator *t, ValueKind container, int64_t least, int64_t most,
                               const Shape *element);
const Shape *shape_of(Translator *t, const Term *term);
/* One that holds the values of both. */
const Shape *shape_join(Translator *t, const Shape *a, const Shape *b);

double shape_variety(const Shape *shape);

static inline bool shape_length_varies(const Shape *sequence) {
  return sequence->most > sequence->least;
}

/* ---- storage.c. `cells` is code for a pointer. ---- */

const Term *shape_load(Translator *t, const Shape *shape, const char *cells);
/* Declines a value that the shape cannot hold. */
bool shape_store(Translator *t, const Shape *shape, const char *cells, const Term *term);
/* The code of each cell that would hold the term; NULL if it declines. */
const char *const *shape_cells(Translator *t, const Shape *shape, const Term *term);
/* Where an element lies. `position` is code, and counts from 0. */
const char *shape_element_at(Translator *t, const Shape *sequence, const char *cells, const char *position);
/* A list or a tuple as a TERM_STORED. */
const Term *term_stored(Translator *t, const Term *sequence);

/* A term, and the place in the output where it has its value. */
typedef struct Site {
  Piece *piece;
  const Term *term;
  double passes; /* how often, at most, it is reached */
} Site;

/* The shape of all the sites' terms; NULL if they have none in common. */
const Shape *sites_shape(Translator *t, const Site *sites, size_t count);
/* The term of whichever site was passed last. Its variable is declared in `start`. */
const Term *sites_merge(Translator *t, Piece *start, const Site *sites, size_t count);

#endif
