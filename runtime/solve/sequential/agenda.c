#include "runtime/solve/sequential/agenda.h"

static inline bool precedes(const Task *a, const Task *b) {
  if (!number_equal(a->hope, b->hope)) return number_less(a->hope, b->hope);
  if (!number_equal(a->remaining, b->remaining)) return number_less(a->remaining, b->remaining);
  return a->id < b->id;
}

static void sift_up(Agenda *agenda, size_t hole, Task task) {
  for (; hole && precedes(&task, &agenda->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
    agenda->items[hole] = agenda->items[(hole - 1) / 2];
  agenda->items[hole] = task;
}

void agenda_add(Agenda *agenda, Task task) {
  ARRAY_RESERVE(agenda, agenda->count + 1);
  sift_up(agenda, agenda->count++, task);
}

static void task_release(const Task *task) {
  number_release(task->hope);
  number_release(task->remaining);
}

StateId agenda_take(Agenda *agenda) {
  Task first = agenda->items[0], last = ARRAY_POP(agenda);
  size_t hole = 0;
  for (size_t child = 1; child < agenda->count; hole = child, child = 2 * child + 1) {
    child += child + 1 < agenda->count && precedes(&agenda->items[child + 1], &agenda->items[child]);
    agenda->items[hole] = agenda->items[child];
  }
  sift_up(agenda, hole, last);
  task_release(&first);
  return first.id;
}

void agenda_free(Agenda *agenda) {
  ARRAY_EACH (task, agenda) task_release(task);
  ARRAY_FREE(agenda);
}
