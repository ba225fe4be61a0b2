/* A position's instance, as a space for the solvers.

   The instance's own states are packed by its layout. Whatever else play can reach (a position of another
   instance, the end after `finish`, a game value, a whole sum, a misfit of a guessed layout) is interned: it
   is numbered in a pool as it turns up, and its state is that number, above all the first words that the
   layout uses. */
#ifndef ORMSC_RUNTIME_MODEL_MODEL_SPACE_H
#define ORMSC_RUNTIME_MODEL_MODEL_SPACE_H

#include "runtime/eval/games.h"
#include "runtime/model/layout.h"
#include "runtime/model/moves.h"
#include "runtime/model/trial.h"

typedef struct SpaceOptions {
  bool without_symmetry, without_known;
  bool without_bound; /* and without `prefer` */
  bool without_guess; /* at domains, where the packed words are a seed */
  /* A sum is one state, whose moves are those of its parts, so nothing splits. A space that starts from
     anything but one position is always so. */
  bool whole;
  /* With `whole`: reduce a sum further, by sorting its parts and dropping those in which play has ended. */
  bool unordered;
  /* In its model's positions (in a minimax game, on Left's turns) the only move is the policy's. A rule need
     not respect symmetry, so that is off, as is the bound. */
  const IrPolicy *policy;
  /* The policy is expected not to decide by chance, so a model without nature keeps its faster methods. If it
     does after all, the expansion fails and sets `needs_chance`. */
  bool pure;
  Layout *layout; /* a guessed one, which the space takes; NULL for that of the declared domains */
} SpaceOptions;

typedef struct ModelSpace {
  Space space;
  Machine *machine;
  Span span; /* of the question, for errors that have no place of their own */
  SpaceOptions options;
  Subject subject;
  const IrModel *model; /* of the instance, or of a part of the first position; NULL for a bare game value */
  Instance *instance;   /* NULL if every state is interned, and then so is the layout */
  Layout *layout;
  bool may_intern;
  Word first_interned; /* a state is interned if its first word is at least this */
  Pool interned;
  Preference preference;   /* the instance's `prefer` lines, whatever the options say */
  Pool preferred_elements; /* of the sets in those lines, by their bits */
  bool needs_chance;
  struct Sharing *sharing; /* NULL if draws are never shared */
  bool is_closed;          /* play meets finitely many states if the instance has finitely many */
  SpaceTrial trial;
} ModelSpace;

/* The space in which `position` lies. It serves every other position of that instance too. */
ModelSpace *model_space_new(Machine *machine, Span span, Value position, SpaceOptions options);
void model_space_free(ModelSpace *space);

/* What the solvers take. It lives as long as the ModelSpace. */
static inline Space *space_of(const ModelSpace *space) {
  return (Space *)&space->space;
}

/* A view of the same states, whose successors are not reduced by symmetry. It serves to
   walk along real positions, and need not have a bound or an estimate. */
Space model_space_plain(ModelSpace *space);

/* Whether the states met so far may have been reduced by a `symmetry` line. */
bool model_space_met_symmetry(const ModelSpace *space);

/* The lines that the space takes on trust, as the bits of a Result's `rests_on`. */
unsigned model_space_aids(const ModelSpace *space);
/* "`bound`, `prefer` or `symmetry`" for such bits, with `conjunction` before the last. The machine keeps it.
 */
const char *aids_phrase(Machine *machine, unsigned aids, const char *conjunction);

/* Sets `preference`, and gives it to the solvers if they can use it (preference.c). */
void model_space_read_preference(ModelSpace *space, Value position);
void model_space_warn_of_unused_preference(const ModelSpace *space);

/* The state of a position of the instance, or of anything that play can reach; it is not reduced. */
void model_space_pack(ModelSpace *space, Value position, Word *state);
Value model_space_unpack(ModelSpace *space, const Word *state);

bool model_space_is_interned(const ModelSpace *space, const Word *state);

/* Whether it is a position of the space's instance. */
static inline bool model_space_is_own(const ModelSpace *space, Value position) {
  return value_is_stored_as(position, VALUE_POSITION) && position_instance(position) == space->instance;
}

/* Says whether the work can start again. Only then is a space that seems finite said to be so. */
void model_space_allow_stop(ModelSpace *space, bool may_stop);

/* Whether each leaf has just one successor, which after `finish` is the empty sum. */
bool model_space_has_one_part(const ModelSpace *space);

/* Adds the states that are stored for a position to the successors: one for each part, reduced. */
bool model_space_add_parts(ModelSpace *space, Value position, Expansion *expansion);

/* The position's moves as this space has them: under a policy, only the one that it takes. */
bool model_space_moves(ModelSpace *space, Value position, Moves *moves);

#endif
