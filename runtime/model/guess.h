/* Domains for the state variables that have none, or an unbounded one, so that their states pack as tightly
   as if they were declared.

   A probe plays the model for a while (probe.c), and all the values that it meets are summed up
   (observed.c). A range that has stopped growing is taken as it is. One that may still grow is widened to a
   threshold: a number with which the model compares that variable (thresholds.c). Without one it stays open.
   Likewise the values seen are widened to a constant collection that holds them all.

   Nothing rests on a guess but speed. A state that does not fit, a misfit, is interned by its space, and if
   there are many, the work starts again with a wider guess (trial.h). */
#ifndef ORMSC_RUNTIME_MODEL_GUESS_H
#define ORMSC_RUNTIME_MODEL_GUESS_H

#include "runtime/model/layout.h"

/* ---- observed.c ---- */

/* One end of a range. Times are counted in the probe's steps. */
typedef struct Extreme {
  int64_t reach;   /* the greatest value, or minus the least */
  uint64_t moved;  /* when it last did; 0 for never */
  int64_t allowed; /* the reach of the latest guess */
  unsigned misses; /* how many guesses it has passed */
  bool is_guessed;
} Extreme;

typedef struct Extent {
  Extreme low, high;
} Extent;

/* The levels at which `next` lines index a place, as bits from its own level down. */
typedef struct IndexedLevels {
  unsigned set;
  unsigned anywhere; /* the index is no constant, so a kernel needs all the parts to be packed alike */
} IndexedLevels;

/* All that has been seen in one place: a variable, the elements of a list, the first part of a tuple. */
typedef struct Observed {
  Pool values; /* the first OBSERVED_MOST_VALUES different ones */
  uint64_t grew;
  size_t values_allowed; /* how many there were at the latest guess that listed them */
  unsigned misses;
  IndexedLevels indexed;

  /* The values are not all of one kind and form, or are too large, and what follows is not kept up. */
  bool is_irregular;
  Extent extent;               /* of the length of lists and texts, or of numbers times `denominator` */
  int64_t denominator, stride; /* those products differ by multiples of `stride` */
  struct Observed *inner;      /* one for the elements, or one for each part of a short tuple */
  size_t inner_count;
  struct Observed *keys; /* of maps, once they have differed */
  /* Of a variable's lists: some is no sublist of the first; some is a sublist, but no slice. */
  bool is_rearranged, has_gaps;
} Observed;

enum { OBSERVED_MOST_VALUES = 4096, OBSERVED_LONGEST_RECORD = 4, OBSERVED_DEEPEST = 6 };
#define OBSERVED_LARGEST ((int64_t)1 << 60)

/* Gives whether the value goes beyond all the earlier ones. It adds the values that it visits to `work`. */
bool observed_add(Observed *observed, Value value, uint64_t time, uint64_t *work);
void observed_free(Observed *observed);

/* ---- thresholds.c ---- */

/* The extreme numbers with which something is compared; infinite, the wrong way round, if there are none. */
typedef struct Thresholds {
  double least, most;
} Thresholds;

/* A universe of texts may be this large; any other, OBSERVED_MOST_VALUES. */
enum { THRESHOLDS_MOST_NAMES = 1 << 16 };

/* Sets those of each state variable, and after them those of the whole model. It adds to `universes` the sets
   of the elements of the constant collections that the model searches, indexes or loops over. */
void thresholds_find(Machine *machine, Instance *instance, Thresholds *thresholds, Pool *universes);

/* ---- guess.c ---- */

typedef struct Guess {
  Instance *instance;
  Observed *variables;
  Thresholds *thresholds;
  Pool universes;
  Values misfits;        /* the next probe starts from these too */
  uint64_t effort;       /* the expansions of the work that was given up, which pay for a longer probe */
  uint64_t states_ahead; /* those and the states that the probe met, if the guess looks final; else 0 */
  unsigned rounds;       /* of probing */
  uint64_t time, round_started;
  bool is_eager;    /* as the budget is: the probe is very short, and is believed all the same */
  bool is_fresh;    /* no space has failed its trial since the latest probe */
  bool is_complete; /* the latest probe met all that can be reached */
  bool is_blind;    /* it could expand next to nothing, or the rounds are used up */
  bool is_doubted;  /* the states are not to be called finitely many */
} Guess;

/* Whether some variable lacks a bounded domain, or is a large set. */
bool guess_is_needed(const Instance *instance);
Guess *guess_new(Instance *instance);
void guess_free(Guess *guess);

/* Of a position of the instance; see observed_add(). */
bool guess_observe(Guess *guess, Value position, uint64_t *work);

/* Probes from `start` and the misfits, unless the guess is fresh or has been given up. */
void guess_renew(Guess *guess, Machine *machine, Span span, Value start);
/* The caller frees the layout; NULL if the declared one is as good. */
Layout *guess_layout(Guess *guess);

/* ---- probe.c ---- */

/* It leaves no error or warning, though the budget may run out. */
void probe_run(Guess *guess, Machine *machine, Span span, Value start);

#endif
