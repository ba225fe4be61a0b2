#include "runtime/solve/sequential/agenda.h"

#include "support/heap.h"

static inline bool precedes(const void *first, const void *second) {
  const AgendaItem *a = first, *b = second;
  if (!number_equal(a->hope, b->hope)) return number_less(a->hope, b->hope);
  if (!number_equal(a->remaining, b->remaining)) return number_less(a->remaining, b->remaining);
  return a->id < b->id;
}

void agenda_add(Agenda *agenda, AgendaItem item) {
  HEAP_ADD(agenda, &item, precedes);
}

static void item_release(const AgendaItem *item) {
  number_release(item->hope);
  number_release(item->remaining);
}

StateId agenda_take(Agenda *agenda) {
  AgendaItem first = agenda->items[0];
  HEAP_REMOVE_FIRST(agenda, precedes);
  item_release(&first);
  return first.id;
}

void agenda_free(Agenda *agenda) {
  ARRAY_EACH (item, agenda) item_release(item);
  ARRAY_FREE(agenda);
}
