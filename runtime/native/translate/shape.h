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
  SHAPE_RECORD,   /* a tuple of `count` `parts`, one after another; or a map, with the keys of `universe` */
  SHAPE_STEPPED,  /* a position in the range `universe`, which has `count` numbers */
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
  const Shape *const *parts;
};

const Shape *shape_new(Translator *t, Shape shape);
/* Each gives NULL if there is no such shape, or it would be too large. */
const Shape *shape_of_set(Translator *t, Value universe);
const Shape *shape_of_sequence(Translator *t, ValueKind container, int64_t least, int64_t most,
                               const Shape *element);
/* `keys` is VALUE_NONE for a tuple. It keeps the array. */
const Shape *shape_of_record(Translator *t, Value keys, const Shape *const *parts, size_t count);
const Shape *shape_of(Translator *t, const Term *term);
/* One that holds the values of both. */
const Shape *shape_join(Translator *t, const Shape *a, const Shape *b);

double shape_cardinality(const Shape *shape);

/* A set's elements lie in ascending order. So do a map's, each a SHAPE_RECORD of a key and its value. */
static inline bool shape_is_sorted(const Shape *shape) {
  return shape->kind == SHAPE_SEQUENCE && (shape->container == VALUE_SET || shape->container == VALUE_MAP);
}

static inline bool term_is_sorted(const Term *term) {
  return term->kind == TERM_STORED && shape_is_sorted(term->shape);
}

static inline bool shape_length_varies(const Shape *sequence) {
  return sequence->most > sequence->least;
}

/* ---- storage.c. `cells` is code for a pointer. ---- */

typedef struct Element {
  const Term *term;
  const Term *mapped; /* a map's value for it; else NULL */
} Element;

const Term *shape_load(Translator *t, const Shape *shape, const char *cells);
/* Declines a value that the shape cannot hold. */
bool shape_store(Translator *t, const Shape *shape, const char *cells, const Term *term);
/* The code of each cell that would hold the term; NULL if it declines. */
const char *const *shape_cells(Translator *t, const Shape *shape, const Term *term);
/* Where an element lies. `position` is code, and counts from 0. */
const char *shape_element_at(Translator *t, const Shape *sequence, const char *cells, const char *position);
/* Its `term` is NULL if the code does not run on. */
Element shape_load_element(Translator *t, const Term *stored, const char *position);
bool shape_store_element(Translator *t, const Shape *sequence, const char *cells, const char *position,
                         const Element *element);
/* Stores the term in new cells of this shape, and gives what they hold. `shape` may be NULL, for none. */
const Term *shape_copy(Translator *t, const Shape *shape, const Term *term);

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
/* In boards.c: the least or the greatest of the terms, all of which have been passed; or TERM_UNHANDLED. */
const Term *boards_extreme(Translator *t, bool least, const Site *boards, size_t count);

#endif
