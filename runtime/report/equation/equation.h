/* A model's functional equation: as text in the words of its source, and as mathematics in LaTeX. */
#ifndef ORMSC_RUNTIME_REPORT_EQUATION_EQUATION_H
#define ORMSC_RUNTIME_REPORT_EQUATION_EQUATION_H

#include "runtime/eval/machine.h"

typedef struct Equation {
  const char *text;
  ARRAY(const char *) displays; /* a long one has several, so that a page can end between them */
  bool shortened;
} Equation;

/* The texts live in the arena, and the caller frees the array. `style` is for the values of `param`s, and
 * `page` is the width of a line in ems. */
Equation equation_write(Arena *arena, const Machine *machine, Value position, NumberStyle style, bool full,
                        double page);

#endif
