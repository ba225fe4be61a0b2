/* The states that a best-first search has still to expand, as a binary heap. Among equal hopes, the state
   that seems nearest to the end comes first, and then the one that was met first. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_AGENDA_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_AGENDA_H

#include "runtime/solve/table.h"

typedef struct AgendaItem {
  Number hope;      /* the best total that a plan through the state may have */
  Number remaining; /* how much of that is an estimate */
  StateId id;
} AgendaItem;

/* A zeroed agenda is empty. The first item is the next to be taken. */
typedef ARRAY(AgendaItem) Agenda;

/* Takes over the item's numbers. */
void agenda_add(Agenda *agenda, AgendaItem item);
StateId agenda_take(Agenda *agenda);
void agenda_free(Agenda *agenda);

#endif
