/* The kernel's C as a list of lines, in which jumps and labels are kept as such until it is written out.

   Conditional jumps in a row to one label are a *guard*. Its tests have no effects and are safe in any order,
   so they can be rearranged in ways that the C compiler does not find:
   - A few tests share one branch, as one that is hard to predict costs more than a needless test.
   - Jump threading. Unrolled moves often start with the same tests, as when a disc must be free to go to any
     peg. If one of those fails, the jump passes all these moves at once.
   - Tests of one small number against many others become one test of a set of bits, which the compiler then
     shares between the moves. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_LINES_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_LINES_H

#include "support/buffer.h"

enum { TESTS_A_BRANCH = 3 };

/* Says that some code is the comparison of two integers in 0..63. */
typedef struct SmallEquality {
  const char *sides[2];
  bool is_constant[2];
  bool is_negated; /* it is `!=` */
} SmallEquality;

typedef enum CodeLineKind {
  CODE_BLANK, /* it only marks a place */
  CODE_TEXT,
  CODE_LABEL,
  CODE_JUMP_IF, /* to `label`, which comes later, if `text` is not 0 */
} CodeLineKind;

typedef struct CodeLine {
  CodeLineKind kind;
  unsigned label;
  const char *text;
  const SmallEquality *equality; /* of a jump that is taken just if these sides are equal; else NULL */
  struct CodeLine *next;
} CodeLine;

/* No label is above `last_label`. */
void code_lines_write(Buffer *text, const CodeLine *first, unsigned last_label);

#endif
