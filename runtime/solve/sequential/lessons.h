/* What a search from one start teaches about the other states that it met. If the start is worth 20, and a
   state was reached for 12, then that state is worth at least 8. Later searches use this as a bound, so those
   that pick out the optimal moves, one after another, do not go over the same ground again. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_LESSONS_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_LESSONS_H

#include "runtime/solve/inquiry.h"
#include "runtime/solve/table.h"
#include "runtime/solve/total.h"

typedef struct Lesson {
  Number floor;        /* the state is worth at least this; NUMBER_NONE if nothing is known */
  bool strict;         /* and indeed more */
  uint32_t first_move; /* no move before this one is optimal */
} Lesson;

/* The states that a search met, and the totals for which it reached them. */
typedef struct Sweep {
  Trail states;
  Totals totals;            /* one for each state, or */
  ARRAY(size_t) layer_ends; /* how many states lie within 0, 1, 2, ... steps; any others lie one further */
  Lesson of_start;
} Sweep;

typedef struct Lessons {
  StateTable table;
  ARRAY(Lesson) by_state;
  Sweep latest; /* left unread until there is another search, since often there is none */
} Lessons;

void sweep_free(Sweep *sweep);

Lessons lessons_new(const Space *space);
void lessons_free(Lessons *lessons);

/* Takes over the sweep. The one before it must have been read. */
void lessons_keep(Lessons *lessons, Sweep sweep);
bool lessons_read_latest(Lessons *lessons, Inquiry *inquiry);
void lessons_set_first_move(Lessons *lessons, const Word *state, uint32_t move);

/* Its floor is borrowed. */
static inline Lesson lessons_about(const Lessons *lessons, const Word *state) {
  StateId id = lessons->table.count ? table_find(&lessons->table, state) : STATE_NONE;
  return id == STATE_NONE ? (Lesson){0} : lessons->by_state.items[id];
}

#endif
