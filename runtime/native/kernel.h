/* A kernel is C that is specialised to one instance: it expands packed states as the evaluator does, only
   faster. It is pure, allocates nothing and holds no text of the user's.

   A kernel gives the evaluator's exact answer, or declines the state, which the evaluator then redoes. It
   declines on any error, on any number too large for a word, and wherever it meets something that was not
   translated. So it needs no messages and no big numbers, and what it leaves out costs only speed. */
#ifndef ORMSC_RUNTIME_NATIVE_KERNEL_H
#define ORMSC_RUNTIME_NATIVE_KERNEL_H

#include "runtime/model/model_space.h"
#include "runtime/solve/pure_space.h"

typedef enum KernelStatus { KERNEL_DONE, KERNEL_TERMINAL, KERNEL_DECLINED, KERNEL_FULL } KernelStatus;

/* The prelude in kernel.c declares the same. */
typedef struct KernelOutput {
  Word *successors;
  Number *amounts;
  Move *moves;
  Outcome *outcomes;
  size_t room; /* for so many successors, and so many entries of each other array that the space uses */
  size_t move_count, outcome_count, part_count;
  Number terminal_amount;
  int64_t mover;
  Word *unreduced; /* see ExpansionBatch */
} KernelOutput;

/* `tables` holds the constants that are looked up; in the source they would be slow to compile. */
typedef KernelStatus (*KernelExpand)(const Word *state, KernelOutput *output, const int64_t *tables);
/* The value of the `bound` or `estimate` line, or NUMBER_NONE's bits to decline. */
typedef uint64_t (*KernelLine)(const Word *state, const int64_t *tables);

/* A kernel never looks at the clock, so it leaves a state that takes more passes than this to
   the evaluator. */
enum { KERNEL_FUEL = 1 << 24 };

#define KERNEL_EXPAND_NAME "kernel_expand"
#define KERNEL_LINE_NAME "kernel_line"
#define KERNEL_MARK_NAME "kernel_mark_options" /* see PureSpace */

typedef struct KernelSource {
  Buffer text; /* empty if nothing worth compiling could be translated */
  ARRAY(int64_t) tables;
  Values lent;         /* big numbers that it gives as amounts */
  uint32_t passes;     /* of its busiest loop, at most */
  size_t lines;        /* without the prelude */
  uint32_t parts_each; /* see Expansion */
  Span obstacle;       /* the first thing that could not be translated, if any */
  const char *reason;  /* for that; may be NULL */
  bool is_too_long;
} KernelSource;

/* `sample` is a state of the space's instance; it shows what variables without a domain hold. */
KernelSource kernel_translate(ModelSpace *space, const Word *sample);
void kernel_source_free(KernelSource *source);

/* A loaded kernel, as the solvers get it. */
typedef struct PureKernel {
  PureSpace space;
  KernelExpand expand;
  size_t words;
  bool unit_steps;
} PureKernel;

/* The `expand` and the `list_moves` of its space (batch.c). */
int64_t kernel_list_moves(const PureSpace *space, const Word *state, Word *successors, Number *amounts,
                          size_t room);
void kernel_expand_batch(const PureSpace *space, const Word *states, size_t count, ExpansionBatch *batch);

#endif
